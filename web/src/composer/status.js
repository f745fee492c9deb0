// The status text of a file, in a tray or in a sent message.

/**
 * @import { Delivery, Notice } from "../wire.js"
 * @import { Entry } from "./tray.js"
 */
import { ENGLISH, sentence } from "./words.js";

/** @param {Entry} entry */
export function stateOf({ record, error }) {
  return (error && "failed") || (record && "ready") || "uploading";
}

/** @param {Entry} entry */
export function canRetry({ file, id, error }) {
  return Boolean(error && (file || (id && error.code !== "not_found")));
}

/** @param {Entry} entry */
export function statusOf({ name, size, loaded, stalled, record, error }, words = ENGLISH) {
  if (error) return words.cause(name, error);
  if (record) return words.activity(record) || words.facts(record);
  if (loaded < size) return stalled ? words.stalled : words.progress(loaded, size);
  return stalled ? words.slow : words.preparing;
}

/**
 * What the model will not see of a file in the tray.
 * @param {Pick<Entry, "record" | "unsure">} entry
 */
export function caveatsOf({ record, unsure }, words = ENGLISH) {
  const known = caveats(record?.delivery, record?.warnings, words);
  return unsure ? `${words.unsure} ${known}`.trim() : known;
}

/**
 * Says what a model does not see of a file, or "" if it sees it all.
 * @param {Delivery} [delivery] A record's `delivery`, or an item of expand's answer.
 * @param {Notice[]} [warnings] The record's `warnings`.
 */
export function caveats(delivery, warnings = [], words = ENGLISH) {
  const reason = delivery?.reason ?? "";
  const gist = (/** @type {string} */ text) => text.toLowerCase().replace(/\.$/, "");
  // A reason often repeats a warning.
  const others = warnings.filter(
    ({ code, message }) => code !== delivery?.reason_code && !gist(reason).includes(gist(message)),
  );
  const lines = [delivery && words.delivery(delivery), ...others.map(words.warning)];
  return [...new Set(lines.flatMap((line) => (line ? sentence(line) : [])))].join(" ");
}
