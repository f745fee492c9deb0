// For versions 6 and 7 of the Vercel AI SDK. Types are structural, so that
// this package depends on neither.

/**
 * @import { User } from "../backend/client.js"
 * @import { ExpandOptions, Expansion, Native } from "../wire.js"
 * @import { SdkModel } from "./parts.js"
 */
import { tokensOf } from "../backend/tokens.js";
import { hashBefore, withOwners } from "../backend/turns.js";
import { mayPass } from "../retry.js";
import { READ_TOOL_NAME, REF_PREFIX } from "../wire.js";
import { refsOf, rewrite, stamp, withFilesMarked } from "./prompt.js";
import { checkWrapped, limitsOf, targetOf, withContext } from "./target.js";

/**
 * @typedef {object} OwnOptions
 * @property {string} [model] host/model. By default it is derived from the wrapped model.
 * @property {(ref: string) => string | undefined} [ownerOf] Returns the user who owns a referenced
 *   file. Look the owner up in your stored messages: a prompt cannot be trusted for it, since
 *   browsers write prompts.
 * @property {boolean} [inlineFiles] If false, files whose bytes are in the prompt are passed on
 *   unchanged.
 * @property {(expansion: Expansion) => void} [onExpand] Called with what the model is about to get.
 */

/**
 * @typedef {Omit<ExpandOptions, "model" | "read_tool"> & OwnOptions} MiddlewareOptions
 * @typedef {Record<string, RegExp[]>} Urls
 */

/**
 * @typedef {object} Middleware
 * @property {"v3"} specificationVersion
 * @property {(call: {model: SdkModel}) => string} overrideProvider
 * @property {(call: {model: {supportedUrls: Urls | PromiseLike<Urls>}}) => Promise<Urls>} overrideSupportedUrls
 * @property {(call: {params: Native, model: SdkModel}) => Promise<Native>} transformParams
 * @property {(call: {params: object, doGenerate: () => PromiseLike<Native>}) => Promise<Native>} wrapGenerate
 * @property {(call: {params: object, doStream: () => PromiseLike<Native>}) => Promise<Native>} wrapStream
 */

/**
 * Makes middleware for `wrapLanguageModel`. It expands every file part whose
 * URL is an `attachment:` reference, and answers the read_attachment tool.
 * @param {User} user
 * @param {MiddlewareOptions} options
 * @returns {Middleware}
 */
export function attacheMiddleware(user, { onExpand, ownerOf, inlineFiles = true, ...options }) {
  /** @type {WeakMap<object, string>} */
  const prefixHashes = new WeakMap();
  /** @param {object} params */
  const stamper = (params) => (/** @type {Native} */ piece) =>
    stamp(piece, prefixHashes.get(params) ?? "");

  return {
    specificationVersion: "v3",

    // This is the one hook that runs, and can throw, while the model is wrapped.
    overrideProvider({ model }) {
      checkWrapped(model, options);
      return model.provider;
    },

    // The SDK tries to download any URL that the model does not list as supported.
    async overrideSupportedUrls({ model }) {
      const urls = await model.supportedUrls;
      return { ...urls, "*": [...(urls["*"] ?? []), new RegExp(`^${REF_PREFIX}`)] };
    },

    async transformParams({ params, model }) {
      const prompt = inlineFiles ? params.prompt.map(withFilesMarked) : params.prompt;
      const refs = withOwners(refsOf(prompt), ownerOf);
      if (refs.length === 0) return params;
      const expansion = await user.expand({
        // Claude refuses citations together with structured output.
        ...(params.responseFormat?.type === "json" && { citations: false }),
        ...options,
        ...targetOf(model, options),
        limits: { ...limitsOf(model, params), ...options.limits },
        rest_tokens: (options.rest_tokens ?? 0) + tokensOf([prompt, params.tools]),
        refs,
        read_tool: params.tools?.some((/** @type {Native} */ t) => t.name === READ_TOOL_NAME),
        signal: params.abortSignal,
      });
      onExpand?.(expansion);
      const expanded = { ...params, prompt: rewrite(prompt, expansion, model) };
      if (expansion.tool_choice) expanded.toolChoice = { type: "tool", toolName: READ_TOOL_NAME };
      if (expansion.num_ctx) {
        expanded.providerOptions = withContext(params.providerOptions, expansion.num_ctx);
      }
      prefixHashes.set(expanded, hashBefore(expansion, params.prompt.length));
      return expanded;
    },

    async wrapGenerate({ params, doGenerate }) {
      const result = await doGenerate();
      return { ...result, content: result.content.map(stamper(params)) };
    },

    async wrapStream({ params, doStream }) {
      const result = await doStream();
      const mark = stamper(params);
      const marking = new TransformStream({ transform: (piece, out) => out.enqueue(mark(piece)) });
      return { ...result, stream: result.stream.pipeThrough(marking) };
    },
  };
}

/**
 * Makes the read_attachment tool, to spread into `tools`. A history keeps only
 * the call: the middleware fills in the result for each request.
 * @param {User} user
 * @param {string | {provider: string, modelId: string}} model The SDK's model, or host/model.
 * @param {{vision?: boolean, on_outage?: "fail" | "notes"}} [options] As given to the middleware.
 *   With "notes" there is no tool while the service is down, unless the client has cached the
 *   tool's definition.
 * @returns {Promise<{read_attachment: {description: string, inputSchema: Native, execute: () => Promise<string>}}>}
 */
export async function attacheTools(user, model, { vision, on_outage } = {}) {
  const name = typeof model === "string" ? model : targetOf(model, {}).model;
  const described = await user.model(name, { vision }).catch((error) => {
    if (on_outage !== "notes" || !mayPass(error)) throw error;
  });
  if (!described) return /** @type {Native} */ ({});
  const { description, parameters } = definitionOf(described.read_tool);
  const schema = () => structuredClone(parameters);
  // A Standard Schema that accepts any input: the service answers a mistake with a note.
  const standard = {
    version: 1,
    vendor: "attache",
    validate: (/** @type {unknown} */ value) => ({ value }),
    jsonSchema: { input: schema, output: schema },
  };
  const tool = {
    description,
    inputSchema: { "~standard": standard },
    // OpenAI allows no optional arguments in a strict tool.
    strict: false,
    // A chat page may show this result. Only a model without the middleware gets toModelOutput's.
    execute: async () =>
      "Attaché gives the model this read's result with each request. It is not stored here.",
    toModelOutput: () => ({
      type: "text",
      value: "The file was not read: the Attaché middleware is not on this model.",
    }),
  };
  return { [READ_TOOL_NAME]: tool };
}

/** @param {Native} tool A tool's definition, in any format. */
function definitionOf(tool) {
  const { description, parameters, parametersJsonSchema, input_schema, inputSchema } =
    tool.function ?? tool.toolSpec ?? tool.functionDeclarations?.[0] ?? tool;
  return {
    description,
    parameters: parameters ?? parametersJsonSchema ?? input_schema ?? inputSchema.json,
  };
}
