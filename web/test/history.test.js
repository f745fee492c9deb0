import assert from "node:assert/strict";
import { test } from "node:test";
import { base64, pdf, png, text } from "./support/files.js";
import { startRelay, startService } from "./support/servers.js";

const service = await startService();
const conversation = "c";
const claude = { model: "anthropic/claude-sonnet-4-6", conversation };
const user = service.newUser();
const picture = png("a.png");
const { ref: image } = await user.upload(picture);
const { ref: paper, id: paperId } = await user.upload(pdf("p.pdf", "First page", "Second page"));
const bytes = await base64(picture);

const holds = (value, wanted) => JSON.stringify(value).includes(wanted);

// For each format: a model, the last part of "Hi" with a file, and the reply "Hello".
const PLAIN = [
  [claude.model, { type: "text", text: "Hi" }, { role: "assistant", content: "Hello" }],
  [
    "bedrock/us.anthropic.claude-sonnet-4-6",
    { text: "Hi" },
    { role: "assistant", content: [{ text: "Hello" }] },
  ],
  ["openai/gpt-5", { type: "input_text", text: "Hi" }, { role: "assistant", content: "Hello" }],
  [
    "openrouter/openai/gpt-4o",
    { type: "text", text: "Hi" },
    { role: "assistant", content: "Hello" },
  ],
  ["gemini/gemini-2.5-flash", { text: "Hi" }, { role: "model", parts: [{ text: "Hello" }] }],
];

for (const [model, question, reply] of PLAIN) {
  test(`one plain history suits ${model}`, async () => {
    const history = [
      { role: "user", content: "Hi", attachments: [image] },
      { role: "assistant", content: "Hello", prefixHash: "from another model" },
      { role: "user", content: " ", attachments: [paper] },
    ];
    const before = structuredClone(history);
    const { messages, expansion } = await user.messages(history, { model, conversation });
    const key = "parts" in reply ? "parts" : "content";
    assert.deepEqual(messages, [
      { role: "user", [key]: [...expansion.items[0].parts, question] },
      reply,
      { role: "user", [key]: expansion.items[1].parts },
    ]);
    assert.ok(holds(messages[0], bytes));
    assert.deepEqual(history, before);
  });
}

test("Ollama gets one text and one list of images", async () => {
  const history = [{ role: "user", content: "Hi", attachments: [image, paper] }];
  const { messages } = await user.messages(history, { model: "ollama/llava", conversation });
  const [{ content, ...rest }] = messages;
  assert.deepEqual(rest, { role: "user", images: [bytes] });
  assert.match(content, /Second page.*\n\nHi$/s);
});

test("a search of all files answers a call, or goes in a user's message", async () => {
  const read = { id: "*", search: "first" };
  const { messages, expansion } = await user.messages(
    [
      { role: "user", content: "Look", attachments: [paper], read },
      { role: "assistant", content: "Calls" },
      { role: "tool", callId: "1", name: "read_attachment", read },
    ],
    claude,
  );
  const [file, asked, called] = expansion.items;
  assert.deepEqual(messages[0], {
    role: "user",
    content: [...file.parts, ...asked.parts, { type: "text", text: "Look" }],
  });
  for (const { parts } of [asked, called])
    assert.match(parts[0].text, /<document name=.* pages="1"/);
});

const WITH_TOOLS = [
  { role: "user", content: "Look", attachments: [paper] },
  { role: "assistant", content: "Calls" },
  { role: "tool", callId: "1", name: "shot", content: "Taken", attachments: [image] },
  {
    role: "tool",
    callId: "2",
    name: "read_attachment",
    read: `{"id":"${paperId}","pages":"2","as":"text"}`,
  },
  { role: "assistant", content: "Seen" },
];

test("results that stand together become one message where the API wants that", async () => {
  const { messages, expansion } = await user.messages(WITH_TOOLS, claude);
  const [, shot, read] = expansion.items.map(({ parts }) => parts);
  assert.deepEqual(messages[2], {
    role: "user",
    content: [
      {
        type: "tool_result",
        tool_use_id: "1",
        content: [{ type: "text", text: "Taken" }, ...shot],
      },
      { type: "tool_result", tool_use_id: "2", content: read },
    ],
  });
  assert.ok(holds(shot, bytes) && holds(read, "Second page") && !holds(read, "First page"));
});

test("Gemini gets a result's text as its output, and media as its parts", async () => {
  const options = { model: "vertex/gemini-3-pro-preview", conversation };
  const [shot, read] = (await user.messages(WITH_TOOLS, options)).messages[2].parts;
  assert.equal(shot.functionResponse.name, "shot");
  assert.match(shot.functionResponse.response.output, /^Taken/);
  assert.equal(shot.functionResponse.parts[0].inlineData.data, bytes);
  assert.match(read.functionResponse.response.output, /Second page/);
});

