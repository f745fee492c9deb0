import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { test } from "node:test";
import { pdf, text } from "./support/files.js";
import { first, startRelay, startService } from "./support/servers.js";

const service = await startService();
const conversation = "c";

const isPut = ({ method }) => method === "PUT";
const isPoll = ({ path }) => path.includes("wait=");
const isDelete = ({ method }) => method === "DELETE";
const asksForParts = ({ path }) => path.endsWith("/parts");
const outage = { status: 503, body: '{"code":"unavailable"}' };

test("five failed polls lose nothing", async (t) => {
  const down = first(5, isPoll);
  const relay = await startRelay(t, service, (call) => down(call) && Object.assign(call, outage));
  const record = await service.newUser(relay.url).upload(text("a.txt", "a"));
  assert.deepEqual([record.status, relay.calls.filter(isDelete)], ["ready", []]);
});

test("an upload's delivery allows for the fallbacks", async () => {
  const both = { model: "anthropic/claude-sonnet-4-6", fallbacks: ["ollama/llama3.1"] };
  const record = await service.newUser().upload(pdf("a.pdf", "One page"), both);
  assert.equal(record.delivery.as, "text");
});

test("the gateway's throttle uses up no tries", async (t) => {
  const busy = first(2, isPoll);
  const throttle = { status: 503, body: '{"message":"Service Unavailable"}' };
  const relay = await startRelay(t, service, (call) => busy(call) && Object.assign(call, throttle));
  const record = await service.newUser(relay.url).upload(text("a.txt", "a"), { retries: 0 });
  assert.equal(record.status, "ready");
});

test("after an outage that lasts, the same file goes on as the same record", async (t) => {
  const down = first(1, isPoll);
  const relay = await startRelay(t, service, (call) => down(call) && Object.assign(call, outage));
  const user = service.newUser(relay.url);
  const file = text("a.txt", "a");
  const error = await user.upload(file, { conversation, retries: 0 }).catch((error) => error);
  const record = await user.upload(file, { conversation });
  assert.deepEqual([error.code, error.id], ["unavailable", record.id]);
  assert.deepEqual(
    [(await user.list(conversation)).length, relay.calls.filter(isPut).length],
    [1, 1],
  );
  assert.notEqual((await user.upload(file, { conversation })).id, record.id);
});

test("a large file goes in parts, and none that arrived is sent again", async (t) => {
  const losses = [first(2, isPut), first(1, asksForParts)];
  const relay = await startRelay(t, service, (call) => losses.some((lose) => lose(call)) && "drop");
  const bytes = Buffer.concat([Buffer.alloc(1000), randomBytes(34_000_000)]);
  const progress = [];
  const onProgress = ({ loaded }) => progress.push(loaded);
  const record = await service.newUser(relay.url).upload(new File([bytes], "a"), { onProgress });
  assert.equal(record.sha256, createHash("sha256").update(bytes).digest("hex"));
  assert.equal(relay.calls.filter(isPut).length, 5);
  assert.deepEqual([progress[0] < bytes.length, Math.max(...progress)], [true, bytes.length]);
});
