/**
 * @import { Minted } from "../browser.js"
 * @import { Attachment } from "../wire.js"
 * @import { Entry, Scope } from "./tray.js"
 * @import { Words } from "./words.js"
 */
import { Uploader } from "../browser.js";
import { acceptOf, pastedFiles } from "./intake.js";
import { recall, remember } from "./memory.js";
import { caveatsOf, statusOf } from "./status.js";
import { Tray } from "./tray.js";
import { ENGLISH, shortName } from "./words.js";

/** @typedef {(scope: {conversation?: string}) => Minted | Promise<Minted>} GetToken */

/**
 * @typedef {object} Own
 * @property {string} [url] Where the service is. The page's origin, unless given.
 * @property {GetToken} [getToken]
 * @property {number} [maxFiles]
 * @property {Partial<Words>} [words]
 * @typedef {Own & Scope} Settings
 */

// The service's own default for max_per_message.
const MAX_FILES = 20;

/** The message being written, with all of a composer's behaviour and no rendering. */
export class Draft {
  text = "";
  /** The picker's `accept` attribute. */
  accept = "";
  words = ENGLISH;
  /** @type {{text: string, entries: Entry[], known: Set<unknown>, done: () => void} | undefined} A message that waits for its files. */
  queued;
  sending = false;
  /** @type {Attachment[]} Unsent files of other drafts, listed when the quota is full. */
  unsent = [];

  #notice = "";
  /** @type {Settings} */
  #settings = {};
  /** @type {Scope} Replaced only when it differs. */
  #scope = {};
  /** @type {Tray | undefined} One for each conversation, so work begun in one cannot end in the next. */
  #tray;
  /** @type {Uploader | undefined} */
  #unconfined;
  #owner;

  /**
   * @param {object} owner
   * @param {() => void} owner.changed
   * @param {(text: string, entries: Entry[]) => Promise<unknown>} owner.deliver
   * @param {(text: string) => void} [owner.announce] Called with text for screen readers only.
   */
  constructor(owner) {
    this.#owner = owner;
  }

  get entries() {
    return this.#tray?.entries ?? [];
  }

