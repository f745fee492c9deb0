/**
 * @import { Expansion, Usage } from "../src/wire.js"
 */
import { fill, h } from "../src/composer/dom.js";
import { formatSize } from "../src/composer/words.js";

/** @typedef {{name: string, label: string}} Example */

/** The head of one model's column: its picker, and what the files take of its limits. */
export class Panel {
  #select;
  #typed;
  #usage = h("div", { class: "usage" });
  #notices = h("p", { class: "notices", role: "status" });
  #examples;

  /**
   * @param {string} title
   * @param {Example[]} examples
   * @param {string} model
   * @param {() => void} onChange
   */
  constructor(title, examples, model, onChange) {
    this.#examples = examples;
    this.model = model;
    const choose = (/** @type {string} */ name) => {
      if (!name) return;
      this.model = name;
      onChange();
    };
    this.#typed = h("input", {
      value: model,
      placeholder: "host/model",
      "aria-label": `${title}: any model's name`,
      autocapitalize: "off",
      spellcheck: "false",
    });
    this.#typed.addEventListener("change", () => choose(this.#typed.value.trim()));
    const options = [...examples, { name: "", label: "Another model…" }].map(({ name, label }) =>
      h("option", { value: name }, label),
    );
    this.#select = h("select", {}, ...options);
    this.#select.value = this.#example?.name ?? "";
    this.#typed.hidden = Boolean(this.#example);
    this.#select.addEventListener("change", () => {
      this.#typed.hidden = this.#select.value !== "";
      this.#typed.value = this.model;
      choose(this.#select.value);
    });
    const picker = h("label", {}, h("span", {}, title), this.#select);
    this.element = h("div", { class: "panel" }, picker, this.#typed, this.#usage, this.#notices);
  }

  get #example() {
    return this.#examples.find(({ name }) => name === this.model);
  }

  get label() {
    return this.#example?.label ?? this.model;
  }

  /** @param {Expansion | Error} outcome */
  show(outcome) {
    const failed = outcome instanceof Error;
    const notices = failed ? [outcome] : (outcome.warnings ?? []);
    this.#notices.textContent = notices.map(({ message }) => message).join(" ");
    fill(this.#usage, ...(failed ? [] : meters(outcome.usage)));
  }
}

/** @param {Usage} usage */
function meters({ tokens, max_tokens, bytes, max_bytes }) {
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
  return [
    meter("Tokens", tokens, max_tokens, compact.format),
    meter("Size", bytes, max_bytes, formatSize),
  ];
}

/**
 * @param {string} name
 * @param {number} used
 * @param {number} most Zero when there is no limit.
 * @param {(value: number) => string} write
 */
function meter(name, used, most, write) {
  const figure = h("span", {}, h("b", {}, write(used)), most > 0 && ` of ${write(most)}`);
  const bar = h("meter", { value: most && used, max: most || 1, "aria-label": `${name} used` });
  return h("div", {}, h("span", {}, name), figure, bar);
}
