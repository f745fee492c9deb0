import { REF_PREFIX } from "../wire.js";

/** The values of these keys are counted by the service, or never reach the model. */
const UNCOUNTED = new Set(["attachments", "prefixHash", "providerOptions", "signature"]);
const BASE64 = /^(data:[^,]{0,100},)?[\w+/=]{1000}/;
/** The estimate for media that is not an attachment, whose length says nothing about its cost. */
const MEDIA_TOKENS = 1600;

/**
 * Estimates the tokens of messages or tools, without their attachments. The estimate is on the high
 * side for prose.
 * @param {any} value
 * @returns {number}
 */
export function tokensOf(value) {
  if (typeof value === "string") return BASE64.test(value) ? MEDIA_TOKENS : tokensOfText(value);
  if (value === null || typeof value !== "object") return value === undefined ? 0 : 1;
  if (value instanceof URL) return value.protocol === REF_PREFIX ? 0 : MEDIA_TOKENS;
  if (ArrayBuffer.isView(value)) return MEDIA_TOKENS;
  let total = 1;
  for (const [key, inner] of Object.entries(value)) {
    if (!UNCOUNTED.has(key)) total += 1 + tokensOf(inner);
  }
  return total;
}

/**
 * A word costs a token for every four letters, and any other visible character costs one.
 * @param {string} text
 */
function tokensOfText(text) {
  let total = 0;
  for (const [piece] of text.matchAll(/[A-Z]?[a-z]+|\n+|\S/g)) total += Math.ceil(piece.length / 4);
  return total;
}
