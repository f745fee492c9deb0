// What the history helper and the AI SDK middleware both need to know about turns.

/** @import { Expansion, Native, Ref } from "../wire.js" */
import { parseObject } from "../http.js";
import { hasResults } from "./dialects.js";

/** @typedef {Pick<Expansion, "items" | "inserts" | "prefixes">} Answer */

/**
 * The reference that answers a read_attachment call. The model wrote the
 * arguments, so whatever they are must reach the service and become a note.
 * @param {unknown} input An object, or its JSON.
 * @param {number} turn
 * @returns {Ref}
 */
export function readRef(input, turn) {
  const { id, ...read } = parseObject(typeof input === "string" ? input : JSON.stringify(input));
  return { id: typeof id === "string" ? id : "", turn, in: "tool_result", read };
}

/**
 * Names the owner of each file. A read needs no owner, and its id came from the model, so it is not
 * trusted.
 * @param {Ref[]} refs
 * @param {(ref: string) => string | undefined} [ownerOf]
 * @returns {Ref[]}
 */
export function withOwners(refs, ownerOf) {
  return refs.map((ref) => {
    const owner = ref.read || ref.file ? undefined : ownerOf?.(ref.id);
    return owner ? { ...ref, owner } : ref;
  });
}

/**
 * The hash of all the parts that come before a turn; empty when there are none.
 * @param {Answer} answer
 * @param {number} turn
 */
export function hashBefore({ prefixes }, turn) {
  return prefixes.findLast((prefix) => prefix.turn < turn)?.hash ?? "";
}

/**
 * Makes a function that hands out, once, the inserts that are due by a turn.
 * @param {Answer} answer
 * @returns {(turn: number) => Native[]}
 */
export function inserter({ inserts }) {
  const waiting = [...inserts];
  return (turn) => {
    const due = waiting.findLastIndex((insert) => insert.after_turn <= turn) + 1;
    return waiting.splice(0, due).flatMap(({ messages }) => messages);
  };
}

/**
 * The references of a user's message. Bedrock merges that message with any tool results since the
 * last reply, and allows few files beside tool results.
 * @param {(string | File)[]} files References, and files that the message holds.
 * @param {number} turn
 * @param {Native[]} history
 * @returns {Ref[]}
 */
export function userRefs(files, turn, history) {
  if (files.length === 0) return [];
  let at = turn;
  while (at > 0 && history[at].role === "user" && !hasResults(history[at])) at--;
  const place = hasResults(history[at]) ? { in: /** @type {const} */ ("after_tool_result") } : {};
  return files.map((file) => ({
    ...(typeof file === "string" ? { id: file } : { id: "", file }),
    turn,
    ...place,
  }));
}

/**
 * Makes a function that hands out the parts of the next `count` references.
 * @param {Answer} answer
 * @returns {(count: number) => Native[]}
 */
export function dealer({ items }) {
  let dealt = 0;
  return (count) => {
    dealt += count;
    return items.slice(dealt - count, dealt).flatMap(({ parts }) => parts);
  };
}
