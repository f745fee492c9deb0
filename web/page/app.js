/**
 * @import { User } from "../src/index.js"
 * @import { AttacheComposer, SendEvent } from "../src/composer/element.js"
 * @import { Item } from "../src/wire.js"
 * @import { Example } from "./panel.js"
 * @import { Row, Session, Turn } from "./session.js"
 */
import "../src/composer/element.js";
import { fill, h } from "../src/composer/dom.js";
import { takeDrops } from "../src/composer/intake.js";
import { count, shortName } from "../src/composer/words.js";
import { losses } from "./changes.js";
import { confirmDeletion } from "./deletion.js";
import { Panel } from "./panel.js";
import {
  loadChoices,
  loadSession,
  newRow,
  newSession,
  saveChoices,
  saveSession,
} from "./session.js";
import { Transcript } from "./transcript.js";
import { button, explain, find } from "./trouble.js";

// One model takes images and PDFs and the other takes neither, so that the columns differ.
const FIRST_CHOICES = { models: ["anthropic/claude-sonnet-4-6", "ollama/qwen3"], readTool: true };

/** Plays both sides of a chat app: the browser with its composer, and the backend. */
export class App {
  #user;
  #panels;
  #session = loadSession() ?? newSession();
  #composer = /** @type {AttacheComposer} */ (find("attache-composer"));
  #readTool = /** @type {HTMLInputElement} */ (find("#read-tool"));
  /** @type {{expanding?: AbortController, items?: Map<string, Item>, news: HTMLElement}[]} */
  #columns = [{ news: h("p") }, { news: h("p") }];

