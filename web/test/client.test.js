import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Cache } from "../src/backend/cache.js";
import { Uploader } from "../src/browser.js";
import { Attache } from "../src/index.js";
import { base64, brokenPng, pdf, png, text } from "./support/files.js";
import { DAMAGES, first, startRelay, startService } from "./support/servers.js";

const service = await startService();
const model = "anthropic/claude-sonnet-4-6";
const conversation = "a/b c&é#+";

const isCreate = ({ method, path }) => method === "POST" && path === "/v1/attachments";
const isPut = ({ method }) => method === "PUT";
const isDownload = ({ method, api }) => method === "GET" && !api;
const expand = (user, files, options) => {
  const refs = files.map(({ ref }, turn) => ({ id: ref, turn }));
  return user.expand({ model, conversation, refs, ...options });
};

test("a file goes up with progress, is held, listed and deleted", async () => {
  const user = service.newUser();
  const file = png("noise.png", 400, 300);
  const progress = [];
  const record = await user.upload(file, { model, onProgress: (step) => progress.push(step) });
  assert.deepEqual([record.status, record.width, record.delivery.as], ["ready", 400, "native"]);
  assert.deepEqual(progress.at(-1), { loaded: file.size, total: file.size });

  await user.attach(conversation, [record.ref]);
  const [listed, ...others] = await user.list(conversation);
  assert.deepEqual([listed.id, others], [record.id, []]);

  await user.deleteConversation(conversation);
  await assert.rejects(user.get(record.ref), { code: "not_found", status: 404 });
  await user.delete(record.ref);
});

test("a listing follows its pages", async (t) => {
  const relay = await startRelay(t, service);
  const user = service.newUser(relay.url);
  const ids = [];
  for (let n = 0; n < 120; n++) ids.push((await user.upload(text(`${n}.txt`, "same"))).id);
  for (let n = 0; n < ids.length; n += 20) await user.attach("long", ids.slice(n, n + 20));
  assert.deepEqual((await user.list("long")).map(({ id }) => id).sort(), ids.sort());
  assert.ok(relay.calls.some(({ path }) => path.includes("?next=")));
});

test("a browser keeps a library, within its token's limits", async () => {
  const user = service.newUser();
  const getToken = () => user.token({ library: true, stored_mb: 1 });
  const browser = new Uploader({ url: service.url, getToken });
  const kept = await browser.upload(text("kept.txt", "kept"), { library: true });
  const draft = await browser.upload(text("draft.txt", "draft"));
  const ids = async (query) => (await browser.files(query)).attachments.map(({ id }) => id);
  const { next } = await browser.files({ limit: 1 });
  assert.deepEqual(
    await Promise.all([{}, { next }, { library: true }, { unsent: true }].map(ids)),
    [[draft.id, kept.id], [kept.id], [kept.id], [draft.id]],
  );
  assert.deepEqual(await browser.usage(), { files: 2, bytes: 9 });
  const large = text("large.txt", "a".repeat(1e6));
  await assert.rejects(browser.upload(large), { code: "quota_exceeded", message: /9 bytes of/ });
});

test("a refused file throws its code and cause", async () => {
  const user = service.newUser();
  await assert.rejects(user.upload(text("none.txt", "")), { code: "empty_file" });
  await assert.rejects(user.upload(brokenPng("cut.png")), { code: "corrupt", message: /cut\.png/ });
});

test("lost answers are retried, and nothing is stored twice", async (t) => {
  const losses = [first(1, isCreate), first(1, isPut)];
  const relay = await startRelay(t, service, (call) => losses.some((lose) => lose(call)) && "drop");
  const record = await service.newUser(relay.url).upload(png("once.png"));

  const created = relay.calls.filter(isCreate).map(({ body }) => JSON.parse(body).id);
  assert.deepEqual(created, [record.id, record.id, record.id]);
  const statuses = relay.calls.filter(isPut).map(({ status }) => status);
  assert.deepEqual(statuses, [200]);
});

