/**
 * @import { Format, Limits, Native } from "../wire.js"
 * @import { SdkModel } from "./parts.js"
 */
import { isVersion6 } from "./parts.js";

/**
 * The AI SDK's provider ids, by prefix, with the host and format of each.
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
  ["gateway", "vercel"],
  ["xai.", "xai"],
  ["mistral.", "mistral"],
  ["deepseek.", "deepseek"],
];

const SELF_HOSTED = ["compatible", "vllm", "llamacpp", "lmstudio"];

/** The hosts that an app may mean by the name that it gives `createOpenAICompatible`. */
const NAMEABLE = [
  ...SELF_HOSTED,
  ..."ollama openai azure gemini openrouter vercel groq xai mistral deepseek together fireworks".split(
    " ",
  ),
];

/** @typedef {{provider: string, modelId: string, config?: Native}} Named */

/**
 * @param {Named} model
 * @returns {{host?: string, format?: Format}}
 */
function hostOf({ provider, config }) {
  const [, host, format] = PROVIDERS.find(([start]) => provider.startsWith(start)) ?? [];
  // Any provider's chat endpoint takes no media in a tool result.
  if (!provider.endsWith(".chat")) return { host, format };
  // createOpenAICompatible goes by whatever name the app has chosen.
  const name = provider.slice(0, -".chat".length).toLowerCase().replace(/[\W_]/g, "");
  const named = NAMEABLE.find((known) => name === known || name === `${known}ai`);
  if (!named && host === "vertex") return { host, format };
  const compatible = typeof config?.url === "function" ? "compatible" : undefined;
  return { host: named ?? compatible ?? host, format: "openai-chat" };
}

/**
 * Names an AI SDK model as the service does.
 * @param {Named} model
 * @param {{model?: string, format?: Format}} given The app's own options, which take precedence.
 * @returns {{model: string, format?: Format}}
 */
export function targetOf(model, given) {
  const { host, format } = hostOf(model);
  if (!given.model && !host) {
    throw new TypeError(`The provider "${model.provider}" is unknown: pass model as "host/model".`);
  }
  return { model: given.model ?? `${host}/${model.modelId}`, format: given.format ?? format };
}

/** Warn once, though an app may wrap its model for every request. @type {Set<string>} */
const warned = new Set();

/**
 * Warns if a self-hosted model's abilities are unknown, before any file depends on it.
 * @param {Named} model
 * @param {{model?: string, vision?: boolean, limits?: Limits}} given
 */
export function checkWrapped(model, given) {
  const { model: name } = targetOf(model, given);
  const unknown = [
    ...(given.vision === undefined ? ["whether it sees images (pass vision)"] : []),
    ...(given.limits?.context_tokens ? [] : ["its context size (pass limits.context_tokens)"]),
  ];
  const selfHosted = !given.model && SELF_HOSTED.includes(name.split("/")[0]);
  if (!selfHosted || unknown.length === 0 || warned.has(name)) return;
  warned.add(name);
  console.warn(
    `For ${name}, Attaché does not know ${unknown.join(" or ")}. If the service has a profile for this model, pass that name as model.`,
  );
}

/** Ollama's default context size. Ollama silently drops whatever does not fit. */
const OLLAMA_CONTEXT = 4096;

/**
 * The limits that the SDK's provider package, or the app's use of it, adds.
 * @param {SdkModel & {settings?: Native}} model
 * @param {Native} params
 * @returns {Limits}
 */
export function limitsOf(model, params) {
  switch (model.provider) {
    // This provider package throws on audio and, before version 7, on video.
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
 * Asks Ollama for a context that is large enough for the files, unless the app has set a size.
 * @param {Native | undefined} providerOptions
 * @param {number} num_ctx
 */
export function withContext(providerOptions, num_ctx) {
  const ollama = providerOptions?.ollama;
  return { ...providerOptions, ollama: { ...ollama, options: { num_ctx, ...ollama?.options } } };
}
