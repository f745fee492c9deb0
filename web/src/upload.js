/**
 * @import { Api } from "./api.js"
 * @import { Attachment, Part, UploadTarget } from "./wire.js"
 */
import { AttacheError } from "./error.js";
import { sha256Hex } from "./hash.js";
import { limit } from "./limit.js";
import { put } from "./put.js";
import { mayPass, retry, sleep } from "./retry.js";
import { beginUpload } from "./unfinished.js";

/**
 * @typedef {object} UploadOptions
 * @property {(progress: {loaded: number, total: number}) => void} [onProgress]
 * @property {AbortSignal} [signal]
 * @property {string} [name] By default, the name of the File.
 * @property {string} [conversation]
 * @property {string} [model] Refuse the file if this model could not use it in any form.
 * @property {string[]} [fallbacks]
 * @property {string} [encoding] A text file's encoding, such as "windows-1250". Without it, the
 *   encoding is detected.
 * @property {number} [retain_days] Backends only. Days to keep the file after its last use. With 0,
 *   it stays for as long as a conversation has it.
 * @property {boolean} [library] Puts the file in the user's library, where it stays until it is
 *   deleted. A browser's token must have been created with `library`.
 * @property {string} [request_id] Your own name for this upload, of 16 to 128 characters. A call
 *   with the same id finds the same record, and a failure does not delete that record.
 * @property {number} [retries] How many times a failed step is retried.
 */

/** @typedef {Attachment & {upload?: UploadTarget, part_size?: number}} Created */

// A larger file goes in parts. It is not hashed, since Web Crypto needs it all in memory.
const LARGEST_PLAIN = 32_000_000;
// This also bounds the bytes that a dropped connection wastes.
const PARTS_AT_ONCE = 3;
// The retries last about half a minute, or about four minutes for a file in parts.
const RETRIES = 7;
const RETRIES_IN_PARTS = 16;
// Each wait is short, since it occupies a Lambda instance that processing may need.
const WAIT_SECONDS = 2;
const PROCESSING_PATIENCE_MS = 15 * 60_000;

/**
 * Stores a file and waits until it is ready.
 * @param {Api} api
 * @param {Blob & {name?: string}} file
 * @param {UploadOptions} options
 * @returns {Promise<Attachment>}
 */
export async function upload(api, file, options) {
  const { onProgress, signal, retries, name = file.name, model, fallbacks, ...scope } = options;
  if (!name) throw new TypeError("A Blob has no name: pass a File, or the name option.");
  const resumable = file.size > LARGEST_PLAIN || undefined;
  const request = { ...scope, name, size: file.size, resumable, sha256: await hashIfSmall(file) };
  const { requestId, end } = await beginUpload(file, request, Boolean(resumable));
  const body = { ...request, model, fallbacks, request_id: options.request_id ?? requestId };
  const transfer = new Transfer(api, file, body, options);
  try {
    const record = await transfer.run();
    end(false);
    return record;
  } catch (error) {
    const passing = !signal?.aborted && error instanceof AttacheError && mayGoOn(error);
    end(passing);
    if (passing) error.id = transfer.id;
    // If this fails too, the service prunes the file as unsent.
    else if (!options.request_id) transfer.discard().catch(() => {});
    throw error;
  }
}

/**
 * Whether an upload failed through no fault of the file, so that it can be resumed.
 * @param {AttacheError} error
 */
export function mayGoOn(error) {
  const lapsed = error.code === "no_token" || error.status === 401;
  return lapsed || mayPass(error) || ["not_ready", "http_error"].includes(error.code);
}

/** One try at creating a file's record, uploading its bytes and waiting until it is ready. */
class Transfer {
  /** @type {string | undefined} The record's id, once the record exists. */
  id;
  #api;
  #file;
  #body;
  #signal;
  #retries;
  #report;

  /**
   * @param {Api} api
   * @param {Blob} file
   * @param {{model?: string, fallbacks?: string[], resumable?: boolean}} body The request that
   *   creates the record.
   * @param {UploadOptions} options
   */
  constructor(api, file, body, { signal, retries, onProgress }) {
    this.#api = api;
    this.#file = file;
    this.#body = body;
    this.#signal = signal;
    this.#retries = retries ?? (body.resumable ? RETRIES_IN_PARTS : RETRIES);
    this.#report = (/** @type {number} */ loaded) => onProgress?.({ loaded, total: file.size });
  }

