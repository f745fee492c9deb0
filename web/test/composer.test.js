import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, composerOf, openTab, startBrowser } from "./support/browser.js";
import { brokenPng, pdf, png, text } from "./support/files.js";
import { listen, scratch, startService } from "./support/servers.js";

const service = await startService();
const browser = await startBrowser();
const isUpload = (url) => url.pathname.includes("/originals/");

/** An app of its own origin, which sets getToken before the element is defined. */
async function openApp(t, attributes = "", { url: api, newUser } = service, options = {}) {
  const user = newUser();
  const html = `<!doctype html><html lang="en"><title>App</title><main><h1>App</h1>
    <attache-composer url="${api}" conversation="c1" model="anthropic/claude-sonnet-4-6" ${attributes}></attache-composer></main>
    <script>
      const composer = document.querySelector("attache-composer"), sent = [];
      composer.getToken = (scope) => mint(scope);
      composer.addEventListener("attache-send", (event) => {
        sent.push({ ...event.message, names: event.files.map(({ name }) => name) });
        window.onSend?.(event);
      });
    </script>
    <script type="module" src="/web/src/composer/element.js"></script>`;
  const url = await listen(t, async ({ url }, response) => {
    const module =
      url.startsWith("/web/") && (await readFile(new URL(`../..${url}`, import.meta.url)));
    response.writeHead(200, { "Content-Type": module ? "text/javascript" : "text/html" });
    response.end(module || html);
  });
  const page = await openTab(t, browser, "about:blank", options);
  await page.exposeFunction("mint", (scope) => user.token(scope));
  await page.goto(url);
  const sent = async (count = 1) =>
    (await page.waitForFunction(`sent.length >= ${count} && sent`)).jsonValue();
  const set = (name, value) => page.evaluate(`composer.setAttribute("${name}", "${value}")`);
  const deletion = () => page.waitForResponse((answer) => answer.request().method() === "DELETE");
  return { page, user, sent, set, deletion, composer: composerOf(page) };
}

/** Keeps uploads from the service until the returned function is called. */
async function holdUploads(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route(isUpload, (route) => released.then(() => route.continue()));
  return release;
}

test("picked and dropped files show their facts, and may be sent alone", async (t) => {
  const { composer, sent, user } = await openApp(t);
  assert.ok(await composer.button("Send").isDisabled());
  await composer.pick(png("photo.png", 120, 90));
  await composer.drop([pdf("paper.pdf", "One", "Two")]);
  await Promise.all([composer.ready("photo.png"), composer.ready("paper.pdf")]);
  assert.match(await composer.chip("paper.pdf").innerText(), /2 pages · \d+ bytes/);
  const thumbnail = composer.chip("photo.png").locator("img");
  assert.equal(await thumbnail.evaluate((img) => img.decode().then(() => img.naturalWidth)), 120);

  await composer.send();
  const [{ content, attachments }] = await sent();
  const held = await user.attach("c1", attachments);
  assert.deepEqual([content, held.map(({ name }) => name)], ["", ["photo.png", "paper.pdf"]]);
  assert.equal(await composer.files.count(), 0);
});

test("a file shows an engine's work until that ends, and can be sent meanwhile", async (t) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const describer = await listen(t, async (_, response) => {
    await released;
    response.end(JSON.stringify({ choices: [{ message: { content: "A harbour." } }] }));
  });
  const settings = { ATTACHE_DESCRIBE_MODEL: "llava", ATTACHE_DESCRIBE_URL: describer };
  const { composer, set } = await openApp(t, "", await startService(settings));
  await set("model", "ollama/llama3.1");
  await composer.pick(png("photo.png", 120, 90));
  await composer.chip("photo.png").getByText("Describing…").waitFor();
  assert.ok(await composer.button("Send").isEnabled());
  release();
  await composer.chip("photo.png").getByText("120 × 90").waitFor();
  assert.match(await composer.chip("photo.png").innerText(), /Another model wrote its description/);
});

