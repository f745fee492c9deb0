/** @import { Entry } from "./tray.js" */
import { Draft } from "./draft.js";
import { SendEvent } from "./message.js";
import { View } from "./view.js";

export { caveats } from "./status.js";
export { SendEvent };

/**
 * @typedef {import("./draft.js").GetToken} GetToken
 * @typedef {import("./words.js").Words} Words
 */

// A server that renders the page imports this module too.
const Base = globalThis.HTMLElement ?? Object;

/** `<attache-composer>`: a message box with a tray of attachments. */
export class AttacheComposer extends Base {
  static observedAttributes = [
    ...["url", "conversation", "model", "fallbacks", "read-tool", "max-files"],
    ...["placeholder", "disabled", "busy"],
  ];

  /** @type {GetToken | undefined} */
  #getToken;
  /** @type {Partial<Words> | undefined} */
  #words;

  #draft = new Draft({
    changed: () => this.#draw(),
    announce: (text) => this.#view.announce(text),
    deliver: (text, entries) => this.#deliver(text, entries),
  });

  /** @type {View} */
  #view = new View(this.attachShadow({ mode: "open", delegatesFocus: true }), this.#draft, {
    add: (files) => this.addFiles(files),
    send: () => this.send(),
    stop: () => this.stop(),
  });

  constructor() {
    super();
    this.#draw();
  }

  connectedCallback() {
    // A property set before the element was defined hides the accessor.
    for (const name of /** @type {const} */ (["getToken", "words", "value", "disabled"])) {
      if (!Object.hasOwn(this, name)) continue;
      const early = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, early);
    }
  }

  disconnectedCallback() {
    // No listener would get the event of a message that is sent from a detached element.
    this.#draft.stop();
  }

  /** Asks your backend for a token: for each conversation, and when one has expired. */
  get getToken() {
    return this.#getToken;
  }

  set getToken(getToken) {
    this.#getToken = getToken;
    this.attributeChangedCallback();
  }

  /** Your own words, in place of any of the English ones. */
  get words() {
    return this.#words;
  }

  set words(words) {
    this.#words = words;
    this.attributeChangedCallback();
  }

  /** The text being written. */
  get value() {
    return this.#draft.text;
  }

  set value(text) {
    this.#draft.write(text ?? "");
  }

  get disabled() {
    return this.hasAttribute("disabled");
  }

  set disabled(disabled) {
    this.toggleAttribute("disabled", Boolean(disabled));
  }

  /** @param {FocusOptions} [options] */
  focus(options) {
    this.#view.text.focus(options);
  }

  attributeChangedCallback() {
    const read = (/** @type {string} */ name) => this.getAttribute(name) || undefined;
    this.#draft.configure({
      url: read("url"),
      conversation: read("conversation"),
      model: read("model"),
      fallbacks: read("fallbacks")?.match(/[^\s,]+/g) ?? undefined,
      readTool: this.hasAttribute("read-tool") ? read("read-tool") !== "false" : undefined,
      maxFiles: Number(read("max-files")),
      getToken: this.#getToken,
      words: this.#words,
    });
    if (this.disabled) this.#draft.stop();
    this.#draw();
  }

  /**
   * Attaches files as if they had been dropped on the composer.
   * @param {Iterable<File>} files
   */
  addFiles(files) {
    if (!this.disabled) this.#draft.add(files);
  }

  /** Sends the message, as the button does, once its uploads finish. */
  async send() {
    if (!this.disabled && !this.hasAttribute("busy")) await this.#draft.send();
  }

  /** Does what the Stop button does: takes back a waiting message, or else fires `attache-stop`. */
  stop() {
    if (this.#draft.queued) this.#draft.stop();
    else this.dispatchEvent(new Event("attache-stop", { bubbles: true, composed: true }));
  }

  /**
   * @param {string} text
   * @param {Entry[]} entries
   */
  #deliver(text, entries) {
    /** @type {Promise<unknown>[]} */
    const sending = [];
    this.dispatchEvent(
      new SendEvent(text, entries, {
        noteFailures: this.hasAttribute("note-failures"),
        waitUntil: (promise) => sending.push(promise),
      }),
    );
    return Promise.all(sending);
  }

  #draw() {
    const [busy, placeholder] = [this.hasAttribute("busy"), this.getAttribute("placeholder")];
    this.#view.draw({ disabled: this.hasAttribute("disabled"), busy, placeholder });
  }
}

if (globalThis.customElements && !customElements.get("attache-composer")) {
  customElements.define("attache-composer", AttacheComposer);
}
