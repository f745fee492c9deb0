// What the history helper and the AI SDK middleware both need to know about turns.

/** @import { Expansion, Native, Ref } from "../wire.js" */
import { parseObject } from "../http.js";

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
 * The hash of all the parts that come before a turn; empty when there are none.
 * @param {Answer} answer
 * @param {number} turn
 */
export function hashBefore({ prefixes }, turn) {
  return prefixes.findLast((prefix) => prefix.turn < turn)?.hash ?? "";
}

/**
 * The messages that go after a turn's tool results.
 * @param {Answer} answer
 * @param {number} turn
 * @returns {Native[]}
 */
export function insertsAfter({ inserts }, turn) {
  return inserts.filter((insert) => insert.after_turn === turn).flatMap(({ messages }) => messages);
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