test("a pasted image is attached, unless it is a picture of pasted text", async (t) => {
  if (process.env.FIREFOX) return t.skip("a headless Firefox's clipboard holds no image");
  const { composer } = await openApp(t);
  await composer.paste({
    "image/png": png(""),
    "text/plain": "cells",
    "text/html": "<b>cells</b>",
  });
  await composer.paste({ "image/png": png("") });
  await composer.ready("image.png");
  assert.deepEqual([await composer.text.inputValue(), await composer.files.count()], ["cells", 1]);
});

test("pasted text becomes a file above 4,000 characters", async (t) => {
  const { composer } = await openApp(t);
  await composer.paste({ "text/plain": "🙂".repeat(4000) });
  await composer.paste({ "text/plain": "a".repeat(4001) });
  await composer.paste({ "text/plain": "b".repeat(4001) });
  await Promise.all([composer.ready("pasted-text.txt"), composer.ready("pasted-text-2.txt")]);
  assert.equal(await composer.text.inputValue(), "🙂".repeat(4000));
});

test("the keyboard removes a file, which is deleted, and the focus moves on", async (t) => {
  const { page, composer, sent, deletion } = await openApp(t);
  await composer.pick(text("a.txt", "a"), text("b.txt", "b"));
  await Promise.all([composer.ready("a.txt"), composer.ready("b.txt")]);
  const deleted = deletion();
  await composer.button("Remove a.txt").press("Enter");
  assert.equal((await deleted).status(), 204);
  assert.equal(await composer.button("Remove b.txt").and(page.locator(":focus")).count(), 1);
  assert.match(
    await page.locator("[aria-live]").textContent(),
    /b\.txt is attached.*a\.txt is removed/,
  );

  for (const key of ["Tab", "Tab", "H", "Shift+Enter", "i", "Enter"])
    await page.keyboard.press(key);
  const [{ content, names }] = await sent();
  assert.deepEqual([content, names], ["H\ni", ["b.txt"]]);
});

for (const attribute of ["", "note-failures"]) {
  test(`a failing file shows its cause, and the good ones go (${attribute || "no note"})`, async (t) => {
    const { page, composer, sent } = await openApp(t, attribute);
    await composer.drop([png("good.png"), brokenPng("cut.png"), text("none.txt", "")]);
    await Promise.all([
      composer.ready("good.png"),
      composer.failed("cut.png"),
      composer.failed("none.txt"),
    ]);
    assert.match(await composer.chip("none.txt").innerText(), /^none\.txt\s+The file is empty\.$/);
    await assertAccessible(page);

    await composer.send();
    const [{ content, names }] = await sent();
    assert.deepEqual(names, ["good.png"]);
    assert.match(content, attribute ? /"cut\.png" could not be attached.*\n.*"none\.txt"/ : /^$/);
  });
}

test("a dropped connection and the bucket's refusals are retried by themselves", async (t) => {
  const { page, composer } = await openApp(t);
  const faults = [
    (route) => route.fulfill({ status: 400, body: "<Error><Code>RequestTimeout</Code></Error>" }),
    (route) => route.fulfill({ status: 403 }),
    // Firefox does not show a driver the body.
    (route) => route.fetch({ postData: "a" }).then(() => route.abort()),
  ];
  await page.route(isUpload, (route) => faults.shift()(route));
  await composer.pick(text("a.txt", "a"));
  await composer.ready("a.txt");
  assert.deepEqual(faults, []);
});

test("a file that fails while it is prepared is retried as itself, or removed", async (t) => {
  const { page, user, deletion, composer } = await openApp(t);
  const isPoll = (url) => url.searchParams.has("wait");
  await page.route(isPoll, (route) => route.fulfill({ status: 403 }), { times: 2 });
  await composer.pick(text("a.txt", "a"), text("b.txt", "b"));
  await Promise.all([composer.failed("a.txt"), composer.failed("b.txt")]);
  assert.equal((await user.list("c1")).length, 2);

  await composer.button("Retry a.txt").click();
  await composer.ready("a.txt");
  await Promise.all([deletion(), composer.button("Remove b.txt").click()]);
  assert.equal((await user.list("c1")).map(({ name }) => name).join(), "a.txt");
});

