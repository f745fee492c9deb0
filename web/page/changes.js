/** @import { Item } from "../src/wire.js" */
import { count } from "../src/composer/words.js";

/**
 * Says which earlier files a new turn has reduced, since their rows are out of view by then.
 * @param {Map<string, Item>} before By the row's key.
 * @param {Map<string, Item>} now
 * @returns {{keys: string[], words: string} | undefined}
 */
export function losses(before, now) {
  const lost = [...now].filter(([key, { as, tokens, reason }]) => {
    const earlier = before.get(key);
    if (!reason || !earlier || earlier.as === "note") return false;
    return as === "note" || tokens < earlier.tokens;
  });
  if (lost.length === 0) return undefined;
  const notes = lost.filter(([, { as }]) => as === "note").length;
  const reduced = lost.length - notes;
  const clauses = [
    notes > 0 && `${count(notes, "earlier file")} just became ${notes > 1 ? "notes" : "a note"}`,
    reduced > 0 && `${count(reduced, "earlier file")} ${reduced > 1 ? "were" : "was"} reduced`,
  ];
  return { keys: lost.map(([key]) => key), words: clauses.filter(Boolean).join(", and ") };
}
