/**
 * @import { Item } from "../src/wire.js"
 * @import { Row, Turn } from "./session.js"
 */
import { fill, h, icon } from "../src/composer/dom.js";
import { facts, printable } from "../src/composer/words.js";
import { describeRead, readForm } from "./reading.js";
import { sight } from "./sight.js";

/** The conversation: each file or read is a row, with a cell for each model. */
export class Transcript {
  #list;
  #actions;
  /** @type {Map<string, {element: HTMLElement, cells: HTMLElement[], kind?: string}>} */
  #rows = new Map();

  /**
   * @param {HTMLElement} list
   * @param {{remove: (row: Row) => void, read: (row: Row, read: Record<string, unknown>) => void}} actions
   */
  constructor(list, actions) {
    this.#list = list;
    this.#actions = actions;
  }

  /** @param {Turn[]} turns Rows that are shown already stay as they are. */
  draw(turns) {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const rows = turns.flatMap(({ rows }) => rows);
    this.#rows = new Map(rows.map((row) => [row.key, this.#rows.get(row.key) ?? this.#row(row)]));
    const items = turns.map(({ text, rows }) => {
      const said = text && h("p", { class: "said" }, text);
      return h("li", {}, said, ...rows.map(({ key }) => this.#rows.get(key)?.element));
    });
    fill(this.#list, ...items);
    if (this.#list.contains(focused)) focused?.focus({ preventScroll: true });
  }

  /** @param {string} [key] The key of the row to scroll to. The default is the last turn. */
  reveal(key) {
    const element = key ? this.#rows.get(key)?.element : this.#list.lastElementChild;
    element?.scrollIntoView({ block: "start" });
  }

  /** @param {Row} row */
  #row(row) {
    const { file, read } = row;
    const cells = [h("div", { class: "cell" }), h("div", { class: "cell" })];
    const name = file ? printable(file.name) : "all files";
    const title = read ? describeRead(read) : name;
    const onclick = () => this.#actions.remove(row);
    const label = `Remove ${title}`;
    const head = h(
      "header",
      {},
      icon(read ? "search" : (file?.kind ?? "other")),
      h("h2", {}, h("bdi", {}, title)),
      h("span", {}, ...(read ? ["in ", h("bdi", {}, name)] : [file && facts(file)])),
      h("button", { type: "button", "aria-label": label, title: label, onclick }, icon("remove")),
    );
    const readable = file && !read && (file.lines || file.pages || file.seconds);
    const form = readable ? readForm(file, (asked) => this.#actions.read(row, asked)) : undefined;
    const element = h("article", {}, head, h("div", { class: "pair" }, ...cells), form);
    return { element, cells, kind: file?.kind };
  }

  /**
   * Dims a column whose answer is out of date, and fills the cells that have none yet.
   * @param {number} column
   * @param {string} model
   */
  wait(column, model) {
    for (const { cells } of this.#rows.values()) {
      const cell = cells[column];
      cell.ariaBusy = "true";
      if (cell.querySelector(".verdict")) continue;
      fill(cell, h("p", { class: "waiting" }, `Working out what ${model} gets…`));
    }
  }

  /**
   * @param {number} column
   * @param {string} model
   * @param {Map<string, Item>} items By the row's key.
   * @param {() => Node} [failure] Drawn in the place of a missing item.
   */
  show(column, model, items, failure) {
    for (const [key, { cells, kind }] of this.#rows) {
      const item = items.get(key);
      fill(cells[column], h("h3", {}, model), ...(item ? sight(item, model, kind) : [failure?.()]));
      cells[column].ariaBusy = "false";
    }
  }
}
