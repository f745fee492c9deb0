/** @import { Native } from "./wire.js" */

/**
 * @typedef {object} Media
 * @property {string} mediaType
 * @property {string} [base64] The bytes, unless the provider already has them.
 * @property {string} [url] Where the provider keeps them.
 * @property {string} [name]
 * @property {boolean} [citations]
 * @property {string} [detail] OpenAI's setting for an image.
 */

/** @typedef {{text: string} | Media} Content */

/**
 * The formats whose media type is not simply kind/format.
 * @type {Record<string, string>}
 */
const MEDIA_TYPES = {
  "document/pdf": "application/pdf",
  "audio/mp3": "audio/mpeg",
  "video/flv": "video/x-flv",
  "video/mkv": "video/x-matroska",
  "video/mov": "video/quicktime",
  "video/three_gp": "video/3gpp",
  "video/wmv": "video/x-ms-wmv",
};

/**
 * Says what a part from expand holds, whichever format it is in.
 * @param {Native} part
 * @returns {Content[]}
 */
export function contentOf(part) {
  const text = part.text ?? part.content;
  if (typeof text === "string") return [{ text }];
  if (part.images) return part.images.map(fromOllama);
  return [part.type ? fromTagged(part) : fromKeyed(part)];
}

/**
 * Anthropic's and OpenAI's parts, which have a `type`.
 * @param {Native} part
 * @returns {Media}
 */
function fromTagged(part) {
  switch (part.type) {
    case "image":
    case "document": {
      const { source, title, citations } = part;
      const { media_type: mediaType, data: base64 } = source;
      return { mediaType, base64, name: title, citations: citations?.enabled };
    }
    case "input_image":
      return { ...fromDataUrl(part.image_url), detail: part.detail };
    case "image_url":
    case "video_url":
      return { ...fromDataUrl(part[part.type].url), detail: part[part.type].detail };
    case "input_file":
    case "file": {
      const { file_data, filename } = part.file ?? part;
      return { ...fromDataUrl(file_data), name: filename };
    }
    case "input_audio":
      return { mediaType: typeOf("audio", part.input_audio.format), base64: part.input_audio.data };
    default:
      throw unknown(part);
  }
}

/**
 * Gemini's and Bedrock's parts, which are told apart by their key.
 * @param {Native} part
 * @returns {Media}
 */
function fromKeyed(part) {
  const gemini = part.inlineData ?? part.fileData;
  if (gemini) {
    const { mimeType: mediaType, data: base64, fileUri: url } = gemini;
    return { mediaType, base64, url };
  }
  const kind = ["image", "document", "video", "audio"].find((key) => key in part);
  if (!kind) throw unknown(part);
  const { format, source, name, citations } = part[kind];
  const mediaType = typeOf(kind, format);
  return { mediaType, base64: source.bytes, name, citations: citations?.enabled };
}

/**
 * Ollama's `images` have no type. Each is a JPEG, a PNG, or WAV or MP3 audio.
 * @param {string} base64
 * @returns {Media}
 */
function fromOllama(base64) {
  const signatures = { "/9j/": "image/jpeg", iVBOR: "image/png", UklGR: "audio/wav" };
  const known = Object.entries(signatures).find(([start]) => base64.startsWith(start));
  return { mediaType: known?.[1] ?? "audio/mpeg", base64 };
}

/** @param {string} url */
function fromDataUrl(url) {
  const comma = url.indexOf(",");
  return { mediaType: url.slice("data:".length, url.indexOf(";")), base64: url.slice(comma + 1) };
}

/**
 * @param {string} kind
 * @param {string} format
 */
function typeOf(kind, format) {
  return MEDIA_TYPES[`${kind}/${format}`] ?? `${kind}/${format}`;
}

/** @param {Native} part */
function unknown(part) {
  return new TypeError(`This package is too old for the part ${part.type ?? Object.keys(part)}.`);
}