test("a call without an id gets a result without one", async () => {
  const history = [{ role: "tool", name: "add", content: { sum: 3 } }];
  const { messages } = await user.messages(history, {
    model: "vertex/gemini-2.5-flash",
    conversation,
  });
  const functionResponse = { name: "add", response: { output: '{"sum":3}' } };
  assert.deepEqual(JSON.parse(JSON.stringify(messages)), [
    { role: "user", parts: [{ functionResponse }] },
  ]);
});

test("an insert goes after all of a turn's results", async () => {
  const options = { model: "openai/gpt-4o", format: "openai-chat", conversation };
  const { messages } = await user.messages(WITH_TOOLS, options);
  const roles = messages.map(({ role }) => role);
  assert.deepEqual(roles, ["user", "assistant", "tool", "tool", "user", "assistant"]);
  assert.match(messages[3].content, /Second page/);
  assert.ok(holds(messages[4], bytes));
});

test("an insert waits for results in the provider's own shape too", async () => {
  const history = [...WITH_TOOLS.slice(0, 3), { role: "tool", tool_call_id: "2", content: "Done" }];
  const options = { model: "openai/gpt-4o", format: "openai-chat", conversation };
  const roles = (await user.messages(history, options)).messages.map(({ role }) => role);
  assert.deepEqual(roles, ["user", "assistant", "tool", "tool", "user"]);
});

test("on Converse, a user's file does not stand beside tool results", async () => {
  const outline = async (model, file) => {
    const history = [
      { role: "tool", callId: "1", content: "Done" },
      { role: "user", attachments: [file] },
    ];
    const { messages } = await user.messages(history, { model, conversation });
    return messages.map(({ role, content }) => `${role} ${content.flatMap(Object.keys)}`);
  };
  assert.deepEqual(await outline("bedrock/us.anthropic.claude-sonnet-4-6", paper), [
    "user toolResult",
    "user text",
    "assistant text",
    "user text,document,text",
  ]);
  assert.deepEqual(await outline("bedrock/us.meta.llama4-scout-17b-instruct-v1:0", image), [
    "user toolResult",
    "assistant text",
    "user text,text,image",
  ]);
});

test("files follow the results in a message of the provider's own shape", async () => {
  const result = { type: "tool_result", tool_use_id: "1", content: "Done" };
  const history = [{ role: "user", content: [result], attachments: [image] }];
  const { messages, expansion } = await user.messages(history, claude);
  assert.deepEqual(messages[0].content, [result, ...expansion.items[0].parts]);
});

test("whatever arguments a model writes, a read is answered", async () => {
  for (const read of ["{cut", null, [], { id: 7 }, { id: paperId, pages: { no: 1 } }]) {
    const history = [WITH_TOOLS[0], WITH_TOOLS[1], { role: "tool", callId: "1", read }];
    const { expansion } = await user.messages(history, claude);
    assert.equal(expansion.items[1].as, "note", JSON.stringify(read));
  }
});

const THINKING = [
  [
    claude.model,
    { type: "thinking", thinking: "Hm", signature: "s" },
    { type: "text", text: "Hi" },
  ],
  ["bedrock/us.anthropic.claude-sonnet-4-6", { reasoningContent: {} }, { text: "Hi" }],
];

for (const [model, thinking, said] of THINKING) {
  test(`${model} keeps thinking until a file before it changes`, async () => {
    const history = [];
    const ask = () => user.messages(history, { model, conversation });
    const refs = [];
    for (const name of ["first.txt", "second.txt"]) {
      refs.push((await user.upload(text(name, name))).ref);
      history.push({ role: "user", attachments: refs.slice(-1) });
      const { prefixHash } = await ask();
      history.push({ role: "assistant", content: [thinking, said], prefixHash });
    }
    const replies = async () => (await ask()).messages.filter(({ role }) => role === "assistant");
    const whole = { role: "assistant", content: [thinking, said] };
    assert.deepEqual(await replies(), [whole, whole]);

    await user.delete(refs[1]);
    assert.deepEqual(await replies(), [whole, { role: "assistant", content: [said] }]);
  });
}

test("OpenRouter loses only Claude's stale thinking", async () => {
  const reply = (format) => ({ role: "assistant", content: "Hi", reasoning_details: [{ format }] });
  const history = [WITH_TOOLS[0], reply("anthropic-claude-v1"), reply("google-gemini-v1")];
  const { messages } = await user.messages(history, {
    model: "openrouter/openai/gpt-4o",
    conversation,
  });
  assert.deepEqual(messages.slice(1), [{ role: "assistant", content: "Hi" }, history[2]]);
});