test("a large file that is picked again after a reload goes on from its parts", async (t) => {
  const { page, user, composer } = await openApp(t);
  const path = join(await scratch(t), "large.txt");
  const bytes = "a line of text\n".repeat(2_300_000);
  await writeFile(path, bytes);
  const pick = () => page.locator("input[type=file]").setInputFiles(path);
  const part = (url) => Number(new URL(url).searchParams.get("partNumber"));

  // The fifth part begins only when two have arrived.
  await page.route(
    (url) => part(url) > 2,
    () => {},
  );
  await Promise.all([page.waitForRequest((request) => part(request.url()) === 5), pick()]);
  await page.reload();
  await page.unrouteAll();
  const sent = [];
  page.on("request", (request) => request.method() === "PUT" && sent.push(part(request.url())));
  await composer.failed("large.txt");
  await pick();
  await composer.ready("large.txt");

  const hashes = (await user.list("c1")).map(({ sha256 }) => sha256);
  assert.deepEqual(hashes, [createHash("sha256").update(bytes).digest("hex")]);
  assert.deepEqual([sent.sort(), await page.evaluate("localStorage.length")], [[3, 4, 5], 0]);
});

test("Send waits for files on their way", async (t) => {
  const { page, composer, sent } = await openApp(t);
  const release = await holdUploads(page);
  await composer.pick(png("slow.png"));
  await page.getByRole("progressbar", { name: "Uploading slow.png" }).waitFor();
  await composer.send();
  await assertAccessible(page);
  assert.deepEqual(await sent(0), []);
  release();
  assert.deepEqual((await sent())[0].names, ["slow.png"]);
});

test("a file that fails after Send was pressed stops the message", async (t) => {
  const { page, composer, sent } = await openApp(t);
  const release = await holdUploads(page);
  await composer.pick(brokenPng("cut.png"));
  await composer.text.fill("What is this?");
  await composer.send();
  release();
  await page.getByText("The message has not been sent yet").waitFor();
  assert.deepEqual([await sent(0), await composer.text.inputValue()], [[], "What is this?"]);
});

test("a message that the app fails to send comes back whole", async (t) => {
  const { page, composer } = await openApp(t);
  await page.evaluate(
    "onSend = (event) => event.waitUntil(Promise.reject(new Error('Offline.'))), 0",
  );
  await composer.pick(text("a.txt", "a"));
  await composer.text.fill("Hello");
  await composer.send();
  await page.getByText("The message was not sent. Offline.").waitFor();
  await composer.ready("a.txt");
  assert.equal(await composer.text.inputValue(), "Hello");
});

test("a new conversation clears the tray, but never deletes a file being sent", async (t) => {
  const { page, composer, user, sent, set, deletion } = await openApp(t);
  await page.evaluate("onSend = () => composer.setAttribute('conversation', 'c2'), 0");
  await composer.pick(text("sent.txt", "a"));
  await composer.send();
  const [{ attachments }] = await sent();

  await composer.pick(text("unsent.txt", "b"));
  await composer.ready("unsent.txt");
  const deleted = deletion();
  await set("conversation", "c3");
  assert.deepEqual([(await deleted).status(), await composer.files.count()], [204, 0]);
  assert.equal((await user.get(attachments[0])).status, "ready");
});

test("the picker and the tray follow the model", async (t) => {
  const { page, composer, set } = await openApp(t);
  await page.locator('input[accept*=".png"]:not([accept*=".mp4"])').waitFor({ state: "attached" });
  await composer.pick(png("photo.png"));
  await composer.ready("photo.png");

  await set("model", "bedrock/us.amazon.nova-micro-v1:0");
  await page.locator('input[accept*=".pdf"]:not([accept*=".png"])').waitFor({ state: "attached" });
  await composer.chip("photo.png").locator(".caveats", { hasText: /image/i }).waitFor();
  await composer.pick(png("second.png"));
  await composer.failed("second.png");

  await set("model", "gemini/gemini-2.5-flash");
  await composer.button("Retry second.png").click();
  await composer.ready("second.png");
});

