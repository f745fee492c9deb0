// The notes that a client writes itself, where the service could not.

/** @import { Expansion, Format, Item, Ref } from "../wire.js" */
import { dialects } from "./dialects.js";

const OUTAGE = "The attachment service cannot be reached.";

/**
 * @param {Format} format
 * @param {string} id
 * @param {string} reason
 * @returns {Item}
 */
export function note(format, id, reason) {
  const text = `[A file is not included here. ${reason} Do not guess what it holds.]`;
  return { id, as: "note", tokens: text.length >> 2, reason, parts: [dialects[format].text(text)] };
}

/**
 * What a model gets while the service is down.
 * @param {Format} format
 * @param {Ref[]} refs
 * @returns {Expansion}
 */
export function onlyNotes(format, refs) {
  const items = refs.map(({ id }) => note(format, id, OUTAGE));
  const tokens = items.reduce((sum, item) => sum + item.tokens, 0);
  return {
    format,
    items,
    inserts: [],
    // A distinct hash drops thinking that was based on the files, and later drops the thinking from
    // this outage.
    prefixes: refs.slice(0, 1).map(({ turn }) => ({ turn, hash: "outage" })),
    usage: { tokens, bytes: 0, by_kind: {}, max_tokens: 0, max_bytes: 0 },
    warnings: [{ code: "outage", message: OUTAGE }],
  };
}
