/**
 * @import { Minted } from "../browser.js"
 * @import { Entry } from "./tray.js"
 */
import { Uploader } from "../browser.js";
import { caveatsOf, statusOf } from "./chip.js";
import { acceptOf, pastedFiles } from "./intake.js";
import { SendEvent } from "./message.js";
import { Tray } from "./tray.js";
import { View } from "./view.js";
import { count, printable } from "./words.js";

export { SendEvent };

/** @typedef {(scope: {conversation?: string}) => Minted | Promise<Minted>} GetToken */

// The service's own default for max_per_message.
const MAX_FILES = 20;

/** `<attache-composer>`: a message box with a tray of attachments. */
export class AttacheComposer extends HTMLElement {
  static observedAttributes = ["url", "conversation", "model", "fallbacks", "placeholder"];

  /** @type {GetToken | undefined} */
  #getToken;
  /** @type {Uploader | undefined} */
  #uploader;
  #sending = false;
  /** Counts conversations, so that work begun in one does not end in the next. */
  #era = 0;
  /** @type {AbortController | undefined} */
  #modelLookup;

  #tray = new Tray({
    uploader: () => this.#connect(),
    scope: () => this.#scope(),
    changed: (entry) => this.#draw(entry),
    finished: (entry) => this.#announce(entry),
  });

  #view = new View(this.attachShadow({ mode: "open", delegatesFocus: true }), {
    add: (files) => this.addFiles(files),
    paste: (clipboard) => this.#paste(clipboard),
    retry: (entry) => this.#tray.start(entry),
    remove: (entry) => this.#remove(entry),
    typed: () => this.#draw(),
    send: () => this.send(),
  });

  constructor() {
    super();
    this.#view.text.placeholder = "Write, paste or drop files";
    this.#draw();
    // A property set before the element was defined hides the accessor.
    for (const name of /** @type {const} */ (["getToken", "value"])) {
      if (!Object.hasOwn(this, name)) continue;
      const early = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, early);
    }
  }

  /** Asks your backend for a token: for each conversation, and when one has expired. */
  get getToken() {
    return this.#getToken;
  }

  set getToken(getToken) {
    const first = !this.#getToken;
    this.#getToken = getToken;
    if (first) this.#followModel();
  }

  /** The text being written. */
  get value() {
    return this.#view.text.value;
  }

  set value(text) {
    this.#view.text.value = text;
    this.#draw();
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    this.#view.text.focus(options);
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} now
   */
  attributeChangedCallback(name, before, now) {
    if (before === now) return;
    if (name === "placeholder") {
      this.#view.text.placeholder = now ?? "";
      return;
    }
    if (name === "url" || name === "conversation") this.#startAfresh();
    else this.#tray.describeAgain();
    this.#followModel();
  }

  /**
   * Attaches files as if they had been dropped on the composer.
   * @param {Iterable<File>} files
   */
  addFiles(files) {
    const most = Number(this.getAttribute("max-files")) || MAX_FILES;
    const left = [...files];
    const room = Math.max(most - this.#tray.entries.length, 0);
    for (const file of left.splice(0, room)) this.#tray.add(file);
    const tooMany = `A message takes ${count(most, "file")} at most. Left out: ${count(left.length, "file")}.`;
    this.#view.notify(left.length > 0 ? tooMany : "");
  }

  /** Sends the message, as the button does, once its files are through. */
  async send() {
    if (!this.#sendable) return;
    const era = this.#era;
    this.#sending = true;
    this.#draw();
    try {
      if (this.#tray.busy && !(await this.#uploadsSucceed())) return;
      if (era === this.#era && this.#hasContent) await this.#handOver();
    } finally {
      if (era === this.#era) this.#sending = false;
      this.#draw();
    }
  }

  /** A file that fails after Send was pressed stops the message: the person has not seen that. */
  async #uploadsSucceed() {
    const known = new Set(this.#tray.entries.map(({ error }) => error));
    this.#view.notify("The message will go when its files are ready.");
    await this.#tray.settled();
    const failed = this.#tray.entries.some(({ error }) => error && !known.has(error));
    this.#view.notify(failed ? "A file failed, so the message has not gone yet." : "");
    return !failed;
  }

  async #handOver() {
    const [era, text, entries] = [this.#era, this.value, this.#tray.take()];
    this.value = "";
    this.#view.notify("");
    /** @type {Promise<unknown>[]} */
    const sending = [];
    this.dispatchEvent(
      new SendEvent(text.trim() && text, entries, {
        noteFailures: this.hasAttribute("note-failures"),
        waitUntil: (promise) => sending.push(promise),
      }),
    );
    try {
      await Promise.all(sending);
    } catch (error) {
      if (era !== this.#era) return;
      this.#tray.putBack(entries);
      this.value = [text, this.value].filter(Boolean).join("\n");
      this.#view.notify(`The message was not sent. ${error instanceof Error ? error.message : ""}`);
    }
  }

  get #hasContent() {
    return this.value.trim() !== "" || this.#tray.entries.some(({ error }) => !error);
  }

  get #sendable() {
    return !this.#sending && this.#hasContent;
  }

  /** @param {Entry} [changed] */
  #draw(changed) {
    this.#view.showFiles(this.#tray.entries, changed);
    this.#view.showSendable(this.#sendable);
  }

  /** @param {Entry} entry */
  #announce(entry) {
    const outcome = entry.record ? `is attached. ${caveatsOf(entry.record)}` : "failed.";
    this.#view.announce(`${printable(entry.file.name)} ${outcome} ${statusOf(entry)}`);
  }

  /** @param {Entry} entry */
  #remove(entry) {
    this.#tray.remove(entry);
    this.#view.announce(`${printable(entry.file.name)} is removed.`);
  }

  /** @param {DataTransfer} clipboard */
  #paste(clipboard) {
    const names = this.#tray.entries.map(({ file }) => file.name);
    const files = pastedFiles(clipboard, names);
    if (files.length > 0) this.addFiles(files);
    return files.length > 0;
  }

  #startAfresh() {
    this.#era++;
    this.#sending = false;
    // First, because only the old conversation's token can delete its files.
    this.#tray.clear();
    this.#uploader = undefined;
    this.#view.notify("");
    this.#draw();
  }

  #scope() {
    return {
      conversation: this.getAttribute("conversation") || undefined,
      model: this.getAttribute("model") || undefined,
      fallbacks: this.getAttribute("fallbacks")?.match(/[^\s,]+/g) ?? undefined,
    };
  }

  #connect() {
    const { conversation } = this.#scope();
    this.#uploader ??= new Uploader({
      url: this.getAttribute("url") ?? "/",
      getToken: () => {
        if (!this.#getToken) throw new TypeError("<attache-composer> has no getToken.");
        return this.#getToken({ conversation });
      },
    });
    return this.#uploader;
  }

  /** Makes the picker offer what the model can use. */
  async #followModel() {
    this.#modelLookup?.abort();
    this.#modelLookup = new AbortController();
    const { signal } = this.#modelLookup;
    this.#view.picker.accept = "";
    // Attributes are often set together: ask once, for the last of them.
    await Promise.resolve();
    const { model, fallbacks } = this.#scope();
    if (!model || !this.#getToken || signal.aborted) return;
    try {
      const { accepted_media } = await this.#connect().model(model, { fallbacks, signal });
      if (!signal.aborted) this.#view.picker.accept = acceptOf(accepted_media);
    } catch {
      // The picker offers everything, and the service still refuses with a cause.
    }
  }
}

if (!customElements.get("attache-composer")) {
  customElements.define("attache-composer", AttacheComposer);
}
