// Files whose bytes are stored in the history itself, as in chats from before the app used Attaché.

/** @import { Native, Ref } from "../wire.js" */
import { contentOf } from "../content.js";
import { AttacheError } from "../error.js";
import { sha256Hex } from "../hash.js";
import { limit } from "../limit.js";
import { mayGoOn } from "../upload.js";

/** The key under which a stand-in part holds its file. Parsed JSON cannot contain a symbol. */
export const INLINE = Symbol("inline file");

const DATA_URL = /^data:[^,]*;base64,/;
const UPLOADS_AT_ONCE = 3;

/**
 * @param {Uint8Array<ArrayBuffer> | string} data Bytes, or their base64.
 * @param {string} [mediaType]
 * @param {string | null} [title]
 */
export function fileOf(data, mediaType = "", title) {
  const name = title || "file";
  const [, form] = mediaType.match(/\/([a-z\d]+)$/) ?? [];
  const extension = form && !name.includes(".") ? `.${form === "plain" ? "txt" : form}` : "";
  const bytes = typeof data === "string" ? Buffer.from(data, "base64") : data;
  return new File([bytes], name + extension);
}

/**
 * Copies a user's message, in any provider's shape, with a stand-in for each part that holds a file.
 * @param {Native} message
 * @returns {Native}
 */
export function withFilesMarked(message) {
  if (message.role !== "user") return message;
  const marked = { ...message };
  for (const key of ["content", "parts"]) {
    if (Array.isArray(message[key])) marked[key] = message[key].map(mark);
  }
  // Ollama's SDK also takes the paths of images. This package reads no path, so it leaves those
  // alone.
  const holdsBytes = (/** @type {Native} */ image) => !(image.split && image.includes("."));
  if (message.images?.every(holdsBytes)) {
    marked.images = message.images.map((/** @type {Native} */ i) => ({ [INLINE]: fileOf(i) }));
  }
  return marked;
}

/** @param {Native} part */
function mark(part) {
  const url = part.image_url?.url ?? part.image_url ?? part.video_url?.url;
  const block = part.image ?? part.document ?? part.video ?? part.audio;
  const holdsFile =
    DATA_URL.test(url ?? (part.file ?? part).file_data) ||
    part.source?.type === "base64" ||
    (part.inlineData ?? part.input_audio)?.data ||
    block?.source?.bytes;
  const [media] = holdsFile ? contentOf(part) : [];
  if (!media || "text" in media || !media.base64) return part;
  const file = fileOf(media.base64, media.mediaType, media.name);
  return { [INLINE]: file, cache_control: part.cache_control };
}

/**
 * Uploads the files that references hold. The request id is derived from the chat and the file, so
 * a file is uploaded only once, whichever process asks.
 * @param {import("../files.js").Files} user
 * @param {{refs: Ref[], conversation: string, strict?: boolean}} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ref: Ref, refusal?: string}[]>}
 */
export function storeInline(user, { refs, conversation, strict }, signal) {
  const gate = limit(UPLOADS_AT_ONCE);
  /** @param {File} file */
  async function store(file) {
    const identity = `${conversation}\n${file.name}\n${await sha256Hex(await file.arrayBuffer())}`;
    const request_id = (await sha256Hex(Buffer.from(identity))).slice(0, 32);
    return (await user.upload(file, { conversation, request_id, signal })).id;
  }
  return Promise.all(
    refs.map(async ({ file, ...ref }) => {
      try {
        return { ref: file ? { ...ref, id: await gate(() => store(file)) } : ref };
      } catch (error) {
        if (strict || !(error instanceof AttacheError) || mayGoOn(error)) throw error;
        return { ref, refusal: error.message };
      }
    }),
  );
}