  async run() {
    const announce = () =>
      retry(() => this.#announce(), this.#signal, Math.min(this.#retries, RETRIES));
    let created = await announce();
    if (created.error?.code === "upload_missing") {
      await this.discard(); // an earlier try, which the service has given up
      created = await announce();
    }
    if (created.part_size) await this.#sendInParts();
    else if (created.upload) await this.#sendWhole(created.upload);
    this.#report(this.#file.size);
    return created.status === "ready" && !this.#body.model ? created : this.#ready();
  }

  async discard() {
    if (this.id) await this.#api.call("DELETE", ["attachments", this.id]);
  }

  /** @returns {Promise<Created>} */
  async #announce() {
    const call = { body: this.#body, signal: this.#signal, retries: 0 };
    const created = await this.#api.call("POST", ["attachments"], call);
    this.id = created.id;
    return created;
  }

  /**
   * Before each retry it repeats the create call, which renews the URL, or shows that the bytes
   * arrived and only the response was lost.
   * @param {UploadTarget} first
   */
  async #sendWhole(first) {
    const targets = [first];
    const send = async () => {
      const target = targets.pop() ?? (await this.#announce()).upload;
      if (target) await this.#put(target, this.#file, this.#report);
    };
    await retry(send, this.#signal, this.#retries);
  }

  /** Sends the missing parts until none is left. Each part that arrives resets the retries. */
  async #sendInParts() {
    const path = ["attachments", String(this.id), "parts"];
    for (let missing = Number.POSITIVE_INFINITY; missing > 0; ) {
      const before = missing;
      const round = async () => {
        const { parts } = await this.#api.call("POST", path, { signal: this.#signal, retries: 0 });
        missing = parts.length;
        const failure = await this.#putParts(parts);
        const passing = !failure || (failure instanceof AttacheError && mayPass(failure));
        if (passing && missing < before) return;
        throw failure ?? new AttacheError("network", "The upload was not stored.");
      };
      await retry(round, this.#signal, this.#retries);
    }
  }

  /**
   * Begins no more parts after a failure, but lets those under way end.
   * @param {Part[]} parts
   * @returns {Promise<unknown>} The first failure.
   */
  async #putParts(parts) {
    let loaded = parts.reduce((left, { size }) => left - size, this.#file.size);
    /** @type {unknown} */
    let failure;
    const send = async (/** @type {Part} */ { offset, size, url, headers }) => {
      if (failure) return;
      let counted = 0;
      const bytes = this.#file.slice(offset, offset + size);
      await this.#put({ method: "PUT", url, headers }, bytes, (sent) => {
        loaded += sent - counted;
        counted = sent;
        this.#report(loaded);
      }).catch((error) => {
        failure ??= error;
      });
    };
    const gate = limit(PARTS_AT_ONCE);
    await Promise.all(parts.map((part) => gate(() => send(part))));
    return failure;
  }

  /**
   * @param {UploadTarget} target
   * @param {Blob} bytes
   * @param {(bytes: number) => void} onBytes
   */
  async #put(target, bytes, onBytes) {
    try {
      await put(target, bytes, onBytes, this.#signal);
    } catch (error) {
      // A file that has been moved or changed fails like a network error, so check for that.
      await read(bytes.slice(0, 1));
      throw error;
    }
  }

  /** @returns {Promise<Attachment>} */
  async #ready() {
    const { model, fallbacks } = this.#body;
    const query = { wait: WAIT_SECONDS, model, fallbacks: fallbacks?.join(",") };
    const call = { query, signal: this.#signal, retries: this.#retries };
    for (const began = Date.now(); Date.now() - began < PROCESSING_PATIENCE_MS; ) {
      const asked = Date.now();
      const record = await this.#api.call("GET", ["attachments", String(this.id)], call);
      if (record.error) throw new AttacheError(record.error.code, record.error.message);
      if (record.status === "ready") return record;
      // The time for which the service held the call counts towards the interval.
      const interval = Math.min(500 + (Date.now() - began) / 8, 3000) * (0.5 + Math.random() / 2);
      await sleep(Math.max(asked + interval - Date.now(), 0), this.#signal);
    }
    throw new AttacheError("not_ready", "The file took too long to prepare.");
  }
}

/**
 * The hash spares the upload of bytes that the user already has. It is
 * optional, and a page without HTTPS cannot compute it.
 * @param {Blob} file
 */
async function hashIfSmall(file) {
  const hashed = file.size <= LARGEST_PLAIN && "subtle" in crypto;
  // One byte is enough to find out that a file cannot be read.
  const bytes = await read(hashed ? file : file.slice(0, 1));
  return hashed ? sha256Hex(bytes) : undefined;
}

/** @param {Blob} bytes */
function read(bytes) {
  return bytes.arrayBuffer().catch((cause) => {
    const message =
      "The file could not be read. It may be a folder, or have been moved or changed.";
    throw new AttacheError("unreadable", message, { cause });
  });
}
