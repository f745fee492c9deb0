// How files are put into words, for a person and for a model.

/** @import { Attachment, Delivery, Notice } from "../wire.js" */

/**
 * In decimal units, like the service's messages.
 * @param {number} bytes
 */
export function formatSize(bytes) {
  if (bytes < 1000) return count(bytes, "byte");
  const units = ["kB", "MB", "GB"];
  let value = bytes / 1000;
  for (; value >= 999.95 && units.length > 1; value /= 1000) units.shift();
  return `${Number(value.toFixed(1))} ${units[0]}`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * A file's extent and size: "12 pages · 2.2 MB".
 * @param {Attachment} record
 */
export function facts({ kind, pages, sheets, sheet_count, lines, width, height, seconds, size }) {
  const extent =
    (sheets?.length && count(sheet_count ?? sheets.length, "sheet")) ||
    (pages && count(pages, kind === "office" ? "slide" : "page")) ||
    (seconds && duration(seconds)) ||
    (width && `${width} × ${height}`) ||
    (lines && count(lines, "line"));
  return [extent, formatSize(size)].filter(Boolean).join(" · ");
}

/** @type {Record<string, string>} */
const ACTIVITIES = {
  reading_text: "Reading text…",
  describing: "Describing…",
  transcribing: "Transcribing…",
  converting: "Converting…",
};

/**
 * What is being done with a file that is ready, or "".
 * @param {Attachment} record
 */
function activity({ working = [] }) {
  return working.map((name) => ACTIVITIES[name] ?? "Working…").join(" ");
}

/** @param {number} seconds */
function duration(seconds) {
  const whole = Math.max(Math.round(seconds), 1);
  const [hours, ...rest] = [whole / 3600, (whole / 60) % 60, whole % 60].map(Math.floor);
  const clock = [hours, ...rest.map((unit) => String(unit).padStart(2, "0"))].join(":");
  return clock.replace(/^0:0?/, "");
}

/**
 * Replaces the characters with which a name could break a line or reverse the text's direction.
 * @param {string} name
 */
export function printable(name) {
  return name.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD");
}

const LONGEST_NAME = 64;

/**
 * A long name loses its middle, since its end tells versions and types apart.
 * @param {string} name
 */
export function shortName(name) {
  const characters = [...printable(name)];
  if (characters.length > LONGEST_NAME) {
    characters.splice(LONGEST_NAME / 2, characters.length - LONGEST_NAME + 1, "…");
  }
  return characters.join("");
}

/** @param {string} clause */
export function sentence(clause) {
  return clause.charAt(0).toUpperCase() + clause.slice(1).replace(/(?<![.!?])$/, ".");
}

/**
 * The service begins a refusal with the file's name, which the tray already shows.
 * @param {string} name
 * @param {Error} error
 */
export function causeOf(name, { message }) {
  return sentence(message.startsWith(`${name}: `) ? message.slice(name.length + 2) : message);
}

/**
 * Tells a model about files that it will not get, so that it does not make them up.
 * @param {{name: string, cause: string}[]} failures
 */
export function failureNote(failures) {
  const quote = (/** @type {string} */ text) => JSON.stringify(printable(text));
  return failures
    .map(
      ({ name, cause }) =>
        `[The file ${quote(name)} could not be attached, so you have not seen it. Cause: ${quote(cause)}]`,
    )
    .join("\n");
}

/** @param {string[]} names */
function listed(names) {
  // Isolated, so that a name in a right-to-left script does not turn the sentence around.
  return names.map((name) => `\u2068${name}\u2069`).join(", ");
}

/**
 * Everything that a composer says.
 * @typedef {object} Words
 * @property {string} placeholder
 * @property {string} message
 * @property {string} attachments
 * @property {string} attach
 * @property {string} drop
 * @property {string} send
 * @property {string} stop
 * @property {(name: string) => string} retry
 * @property {(name: string) => string} remove
 * @property {(name: string) => string} discard
 * @property {(name: string) => string} uploading
 * @property {(loaded: number, size: number) => string} progress
 * @property {string} stalled
 * @property {string} preparing
 * @property {string} slow
 * @property {(record: Attachment) => string} activity
 * @property {(record: Attachment) => string} facts
 * @property {(delivery: Delivery) => string} delivery
 * @property {(warning: Notice) => string} warning
 * @property {string} unsure
 * @property {(name: string, error: Error & {code?: string}) => string} cause
 * @property {(name: string) => string} attached
 * @property {(name: string) => string} failed
 * @property {(name: string) => string} removed
 * @property {(name: string) => string} notDeleted
 * @property {(name: string) => string} stillStored
 * @property {(most: number, names: string[]) => string} tooMany
 * @property {(names: string[]) => string} willBeLeftOut
 * @property {string} unsent
 * @property {string} waiting
 * @property {string} stopped
 * @property {string} fileFailed
 * @property {(cause: string) => string} notSent
 * @property {string} gone
 */

/** @type {Words} */
export const ENGLISH = {
  placeholder: "Write, paste or drop files",
  message: "Message",
  attachments: "Attachments",
  attach: "Attach files",
  drop: "Drop to attach",
  send: "Send",
  stop: "Stop",
  retry: (name) => `Retry ${name}`,
  remove: (name) => `Remove ${name}`,
  discard: (name) => `Delete ${name}`,
  uploading: (name) => `Uploading ${name}`,
  progress: (loaded, size) => `${formatSize(loaded)} of ${formatSize(size)}`,
  stalled: "No answer from the network. Still trying…",
  preparing: "Preparing…",
  slow: "Still waiting for the service…",
  activity,
  facts,
  delivery({ as, coverage, reason }) {
    if (!reason) return "";
    const gets = as === "note" ? "only a note" : coverage;
    return gets ? `The model gets ${gets}. ${sentence(reason)}` : reason;
  },
  warning: ({ message }) => message,
  unsure: "The model may get only a part of this file.",
  cause: causeOf,
  attached: (name) => `${name} is attached.`,
  failed: (name) => `${name} failed.`,
  removed: (name) => `${name} is removed.`,
  notDeleted: (name) => `${listed([name])} was removed from this message, but is still stored.`,
  stillStored: (name) => `${listed([name])} could not be deleted.`,
  tooMany: (most, names) =>
    `A message takes ${count(most, "file")} at most. Left out: ${listed(names)}.`,
  willBeLeftOut: (names) => `${listed(names)} failed, and will not be sent.`,
  unsent: "These files were never sent. Delete some to make room.",
  waiting: "The message will be sent when its files are ready.",
  stopped: "The message was not sent.",
  fileFailed: "The message has not been sent yet.",
  notSent: (cause) => `The message was not sent. ${cause}`,
  gone: "This file is no longer stored.",
};
