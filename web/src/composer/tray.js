/**
 * @import { Uploader } from "../browser.js"
 * @import { Attachment, Ready } from "../wire.js"
 */
import { AttacheError } from "../error.js";
import { randomHex } from "../hash.js";
import { limit } from "../limit.js";
import { mayPass, sleep } from "../retry.js";

/**
 * One file in the tray. It is uploading until it has a record or an error.
 * @typedef {object} Entry
 * @property {string} key
 * @property {string} name
 * @property {number} size
 * @property {number} loaded The bytes uploaded so far.
 * @property {File} [file] A reload loses it.
 * @property {string} [id] Set once the service is known to have a record of the file.
 * @property {boolean} [stalled] The upload has made no progress for a while.
 * @property {boolean} [unsure] What the model gets depends on whether it has the read tool.
 * @property {Ready} [record]
 * @property {Error & {code?: string}} [error]
 */

/** @typedef {{conversation?: string, model?: string, fallbacks?: string[], readTool?: boolean}} Scope */

const UPLOADS_AT_ONCE = 3;
const FOLLOW_EVERY_MS = 1000;
const STALL_MS = 8000;

/** The files being attached in one conversation. Each succeeds or fails on its own. */
export class Tray {
  /** @type {Entry[]} */
  entries = [];
  /** @type {WeakMap<Entry, AbortController>} */
  #work = new WeakMap();
  #gate = limit(UPLOADS_AT_ONCE);
  #owner;

  /**
   * @param {Uploader} uploader
   * @param {object} owner
   * @param {() => Scope} owner.scope
   * @param {() => void} owner.changed
   * @param {(entry: Entry) => void} owner.finished
   */
  constructor(uploader, owner) {
    this.uploader = uploader;
    this.#owner = owner;
  }

  /** @param {Pick<Entry, "name" | "size" | "file" | "id">} source */
  add(source) {
    const entry = { ...source, key: randomHex(), loaded: 0 };
    this.entries = [...this.entries, entry];
    this.start(entry);
  }

  /**
   * Uploads an entry's file. A failed upload is resumed.
   * @param {Entry} entry
   */
  async start(entry) {
    const work = new AbortController();
    const { signal } = work;
    this.#work.get(entry)?.abort();
    this.#work.set(entry, work);
    this.#change(entry, { loaded: entry.file ? 0 : entry.size, error: undefined });
    try {
      const record = await this.#gate(() => this.#obtain(entry, signal));
      entry.id = record.id;
      const described = await this.#described(record);
      signal.throwIfAborted();
      this.#change(entry, described);
      this.#follow(entry);
    } catch (caught) {
      if (signal.aborted) return;
      const error = /** @type {AttacheError} */ (caught);
      this.#change(entry, { error, id: error.id ?? entry.id });
      if (!(mayPass(error) || error.code === "no_token")) return this.#owner.finished(entry);
      const resume = () => this.entries.includes(entry) && this.start(entry);
      addEventListener("online", resume, { signal });
    }
    this.#owner.finished(entry);
  }

  /**
   * @param {Entry} entry
   * @param {Partial<Entry>} changes
   */
  #change(entry, changes) {
    Object.assign(entry, { stalled: false }, changes);
    this.#owner.changed();
  }

  /**
   * @param {Entry} entry
   * @param {AbortSignal} signal
   * @returns {Promise<Attachment>}
   */
  async #obtain(entry, signal) {
    signal.throwIfAborted();
    const watch = () => setTimeout(() => this.#change(entry, { stalled: true }), STALL_MS);
    let timer = watch();
    const onProgress = (/** @type {{loaded: number}} */ { loaded }) => {
      clearTimeout(timer);
      timer = watch();
      this.#change(entry, { loaded });
    };
    const { readTool: _, ...scope } = this.#owner.scope();
    try {
      if (entry.file)
        return await this.uploader.upload(entry.file, { ...scope, signal, onProgress });
      const record = entry.id ? await this.uploader.get(entry.id, { signal }) : undefined;
      if (record?.status === "ready") return record;
      throw new AttacheError("interrupted", "The page was reloaded before the file had arrived.");
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * Keeps a record fresh while engines work on its file, which can be sent meanwhile.
   * @param {Entry} entry
   */
  async #follow(entry) {
    while (entry.record?.working) {
      await sleep(FOLLOW_EVERY_MS);
      if (!this.entries.includes(entry)) return;
      this.#change(entry, await this.#described({ ...entry.record, working: undefined }));
    }
  }

  /** Asks again how each file would reach the model, which has changed. */
  describeAgain() {
    for (const entry of this.entries) {
      if (!entry.record) continue;
      this.#change(entry, { record: { ...entry.record, delivery: undefined }, unsure: false });
      this.#described(entry.record).then((described) => this.#change(entry, described));
    }
  }

  /**
   * Gets the record for the current model, even if that changes meanwhile. Unless the app has said
   * whether the model has the read tool, the result reports only what is true both with and without
   * the tool.
   * @param {Attachment} known
   * @returns {Promise<Pick<Entry, "record" | "unsure">>}
   */
  async #described(known) {
    const scope = this.#owner.scope();
    const { model, fallbacks, readTool } = scope;
    const ways = model && readTool === undefined ? [false, true] : [readTool];
    const ask = (/** @type {boolean | undefined} */ read_tool) =>
      this.uploader.get(known.id, { model, fallbacks, read_tool });
    const [one, other = one] = await Promise.all(ways.map(ask)).catch(() => [
      // The file can still be sent, but nothing is claimed about how.
      { ...known, delivery: undefined },
    ]);
    if (scope !== this.#owner.scope()) return this.#described(one);
    const unsure = /** @type {const} */ (["as", "coverage"]).some(
      (field) => one.delivery?.[field] !== other.delivery?.[field],
    );
    const record = /** @type {Ready} */ (unsure ? { ...one, delivery: undefined } : one);
    return { record, unsure };
  }

  /**
   * Takes a file out, and stops or deletes its upload. It rejects if the file stays stored.
   * @param {Entry} entry
   */
  async remove(entry) {
    this.#work.get(entry)?.abort();
    this.take([entry]);
    if (entry.id) await this.uploader.delete(entry.id);
  }

  /** @param {Entry[]} entries Files being sent: from here on, the tray deletes none of them. */
  take(entries) {
    this.entries = this.entries.filter((entry) => !entries.includes(entry));
    this.#owner.changed();
  }

  /** @param {Entry[]} entries What was taken, when sending failed. */
  putBack(entries) {
    this.entries = [...entries, ...this.entries];
    this.#owner.changed();
  }
}
