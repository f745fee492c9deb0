/**
 * @import { Answer } from "../backend/turns.js"
 * @import { Native, Ref } from "../wire.js"
 * @import { SdkModel } from "./parts.js"
 */
import { dropping, routesClaude } from "../backend/dialects.js";
import { fileOf, INLINE } from "../backend/inline.js";
import { dealer, hashBefore, inserter, readRef, userRefs } from "../backend/turns.js";
import { READ_TOOL_NAME, REF_PREFIX } from "../wire.js";
import { sdkMessage, sdkOutput, sdkParts } from "./parts.js";

/**
 * Copies a user's message, with a stand-in for each part that holds a file's bytes.
 * @param {Native} message
 */
export function withFilesMarked(message) {
  if (message.role !== "user") return message;
  const content = message.content.map((/** @type {Native} */ part) => {
    const { type, data, mediaType, filename, providerOptions } = part;
    const bytes = data?.type === "data" ? data.data : data;
    if (type !== "file" || !(typeof bytes === "string" || ArrayBuffer.isView(bytes))) return part;
    return {
      [INLINE]: fileOf(/** @type {Native} */ (bytes), mediaType, filename),
      providerOptions,
    };
  });
  return { ...message, content };
}

/**
 * Lists the references of an AI SDK prompt, in the order that `rewrite` meets them.
 * @param {Native[]} prompt
 * @returns {Ref[]}
 */
export function refsOf(prompt) {
  /** @type {Map<string, unknown>} */
  const inputs = new Map();
  return prompt.flatMap(({ role, content }, turn) => {
    if (role === "system") return [];
    if (role === "user") return userRefs(idsIn(content), turn, prompt);
    return content.flatMap((/** @type {Native} */ part) => {
      if (part.type === "tool-call") inputs.set(part.toolCallId, part.input);
      if (role !== "tool") return [];
      if (isRead(part)) return [readRef(inputs.get(part.toolCallId), turn)];
      return idsIn(outputParts(part)).map((id) => ({ id, turn, in: "tool_result" }));
    });
  });
}

/**
 * Replaces a prompt's references with expand's answer to them.
 * @param {Native[]} prompt
 * @param {Answer} answer
 * @param {SdkModel} model
 * @returns {Native[]}
 */
export function rewrite(prompt, answer, model) {
  const deal = dealer(answer);
  const insertsBy = inserter(answer);
  const next = () => sdkParts(deal(1), model);
  /** @param {Native[]} parts */
  const resolve = (parts) => parts.flatMap((part) => (idOf(part) ? inherit(next(), part) : part));

  /** @param {Native} part */
  function result(part) {
    if (isRead(part)) return { ...part, output: sdkOutput(next(), model) };
    if (idsIn(outputParts(part)).length === 0) return part;
    return { ...part, output: sdkOutput(resolve(outputParts(part)), model) };
  }

  /**
   * @param {Native} message
   * @param {number} turn
   * @returns {Native | undefined} Undefined if the message ends up empty.
   */
  function write(message, turn) {
    switch (message.role) {
      case "user": {
        const content = resolve(message.content);
        return content.length > 0 ? { ...message, content } : undefined;
      }
      case "assistant":
        return withoutStaleThinking(message, hashBefore(answer, turn));
      case "tool":
        return { ...message, content: message.content.map(result) };
      default:
        return message;
    }
  }

  // The SDK has already joined the results of parallel calls into one message.
  return prompt.flatMap((message, turn) => [
    ...[write(message, turn) ?? []].flat(),
    ...insertsBy(turn).map((insert) => sdkMessage(insert, model)),
  ]);
}

/**
 * Marks a piece of a reply's reasoning with the hash of the files that it was based on. The SDK
 * hands the mark back when the reply is in a later prompt.
 * @param {Native} piece
 * @param {string} prefixHash
 */
export function stamp(piece, prefixHash) {
  // In a stream the last metadata replaces the rest, so a mark alone would wipe the signature.
  const thinks = piece.type.startsWith("reasoning") || piece.type === "tool-call";
  if (!thinks || !piece.providerMetadata) return piece;
  return { ...piece, providerMetadata: { ...piece.providerMetadata, attache: { prefixHash } } };
}

/**
 * @param {Native} reply
 * @param {string} hash The hash of the files that now come before the reply.
 */
function withoutStaleThinking(reply, hash) {
  /** @param {Native} part */
  const isStale = ({ providerOptions: options = {} }) =>
    Boolean(
      options.anthropic ??
        options.bedrock ??
        options.amazonBedrock ??
        routesClaude(options.openrouter),
    ) && (options.attache?.prefixHash ?? "") !== hash;
  // OpenRouter keeps a copy of the thinking on each tool call.
  const content = reply.content.map((/** @type {Native} */ part) =>
    part.type === "tool-call" && isStale(part)
      ? { ...part, providerOptions: { ...part.providerOptions, openrouter: {} } }
      : part,
  );
  return dropping((part) => part.type === "reasoning" && isStale(part))({ ...reply, content });
}

/**
 * Options on a reference, such as a cache marker, go to the last part made of it.
 * @param {Native[]} parts
 * @param {Native} reference
 */
function inherit(parts, { providerOptions = {} }) {
  const last = parts.at(-1);
  if (!last) return parts;
  const merged = { ...last.providerOptions };
  for (const [provider, options] of Object.entries(providerOptions)) {
    merged[provider] = { ...merged[provider], ...options };
  }
  return parts.with(-1, { ...last, providerOptions: merged });
}

/** @param {Native} part */
function isRead({ type, toolName }) {
  return type === "tool-result" && toolName === READ_TOOL_NAME;
}

/**
 * @param {Native} result
 * @returns {Native[]}
 */
function outputParts({ output }) {
  return output?.type === "content" ? output.value : [];
}

/** @param {Native[]} parts */
function idsIn(parts) {
  return parts.flatMap((part) => idOf(part) ?? []);
}

/**
 * Each version of the SDK, and each place in a prompt, keeps a file's URL in a different field.
 * @param {Native} part
 * @returns {string | File | undefined} A reference, or the file of a stand-in.
 */
function idOf({ url, data, [INLINE]: file }) {
  if (file) return file;
  const location = String(url ?? (data instanceof URL ? data : data?.url));
  return location.startsWith(REF_PREFIX) ? location : undefined;
}