  /** What the person must know. It names failed files, whose chips may be out of sight. */
  get notice() {
    const failed = this.entries.filter(({ error }) => error).map(({ name }) => shortName(name));
    const lines = [this.#notice, failed.length > 0 && this.words.willBeLeftOut(failed)];
    return lines.filter(Boolean).join(" ");
  }

  get sendable() {
    const hasContent = this.text.trim() !== "" || this.entries.some(({ error }) => !error);
    return hasContent && !this.queued && !this.sending;
  }

  /** @param {Settings} settings */
  configure(settings) {
    const before = this.#settings;
    const { url, conversation, model, fallbacks, readTool, getToken } = settings;
    const scope = { conversation, model, fallbacks, readTool };
    const moved = url !== before.url || conversation !== before.conversation;
    const rescoped = JSON.stringify(scope) !== JSON.stringify(this.#scope);
    if (moved) this.#leave();
    this.#settings = settings;
    this.words = { ...ENGLISH, ...settings.words };
    if (rescoped) this.#scope = scope;
    if (rescoped) this.#tray?.describeAgain();
    if (!moved && !rescoped && Boolean(getToken) === Boolean(before.getToken)) return;
    this.accept = "";
    this.#owner.changed();
    // Settings often come one by one: act once, on the last of them.
    const current = this.#scope;
    queueMicrotask(() => current === this.#scope && this.#settings.getToken && this.#followModel());
  }

  /** @param {string} text */
  write(text) {
    this.text = text;
    this.#owner.changed();
  }

  /** @param {Iterable<File>} files */
  add(files) {
    const [tray, left] = [this.#open(), [...files]];
    for (const file of left.splice(0, this.#room)) {
      tray.add({ name: file.name, size: file.size, file });
    }
    const names = left.map(({ name }) => shortName(name));
    this.#notify(names.length > 0 ? this.words.tooMany(this.#most, names) : "");
  }

  /**
   * Attaches a paste's files, or its long text as a file. If it returns false, let the text box
   * take the paste.
   * @param {DataTransfer} clipboard
   */
  paste(clipboard) {
    const names = this.entries.map(({ name }) => name);
    const files = pastedFiles(clipboard, names, this.#room > 0);
    if (files.length > 0) this.add(files);
    return files.length > 0;
  }

  /** @param {Entry} entry */
  retry(entry) {
    if (entry.error) this.#tray?.start(entry);
  }

  /** @param {Entry} entry */
  async remove(entry) {
    const [tray, name] = [this.#open(), shortName(entry.name)];
    if (this.queued?.entries.includes(entry)) this.stop();
    else this.#notify("");
    try {
      await tray.remove(entry);
      this.#owner.announce?.(this.words.removed(name));
    } catch {
      if (tray === this.#tray) this.#notify(this.words.notDeleted(name));
    }
  }

  /** @param {Attachment} record One of `unsent`. */
  async discard(record) {
    try {
      await this.#unconfined?.delete(record.id);
    } catch {
      return this.#notify(this.words.stillStored(shortName(record.name)));
    }
    this.unsent = this.unsent.filter((other) => other !== record);
    const waiting = this.entries.find(({ error }) => error?.code === "quota_exceeded");
    if (waiting) this.retry(waiting);
    this.#owner.changed();
  }

  /** Sends the message once its uploads finish. Later input belongs to the next message. */
  async send() {
    if (!this.sendable) return;
    const { text, entries } = this;
    const known = new Set(entries.map(({ error }) => error));
    await new Promise((resolve) => {
      this.queued = { text, entries, known, done: () => resolve(undefined) };
      this.text = "";
      this.#notify("");
      this.#advance();
    });
  }

  /** Takes back a message that waits for its files. */
  stop(why = this.words.stopped) {
    if (!this.queued) return;
    const { text, done } = this.queued;
    this.queued = undefined;
    this.#giveBack(text, why);
    done();
  }

  async #advance() {
    if (!this.queued) return;
    const { text, entries, known, done } = this.queued;
    // The person has not seen a failure that came after Send.
    if (entries.some(({ error }) => error && !known.has(error))) {
      return this.stop(this.words.fileFailed);
    }
    if (!entries.every(({ record, error }) => record || error)) return;
    const tray = this.#open();
    this.queued = undefined;
    this.sending = true;
    this.unsent = [];
    tray.take(entries);
    try {
      await this.#owner.deliver(text.trim() && text, entries);
    } catch (error) {
      if (tray !== this.#tray) return;
      tray.putBack(entries);
      this.#giveBack(text, this.words.notSent(error instanceof Error ? error.message : ""));
    } finally {
      if (tray === this.#tray) this.sending = false;
      this.#owner.changed();
      done();
    }
  }

  /**
   * @param {string} text
   * @param {string} why
   */
  #giveBack(text, why) {
    this.text = [text, this.text].filter(Boolean).join("\n");
    this.#notify(why);
  }

  /** @param {string} notice */
  #notify(notice) {
    this.#notice = notice;
    this.#owner.changed();
  }

  get #most() {
    return this.#settings.maxFiles || MAX_FILES;
  }

  get #room() {
    return Math.max(this.#most - this.entries.length, 0);
  }

  /** Gives this conversation's tray, which begins with the files that it had before a reload. */
  #open() {
    if (this.#tray) return this.#tray;
    const { url, conversation } = this.#settings;
    const place = JSON.stringify([url, conversation]);
    const earlier = recall(place);
    const tray = new Tray(this.#connect(conversation), {
      scope: () => this.#scope,
      changed: () => {
        remember(place, tray.entries);
        this.#owner.changed();
      },
      finished: (entry) => this.#finished(entry),
    });
    this.#tray = tray;
    for (const source of earlier) tray.add(source);
    return tray;
  }

  #leave() {
    this.stop();
    // If this fails, the service prunes the file as unsent.
    for (const entry of this.entries) this.#tray?.remove(entry).catch(() => {});
    this.#tray = this.#unconfined = undefined;
    this.sending = false;
    this.unsent = [];
    this.#notice = "";
  }

  /** @param {string} [conversation] */
  #connect(conversation) {
    const getToken = () => {
      if (!this.#settings.getToken) throw new TypeError("The composer has no getToken.");
      return this.#settings.getToken({ conversation });
    };
    return new Uploader({ url: this.#settings.url ?? "/", getToken });
  }

  /** @param {Entry} entry */
  #finished(entry) {
    const { words } = this;
    const outcome = (entry.record ? words.attached : words.failed)(shortName(entry.name));
    this.#owner.announce?.(`${outcome} ${caveatsOf(entry, words)} ${statusOf(entry, words)}`);
    if (entry.error?.code === "quota_exceeded") this.#listUnsent();
    this.#advance();
  }

  /** The files that fill the quota may be in any conversation, so this token is not confined. */
  async #listUnsent() {
    const tray = this.#tray;
    this.#unconfined ??= this.#connect();
    const page = await this.#unconfined.files({ unsent: true, limit: 200 }).catch(() => undefined);
    if (!page || tray !== this.#tray) return;
    const isMine = (/** @type {Attachment} */ { id, name }) =>
      this.entries.some((entry) =>
        entry.id ? entry.id === id : !entry.error && entry.name === name,
      );
    this.unsent = page.attachments.filter((record) => !isMine(record));
    this.#owner.changed();
  }

  /** Makes the picker offer what the model can use. */
  async #followModel() {
    const [{ uploader }, scope] = [this.#open(), this.#scope];
    if (!scope.model) return;
    // Without an answer the picker offers everything, and the service still refuses with a cause.
    const model = await uploader.model(scope.model, scope).catch(() => undefined);
    if (!model || scope !== this.#scope) return;
    this.accept = acceptOf(model.accepted_media);
    this.#owner.changed();
  }
}
