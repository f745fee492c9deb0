// Drives the JavaScript client. Each line of standard input is a trial, and is answered by a line
// with the time that it took and what the model got.

import { openAsBlob } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { Attache } from "../web/src/index.js";

const [url, apiKey] = process.argv.slice(2);
const attache = new Attache({ url, apiKey });

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{user: string, path: string, model: string, read?: Record<string, unknown>}} */
  const { path, model, read, ...trial } = JSON.parse(line);
  const user = attache.user(trial.user);
  const options = { model, conversation: "c", read_tool: true };
  let start = process.hrtime.bigint();
  const { id } = await user.upload(await openAsBlob(path), { name: basename(path) });
  const sent = { id, turn: 0 };
  let { items } = await user.expand({ ...options, refs: [sent] });
  if (read) {
    start = process.hrtime.bigint();
    ({ items } = await user.expand({
      ...options,
      refs: [sent, { id, turn: 2, in: "tool_result", read }],
    }));
  }
  const wall = Number(process.hrtime.bigint() - start);
  console.log(JSON.stringify({ wall, items: items.map(({ as, reason }) => ({ as, reason })) }));
}
