// A small chat app with attachments, on the Anthropic API and plain HTTP.
//
//   npm install
//   ATTACHE_URL=http://127.0.0.1:8787 ATTACHE_API_KEY=... ANTHROPIC_API_KEY=... npm start

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Attache, AttacheError } from "@attache/attache";

/** @import { IncomingMessage } from "node:http" */
/** @import { Message } from "@attache/attache" */

const { ATTACHE_URL, ATTACHE_API_KEY, ANTHROPIC_API_KEY = "", PORT = "3000" } = process.env;
const { ANTHROPIC_BASE_URL = "https://api.anthropic.com", MODEL = "claude-sonnet-4-6" } =
  process.env;
const model = `anthropic/${MODEL}`;
const MOST_STEPS = 10;

const attache = new Attache({ url: ATTACHE_URL, apiKey: ATTACHE_API_KEY });
// A real app takes the id of the signed-in user, for each request.
const user = attache.user("demo");
/** @type {Map<string, Message[]>} A real app has a database. It holds references, never bytes. */
const histories = new Map();

/** @param {{conversation: string, text?: string, attachments?: string[]}} question */
async function chat({ conversation, text = "", attachments = [] }) {
  const history = [...(histories.get(conversation) ?? [])];
  await user.attach(conversation, attachments);
  history.push({ role: "user", content: String(text), attachments });
  const { instructions, read_tool } = await user.model(model);
  /** @type {Record<string, object>} With these, the page tells its user what the model got. */
  const sent = {};

  for (let step = 0; step < MOST_STEPS; step++) {
    const options = { model, conversation, read_tool: true };
    const { messages, prefixHash, expansion } = await user.messages(history, options);
    // Before any read, this message's files are the last items.
    if (step === 0 && attachments.length > 0) {
      const items = expansion?.items.slice(-attachments.length) ?? [];
      for (const { id, parts: _, ...delivery } of items) sent[id] = delivery;
    }
    const content = await claude({ system: instructions, tools: [read_tool], messages });
    history.push({ role: "assistant", content, prefixHash });

    const calls = content.filter(({ type }) => type === "tool_use");
    history.push(...calls.map(({ id, input }) => ({ role: "tool", callId: id, read: input })));
    if (calls.length > 0) continue;

    histories.set(conversation, history);
    return { reply: content.map(({ text }) => text ?? "").join(""), sent };
  }
  throw new Error(`The model was still reading after ${MOST_STEPS} steps.`);
}

/**
 * @param {object} request
 * @returns {Promise<{type: string, text?: string, id?: string, input?: object}[]>}
 */
async function claude(request) {
  const response = await fetch(`${ANTHROPIC_BASE_URL}/v1/messages`, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      "Anthropic-Version": "2023-06-01",
      "X-Api-Key": ANTHROPIC_API_KEY,
    },
    body: JSON.stringify({ model: MODEL, max_tokens: 4096, ...request }),
  });
  if (!response.ok) throw new Error(`The model answered HTTP ${response.status}.`);
  return (await response.json()).content;
}

/**
 * @param {IncomingMessage} request
 * @returns {Promise<[type: string, body: string | Buffer] | undefined>}
 */
async function route(request) {
  const { method, url = "", headers } = request;
  /** @type {(value: unknown) => [string, string]} */
  const asJson = (value) => ["application/json", JSON.stringify(value)];
  /** @type {(path: string) => Promise<Buffer>} */
  const own = (path) => readFile(new URL(path, import.meta.url));

  // Another site can send this content type only after a CORS preflight, which this server refuses.
  if (method === "POST" && headers["content-type"] === "application/json") {
    const body = /** @type {any} */ (await json(request));
    if (url === "/token") return asJson(await user.token({ conversation: body.conversation }));
    if (url === "/chat") return asJson(await chat(body));
  }
  if (url === "/") return ["text/html", await own("index.html")];
  if (url === "/page.js") return ["text/javascript", await own("page.js")];
  if (url === "/settings") return asJson({ url: ATTACHE_URL, model });
  // For the import map in index.html. With a bundler, neither is needed.
  const [, module] = url.match(/^\/attache\/([a-z][a-z/-]*\.js)$/) ?? [];
  if (!module) return undefined;
  return ["text/javascript", await own(`node_modules/@attache/attache/src/${module}`)];
}

const server = createServer(async (request, response) => {
  try {
    const answer = await route(request);
    if (answer) response.writeHead(200, { "Content-Type": answer[0] }).end(answer[1]);
    else response.writeHead(404).end();
  } catch (error) {
    console.error(error);
    // Attaché's messages are written for a person. Any other error may reveal the server's
    // internals.
    const cause = error instanceof AttacheError ? error.message : "No reply came. Try again.";
    response.writeHead(500, { "Content-Type": "text/plain" }).end(cause);
  }
});
server.listen(Number(PORT), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}`);
});
