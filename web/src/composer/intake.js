// The ways in which files arrive: the picker, a drop and a paste.

/** @import { Model } from "../wire.js" */

const LONGEST_PASTE = 4000;

/**
 * The picker's `accept` attribute for a model.
 * @param {Model["accepted_media"]} media
 */
export function acceptOf(media) {
  // No list has every extension that text is saved under.
  const anyText = media.some(({ kind }) => kind === "text") ? ["text/*"] : [];
  const listed = media.flatMap(({ types, extensions }) => [...types, ...extensions]);
  return [...new Set([...listed, ...anyText])].join(",");
}

/**
 * The files that a paste stands for. With none, it is an ordinary paste.
 * @param {DataTransfer} clipboard
 * @param {string[]} taken The names already in the tray.
 * @param {boolean} hasRoom If false, a long text is pasted as text, not attached.
 * @returns {File[]}
 */
export function pastedFiles(clipboard, taken, hasRoom) {
  const text = clipboard.getData("text/plain");
  // Word and Excel put a picture of the selection beside its text.
  const richText = text.trim() !== "" && clipboard.types.includes("text/html");
  if (clipboard.files.length > 0 && !richText) return [...clipboard.files];
  // A character is at most two UTF-16 units, so this much of the text is enough to count.
  if (!hasRoom || [...text.slice(0, 2 * LONGEST_PASTE + 1)].length <= LONGEST_PASTE) return [];
  let name = "pasted-text.txt";
  for (let n = 2; taken.includes(name); n++) name = `pasted-text-${n}.txt`;
  return [new File([text], name, { type: "text/plain" })];
}

/**
 * Makes an element take dropped files. It has `data-dragging` while they hover.
 * @param {HTMLElement} element
 * @param {(files: File[]) => void} onDrop
 */
export function takeDrops(element, onDrop) {
  for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
    element.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // An element inside this one may have taken the files already.
      const mine = !event.defaultPrevented;
      event.preventDefault();
      element.toggleAttribute("data-dragging", mine && ["dragenter", "dragover"].includes(type));
      if (mine && type === "drop") onDrop([...event.dataTransfer.files]);
    });
  }
}
