/**
 * @import { Expansion, LinkedBlob } from "../wire.js"
 * @import { Cache } from "./cache.js"
 */
import { AttacheError } from "../error.js";
import { sha256Hex } from "../files.js";
import { send } from "../http.js";
import { limit } from "../limit.js";
import { retry } from "../retry.js";

/** @typedef {Expansion & {blobs?: LinkedBlob[]}} Linked */

const DOWNLOADS_AT_ONCE = 8;

/**
 * Makes expand's answer whole: fetches it if it was stored, and puts back the
 * values that linked delivery left out. Neither download carries credentials.
 * @param {Linked | {result_url: string}} answer
 * @param {Cache} cache
 * @param {string} user Users share no entry, or a quick turn would tell one that another has the file.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Expansion>}
 */
export async function complete(answer, cache, user, signal) {
  /** @type {Linked} */
  const { blobs = [], ...expansion } =
    "result_url" in answer
      ? await (await retry(() => send(answer.result_url, { signal }), signal)).json()
      : answer;
  const gate = limit(DOWNLOADS_AT_ONCE);
  await Promise.all(
    blobs.map(async (blob) => {
      const load = () => gate(() => retry(() => download(blob, signal), signal));
      const value = await cache.get(`${blob.encoding} ${blob.sha256} ${user}`, load);
      for (const pointer of blob.pointers) append(expansion, pointer, value + (blob.suffix ?? ""));
    }),
  );
  return expansion;
}

/**
 * @param {LinkedBlob} blob
 * @param {AbortSignal} [signal]
 */
async function download({ url, sha256, encoding }, signal) {
  const bytes = await (await send(url, { signal })).arrayBuffer();
  if ((await sha256Hex(bytes)) !== sha256) {
    throw new AttacheError("network", "A download does not match its hash.");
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
