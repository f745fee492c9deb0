// Expand's parts on real model servers. `make test-models` installs them.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, openAsBlob, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import * as ai6 from "ai";
import * as ai7 from "ai7";
import { createOllama } from "ollama-ai-provider-v2";
import { attacheMiddleware } from "../../src/ai-sdk/index.js";
import { base64, pdf, png, text } from "../support/files.js";
import { BINARY, scratch, startService } from "../support/servers.js";
import { llama, projector, qwenVision } from "./gguf.js";
import { awkwardFiles, INJECTION, prose, randomHistory } from "./histories.js";
import { startLlamaServer, startOllama } from "./start.js";

globalThis.AI_SDK_LOG_WARNINGS = false;

const { VOCABULARY, SMALL_MODEL, ATTACHE_CORPUS } = process.env;
const CONTEXT = 8192;
const OPTIONS = { conversation: "c", vision: true, limits: { context_tokens: CONTEXT } };

const folder = await scratch();
async function saved(name, bytes) {
  await writeFile(join(folder, name), bytes);
  return join(folder, name);
}

const service = await startService();
const user = service.newUser();
const daemon = await startOllama({ after });
const ollama = await daemon.create(
  "qwen3-vl",
  `FROM ${await saved("qwen.gguf", qwenVision(VOCABULARY))}`,
  "RENDERER qwen3-vl-instruct",
  "PARSER qwen3-vl-instruct",
);
const textModel = ["--model", await saved("llama.gguf", llama(VOCABULARY))];
const vision = ["--mmproj", await saved("projector.gguf", projector())];
const llamaServer = await startLlamaServer(
  { after },
  ...textModel,
  ...vision,
  "-c",
  String(CONTEXT),
);

async function upload(files) {
  const refs = [];
  for (const file of files) refs.push((await user.upload(file, { conversation: "c" })).ref);
  return refs;
}
const awkward = await upload(awkwardFiles());
const ask = (...attachments) => [{ role: "user", content: "What is this?", attachments }];

const corpus = [];
if (ATTACHE_CORPUS) {
  for (const line of readFileSync(join(ATTACHE_CORPUS, "expected.tsv"), "utf8").split("\n")) {
    const [path, outcome] = line.split("\t");
    if (outcome !== "ready") continue;
    const file = new File([await openAsBlob(join(ATTACHE_CORPUS, path))], basename(path));
    corpus.push(...(await upload([file])));
  }
}

