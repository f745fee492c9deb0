/**
 * @import { Attachment } from "../wire.js"
 * @import { Entry } from "./tray.js"
 * @import { Words } from "./words.js"
 */
import { fill, h, icon } from "./dom.js";
import { canRetry, caveatsOf, stateOf, statusOf } from "./status.js";
import { printable, shortName } from "./words.js";

/** One file as the tray shows it. Its buttons outlive updates, so they keep the focus. */
export class Chip {
  #entry;
  #picture = h("span", { class: "picture" });
  #facts = h("span", { class: "facts" });
  #caveats = h("span", { class: "caveats" });
  #progress;
  #retry;
  #remove;

  /**
   * @param {Entry} entry
   * @param {{retry: () => void, remove: () => void}} actions
   */
  constructor(entry, { retry, remove }) {
    this.#entry = entry;
    this.#progress = h("progress", { max: entry.size });
    this.#retry = iconButton("retry", retry);
    this.#remove = iconButton("remove", remove);
    const title = h("bdi", { class: "name", title: printable(entry.name) }, shortName(entry.name));
    const words = h("span", { class: "words" }, title, this.#facts, this.#progress, this.#caveats);
    this.element = h("li", { part: "file" }, this.#picture, words, this.#retry, this.#remove);
  }

  focus() {
    this.#remove.focus();
  }

  /**
   * @param {Words} words
   * @returns {boolean} Whether the file is new here, or has just failed.
   */
  update(words) {
    const { size, loaded, stalled, record, error } = this.#entry;
    const [name, state] = [shortName(this.#entry.name), stateOf(this.#entry)];
    const before = this.element.dataset.state;
    if (state !== before) fill(this.#picture, error ? icon("failed") : thumbnail(record));
    this.element.dataset.state = state;
    this.element.toggleAttribute("data-stalled", Boolean(stalled));
    label(this.#retry, words.retry(name));
    label(this.#remove, words.remove(name));
    this.#retry.hidden = !canRetry(this.#entry);
    this.#progress.ariaLabel = words.uploading(name);
    this.#progress.hidden = state !== "uploading";
    if (loaded < size) this.#progress.value = loaded;
    else this.#progress.removeAttribute("value");
    this.#facts.textContent = statusOf(this.#entry, words);
    this.#caveats.textContent = caveatsOf(this.#entry, words);
    return !before || (state === "failed" && state !== before);
  }
}

/**
 * @param {"attach" | "send" | "stop" | "retry" | "remove"} name
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(name, onclick) {
  return h("button", { type: "button", part: name, onclick }, icon(name));
}

/**
 * @param {HTMLElement} button
 * @param {string} text
 */
export function label(button, text) {
  button.title = button.ariaLabel = text;
  return button;
}

/**
 * An image shows as its thumbnail, or as its larger preview if it was stored without a thumbnail.
 * @param {Attachment} [record]
 */
function thumbnail(record) {
  const plain = icon(record?.kind ?? "other");
  const src = record?.thumbnail_url ?? record?.preview_url;
  if (!src) return plain;
  const image = h("img", { src, alt: "", draggable: "false" });
  image.onerror = () => image.replaceWith(plain);
  return image;
}
