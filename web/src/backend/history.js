/**
 * @import { Format, Native, Ref } from "../wire.js"
 * @import { Answer } from "./turns.js"
 */
import { dialects, hasResults, textParts } from "./dialects.js";
import { INLINE } from "./inline.js";
import { dealer, hashBefore, inserter, readRef, userRefs, withOwners } from "./turns.js";

/**
 * One stored message. With a `role` and a string for `content` it suits every
 * provider. Fields not listed here, and content that is not a string, are
 * taken to be in the provider's own shape and pass through.
 * @typedef {object} MessageFields
 * @property {string} [role]
 * @property {any} [content]
 * @property {string[]} [attachments] References, on a user's message or a tool's result.
 * @property {string} [owner] The message's author. It is sent to no model, and only your `ownerOf`
 *   reads it.
 * @property {string} [prefixHash] On a reply: the hash that `messages` returned for the request
 *   that produced the reply.
 * @property {string} [callId] With the role "tool": the id of the call, if it had one.
 * @property {string} [name] With the role "tool": the tool's name.
 * @property {unknown} [read] With the role "tool": the arguments of a read_attachment call. On a
 *   user's message: a read made by your own code, such as `{id: "*", search}`.
 */

/**
 * @typedef {MessageFields & Record<string, any>} Message
 * @typedef {{turn: number, messages: Message[]}} Turn
 */

/**
 * Returns the user who owns a file in a stored message, or undefined for the caller's own file. No
 * field of a message is trusted by default, since many backends store a message as the browser sent
 * it.
 * @typedef {(ref: string, message: Message) => string | undefined} OwnerOf
 */

const PART_LISTS = ["content", "parts", "images"];

/**
 * Lists a history's references in order. Text is never searched for them, so
 * that nothing a user types or a tool returns can attach a file.
 * @param {Message[]} history
 * @param {OwnerOf} [ownerOf]
 * @returns {Ref[]}
 */
export function refsOf(history, ownerOf) {
  return turnsOf(history).flatMap(({ turn, messages }) =>
    messages.flatMap((message) =>
      withOwners(refsOfMessage(message, turn, history), (id) => ownerOf?.(id, message)),
    ),
  );
}

/**
 * Writes a history as a provider's messages, from expand's answer to its references.
 * @param {Message[]} history
 * @param {Answer & {format: Format}} answer
 * @returns {Native[]}
 */
export function assemble(history, answer) {
  const dialect = dialects[answer.format];
  const deal = dealer(answer);
  const insertsBy = inserter(answer);
  /** @param {Message} message */
  const filesOf = (message) =>
    deal(refsOfMessage(message, 0, [message]).length - inlineFilesOf(message).length);

  /** @param {Native} part */
  function resolve(part) {
    if (!part[INLINE]) return part;
    const { cache_control } = part;
    const parts = deal(1);
    return cache_control && parts.length > 0
      ? parts.with(-1, { ...parts.at(-1), cache_control })
      : parts;
  }

  /** @param {Message} message */
  function result(message) {
    const { callId, name, content } = message;
    const text = typeof content === "string" ? content : JSON.stringify(content);
    return { callId, name, parts: [...textParts(text, dialect.text), ...filesOf(message)] };
  }

  /**
   * @param {Message} message
   * @param {number} turn
   */
  function write(message, turn) {
    const { attachments, owner, read, prefixHash = "", ...own } = message;
    const files = filesOf(message);
    const holding = PART_LISTS.filter((key) => inlineIn(own[key]).length > 0);
    for (const key of holding) own[key] = own[key].flatMap(resolve);
    // Ollama's parts are not entries of this list.
    if (holding.includes("images")) files.push(...own.images.splice(0));
    const written = dialect.message(own, files);
    const hadFiles = attachments?.length || holding.length > 0;
    // Its files have all moved to an insert.
    if (hadFiles && written.content?.length === 0 && !written.images?.length) return [];
    const stale = own.role === "assistant" && prefixHash !== hashBefore(answer, turn);
    return stale && dialect.withoutThinking ? (dialect.withoutThinking(written) ?? []) : written;
  }

  return turnsOf(history).flatMap(({ turn, messages }) => [
    ...(messages.every(isResult)
      ? dialect.results(messages.map(result))
      : messages.flatMap((message) => write(message, turn))),
    // The results of parallel calls may continue in the next message, in the provider's own shape.
    ...(hasResults(history[turn + messages.length]) ? [] : insertsBy(turn)),
  ]);
}

/**
 * Consecutive tool results are one turn: nothing may come between them.
 * @param {Message[]} history
 */
function turnsOf(history) {
  /** @type {Turn[]} */
  const turns = [];
  for (const [turn, message] of history.entries()) {
    const last = turns.at(-1);
    if (isResult(message) && isResult(last?.messages[0])) last?.messages.push(message);
    else turns.push({ turn, messages: [message] });
  }
  return turns;
}

/**
 * Whether a message is a tool's result, and not already in OpenAI's or Ollama's shape.
 * @param {Message} [message]
 */
function isResult(message) {
  return message?.role === "tool" && !("tool_call_id" in message || "tool_name" in message);
}

/**
 * @param {Message} message
 * @param {number} turn
 * @param {Message[]} history
 * @returns {Ref[]}
 */
function refsOfMessage(message, turn, history) {
  const ids = message.attachments ?? [];
  if (!Array.isArray(ids) || ids.some((id) => typeof id !== "string")) {
    throw new TypeError(`history[${turn}].attachments must be a list of references.`);
  }
  if (isResult(message)) {
    const read = message.read === undefined ? [] : [readRef(message.read, turn)];
    return [...ids.map((id) => /** @type {Ref} */ ({ id, turn, in: "tool_result" })), ...read];
  }
  if (ids.length > 0 && message.role !== "user") {
    throw new TypeError(`history[${turn}]: files go on a user's message, or a tool's with callId.`);
  }
  const inline = inlineFilesOf(message);
  if (message.role !== "user" || message.read === undefined) {
    return userRefs([...ids, ...inline], turn, history);
  }
  const { id, read } = readRef(message.read, turn);
  const refs = userRefs([...ids, id, ...inline], turn, history);
  refs[ids.length].read = read;
  return refs;
}

/** @param {Message} message */
function inlineFilesOf(message) {
  return PART_LISTS.flatMap((key) => inlineIn(message[key]));
}

/**
 * @param {unknown} parts
 * @returns {File[]}
 */
function inlineIn(parts) {
  return Array.isArray(parts) ? parts.flatMap((part) => part?.[INLINE] ?? []) : [];
}
