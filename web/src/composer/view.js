/**
 * @import { Attachment } from "../wire.js"
 * @import { Draft } from "./draft.js"
 * @import { Entry } from "./tray.js"
 */
import { Chip, iconButton, label } from "./chip.js";
import { fill, h } from "./dom.js";
import { takeDrops } from "./intake.js";
import { styles } from "./styles.js";
import { formatSize, shortName } from "./words.js";

/**
 * The actions that go through the element, which ignores them while it is disabled or busy.
 * @typedef {{add: (files: File[]) => void, send: () => void, stop: () => void}} Actions
 */

// Safari ends a composition before the Enter that confirms it, and gives that key this code.
const KEY_IN_COMPOSITION = 229;

/** The composer's shadow tree. It draws a draft, and reports what the person does. */
export class View {
  text = h("textarea", { part: "text", rows: 1, dir: "auto" });
  #picker = h("input", { type: "file", multiple: true, hidden: true });
  #list = h("ul", { part: "tray", class: "tray" });
  #unsent = h("div", { part: "unsent" });
  #queued = h("p", { part: "queued", dir: "auto" });
  #notice = h("p", { part: "notice", role: "status" });
  #spoken = h("div", { class: "spoken", "aria-live": "polite" });
  #attach = iconButton("attach", () => this.#picker.click());
  #send;
  #stop;
  #box;
  /** @type {Map<Entry, Chip>} */
  #chips = new Map();
  /** @type {Attachment[] | undefined} */
  #listed;
  #draft;

  /**
   * @param {ShadowRoot} root
   * @param {Draft} draft
   * @param {Actions} actions
   */
  constructor(root, draft, actions) {
    this.#draft = draft;
    // Send and Stop replace each other, so the second half of a double click is ignored.
    this.#send = iconButton("send", ({ detail }) => detail < 2 && actions.send());
    this.#stop = iconButton("stop", ({ detail }) => detail < 2 && actions.stop());
    const slot = (/** @type {string} */ name) => h("slot", { name });
    const row = [this.#attach, slot("start"), this.text, slot("end"), this.#send, this.#stop];
    this.#box = h(
      "fieldset",
      { part: "box", role: "presentation" },
      ...[slot("top"), this.#unsent, this.#list, this.#queued, this.#notice],
      ...[h("div", { class: "row" }, ...row), slot("bottom"), this.#picker, this.#spoken],
    );
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];
    root.append(this.#box);
    this.#listen(actions);
  }

  /** @param {Actions} actions */
  #listen({ add, send }) {
    takeDrops(this.#box, add);
    this.#box.addEventListener("paste", (event) => {
      // A field in a slot keeps its own pastes.
      const mine = this.#box.contains(/** @type {Node} */ (event.target)) && !this.#box.disabled;
      if (mine && event.clipboardData && this.#draft.paste(event.clipboardData)) {
        event.preventDefault();
      }
    });
    this.#picker.addEventListener("change", () => {
      add([...(this.#picker.files ?? [])]);
      // Otherwise, picking the same file again would be no change.
      this.#picker.value = "";
    });
    this.text.addEventListener("input", () => this.#draft.write(this.text.value));
    this.text.addEventListener("keydown", (event) => {
      if (event.isComposing || event.keyCode === KEY_IN_COMPOSITION) return;
      if (event.key === "Escape") this.#draft.stop();
      // A phone's keyboard has no other way to start a line.
      const newLine = event.shiftKey || matchMedia("(pointer: coarse)").matches;
      if (event.key !== "Enter" || newLine) return;
      event.preventDefault();
      send();
    });
  }

  /** @param {{disabled: boolean, busy: boolean, placeholder: string | null}} host */
  draw({ disabled, busy, placeholder }) {
    const { text, accept, queued, notice, sendable, words } = this.#draft;
    this.#box.disabled = disabled;
    this.#box.dataset.drop = words.drop;
    if (this.text.value !== text) this.text.value = text;
    this.text.placeholder = placeholder ?? words.placeholder;
    this.text.ariaLabel = words.message;
    this.#picker.accept = accept;
    this.#queued.textContent = queued?.text ?? "";
    const told = queued ? `${words.waiting} ${notice}`.trim() : notice;
    // A screen reader speaks the notice whenever it is set.
    if (this.#notice.textContent !== told) this.#notice.textContent = told;
    label(this.#attach, words.attach);
    // Not `disabled`, which would throw the focus away.
    label(this.#send, words.send).ariaDisabled = String(disabled || !sendable);
    label(this.#stop, words.stop);
    const stoppable = busy || Boolean(queued);
    const [shown, gone] = stoppable ? [this.#stop, this.#send] : [this.#send, this.#stop];
    const focused = gone.matches(":focus");
    [shown.hidden, gone.hidden] = [false, true];
    if (focused) shown.focus();
    this.#drawUnsent();
    this.#drawFiles();
  }

  #drawFiles() {
    const { entries, words } = this.#draft;
    this.#list.hidden = entries.length === 0;
    this.#list.ariaLabel = words.attachments;
    for (const [entry, chip] of this.#chips) {
      if (entries.includes(entry)) continue;
      chip.element.remove();
      this.#chips.delete(entry);
    }
    for (const [index, entry] of entries.entries()) {
      const chip = this.#chips.get(entry) ?? this.#chipFor(entry, index);
      if (chip.update(words)) this.#list.scrollTop = chip.element.offsetTop;
    }
  }

  /**
   * Both buttons vanish when pressed, so each passes the focus on.
   * @param {Entry} entry
   * @param {number} index
   */
  #chipFor(entry, index) {
    const chip = new Chip(entry, {
      retry: () => {
        chip.focus();
        this.#draft.retry(entry);
      },
      remove: () => {
        const beside = chip.element.nextElementSibling ?? chip.element.previousElementSibling;
        const next = [...this.#chips.values()].find(({ element }) => element === beside);
        (next ?? this.text).focus();
        this.#draft.remove(entry);
      },
    });
    this.#chips.set(entry, chip);
    this.#list.insertBefore(chip.element, this.#list.children[index] ?? null);
    return chip;
  }

  #drawUnsent() {
    const { unsent, words } = this.#draft;
    if (unsent === this.#listed) return;
    this.#listed = unsent;
    this.#unsent.hidden = unsent.length === 0;
    const rows = unsent.map((record) => {
      const name = shortName(record.name);
      const remove = iconButton("remove", () => {
        this.text.focus();
        this.#draft.discard(record);
      });
      const size = h("span", { class: "facts" }, formatSize(record.size));
      return h("li", {}, h("bdi", {}, name), size, label(remove, words.discard(name)));
    });
    fill(this.#unsent, h("p", {}, words.unsent), h("ul", {}, ...rows));
  }

  /** @param {string} text Spoken only, because the tray shows the same. */
  announce(text) {
    const line = this.#spoken.appendChild(h("p", {}, text));
    setTimeout(() => line.remove(), 10_000);
  }
}
