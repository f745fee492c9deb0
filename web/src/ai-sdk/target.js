/** @import { Format } from "../wire.js" */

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
  ["google.vertex", "vertex", "gemini"],
  ["google.generative-ai", "gemini", "gemini"],
  ["openai.chat", "openai", "openai-chat"],
  ["openai.responses", "openai", "openai-responses"],
  ["azure.chat", "azure", "openai-chat"],
  ["azure.responses", "azure", "openai-responses"],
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