test("files past the limit are left out by name, and a long paste stays text", async (t) => {
  const { page, composer } = await openApp(t, 'max-files="2"');
  await composer.drop(["a", "b", "c", "d", "e"].map((name) => text(name, name)));
  await page.getByText(/2 files at most\. Left out: .c., .d., .e.\./).waitFor();
  await composer.paste({ "text/plain": "a".repeat(4001) });
  assert.deepEqual(
    [await composer.files.count(), await composer.text.inputValue()],
    [2, "a".repeat(4001)],
  );
});

test("a hostile name stays text, where no policy would stop it", async (t) => {
  const { page, composer } = await openApp(t);
  const name = `<img src=x onerror="window.ran=1">'".txt`;
  await composer.drop([text(name, "a"), text(`2${name}`, ""), text("a\u202Efdp.txt\n", "b")]);
  await Promise.all([
    composer.ready(name),
    composer.failed(`2${name}`),
    composer.ready("a\uFFFDfdp.txt\uFFFD"),
  ]);
  assert.deepEqual(
    [await page.locator("img").count(), await page.evaluate("window.ran")],
    [0, undefined],
  );
});

test("a chip says what expand will send, or that it cannot know", async (t) => {
  const { composer, user, set } = await openApp(t);
  await composer.pick(text("log.txt", "a line of some words\n".repeat(60_000)));
  await composer.chip("log.txt").getByText("The model may get only a part").waitFor();
  const [{ id }] = await user.list("c1");
  const request = { model: "anthropic/claude-sonnet-4-6", conversation: "c1" };
  for (const read_tool of [true, false]) {
    await set("read-tool", read_tool);
    const { items } = await user.expand({ ...request, refs: [{ id, turn: 0 }], read_tool });
    await composer.chip("log.txt").getByText(`The model gets ${items[0].coverage}.`).waitFor();
  }
});

test("a warning shows once, and a long name keeps its end", async (t) => {
  const { composer, user } = await openApp(t, "read-tool");
  await composer.pick(pdf(`${"minutes-".repeat(20)}final-v2.pdf`, "Words on a page", ""));
  await composer.files.getByText(/^minutes-.*….*final-v2\.pdf$/).waitFor();
  await composer.files.getByText("2 pages").first().waitFor();
  const { warnings } = await user.get((await user.list("c1"))[0].id);
  const shown = (await composer.files.innerText()).toLowerCase();
  assert.equal(shown.split(warnings[0].message.toLowerCase().slice(0, -1)).length, 2);
});

test("on a phone, a failed sixth file comes into view, and is named below the tray", async (t) => {
  const { page, composer } = await openApp(t, "", service, {
    viewport: { width: 360, height: 640 },
  });
  await composer.drop([..."abcde"].map((name) => text(name, name)).concat(text("sixth", "")));
  await page
    .getByRole("status")
    .getByText(/sixth. failed, and will not be sent/)
    .waitFor();
  const chip = await composer.chip("sixth").boundingBox();
  const tray = await page.getByRole("list").boundingBox();
  assert.ok(chip.y + chip.height / 2 < tray.y + tray.height);
});

test("what is typed after Send is the next message, and Stop or Remove takes one back", async (t) => {
  const { page, composer, sent } = await openApp(t);
  const release = await holdUploads(page);
  await composer.pick(png("one.png"), png("two.png"));
  await composer.text.fill("Compare these");
  for (const name of ["Stop", "Remove two.png"]) {
    await composer.text.press("Enter");
    assert.equal(await composer.text.inputValue(), "");
    await composer.button(name).click();
    assert.deepEqual([await sent(0), await composer.text.inputValue()], [[], "Compare these"]);
  }
  await composer.text.press("Enter");
  await composer.text.fill("And al");
  release();
  const [{ content, names }] = await sent();
  assert.deepEqual([content, names], ["Compare these", ["one.png"]]);
  assert.equal(await composer.text.inputValue(), "And al");
});