  #transcript = new Transcript(find("#turns"), {
    remove: (row) => this.#remove(row),
    read: ({ file }, read) => this.#append({ text: "", rows: [newRow(file, read)] }),
  });

  /**
   * @param {User} user
   * @param {Example[]} examples
   */
  constructor(user, examples) {
    const { models, readTool } = loadChoices() ?? FIRST_CHOICES;
    this.#user = user;
    this.#readTool.checked = readTool;
    this.#panels = ["Send to", "Compare with"].map(
      (title, column) => new Panel(title, examples, models[column], () => this.#choose([column])),
    );
  }

  start() {
    find("#models").append(...this.#panels.map(({ element }) => element));
    find("#news").append(...this.#columns.map(({ news }) => news));
    find("#restart").addEventListener("click", () => this.#restart());
    this.#readTool.addEventListener("change", () => this.#choose([0, 1]));
    addEventListener("storage", () => this.#open(loadSession() ?? this.#session));
    takeDrops(document.body, (files) => this.#composer.addFiles(files));
    // The composer is told of no model, so that it takes a file that only one column can use.
    this.#composer.getToken = (scope) =>
      this.#user.token(scope).catch((error) => Promise.reject(new Error(explain(error))));
    this.#composer.addEventListener("attache-send", (event) => {
      const sent = /** @type {SendEvent} */ (event);
      sent.waitUntil(this.#send(sent));
    });
    const search = /** @type {HTMLFormElement} */ (find("#search"));
    search.addEventListener("submit", (event) => {
      event.preventDefault();
      const query = search.query.value.trim();
      search.reset();
      if (query) this.#append({ text: "", rows: [newRow(undefined, { search: query })] });
    });
    this.#open(this.#session);
  }

  /** @param {Session} session */
  #open(session) {
    this.#session = session;
    this.#composer.setAttribute("conversation", session.conversation);
    find("#empty").hidden = session.turns.length > 0;
    find("#search").hidden = this.#files.length < 2;
    this.#transcript.draw(session.turns);
    return Promise.all([this.#expand(0), this.#expand(1)]);
  }

  /** @param {Session} session */
  #change(session) {
    saveSession(session);
    return this.#open(session);
  }

  /** @param {number[]} columns The columns whose model or read tool setting has changed. */
  #choose(columns) {
    const models = this.#panels.map(({ model }) => model);
    saveChoices({ models, readTool: this.#readTool.checked });
    for (const column of columns) {
      this.#columns[column].items = undefined;
      this.#expand(column);
    }
  }

  get #rows() {
    return this.#session.turns.flatMap(({ rows }) => rows);
  }

  get #files() {
    return this.#rows.filter(({ read }) => !read);
  }

  #restart() {
    const files = count(this.#files.length, "file");
    const consequence = `This deletes its ${files}, and any other that this page has stored. The conversation is cleared in every tab.`;
    confirmDeletion("Delete this conversation?", consequence, async () => {
      await this.#user.erase();
      this.#change(newSession());
    });
  }

  /** @param {Row} row */
  #remove({ key, file, read }) {
    const drop = (/** @type {(row: Row) => boolean} */ goes) => {
      const turns = this.#session.turns
        .map(({ text, rows }) => ({ text, rows: rows.filter((row) => !goes(row)) }))
        .filter(({ text, rows }) => text || rows.length > 0);
      this.#change({ ...this.#session, turns });
    };
    if (read || !file) return drop((row) => row.key === key);
    const consequence =
      "The file is removed from the conversation and deleted from the server. Your own copy stays.";
    confirmDeletion(`Delete ${shortName(file.name)}?`, consequence, async () => {
      await this.#user.delete(file.id);
      drop((row) => row.file?.id === file.id);
    });
  }

  /** @param {SendEvent} event */
  async #send({ message, files }) {
    const { conversation } = this.#session;
    await this.#user.attach(conversation, message.attachments).catch((error) => {
      throw new Error(explain(error));
    });
    if (conversation !== this.#session.conversation) return;
    this.#append({ text: message.content, rows: files.map((file) => newRow(file)) });
  }

  /** @param {Turn} turn */
  async #append(turn) {
    const expanded = this.#change({ ...this.#session, turns: [...this.#session.turns, turn] });
    this.#transcript.reveal();
    await expanded;
    this.#transcript.reveal();
  }

  /** @param {number} index */
  async #expand(index) {
    const [column, panel] = [this.#columns[index], this.#panels[index]];
    column.expanding?.abort();
    column.expanding = new AbortController();
    const { signal } = column.expanding;
    const { conversation, turns } = this.#session;
    // The person's turns have even numbers, as if a reply came after each of them.
    const refs = turns.flatMap(({ rows }, n) =>
      rows.map(({ file, read }) => ({ id: file?.id ?? "*", turn: 2 * n, read })),
    );
    const request = { model: panel.model, conversation, refs, read_tool: this.#readTool.checked };
    fill(column.news);
    this.#transcript.wait(index, panel.label);
    try {
      const expansion = await this.#user.expand({ ...request, delivery: "inline", signal });
      signal.throwIfAborted();
      panel.show(expansion);
      this.#show(index, new Map(this.#rows.map(({ key }, n) => [key, expansion.items[n]])));
    } catch (error) {
      if (signal.aborted) return;
      panel.show(new Error(explain(error)));
      const retry = () => button("Try again", () => this.#expand(index));
      const failure = () => h("p", { class: "failure" }, "There is no answer.", retry());
      this.#transcript.show(index, panel.label, new Map(), failure);
      if (refs.length > 0) fill(column.news, h("span", {}, `${panel.label}: ${explain(error)}`));
    }
  }

  /**
   * @param {number} index
   * @param {Map<string, Item>} items
   */
  #show(index, items) {
    const [column, { label }] = [this.#columns[index], this.#panels[index]];
    const lost = column.items && losses(column.items, items);
    column.items = items;
    this.#transcript.show(index, label, items);
    if (!lost) return;
    const show = button("Show", () => this.#transcript.reveal(lost.keys[0]));
    fill(column.news, h("span", {}, `${label}: ${lost.words}.`), show);
  }
}
