// The tarball, as its users get it: in a new project outside the checkout.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, mkdir, symlink, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { composerOf, openTab, startBrowser } from "./support/browser.js";
import { base64, pdf, png, text } from "./support/files.js";
import { claudeReply } from "./support/providers.js";
import { launch, listen, scratch, startModel, startService } from "./support/servers.js";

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

// Users pack a fresh checkout, which has no node_modules. Linking TypeScript saves its download.
const checkout = await scratch();
const isSource = (path) => !["node_modules", "types"].includes(relative(web, path));
await cp(web, checkout, { recursive: true, filter: isSource });
await mkdir(join(checkout, "node_modules/.bin"), { recursive: true });
for (const name of ["node_modules/typescript", "node_modules/.bin/tsc"]) {
  await symlink(join(web, name), join(checkout, name));
}
const tsc = join(web, "node_modules/.bin/tsc");
const tarball = await run("npm", ["pack", "--silent", "--pack-destination", project], checkout);
await writeFile(join(project, "package.json"), '{"type": "module"}');
await run("npm", ["install", "--offline", "--no-audit", `./${tarball}`]);
for (const name of ["server.js", "page.js", "index.html"]) {
  await cp(join(web, "../examples/node", name), join(project, name));
}
await cp(join(web, "test/support/chat.tsx"), join(project, "chat.tsx"));
for (const name of ["ai", "ai7", "@types", "react", "react-dom"]) {
  await symlink(join(web, "node_modules", name), join(project, "node_modules", name));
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

// A type that is inferred from a package that is not installed silently becomes `any`.
test("its types do not depend on the packages that were installed when it was packed", async () => {
  const complete = await scratch();
  await run(tsc, ["-p", "tsconfig.types.json", "--outDir", complete], web);
  await run("diff", ["-r", complete, "node_modules/@attache/attache/types"]);
});

test("TypeScript gets its types, and the example agrees with them", async () => {
  await cp(join(web, "test/support/consumer.ts"), join(project, "consumer.ts"));
  const strict = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2023"];
  const example = ["--allowJs", "--checkJs", "--types", "node", "server.js", "page.js"];
  await run(tsc, [
    ...strict,
    "--skipLibCheck",
    "--jsx",
    "react-jsx",
    "consumer.ts",
    "chat.tsx",
    ...example,
  ]);
  // The declarations are sound in themselves, with no other package's types.
  const entries = ["types/index", "types/browser", "types/ai-sdk/index", "composer"];
  const own = entries.map((entry) => `node_modules/@attache/attache/${entry}.d.ts`);
  await run(tsc, [...strict, ...own]);
});

test("a React app renders on a server, sends files, and shows them with live URLs", async (t) => {
  const tsx = { absWorkingDir: project, jsx: "automatic", format: "esm" };
  await build({ ...tsx, entryPoints: ["chat.tsx"], outfile: "chat.js" });
  const chat = `createElement(StrictMode, {}, createElement(Chat, { url: "${service.url}" }))`;
  const imports =
    'import { createElement, StrictMode } from "react"; import { Chat } from "./chat.js";';
  const render = `${imports} import { renderToString } from "react-dom/server";
    for (const entry of ["", "/browser", "/composer", "/ai-sdk"]) await import("@attache/attache" + entry);
    console.log(renderToString(${chat}));`;
  const html = await run(process.execPath, ["--input-type=module", "-e", render]);
  const contents = `${imports} import { hydrateRoot } from "react-dom/client";
    hydrateRoot(document.querySelector("div"), ${chat});`;
  const stdin = { contents, resolveDir: project };
  const { outputFiles } = await build({ ...tsx, stdin, bundle: true, write: false });
  const app = await listen(t, ({ url }, response) => {
    response.writeHead(200, { "Content-Type": url === "/" ? "text/html" : "text/javascript" });
    const page = `<!doctype html><div>${html}</div><script type="module" src="/app.js"></script>`;
    response.end(url === "/" ? page : outputFiles[0].text);
  });
  const user = service.newUser();
  const page = await openTab(t, browser, "about:blank");
  await page.exposeFunction("mint", (scope) => user.token(scope));
  await page.clock.install();
  await page.goto(app);

  const composer = composerOf(page);
  await page.locator("input[accept*=png]").waitFor({ state: "attached" });
  await composer.pick(png("photo.png", 120, 90));
  await composer.send();
  const link = await page.getByRole("link", { name: "photo.png" }).getAttribute("href");
  assert.ok((await fetch(link)).ok);
  await composer.button("Stop").click();
  await composer.button("Send").waitFor();
  await user.deleteConversation("c1");
  await page.clock.fastForward("11:00");
  await page.getByText("This file is no longer stored.").waitFor();

  const picked = { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a\n") };
  await page.getByLabel("Own files").setInputFiles(picked);
  await page.getByLabel("Own", { exact: true }).fill("Look");
  await composer.button("Go").click();
  await page.getByText("The message was not sent. Look: text/plain").waitFor();
  await page.getByText("a.txt: 1 line").waitFor();
  assert.equal(await page.getByLabel("Own", { exact: true }).inputValue(), "Look");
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
  const log = text("log.txt", "a line of some words\n".repeat(60_000));
  await composer.pick(photo, log, pdf("paper.pdf", "First page", "Second page"));
  await composer.text.fill("Is it good?");
  const said = page.getByRole("log");
  await page.route(
    "**/chat",
    async (route) => {
      await said.getByText("Is it good?").waitFor();
      await route.abort();
    },
    { times: 1 },
  );
  await composer.send();
  await page.getByText("The message was not sent. The server cannot be reached.").waitFor();
  assert.equal(await said.innerText(), "");
  await composer.send();
  await page.getByText("A fine paper.").waitFor();
  await said.getByText(/log\.txt.*The model gets lines 1-50 of/).waitFor();

  const [question, , result] = model.requests[1].messages;
  assert.equal(question.content.find(({ source }) => source).source.data, await base64(photo));
  assert.equal(question.content.at(-1).text, "Is it good?");
  assert.match(JSON.stringify(result), /tool_result.*Second page/);
});