test("Remove does not claim to have deleted a file that the conversation holds", async (t) => {
  const { page, composer, user } = await openApp(t);
  await page.exposeFunction("attach", (ids) => user.attach("c1", ids));
  await page.evaluate(`onSend = (event) =>
    event.waitUntil(attach(event.message.attachments).then(() => Promise.reject())), 0`);
  await composer.pick(text("a.txt", "a"));
  await composer.send();
  await page.getByText("The message was not sent.").waitFor();
  await composer.button("Remove a.txt").click();
  await page.getByText("was removed from this message, but is still stored").waitFor();
  assert.doesNotMatch(await page.locator("[aria-live]").textContent(), /removed/);
});

test("the tray outlives a reload, and other drafts that fill the limit can be deleted", async (t) => {
  const small = await startService({ ATTACHE_UNSENT_FILES: "2" });
  const { page, composer, user, sent } = await openApp(t, "", small);
  await user.upload(text("old.txt", "old"), { conversation: "elsewhere" });
  await composer.pick(text("a.txt", "a"));
  await composer.ready("a.txt");
  await page.reload();
  await composer.ready("a.txt");

  await composer.pick(text("b.txt", "b"));
  await composer.button("Delete old.txt").waitFor();
  assert.equal(await composer.button("Delete a.txt").count(), 0);
  await composer.button("Delete old.txt").click();
  await composer.ready("b.txt");
  await composer.send();
  assert.deepEqual((await sent())[0].names, ["a.txt", "b.txt"]);
  assert.equal(await page.evaluate("sessionStorage.length"), 0);
});

test("a video that is too large for the model is refused before it is uploaded", async (t) => {
  const { page, composer, set } = await openApp(t);
  await set("model", "bedrock/us.amazon.nova-pro-v1:0");
  await page.locator('input[accept*=".mp4"]').waitFor({ state: "attached" });
  const methods = [];
  page.on("request", (request) => methods.push(request.method()));
  await page.evaluate("composer.addFiles([new File([new ArrayBuffer(40e6)], 'talk.mp4')])");
  await composer.failed("talk.mp4");
  assert.match(await composer.chip("talk.mp4").innerText(), /MB|large/);
  assert.ok(!methods.includes("PUT"));
});

test("a silent link shows, and an upload that failed goes on when the network returns", async (t) => {
  const { page, composer } = await openApp(t);
  await page.clock.install();
  await page.evaluate(`window.good = mint, mint = () => Promise.reject(new Error("500")),
    composer.setAttribute("conversation", "c2")`);
  await composer.pick(text("a.txt", "a"));
  await composer.chip("a.txt").getByText("may be down").waitFor();

  const release = await holdUploads(page);
  const began = page.waitForRequest((request) => request.method() === "PUT");
  await page.evaluate("mint = good, dispatchEvent(new Event('online'))");
  await began;
  await page.clock.runFor(9000);
  await composer.chip("a.txt").getByText("No answer from the network").waitFor();
  release();
  await composer.ready("a.txt");
});

test("the element has slots, words of the app's own, a disabled state and a Stop button", async (t) => {
  const { page, composer, set, sent } = await openApp(t);
  await page.evaluate(`composer.innerHTML = '<button slot="end">Dictate</button>',
    composer.words = { send: "Senden", remove: (name) => name + " entfernen" },
    composer.addEventListener("attache-stop", () => composer.removeAttribute("busy"))`);
  await composer.button("Dictate").waitFor();
  await composer.pick(text("a.txt", "a"));
  await composer.button("a.txt entfernen").waitFor();

  await page.evaluate("composer.disabled = true, composer.send()");
  await composer.drop([text("b.txt", "b")], page.locator("attache-composer fieldset"));
  assert.ok(await composer.text.isDisabled());
  await page.evaluate("composer.disabled = false");
  await set("busy", "");
  await composer.text.press("Enter");
  await composer.button("Stop").click();
  assert.deepEqual(await sent(0), []);
  await composer.button("Senden").click();
  assert.deepEqual((await sent())[0].names, ["a.txt"]);
});
