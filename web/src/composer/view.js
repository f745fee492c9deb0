/** @import { Entry } from "./tray.js" */
import { Chip, iconButton } from "./chip.js";
import { h } from "./dom.js";
import { takeDrops } from "./intake.js";
import { styles } from "./styles.js";

/**
 * @typedef {object} Actions
 * @property {(files: File[]) => void} add
 * @property {(clipboard: DataTransfer) => boolean} paste Says whether it took the paste.
 * @property {(entry: Entry) => void} retry
 * @property {(entry: Entry) => void} remove
 * @property {() => void} typed
 * @property {() => void} send
 */

// Safari ends a composition before the Enter that confirms it, and marks that key so.
const KEY_IN_COMPOSITION = 229;

/** The composer's shadow tree. It draws what it is told, and reports what the person does. */
export class View {
  text = h("textarea", { part: "text", rows: 1, dir: "auto", "aria-label": "Message" });
  picker = h("input", { type: "file", multiple: true, hidden: true });
  #list = h("ul", { part: "tray", "aria-label": "Attachments", hidden: true });
  #notice = h("p", { part: "notice", role: "status" });
  #spoken = h("div", { class: "spoken", "aria-live": "polite" });
  #send;
  /** @type {Map<Entry, Chip>} */
  #chips = new Map();
  #actions;

  /**
   * @param {ShadowRoot} root
   * @param {Actions} actions
   */
  constructor(root, actions) {
    this.#actions = actions;
    this.#send = iconButton("send", "Send", actions.send);
    const attach = iconButton("attach", "Attach files", () => this.picker.click());
    const row = h("div", { class: "row" }, attach, this.text, this.#send);
    const box = h("div", { part: "box" }, this.#list, this.#notice, row, this.picker, this.#spoken);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];
    root.append(box);
    this.#listen(box);
  }

  /** @param {HTMLElement} box */
  #listen(box) {
    const { add, paste, typed, send } = this.#actions;
    takeDrops(box, add);
    box.addEventListener("paste", (event) => {
      if (event.clipboardData && paste(event.clipboardData)) event.preventDefault();
    });
    this.picker.addEventListener("change", () => {
      add([...(this.picker.files ?? [])]);
      // Otherwise, picking the same file again would be no change.
      this.picker.value = "";
    });
    this.text.addEventListener("input", typed);
    this.text.addEventListener("keydown", (event) => {
      const composing = event.isComposing || event.keyCode === KEY_IN_COMPOSITION;
      // A phone's keyboard has no other way to start a line.
      const newLine = event.shiftKey || matchMedia("(pointer: coarse)").matches;
      if (event.key !== "Enter" || composing || newLine) return;
      event.preventDefault();
      send();
    });
  }

  /**
   * @param {Entry[]} entries
   * @param {Entry} [changed]
   */
  showFiles(entries, changed) {
    for (const [entry, chip] of this.#chips) {
      if (entries.includes(entry)) continue;
      chip.element.remove();
      this.#chips.delete(entry);
    }
    for (const [index, entry] of entries.entries()) {
      if (this.#chips.has(entry)) continue;
      const chip = this.#chipFor(entry);
      this.#chips.set(entry, chip);
      this.#list.insertBefore(chip.element, this.#list.children[index] ?? null);
    }
    if (changed) this.#chips.get(changed)?.update();
    this.#list.hidden = entries.length === 0;
  }

  /**
   * Both buttons vanish when pressed, so each passes the focus on.
   * @param {Entry} entry
   */
  #chipFor(entry) {
    const chip = new Chip(entry, {
      retry: () => {
        chip.focus();
        this.#actions.retry(entry);
      },
      remove: () => {
        const beside = chip.element.nextElementSibling ?? chip.element.previousElementSibling;
        const next = [...this.#chips.values()].find(({ element }) => element === beside);
        (next ?? this.text).focus();
        this.#actions.remove(entry);
      },
    });
    return chip;
  }

  /** @param {boolean} possible */
  showSendable(possible) {
    // Not `disabled`, which would throw the focus away.
    this.#send.ariaDisabled = String(!possible);
  }

  /** @param {string} text Shown and spoken. An empty one takes the last away. */
  notify(text) {
    this.#notice.textContent = text;
  }

  /** @param {string} text Spoken only, because the tray shows the same. */
  announce(text) {
    const line = this.#spoken.appendChild(h("p", {}, text));
    setTimeout(() => line.remove(), 10_000);
  }
}