test("bytes that the user already has are not sent again", async (t) => {
  const relay = await startRelay(t, service);
  const user = service.newUser(relay.url);
  const file = png("twice.png");
  assert.notEqual((await user.upload(file)).id, (await user.upload(file)).id);
  assert.equal(relay.calls.filter(isPut).length, 1);
});

test("an aborted upload stops and deletes its record", async (t) => {
  const stop = new AbortController();
  const events = new EventEmitter();
  const deleted = once(events, "DELETE");
  const relay = await startRelay(t, service, (call) => {
    if (isPut(call)) stop.abort();
    events.emit(call.method, call.status);
  });
  const upload = service.newUser(relay.url).upload(png("a.png"), { signal: stop.signal });
  await assert.rejects(upload, { name: "AbortError" });
  assert.deepEqual(await deleted, [204]);
});

test("an expired token is renewed once for all calls", async () => {
  const user = service.newUser();
  const expired = await user.token({ ttl_seconds: 1 });
  await sleep(2100);
  let asked = 0;
  const getToken = () => (asked++ === 0 ? expired : user.token());
  const uploader = new Uploader({ url: service.url, getToken });
  await Promise.all(["a", "b", "c"].map((name) => uploader.upload(text(name, name))));
  assert.equal(asked, 2);
});

test("a token that is never good fails instead of looping", async () => {
  const uploader = new Uploader({ url: service.url, getToken: () => "nonsense" });
  await assert.rejects(uploader.upload(text("a", "a")), { status: 401 });
});

test("ids that differ are different users, whatever their characters", async () => {
  const attache = new Attache(service);
  const ids = ["zoë", "zo%C3%AB", " zoë", "zoë ", "zoë\n", "Zoë", "🙂"];
  const { id } = await attache.user(ids[0]).upload(text("mine.txt", "mine"));
  assert.equal((await attache.user(ids[0]).get(id)).name, "mine.txt");
  for (const other of ids.slice(1)) {
    await assert.rejects(attache.user(other).get(id), { code: "not_found" }, other);
  }
  for (const missing of [undefined, "", {}]) assert.throws(() => attache.user(missing), TypeError);
});

test("an id that would change the path is refused", async () => {
  for (const id of ["", ".", "..", undefined]) {
    await assert.rejects(service.newUser().deleteConversation(id), TypeError);
  }
});

test("linked delivery equals inline, and a later turn downloads only what is new", async (t) => {
  const relay = await startRelay(t, service);
  const user = service.newUser(relay.url);
  const notes = text("notes.txt", `$& "quoted" </file> é 🙂\n`.repeat(1500));
  const files = await Promise.all(
    [png("a.png"), notes, pdf("p.pdf", "One")].map((f) => user.upload(f)),
  );
  for (const model of ["anthropic/claude-sonnet-4-6", "openai/gpt-5", "ollama/llava"]) {
    const inline = await expand(user, files, { model, delivery: "inline" });
    assert.deepEqual(await expand(user, files, { model }), inline);
  }

  files.push(await user.upload(png("b.png", 200, 200)));
  relay.calls.length = 0;
  await expand(user, files);
  const downloads = relay.calls.filter(isDownload);
  assert.equal(downloads.length, 1);
  assert.equal(downloads[0].headers.authorization, undefined);
});

test("one user's download does not speed up another's", async (t) => {
  const relay = await startRelay(t, service);
  const attache = new Attache({ url: relay.url, apiKey: service.apiKey });
  const file = png("a.png", 200, 200);
  for (const user of ["ann", "bob"].map((id) => attache.user(id))) {
    await expand(user, [await user.upload(file)]);
  }
  assert.equal(relay.calls.filter(isDownload).length, 2);
});

test("erasing a user drops their cached downloads, and no one else's", async (t) => {
  const relay = await startRelay(t, service);
  const attache = new Attache({ url: relay.url, apiKey: service.apiKey });
  const users = ["eve", "eve too"].map((id) => attache.user(id));
  const file = png("a.png", 200, 200);
  for (const user of users) await expand(user, [await user.upload(file)]);
  await users[0].erase();
  for (const user of users) await expand(user, [await user.upload(file)]);
  assert.equal(relay.calls.filter(isDownload).length, 3);
});

