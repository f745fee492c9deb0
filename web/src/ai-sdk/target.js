/**
 * @import { Format, Limits, Native } from "../wire.js"
 * @import { SdkModel } from "./parts.js"
 */
import { isVersion6 } from "./parts.js";

/**
 * The AI SDK's provider ids, by their start, with the host and format of each.
 * @type {[start: string, host: string, format?: Format][]}
 */
const PROVIDERS = [
  ["anthropic", "anthropic", "anthropic"],
  ["amazon-bedrock", "bedrock", "bedrock-converse"],
  ["bedrock.anthropic", "bedrock", "anthropic"],
  ["vertex.anthropic", "vertex", "anthropic"],
  ["googleVertex.anthropic", "vertex", "anthropic"],
  ["vertex.maas", "vertex", "openai-chat"],
  ["google.vertex", "vertex", "gemini"],
  ["google.generative-ai", "gemini", "gemini"],
  ["openai.chat", "openai", "openai-chat"],
  ["openai.responses", "openai", "openai-responses"],
  ["azure.responses", "azure", "openai-responses"],
  ["azure", "azure", "openai-chat"],
  ["openrouter", "openrouter"],
  ["ollama", "ollama"],
];

/**
 * Names an AI SDK model as the service does.
 * @param {{provider: string, modelId: string}} model
 * @param {{model?: string, format?: Format}} given What the app said, which wins.
 * @returns {{model: string, format?: Format}}
 */
export function targetOf({ provider, modelId }, given) {
  const [, host, format] = PROVIDERS.find(([start]) => provider.startsWith(start)) ?? [];
  if (!given.model && !host) {
    throw new TypeError(`The provider "${provider}" is unknown: pass model as "host/model".`);
  }
  // Any provider's chat endpoint takes no media in a tool result.
  const likely = provider.endsWith(".chat") ? "openai-chat" : undefined;
  return { model: given.model ?? `${host}/${modelId}`, format: given.format ?? format ?? likely };
}

/** What Ollama holds unless it is asked for more. It drops the rest silently. */
const OLLAMA_CONTEXT = 4096;

/**
 * The limits that the SDK's provider package, or the app's use of it, adds.
 * @param {SdkModel & {settings?: Native}} model
 * @param {Native} params
 * @returns {Limits}
 */
export function limitsOf(model, params) {
  switch (model.provider) {
    // It throws on sound and, before version 7, on video.
    case "amazon-bedrock":
      return { audio_files: 0, ...(isVersion6(model) && { video_files: 0 }) };
    // This is ai-sdk-ollama, which takes num_ctx only when the model is made.
    case "ollama":
      return { context_tokens: model.settings?.options?.num_ctx ?? OLLAMA_CONTEXT };
    case "ollama.responses":
      return { context_tokens: params.providerOptions?.ollama?.options?.num_ctx };
    default:
      return {};
  }
}

/**
 * Asks Ollama for a context that holds the files, unless the app has chosen one.
 * @param {Native | undefined} providerOptions
 * @param {number} num_ctx
 */
export function withContext(providerOptions, num_ctx) {
  const ollama = providerOptions?.ollama;
  return { ...providerOptions, ollama: { ...ollama, options: { num_ctx, ...ollama?.options } } };
}
