/** @import { Format, Native } from "../wire.js" */

/** @typedef {{callId?: string, name?: string, parts: Native[]}} Result */

/**
 * How one provider's API writes messages.
 * @typedef {object} Dialect
 * @property {(text: string) => Native} text A text part.
 * @property {(message: Native, files: Native[]) => Native} message Puts files before the content.
 * @property {(results: Result[]) => Native[]} results The messages for one turn's tool results.
 * @property {(message: Native) => Native | undefined} [withoutThinking] Only for Claude's thinking:
 *   other models need their thinking back even if the files changed.
 */

const BETWEEN_TEXTS = "\n\n";

/** @param {string} text */
const typedText = (text) => ({ type: "text", text });
/** @param {string} text */
const inputText = (text) => ({ type: "input_text", text });
/** @param {string} text */
const bareText = (text) => ({ text });

/** @type {Record<Format, Dialect>} */
export const dialects = {
  anthropic: {
    text: typedText,
    message: stringOrParts(typedText),
    results: (results) => [
      {
        role: "user",
        content: results.map(({ callId, parts }) => ({
          type: "tool_result",
          tool_use_id: callId,
          content: parts,
        })),
      },
    ],
    withoutThinking: dropping(({ type }) => type === "thinking" || type === "redacted_thinking"),
  },

  "bedrock-converse": {
    text: bareText,
    message: (message, files) => ({ ...message, content: join(files, message.content, bareText) }),
    results: (results) => [
      {
        role: "user",
        content: results.map(({ callId, parts }) => ({
          toolResult: { toolUseId: callId, content: parts },
        })),
      },
    ],
    withoutThinking: dropping((part) => "reasoningContent" in part),
  },

  "openai-responses": {
    text: inputText,
    message: stringOrParts(inputText),
    results: (results) =>
      results.map(({ callId, parts }) => ({
        type: "function_call_output",
        call_id: callId,
        output: parts.length > 0 ? parts : "",
      })),
  },

  "openai-chat": {
    text: typedText,
    message: stringOrParts(typedText),
    results: (results) =>
      results.map(({ callId, parts }) => ({
        role: "tool",
        tool_call_id: callId,
        content: joinTexts(parts, "text"),
      })),
    withoutThinking: withoutRoutedThinking,
  },

  gemini: {
    text: bareText,
    message: ({ role, content, parts, ...rest }, files) => ({
      ...rest,
      role: role === "assistant" ? "model" : role,
      parts: join(files, parts ?? content, bareText),
    }),
    results: (results) => [{ role: "user", parts: results.map(functionResponse) }],
  },

  ollama: {
    text: (content) => ({ content }),
    message: (message, files) => {
      const { images: _, ...rest } = message;
      return { ...rest, ...flatten([...files, message]) };
    },
    results: (results) =>
      results.map(({ callId, name, parts }) => ({
        role: "tool",
        tool_name: name,
        tool_call_id: callId,
        ...flatten(parts),
      })),
  },
};

/**
 * For APIs whose content may stay a string while it is only text.
 * @param {Dialect["text"]} text
 * @returns {Dialect["message"]}
 */
function stringOrParts(text) {
  return (message, files) =>
    files.length > 0 ? { ...message, content: join(files, message.content, text) } : message;
}

/**
 * @param {Native[]} files
 * @param {string | Native[] | undefined} content
 * @param {Dialect["text"]} text
 */
function join(files, content, text) {
  const own = Array.isArray(content) ? content : textParts(content, text);
  // Providers want a message's tool results before anything else in it.
  const results = own.findLastIndex(isToolResult) + 1;
  return own.toSpliced(results, 0, ...files);
}

/**
 * Providers refuse a blank text part, so a blank text gives none.
 * @param {string | undefined} content
 * @param {Dialect["text"]} text
 */
export function textParts(content, text) {
  return content?.trim() ? [text(content)] : [];
}

/**
 * Whether a message carries tool results, in any provider's shape.
 * @param {Native} [message]
 */
export function hasResults({ role, type, content, parts = content } = {}) {
  if (role === "tool" || type === "function_call_output") return true;
  return Array.isArray(parts) && parts.some(isToolResult);
}

/** @param {Native} part */
function isToolResult(part) {
  return part.type === "tool_result" || "toolResult" in part || "functionResponse" in part;
}

/**
 * @param {Native[]} parts
 * @param {string} key
 */
export function joinTexts(parts, key) {
  return parts.flatMap((part) => part[key] || []).join(BETWEEN_TEXTS);
}

/** @param {Result} result */
function functionResponse({ callId, name, parts }) {
  const media = parts.filter((part) => !("text" in part));
  const response = { output: joinTexts(parts, "text") };
  return {
    functionResponse: { id: callId, name, response, ...(media.length > 0 && { parts: media }) },
  };
}

/**
 * An Ollama message has one text and one list of images.
 * @param {Native[]} parts
 */
function flatten(parts) {
  const images = parts.flatMap((part) => part.images ?? []);
  return { content: joinTexts(parts, "content"), ...(images.length > 0 && { images }) };
}

/**
 * @param {(part: Native) => boolean} isThinking
 * @returns {(message: Native) => Native | undefined} Undefined if the message had only thinking.
 */
export function dropping(isThinking) {
  return (message) => {
    if (!Array.isArray(message.content)) return message;
    const content = message.content.filter((/** @type {Native} */ part) => !isThinking(part));
    return content.length > 0 ? { ...message, content } : undefined;
  };
}

/**
 * OpenRouter carries Claude's thinking beside the content.
 * @param {Native} message
 */
function withoutRoutedThinking(message) {
  const { reasoning_details: _details, reasoning: _, ...rest } = message;
  return routesClaude(message) ? rest : message;
}

/** @param {Native} [holder] Whatever may hold OpenRouter's `reasoning_details`. */
export function routesClaude(holder) {
  return Boolean(holder?.reasoning_details?.[0]?.format?.startsWith("anthropic"));
}
