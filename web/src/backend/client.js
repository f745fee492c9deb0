/**
 * @import { Attachment, ExpandOptions, ExpandRequest, Expansion, Native, Token, TokenOptions } from "../wire.js"
 * @import { Message, OwnerOf } from "./history.js"
 */
import { Api } from "../api.js";
import { AttacheError } from "../error.js";
import { bareId, Files } from "../files.js";
import { mayPass } from "../retry.js";
import { complete, keysOf } from "./blobs.js";
import { Cache } from "./cache.js";
import { assemble, refsOf } from "./history.js";
import { storeInline, withFilesMarked } from "./inline.js";
import { note, onlyNotes } from "./notes.js";
import { tokensOf } from "./tokens.js";
import { hashBefore } from "./turns.js";

/** @typedef {{signal?: AbortSignal}} Abortable */

/** A backend's client. Create one and reuse it, because it keeps the cache of downloads. */
export class Attache {
  #url;
  #apiKey;
  #cache;

  /**
   * @param {object} options
   * @param {string | URL | undefined} options.url Where the service is.
   * @param {string | undefined} options.apiKey
   * @param {number} [options.cacheSize] Characters of downloads to keep between calls.
   */
  constructor({ url, apiKey, cacheSize = 128_000_000 }) {
    if (!url || !apiKey) throw new TypeError("Attache needs a url and an apiKey.");
    this.#url = url;
    this.#apiKey = apiKey;
    this.#cache = new Cache(cacheSize);
  }

  /**
   * Acts for one end user. This makes no call.
   * @param {string} id Your own id for that user.
   */
  user(id) {
    // If undefined were accepted, everyone without an id would share one user's files.
    if (typeof id !== "string" || !id) throw new TypeError("A user's id must be a string.");
    const headers = {
      Authorization: `Bearer ${this.#apiKey}`,
      "Attache-User-Encoded": encodeURIComponent(id),
    };
    return new User(new Api(this.#url, { headers: async () => headers }), this.#cache, id);
  }
}

/** Everything that a backend can do for one end user. `Attache.user` makes it. */
export class User extends Files {
  #api;
  #cache;
  #id;

  /**
   * @param {Api} api
   * @param {Cache} cache
   * @param {string} id
   */
  constructor(api, cache, id) {
    super(api);
    this.#api = api;
    this.#cache = cache;
    this.#id = id;
  }

  /**
   * Mints a token that this user's browser may hold.
   * @param {TokenOptions & Abortable} [options]
   * @returns {Promise<Token>}
   */
  token({ signal, ...body } = {}) {
    return this.#api.call("POST", ["tokens"], { body, signal });
  }

  /**
   * Attaches files to a conversation, and checks the limits on their number.
   * @param {string} conversation
   * @param {string[]} ids Ids or references. With none, no call is made.
   * @param {{message?: string, owner?: string} & Abortable} [options] `owner` is the user whose
   *   files they are, if not this one.
   * @returns {Promise<Attachment[]>}
   */
  async attach(conversation, ids, { message, owner, signal } = {}) {
    if (ids.length === 0) return [];
    const path = ["conversations", conversation, "attachments"];
    const body = { ids: ids.map(bareId), message, owner };
    return (await this.#api.call("POST", path, { body, signal })).attachments;
  }

  /**
   * Says what a model can be given. The answer is cached, so it outlasts an outage.
   * @override
   * @type {Files["model"]}
   */
  async model(name, { signal, ...options } = {}) {
    const ask = async () => JSON.stringify(await super.model(name, { ...options, signal }));
    return JSON.parse(await this.#cache.get(`model ${name} ${JSON.stringify(options)}`, ask));
  }

  /**
   * Turns references into parts for one model, downloading only what is new.
   * @param {ExpandRequest & Abortable} request
   * @returns {Promise<Expansion>}
   */
  async expand({ on_outage, ...request }) {
    if (on_outage !== "notes") return this.#expand(request);
    const format = await this.#formatOf(request);
    return this.#expand(request).catch((error) => {
      if (error instanceof AttacheError && mayPass(error)) return onlyNotes(format, request.refs);
      throw error;
    });
  }

  /** @param {ExpandRequest & Abortable} request */
  async #expand({ signal, delivery = "linked", ...request }) {
    const stored = await storeInline(this, request, signal);
    const body = { ...request, delivery, refs: stored.map(({ ref }) => ref) };
    /** @param {string[]} [verify] */
    const ask = (verify) =>
      this.#api.call("POST", ["expand"], { body: { ...body, verify }, signal });
    const expansion = await complete(ask, this.#cache, this.#id, signal);
    for (const [index, { refusal }] of stored.entries()) {
      if (refusal) expansion.items[index] = note(expansion.format, "", refusal);
    }
    return expansion;
  }

  /**
   * Turns a stored history into the messages to send to one model. The history is left as it is.
   * Store `prefixHash` with the reply, so that its thinking is kept for as long as the model would
   * accept it. The history's own size is added to `rest_tokens`, so set that option to the tokens
   * of the system prompt and the tools alone.
   * @param {Message[]} history
   * @param {ExpandOptions & {ownerOf?: OwnerOf, inlineFiles?: boolean} & Abortable} options
   * @returns {Promise<{messages: Native[], prefixHash: string, expansion?: Expansion}>}
   *   `expansion` is absent when the history has no files.
   */
  async messages(history, { ownerOf, inlineFiles = true, ...options }) {
    // The caller may add to the history while the call is under way.
    const stored = inlineFiles ? history.map(withFilesMarked) : [...history];
    const refs = refsOf(stored, ownerOf);
    const rest_tokens = (options.rest_tokens ?? 0) + tokensOf(stored);
    const expansion =
      refs.length > 0 ? await this.expand({ ...options, refs, rest_tokens }) : undefined;
    // A chat without files should neither wait for the service nor fail with it.
    const answer = expansion ?? onlyNotes(await this.#formatOf(options), []);
    const prefixHash = hashBefore(answer, stored.length);
    return { messages: assemble(stored, answer), prefixHash, expansion };
  }

  /** @param {ExpandOptions & Abortable} options */
  async #formatOf({ model, format, signal }) {
    return format ?? (await this.model(model, { signal })).format;
  }

  /**
   * Deletes a conversation's files, of every owner, except those that are in another conversation
   * or in a library.
   * @param {string} conversation
   * @param {Abortable} [options]
   * @returns {Promise<void>}
   */
  async deleteConversation(conversation, { signal } = {}) {
    await this.#api.call("DELETE", ["conversations", conversation], { signal });
  }

  /**
   * Erases all that this user has.
   * @param {Abortable} [options]
   * @returns {Promise<void>}
   */
  async erase({ signal } = {}) {
    await this.#api.call("DELETE", ["user"], { signal });
    this.#cache.forgetAll(keysOf(this.#id));
  }
}
