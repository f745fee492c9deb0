// What the page remembers. The key lasts as long as the tab. The conversation is kept for the whole
// browser: every tab shows it, and closing a tab leaves no files without a page that shows them.

/** @import { Attachment } from "../src/wire.js" */
import { randomHex } from "../src/hash.js";

/**
 * A file that was sent or, with `read`, a call of the read tool: on that file, or on all.
 * @typedef {{key: string, file?: Attachment, read?: Record<string, unknown>}} Row
 * @typedef {{text: string, rows: Row[]}} Turn
 * @typedef {{conversation: string, turns: Turn[]}} Session
 * @typedef {{models: string[], readTool: boolean}} Choices
 */

/** Moves the key out of the address bar, where it could be seen, bookmarked or shared. */
export function takeKey() {
  const [, given] = location.hash.match(/^#key=(.+)/) ?? [];
  if (given) {
    sessionStorage.setItem("key", given);
    history.replaceState(null, "", location.pathname);
  }
  try {
    // Not a query string: a + in a key is a +.
    const key = decodeURIComponent(sessionStorage.getItem("key") ?? "");
    // A header can carry only printable ASCII.
    return /^[ -~]*$/.test(key) ? key : undefined;
  } catch {
    return undefined;
  }
}

export function forgetKey() {
  sessionStorage.removeItem("key");
}

/** @returns {Session | null} */
export function loadSession() {
  return JSON.parse(localStorage.getItem("attache-page") ?? "null");
}

/** @param {Session} session */
export function saveSession(session) {
  localStorage.setItem("attache-page", JSON.stringify(session));
}

/** @returns {Choices | null} */
export function loadChoices() {
  return JSON.parse(sessionStorage.getItem("choices") ?? "null");
}

/** @param {Choices} choices */
export function saveChoices(choices) {
  sessionStorage.setItem("choices", JSON.stringify(choices));
}

/**
 * @param {Attachment[]} [files] The files that the session begins with.
 * @returns {Session}
 */
export function newSession(files = []) {
  const turns = files.map((file) => ({ text: "", rows: [newRow(file)] }));
  return { conversation: randomHex(), turns };
}

/**
 * @param {Row["file"]} file
 * @param {Row["read"]} [read]
 * @returns {Row}
 */
export function newRow(file, read) {
  return { key: randomHex(), file, read };
}