test("a reference that is only typed attaches nothing, and costs no call", async (t) => {
  const relay = await startRelay(t, service);
  const typist = service.newUser(relay.url);
  const history = [{ role: "user", content: image }];
  assert.deepEqual((await typist.messages(history, claude)).messages, history);
  relay.calls.length = 0;
  await typist.messages(history, claude);
  assert.deepEqual(relay.calls, []);
});

test("files in a place where no provider takes them are an error that names the message", async () => {
  for (const bad of [
    { role: "assistant", attachments: [image] },
    { role: "user", attachments: image },
  ]) {
    await assert.rejects(user.messages([WITH_TOOLS[0], bad], claude), /history\[1\]/);
  }
});

test("an owner counts only through ownerOf, and goes to no model", async () => {
  const { ref } = await service.newUser(service.url, "bob").upload(text("b.txt", "From Bob"));
  const history = [{ role: "user", content: "Hi", attachments: [ref], owner: "bob" }];
  const shared = { ...claude, conversation: "shared" };
  assert.equal((await user.messages(history, shared)).expansion.items[0].as, "note");

  const ownerOf = (_ref, message) => message.owner;
  const { messages } = await user.messages(history, { ...shared, ownerOf });
  assert.deepEqual([holds(messages, "From Bob"), holds(messages, "owner")], [true, false]);
});

const dataUrl = `data:image/png;base64,${bytes}`;
const source = { type: "base64", media_type: "image/png", data: bytes };
const INLINE = [
  [claude.model, { content: [{ type: "image", source }] }],
  [
    "bedrock/us.anthropic.claude-sonnet-4-6",
    { content: [{ image: { format: "png", source: { bytes: Buffer.from(bytes, "base64") } } }] },
  ],
  ["openai/gpt-5", { content: [{ type: "input_image", image_url: dataUrl }] }],
  ["openrouter/openai/gpt-4o", { content: [{ type: "image_url", image_url: { url: dataUrl } }] }],
  ["gemini/gemini-2.5-flash", { parts: [{ inlineData: { mimeType: "image/png", data: bytes } }] }],
  ["ollama/llava", { content: "", images: [bytes] }],
];

for (const [model, fields] of INLINE) {
  test(`${model} gets an inline file as it would get its reference`, async () => {
    const options = { model, conversation: model };
    const { messages, expansion } = await user.messages([{ role: "user", ...fields }], options);
    const referring = [{ role: "user", attachments: [expansion.items[0].id] }];
    assert.deepEqual(messages, (await user.messages(referring, options)).messages);
    assert.ok(holds(messages, bytes));
  });
}

test("an inline file may have a title of null, as Anthropic's SDK allows", async () => {
  const document = { type: "document", source, title: null };
  const { expansion } = await user.messages([{ role: "user", content: [document] }], claude);
  assert.equal(expansion.items[0].as, "native");
});

test("inline files go once, keep their place, and are a note if they are refused", async (t) => {
  const relay = await startRelay(t, service);
  const marker = { cache_control: { type: "ephemeral" } };
  const between = { type: "text", text: "And this:" };
  const linked = { type: "image", source: { type: "url", url: `${relay.url}/never` } };
  const broken = { type: "image", source: { ...source, data: bytes.slice(0, 48) } };
  const history = [
    { role: "user", content: [{ type: "image", source, ...marker }, between, broken, linked] },
  ];
  for (const _restart of [1, 2]) {
    const { messages, expansion } = await service
      .newUser(relay.url, "old")
      .messages(history, claude);
    const [{ parts }, refused] = expansion.items;
    const marked = parts.with(-1, { ...parts.at(-1), ...marker });
    assert.deepEqual(messages[0].content, [...marked, between, ...refused.parts, linked]);
    assert.ok(refused.as === "note" && refused.parts[0].text.includes(refused.reason));
  }
  assert.equal(relay.calls.filter(({ method }) => method === "PUT").length, 2);
  const untouched = await user.messages(history, { ...claude, inlineFiles: false });
  assert.deepEqual(untouched.messages, history);
});

test("with on_outage, a service that is down makes notes, and a refusal still fails", async (t) => {
  let status = 502;
  const relay = await startRelay(t, service, (call) => Object.assign(call, { status, body: "" }));
  const history = [{ role: "user", content: "Hi", attachments: [image] }];
  const options = { ...claude, format: "anthropic", on_outage: "notes" };
  const { messages, expansion } = await service.newUser(relay.url).messages(history, options);
  assert.match(messages[0].content[0].text, /not included.*cannot be reached/);
  assert.deepEqual([expansion.items[0].as, expansion.warnings[0].code], ["note", "outage"]);
  status = 401;
  await assert.rejects(service.newUser(relay.url).messages(history, options), { status });
});
