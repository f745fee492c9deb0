/**
 * @import { Expansion, LinkedBlob } from "../wire.js"
 * @import { Cache } from "./cache.js"
 */
import { AttacheError } from "../error.js";
import { sha256Hex } from "../hash.js";
import { send } from "../http.js";
import { limit } from "../limit.js";
import { mayPass, retry } from "../retry.js";

/** @typedef {Expansion & {blobs?: LinkedBlob[]}} Linked */

const DOWNLOADS_AT_ONCE = 8;

/**
 * The start of a user's cache keys. The quotes keep it from being the start of another user's.
 * @param {string} user
 */
export const keysOf = (user) => JSON.stringify(user);

/**
 * Asks for an expansion and completes it: fetches it if it was stored, and puts back the values
 * that linked delivery left out. No download carries credentials. If some downloads are refused or
 * damaged, it asks again with their hashes in `verify`. The service then sends a note for each file
 * that it has lost.
 * @param {(verify?: string[]) => Promise<Linked | {result_url: string}>} ask
 * @param {Cache} cache
 * @param {string} user Part of the cache key. Otherwise a fast response would reveal to one user
 *   that another has the same file.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Expansion>}
 */
export async function complete(ask, cache, user, signal) {
  const gate = limit(DOWNLOADS_AT_ONCE);
  /** @type {Set<string>} */
  const doubted = new Set();
  for (;;) {
    const verified = new Set(doubted);
    const answer = await ask(verified.size > 0 ? [...verified] : undefined);
    /** @type {Linked} */
    const { blobs = [], ...expansion } =
      "result_url" in answer
        ? await (await retry(() => send(answer.result_url, { signal }), signal)).json()
        : answer;
    await Promise.all(
      blobs.map(async (blob) => {
        const sound = verified.has(blob.sha256);
        const load = () => gate(() => retry(() => download(blob, sound, signal), signal));
        try {
          const value = await cache.get(`${keysOf(user)} ${blob.encoding} ${blob.sha256}`, load);
          for (const at of blob.pointers) append(expansion, at, value + (blob.suffix ?? ""));
        } catch (error) {
          if (sound || !(error instanceof AttacheError) || mayPass(error)) throw error;
          doubted.add(blob.sha256);
        }
      }),
    );
    if (doubted.size === verified.size) return expansion;
  }
}

/**
 * @param {LinkedBlob} blob
 * @param {boolean} sound The service has verified the blob, so a wrong hash is the network's fault.
 * @param {AbortSignal} [signal]
 */
async function download({ url, sha256, encoding }, sound, signal) {
  const bytes = await (await send(url, { signal })).arrayBuffer();
  if ((await sha256Hex(bytes)) !== sha256) {
    throw new AttacheError(sound ? "network" : "damaged", "A download does not match its hash.");
  }
  return Buffer.from(bytes).toString(encoding);
}

/**
 * Appends to the string at a JSON pointer (RFC 6901).
 * @param {any} root
 * @param {string} pointer
 * @param {string} value
 */
function append(root, pointer, value) {
  const [, ...keys] = pointer.split("/").map((k) => k.replaceAll("~1", "/").replaceAll("~0", "~"));
  const last = keys.pop() ?? "";
  const parent = keys.reduce((node, key) => node?.[key], root);
  if (typeof parent?.[last] !== "string") throw new TypeError(`No string is at ${pointer}.`);
  parent[last] += value;
}
