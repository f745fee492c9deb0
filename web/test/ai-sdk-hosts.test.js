import assert from "node:assert/strict";
import { test } from "node:test";
import { createAzure } from "@ai-sdk/azure";
import { createVertex } from "@ai-sdk/google-vertex";
import { createVertexAnthropic } from "@ai-sdk/google-vertex/anthropic";
import { createVertexMaas } from "@ai-sdk/google-vertex/maas";
import { createOpenRouter } from "@openrouter/ai-sdk-provider";
import { generateText, jsonSchema, wrapLanguageModel } from "ai";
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
