// A tray outlives a reload: its files are listed in the tab's storage.

/** @import { Entry } from "./tray.js" */

const PREFIX = "attache-tray:";

/**
 * @param {string} place
 * @returns {Pick<Entry, "name" | "size" | "id">[]}
 */
export function recall(place) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + place) ?? "[]");
  } catch {
    return [];
  }
}

/**
 * @param {string} place
 * @param {Entry[]} entries
 */
export function remember(place, entries) {
  // The record of a failed upload cannot be sent, so a reload drops it.
  const kept = entries.filter(({ file, error }) => !(file && error));
  const list = JSON.stringify(kept, ["name", "size", "id"]);
  try {
    if (kept.length > 0) sessionStorage.setItem(PREFIX + place, list);
    else sessionStorage.removeItem(PREFIX + place);
  } catch {
    // Storage is forbidden or full: the tray lasts as long as the page.
  }
}
