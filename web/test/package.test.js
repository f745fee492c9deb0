// The tarball, as its users get it: in a new project outside the checkout.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { composerOf, openTab, startBrowser } from "./support/browser.js";
import { base64, pdf, png } from "./support/files.js";
import { claudeReply } from "./support/providers.js";
import { launch, scratch, startModel, startService } from "./support/servers.js";

const web = fileURLToPath(new URL("..", import.meta.url));
const service = await startService();
const browser = await startBrowser();
const project = await scratch();
const env = { ATTACHE_URL: service.url, ATTACHE_API_KEY: service.apiKey };

async function run(command, args, cwd = project) {
  const options = { cwd, env: { ...process.env, ...env } };
  const failed = ({ stdout, stderr }) => assert.fail(`${command}: ${stdout}${stderr}`);
  return (await promisify(execFile)(command, args, options).catch(failed)).stdout.trim();
}

const tarball = await run("npm", ["pack", "--silent", "--pack-destination", project], web);
await writeFile(join(project, "package.json"), '{"type": "module"}');
await run("npm", ["install", "--offline", "--no-audit", `./${tarball}`]);
for (const name of ["server.js", "page.js", "index.html"]) {
  await cp(join(web, "../examples/node", name), join(project, name));
}

test("it uploads a file from disk", async () => {
  await writeFile(join(project, "notes.txt"), "one\ntwo\n");
  const script = `
    import { openAsBlob } from "node:fs";
    import { Attache } from "@attache/attache";
    const attache = new Attache({ url: process.env.ATTACHE_URL, apiKey: process.env.ATTACHE_API_KEY });
    const file = await attache.user("ann").upload(await openAsBlob("notes.txt"), { name: "notes.txt" });
    console.log(file.status, file.lines);`;
  await writeFile(join(project, "upload.js"), script);
  assert.equal(await run(process.execPath, ["upload.js"]), "ready 2");
});

test("TypeScript gets its types, and the example agrees with them", async () => {
  await cp(join(web, "test/support/consumer.ts"), join(project, "consumer.ts"));
  for (const name of ["ai", "ai7", "@types"]) {
    await symlink(join(web, "node_modules", name), join(project, "node_modules", name));
  }
  const tsc = join(web, "node_modules/.bin/tsc");
  const strict = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2023"];
  const example = ["--allowJs", "--checkJs", "--types", "node", "server.js", "page.js"];
  await run(tsc, [...strict, "--skipLibCheck", "consumer.ts", ...example]);
  // The declarations are sound in themselves, with no other package's types.
  const entries = ["types/index", "types/browser", "types/ai-sdk/index", "composer"];
  const own = entries.map((entry) => `node_modules/@attache/attache/${entry}.d.ts`);
  await run(tsc, [...strict, ...own]);
});

test("the Node example carries files from its page to a model, which reads more", async (t) => {
  const model = await startModel(t, ({ messages }, count) => {
    if (count > 1) return claudeReply({ type: "text", text: "A fine paper." });
    const [id] = JSON.stringify(messages[0].content)
      .match(/att_\w+/g)
      .slice(-1);
    const input = { id, pages: "2", as: "text" };
    return claudeReply({ type: "tool_use", id: "1", name: "read_attachment", input });
  });
  const settings = { ...env, PORT: "0", ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy" };
  const options = { pattern: /http\S+/, cwd: project, env: settings };
  const page = await openTab(t, browser, await launch(process.execPath, ["server.js"], options, t));

  const composer = composerOf(page);
  const photo = png("photo.png");
  await composer.pick(photo, pdf("paper.pdf", "First page", "Second page"));
  await composer.text.fill("Is it good?");
  await composer.send();
  await page.getByText("A fine paper.").waitFor();

  const [question, , result] = model.requests[1].messages;
  assert.equal(question.content.find(({ source }) => source).source.data, await base64(photo));
  assert.equal(question.content.at(-1).text, "Is it good?");
  assert.match(JSON.stringify(result), /tool_result.*Second page/);
});