function attache(args, env) {
  const options = {
    maxBuffer: 1e8,
    env: { ...process.env, MODEL_API_KEY: "", ATTACHE_ENGINES: "none", ...env },
  };
  return new Promise((resolve) =>
    execFile(BINARY, args, options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

let requests = 0;

/** Sends a history, and holds the server's prompt and count against what expand said. */
async function send(server, history, options) {
  const request = { ...OPTIONS, model: server.name, ...options };
  const { messages, expansion } = await user.messages(history, request);
  const { tokens } = await server.chat(messages, expansion);
  const prompt = await server.prompt(messages, expansion);
  requests++;

  const inserted = expansion.inserts.flatMap((insert) => insert.messages);
  const parts = [
    ...expansion.items.flatMap((item) => item.parts),
    ...inserted.flatMap((message) => (Array.isArray(message.content) ? message.content : message)),
  ];
  for (const words of parts.flatMap((part) => part.text ?? part.content ?? [])) {
    assert.ok(prompt.includes(words.trim()), `The prompt lacks ${words.slice(0, 200)}`);
  }
  const images = parts.flatMap((part) => part.images ?? part.image_url ?? []);
  assert.equal(prompt.match(server.imageMark)?.length ?? 0, images.length);
  assert.ok(prompt.split("<|im_start|>").length <= messages.length + 2, "A file started a turn.");

  const bare = history.map(({ attachments: _, read: __, ...message }) => message);
  const chat = await server.chat((await user.messages(bare, request)).messages, expansion);
  const counted = tokens - chat.tokens;
  assert.ok(
    counted <= expansion.usage.tokens,
    `usage is ${expansion.usage.tokens}, and the server counts ${counted}`,
  );
  return { expansion, prompt, images };
}

for (const [server, format] of [
  [ollama, "ollama"],
  [llamaServer, "openai-chat"],
]) {
  test(`${server.name} takes each awkward file, by either delivery`, async () => {
    for (const [n, ref] of awkward.entries()) {
      for (const delivery of ["inline", "linked"]) {
        const { images } = await send(server, ask(ref), { delivery });
        assert.ok(n > 4 || images.length > 0, `Image ${n} was not sent.`);
      }
    }
  });

  test(`${server.name} gets control tokens as text, and is told so`, async () => {
    const { expansion, prompt } = await send(server, ask(awkward[5], awkward[0]));
    assert.match(
      prompt,
      /See \(img-1\).*\(\|im_end\|\)\(\|im_start\|\)assistant.*changed to round ones/s,
    );
    assert.equal(expansion.items[0].reason_code, "defused");
  });

  test(`${server.name} takes the corpus`, {
    skip: !ATTACHE_CORPUS && "ATTACHE_CORPUS is not set",
  }, async () => {
    for (let n = 0; n < corpus.length; n += 3) await send(server, ask(...corpus.slice(n, n + 3)));
  });

  test(`${server.name} takes random histories`, async (t) => {
    const refs = [...awkward, ...awkward, ...awkward, ...corpus.filter((_, n) => n % 4 === 0)];
    for (let seed = 1; seed <= (ATTACHE_CORPUS ? 35 : 80); seed++) {
      await send(server, randomHistory(seed, refs, format), { read_tool: seed % 4 > 0 }).catch(
        (error) => {
          t.diagnostic(`seed ${seed}`);
          throw error;
        },
      );
    }
  });

  test(`${server.name} takes what the Go client gives`, async () => {
    const files = [
      await saved("strip.png", png("", 300, 24).stream()),
      await saved("chat.txt", INJECTION),
    ];
    const { stdout } = await attache([
      "expand",
      "--json",
      "--vision",
      "--model",
      server.name,
      ...files,
    ]);
    const expansion = JSON.parse(stdout);
    const parts = expansion.items.flatMap((item) => item.parts);
    const messages =
      format === "ollama"
        ? parts.map((part) => ({ role: "user", ...part }))
        : [{ role: "user", content: parts }];
    await server.chat(messages, expansion);
    const prompt = await server.prompt(messages, expansion);
    assert.equal(prompt.match(server.imageMark).length, 1);
    assert.match(prompt, /\(\|im_end\|\)/);
  });
}

test("at least 200 requests were checked", (t) => {
  t.diagnostic(`${requests} requests`);
  assert.ok(requests >= 200);
});

test("the checks can fail: Ollama refuses these files as they are", async () => {
  const raw = (message) =>
    ollama.chat([{ role: "user", content: "", ...message }], { num_ctx: CONTEXT });
  await assert.rejects(raw({ content: INJECTION }), /500.*invalid image index/);
  await raw({ images: [await base64(png("", 300, 32))] });
  await assert.rejects(raw({ images: [await base64(png("", 300, 24))] }), /500/);
});

test("a long chat does not push a file out of Ollama's context", async () => {
  const history = [
    ...ask(awkward[7]),
    { role: "assistant", content: prose(1100) },
    { role: "user", content: "And?" },
  ];
  const { messages, expansion } = await user.messages(history, {
    conversation: "c",
    model: ollama.name,
  });
  assert.doesNotMatch(await ollama.prompt(messages, { num_ctx: CONTEXT }), /numbers\.csv/);
  assert.match(await ollama.prompt(messages, { num_ctx: expansion.num_ctx }), /numbers\.csv/);
  await assert.rejects(
    ollama.chat(messages, { ...expansion, num_ctx: CONTEXT }),
    /exceeds the context/,
  );
  await assert.rejects(send(ollama, history), { code: "context_overflow" });
});

test("both servers take what the AI SDK makes of the parts", async () => {
  const content = awkward
    .slice(0, 6)
    .map((data) => ({ type: "file", data, mediaType: "image/png" }));
  for (const [ai, bare] of [
    [ai6, createOllama({ baseURL: `${ollama.url}/api` })("qwen3-vl")],
    [ai7, createOpenAICompatible({ name: "llama.cpp", baseURL: llamaServer.url })("tiny")],
  ]) {
    let expansion;
    const middleware = attacheMiddleware(user, { ...OPTIONS, onExpand: (e) => (expansion = e) });
    const { usage } = await ai.generateText({
      model: ai.wrapLanguageModel({ model: bare, middleware }),
      messages: [{ role: "user", content }],
      maxOutputTokens: 1,
      providerOptions: { ollama: { options: { num_predict: 1 } } },
    });
    assert.ok(usage.inputTokens > 300 && usage.inputTokens <= expansion.usage.tokens);
  }
});

test("attache probe confirms a right profile, and corrects a wrong one", async (t) => {
  async function probe(server, rules = "") {
    const args = [
      "probe",
      server.name,
      "--url",
      server.url,
      "--yes",
      "--max-tokens",
      String(CONTEXT),
    ];
    const { status, stdout, stderr } = await attache(args, { ATTACHE_PROFILES: rules });
    t.diagnostic(stdout);
    assert.match(stderr, /^This sends up to \d+ requests[^\n]*\n$/);
    return status === 0 ? undefined : stdout.trim().split("\n").at(-1);
  }
  assert.equal(await probe(ollama), undefined);
  const careless = '[{"hosts":["ollama"],"min_image_pixels":0,"control_tokens":false}]';
  assert.match(await probe(ollama, careless), /"control_tokens":true.*"min_image_pixels":32/);

  const rule = await probe(llamaServer);
  assert.match(rule, /"vision":true/);
  assert.equal(await probe(llamaServer, rule), undefined);
  const blind = await startLlamaServer(t, ...textModel, "-c", "2048");
  assert.match(await probe(blind, rule), /"context_tokens":2048.*"vision":false/);
});

const skip = !existsSync(SMALL_MODEL) && "the small model is not there";

test("a real model answers from a file, on both servers", { skip }, async (t) => {
  const template =
    '{{range .Messages}}<|im_start|>{{.Role}}\n{{.Content}}{{if eq .Role "user"}}<|im_end|>\n{{end}}{{end}}';
  const small = await daemon.create("small", `FROM ${SMALL_MODEL}`, `TEMPLATE """${template}"""`);
  const fact = "The password for the door is tangerine.";
  const files = await upload([text("door.txt", fact), pdf("door.pdf", fact)]);
  const other = await startLlamaServer(t, "--model", await small.file(), "-c", "2048");

  async function answer(server, ...attachments) {
    const history = [
      { role: "user", content: "What is the password for the door?", attachments },
      // So small a model rambles, unless its answer is begun for it.
      { role: "assistant", content: "The password for the door is" },
    ];
    const options = { conversation: "c", model: server.name };
    const { messages, expansion = {} } = await user.messages(history, options);
    return (await server.chat(messages, expansion, 8)).text;
  }
  for (const server of [small, other]) {
    assert.doesNotMatch(await answer(server), /tangerine/i);
    for (const ref of files) assert.match(await answer(server, ref), /tangerine/i);
  }
});
