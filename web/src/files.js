/**
 * @import { Api } from "./api.js"
 * @import { UploadOptions } from "./upload.js"
 * @import { Attachment, Format, Model, Ready } from "./wire.js"
 */
import { AttacheError } from "./error.js";
import { upload } from "./upload.js";
import { REF_PREFIX } from "./wire.js";

/** The calls that a browser and a backend share. All are confined to one user. */
export class Files {
  #api;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
  }

  /**
   * Stores a file and waits until it is ready. A file that is refused or aborted is deleted. After
   * any other failure, a call with the same file resumes the upload.
   * @param {Blob & {name?: string}} file
   * @param {UploadOptions} [options]
   * @returns {Promise<Ready>}
   */
  upload(file, options = {}) {
    return /** @type {Promise<Ready>} */ (upload(this.#api, file, options));
  }

  /**
   * Gets a file's record, with fresh URLs. This does not count as sending it.
   * @param {string} id An id or a reference.
   * @param {{model?: string, fallbacks?: string[], read_tool?: boolean, wait?: number, signal?: AbortSignal}} [options]
   *   With `model` the record has `delivery`; `wait` is seconds to wait while it is pending.
   * @returns {Promise<Attachment>}
   */
  async get(id, { signal, fallbacks, ...rest } = {}) {
    const query = { ...rest, fallbacks: fallbacks?.join(",") };
    return this.#api.call("GET", ["attachments", bareId(id)], { query, signal });
  }

  /**
   * Deletes a file; one that is already gone is no error. A browser may delete only unsent
   * files, and those of the library if its token was minted for that.
   * @param {string} id An id or a reference.
   * @param {{signal?: AbortSignal}} [options]
   * @returns {Promise<void>}
   */
  async delete(id, { signal } = {}) {
    try {
      await this.#api.call("DELETE", ["attachments", bareId(id)], { signal });
    } catch (error) {
      if (!(error instanceof AttacheError && error.code === "not_found")) throw error;
    }
  }

  /**
   * Lists all the files of a conversation, with fresh URLs.
   * @param {string} conversation
   * @param {{signal?: AbortSignal}} [options]
   * @returns {Promise<Attachment[]>}
   */
  async list(conversation, { signal } = {}) {
    const path = ["conversations", conversation, "attachments"];
    const attachments = [];
    /** @type {string | undefined} */
    let next;
    do {
      const page = await this.#api.call("GET", path, { query: { next }, signal });
      attachments.push(...page.attachments);
      next = page.next;
    } while (next);
    return attachments;
  }

  /**
   * Lists one page of the user's files, newest first, with fresh URLs.
   * @param {{unsent?: boolean, library?: boolean, limit?: number, next?: string, signal?:
   *   AbortSignal}} [options] `next` comes from the previous page.
   * @returns {Promise<{attachments: Attachment[], next?: string}>}
   */
  files({ signal, ...query } = {}) {
    return this.#api.call("GET", ["attachments"], { query, signal });
  }

  /**
   * Says how much the user has stored.
   * @param {{signal?: AbortSignal}} [options]
   * @returns {Promise<{files: number, bytes: number}>}
   */
  usage({ signal } = {}) {
    return this.#api.call("GET", ["user"], { signal });
  }

  /**
   * Says what a model can be given.
   * @param {string} name host/model
   * @param {{fallbacks?: string[], format?: Format, vision?: boolean, signal?: AbortSignal}} [options]
   * @returns {Promise<Model>}
   */
  model(name, { fallbacks, format, vision, signal } = {}) {
    const query = {
      name,
      format,
      vision: vision ? "true" : undefined,
      fallbacks: fallbacks?.join(","),
    };
    return this.#api.call("GET", ["model"], { query, signal });
  }
}

/** @param {string} id An id or a reference. */
export function bareId(id) {
  return id.startsWith(REF_PREFIX) ? id.slice(REF_PREFIX.length) : id;
}
