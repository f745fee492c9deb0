// Turns a provider's parts into the AI SDK's, such that the SDK's provider
// package writes the same parts again.

import { joinTexts } from "../backend/dialects.js";
/**
 * @import { Media } from "../content.js"
 * @import { Native } from "../wire.js"
 */
import { contentOf } from "../content.js";

/** @typedef {{provider: string, modelId: string, specificationVersion: string}} SdkModel */

/**
 * @param {Native[]} parts
 * @param {SdkModel} model
 * @returns {Native[]}
 */
export function sdkParts(parts, model) {
  return parts
    .flatMap(contentOf)
    .map((part) => ("text" in part ? { type: "text", text: part.text } : filePart(part, model)));
}

/**
 * Makes a tool result's output of parts in the AI SDK's shape.
 * @param {Native[]} parts
 * @param {SdkModel} model
 */
export function sdkOutput(parts, model) {
  // A provider whose tool results hold only text would send a list of parts as JSON.
  if (parts.every(({ type }) => type === "text")) {
    return { type: "text", value: joinTexts(parts, "text") };
  }
  return { type: "content", value: isVersion6(model) ? parts.map(version6ResultPart) : parts };
}

/**
 * @param {Native} message One of expand's inserts.
 * @param {SdkModel} model
 */
export function sdkMessage({ role, content, parts, images }, model) {
  const own = parts ?? (Array.isArray(content) ? content : [{ content }, { images: images ?? [] }]);
  return { role: role === "model" ? "assistant" : role, content: sdkParts(own, model) };
}

/**
 * @param {Media} media
 * @param {SdkModel} model
 */
function filePart({ mediaType, base64, url, name, citations, detail }, model) {
  const cited = citations ? { citations: { enabled: true } } : {};
  const providerOptions = {
    anthropic: cited,
    bedrock: cited,
    openai: { imageDetail: detail },
    azure: { imageDetail: detail },
  };
  const plain = url ? new URL(url) : base64;
  const tagged = url ? { type: "url", url: plain } : { type: "data", data: plain };
  const data = isVersion6(model) ? plain : tagged;
  return { type: "file", mediaType, filename: name, data, providerOptions };
}

/** @param {Native} part */
function version6ResultPart(part) {
  if (part.type !== "file") return part;
  return { ...part, type: part.mediaType.startsWith("image/") ? "image-data" : "file-data" };
}

/** @param {SdkModel} model */
export function isVersion6({ specificationVersion }) {
  return specificationVersion === "v3";
}
