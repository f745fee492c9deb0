import assert from "node:assert/strict";
import { test } from "node:test";
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAzure } from "@ai-sdk/azure";
import { createDeepSeek } from "@ai-sdk/deepseek";
import { createFireworks } from "@ai-sdk/fireworks";
import { createVertex } from "@ai-sdk/google-vertex";
import { createVertexAnthropic } from "@ai-sdk/google-vertex/anthropic";
import { createVertexMaas } from "@ai-sdk/google-vertex/maas";
import { createGroq } from "@ai-sdk/groq";
import { createMistral } from "@ai-sdk/mistral";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createTogetherAI } from "@ai-sdk/togetherai";
import { createXai } from "@ai-sdk/xai";
import { createOpenRouter } from "@openrouter/ai-sdk-provider";
import { generateText, jsonSchema, Output, wrapLanguageModel } from "ai";
import * as ai7 from "ai7";
import { createOllama } from "ollama-ai-provider-v2";
import { attacheMiddleware } from "../src/ai-sdk/index.js";
import { targetOf } from "../src/ai-sdk/target.js";
import { base64, pdf, png, text } from "./support/files.js";
import { OK } from "./support/providers.js";
import { startModel, startService } from "./support/servers.js";

globalThis.AI_SDK_LOG_WARNINGS = false;

const user = (await startService()).newUser();
const picture = png("a.png");
const [image, paper] = await Promise.all(
  [picture, pdf("p.pdf", "A page")].map((f) => user.upload(f)),
);
const ask = (...records) => ({
  role: "user",
  content: records.map(({ ref, mime }) => ({ type: "file", data: ref, mediaType: mime })),
});

async function wrapped(t, make, reply) {
  const { url, requests } = await startModel(t, reply);
  const expansions = [];
  const model = wrapLanguageModel({
    model: make({ baseURL: url, apiKey: "dummy" }),
    middleware: attacheMiddleware(user, { conversation: "c", onExpand: (e) => expansions.push(e) }),
  });
  return { model, requests, expansions };
}

const router = (settings) => createOpenRouter(settings)("anthropic/claude-sonnet-4.6");
const ollama = (settings) => createOllama(settings)("gemma3");

for (const [host, make, reply] of [
  ["Azure's Responses", (settings) => createAzure(settings)("gpt-5"), OK.responses],
  ["Azure's Chat", (settings) => createAzure(settings).chat("gpt-4o"), OK.chat],
  ["Vertex", (settings) => createVertex(settings)("gemini-2.5-pro"), OK.google],
  ["OpenRouter", router, OK.chat],
]) {
  test(`${host} gets the very parts that expand gave`, async (t) => {
    const { model, requests, expansions } = await wrapped(t, make, () => reply);
    await generateText({ model, messages: [ask(image, paper)] });
    const [{ items, warnings }] = expansions;
    const [{ content, parts }] = requests[0].messages ?? requests[0].input ?? requests[0].contents;
    assert.equal(warnings, undefined);
    assert.deepEqual(
      content ?? parts,
      items.flatMap((item) => item.parts),
    );
  });
}

// These are not called, because they would first look for Google credentials.
test("Vertex's other models are named with their format", () => {
  const settings = { project: "p", location: "global" };
  assert.deepEqual(targetOf(createVertexAnthropic(settings)("claude-sonnet-4-6"), {}), {
    model: "vertex/claude-sonnet-4-6",
    format: "anthropic",
  });
  assert.deepEqual(targetOf(createVertexMaas(settings)("meta/llama-4-scout"), {}), {
    model: "vertex/meta/llama-4-scout",
    format: "openai-chat",
  });
});

test("Ollama is asked for a context that holds the files, or held to the app's", async (t) => {
  const { model, requests, expansions } = await wrapped(t, ollama, () => OK.ollama);
  const messages = [
    ask(image, await user.upload(text("long.txt", "A line of prose.\n".repeat(2000)))),
  ];
  await generateText({ model, messages, providerOptions: { ollama: { options: { seed: 1 } } } });
  assert.deepEqual(requests[0].messages[0].images, [await base64(picture)]);
  assert.deepEqual(requests[0].options, { seed: 1, num_ctx: expansions[0].num_ctx });
  assert.ok(expansions[0].num_ctx > expansions[0].usage.tokens);

  await generateText({
    model,
    messages,
    providerOptions: { ollama: { options: { num_ctx: 4000 } } },
  });
  assert.equal(requests[1].options.num_ctx, 4000);
  assert.equal(expansions[1].usage.max_tokens, 2000);
});