test("a damaged download is fetched again", async (t) => {
  const damage = first(1, isDownload);
  const relay = await startRelay(t, service, (call) => damage(call) && call.body.reverse());
  const user = service.newUser(relay.url);
  const file = png("a.png", 200, 200);
  const { items } = await expand(user, [await user.upload(file)]);
  assert.equal(items[0].parts.find(({ source }) => source).source.data, await base64(file));
  assert.equal(relay.calls.filter(isDownload).length, 2);
});

for (const [how, spoil] of Object.entries(DAMAGES)) {
  test(`objects that were ${how} become notes, for one more call`, async (t) => {
    const relay = await startRelay(t, service);
    const user = service.newUser(relay.url);
    const doomed = ["a", "b"].map((name) => text(name, `${name} is to be ${how}\n`.repeat(500)));
    const files = await Promise.all([...doomed, png("c.png")].map((f) => user.upload(f)));
    await service.damage(`is to be ${how}`, spoil);

    const expansion = await expand(user, files);
    const { items } = expansion;
    assert.equal(items.map(({ as }) => as).join(), "note,note,native");
    assert.match(items[0].reason, /no longer stored/);
    assert.match(items[0].parts[0].text, /no longer stored/);
    assert.equal(relay.calls.filter(({ path }) => path === "/v1/expand").length, 2);
    assert.deepEqual(await expand(user, files, { delivery: "inline" }), expansion);
  });
}

test("an object that the service has, but that does not arrive, is an error", async (t) => {
  const statuses = [503, 404, 404];
  const relay = await startRelay(t, service, (call) => {
    if (isDownload(call)) call.status = statuses.shift();
  });
  const user = service.newUser(relay.url);
  await assert.rejects(expand(user, [await user.upload(png("a.png"))]), { status: 404 });
  assert.equal(relay.calls.filter(({ path }) => path === "/v1/expand").length, 2);
});

test("an answer too large for Lambda is fetched without credentials", async (t) => {
  // The relay stores the answer, as the function on AWS does.
  let answer;
  const relay = await startRelay(t, service, (call) => {
    if (call.path === "/stored") Object.assign(call, { status: 200, body: answer });
    if (call.path !== "/v1/expand") return;
    answer = call.body;
    call.body = JSON.stringify({ result_url: `${relay.url}/stored` });
  });
  const user = service.newUser(relay.url);
  const { items } = await expand(user, [await user.upload(png("a.png"))], { delivery: "inline" });
  assert.equal(items[0].as, "native");
  const [stored] = relay.calls.filter(isDownload);
  assert.deepEqual(
    [stored.headers.authorization, stored.headers["attache-user-encoded"]],
    [undefined, undefined],
  );
});

test("expand waits out not_ready and an outage, but not a bad request", async (t) => {
  const problems = [
    { status: 409, code: "not_ready", retry_after: 1 },
    { status: 503, code: "unavailable" },
  ];
  const relay = await startRelay(t, service, (call) => {
    const problem = call.path === "/v1/expand" && problems.shift();
    if (problem) Object.assign(call, { status: problem.status, body: JSON.stringify(problem) });
  });
  const user = service.newUser(relay.url);
  const { items } = await expand(user, [await user.upload(text("a.txt", "a"))]);
  assert.deepEqual([items[0].as, problems], ["text", []]);

  relay.calls.length = 0;
  await assert.rejects(expand(user, [], { format: "morse" }), { code: "invalid_request" });
  assert.equal(relay.calls.length, 1);
});

test("erasing a user turns references into notes", async () => {
  const user = service.newUser();
  const record = await user.upload(png("a.png"));
  await user.erase();
  assert.equal((await expand(user, [record])).items[0].as, "note");
});

test("the cache forgets what went unused for longest", async () => {
  const cache = new Cache(10);
  let loads = "";
  const get = (key, size = 4) =>
    cache.get(key, async () => {
      loads += key;
      return key.repeat(size);
    });
  for (const key of "abacab") assert.equal(await get(key), key.repeat(4));
  await get("z", 100);
  await get("a");
  assert.equal(loads, "abcbz");
});