test("OpenRouter keeps Claude's thinking until a file before it changes", async (t) => {
  const thinking = {
    type: "reasoning.text",
    text: "Hm",
    signature: "s",
    format: "anthropic-claude-v1",
  };
  const call = { id: "1", type: "function", function: { name: "f", arguments: "{}" } };
  const message = { role: "assistant", reasoning_details: [thinking], tool_calls: [call] };
  const calling = { choices: [{ index: 0, message, finish_reason: "tool_calls" }] };
  const { model, requests } = await wrapped(t, router, (_, n) => (n === 1 ? calling : OK.chat));
  const tools = { f: { inputSchema: jsonSchema({ type: "object" }), execute: () => "Done" } };
  const file = await user.upload(text("brief.txt", "Soon gone"));
  const messages = [ask(file)];
  messages.push(...(await generateText({ model, messages, tools })).response.messages);

  await generateText({ model, messages, tools });
  assert.deepEqual(requests[1].messages[1].reasoning_details, [thinking]);
  await user.delete(file.id);
  await generateText({ model, messages, tools });
  assert.doesNotMatch(JSON.stringify(requests[2].messages[1]), /Hm/);
  assert.deepEqual(requests[2].messages[1].tool_calls, [call]);
});

test("Ollama's context holds the chat too, and an overflow is an error", async (t) => {
  const { model, requests } = await wrapped(t, ollama, () => OK.ollama);
  const messages = [ask(image), { role: "user", content: "The chat goes on. ".repeat(2000) }];
  await generateText({ model, messages });
  assert.equal(requests[0].options.num_ctx, 16384);
  const providerOptions = { ollama: { options: { num_ctx: 8192 } } };
  await assert.rejects(generateText({ model, messages, providerOptions }), {
    code: "context_overflow",
  });
});

test("structured output turns Claude's citations off on Bedrock", async (t) => {
  const make = (settings) =>
    createAmazonBedrock({ ...settings, region: "us-east-1" })("us.anthropic.claude-sonnet-4-6");
  const { model, requests, expansions } = await wrapped(t, make, () => OK.bedrock);
  const output = Output.object({ schema: jsonSchema({ type: "object" }) });
  await assert.rejects(generateText({ model, output, messages: [ask(paper)] }), /No object/);
  assert.equal(expansions[0].items[0].as, "text");
  assert.doesNotMatch(JSON.stringify(requests[0]), /"citations"/);
});

const chat = {
  id: "c",
  object: "chat.completion",
  created: 1,
  model: "m",
  ...OK.chat,
  usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
};
const gateway = {
  content: [],
  finishReason: { unified: "stop" },
  usage: { inputTokens: {}, outputTokens: {} },
};
const compatible = (name) => (settings) => createOpenAICompatible({ ...settings, name });
const stated = { vision: true, limits: { context_tokens: 8000 } };

for (const [host, create, id, reply = chat, options = {}] of [
  ["groq", createGroq, "qwen/qwen3.8-27b"],
  [
    "xai",
    createXai,
    "grok-4.3",
    { ...OK.responses, object: "response", status: "completed", output: [] },
  ],
  ["mistral", createMistral, "mistral-large-latest"],
  ["deepseek", createDeepSeek, "deepseek-v4-flash"],
  ["together", createTogetherAI, "moonshotai/Kimi-K2.5"],
  ["fireworks", createFireworks, "accounts/fireworks/models/kimi-k3"],
  ["vercel", ai7.createGateway, "xai/grok-4.3", gateway],
  ["lmstudio", compatible("LM Studio"), "mine", chat, stated],
  ["compatible", compatible("anthropic-proxy"), "claude-opus-5", chat, stated],
]) {
  test(`${host} gets an image, and a PDF's text`, async (t) => {
    const { url, requests } = await startModel(t, () => reply);
    const bare = create({ baseURL: url, apiKey: "dummy" })(id);
    assert.equal(targetOf(bare, {}).model, `${host}/${id}`);
    const middleware = attacheMiddleware(user, { conversation: "c", ...options });
    await ai7.generateText({
      model: ai7.wrapLanguageModel({ model: bare, middleware }),
      messages: [ask(image, paper)],
    });
    const sent = JSON.stringify(requests[0]);
    assert.ok(sent.includes(await base64(picture)));
    assert.match(sent, /A page/);
  });
}

test("what cannot be known is said when the model is wrapped", (t) => {
  const middleware = attacheMiddleware(user, { conversation: "c" });
  for (const wrap of [wrapLanguageModel, ai7.wrapLanguageModel]) {
    const model = { specificationVersion: "v3", provider: "acme", modelId: "m" };
    assert.throws(() => wrap({ model, middleware }), /"acme" is unknown/);
  }
  const warn = t.mock.method(console, "warn", () => {});
  const model = compatible("vllm")({ baseURL: "http://127.0.0.1:9" })("m");
  for (const _ of [1, 2]) ai7.wrapLanguageModel({ model, middleware });
  assert.equal(warn.mock.callCount(), 1);
  assert.match(warn.mock.calls[0].arguments[0], /vllm\/m, .* sees images.*its context/);
});
