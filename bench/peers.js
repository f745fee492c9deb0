// Runs the npm peers. Each line of standard input is a job, and is answered by a line with the
// time that the job took, so that one process can be used for one file or be kept warm.

import { readFile, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";

/** @typedef {(input: Buffer) => Promise<Buffer | string>} Tool */

/** @type {import("sharp").ResizeOptions} */
const fit = { width: 1568, height: 1568, fit: "inside", withoutEnlargement: true, kernel: "cubic" };

/**
 * Opens an image with the settings under which sharp uses the least CPU time.
 * @param {Buffer | Uint8ClampedArray} input
 * @param {import("sharp").SharpOptions} [options]
 */
async function open(input, options) {
  const { default: sharp } = await import("sharp");
  sharp.concurrency(1);
  sharp.cache(false);
  return sharp(input, { ignoreIcc: true, autoOrient: true, ...options });
}

/** @param {import("sharp").Sharp} image */
function toJpeg(image) {
  return image.resize(fit).jpeg({ quality: 85, optimiseCoding: false }).toBuffer();
}

/**
 * @param {import("sharp").Sharp} image
 * @param {number} compressionLevel
 */
function toPng(image, compressionLevel) {
  return image.flatten({ background: "#fff" }).png({ compressionLevel }).toBuffer();
}

/**
 * Each tool loads its own library, so that a cold process pays for no other.
 * @type {Record<string, Tool>}
 */
const tools = {
  jpeg: async (input) => toJpeg(await open(input)),
  png: async (input) => toPng((await open(input)).resize(fit), 2),
  async heic(input) {
    const { default: decode } = await import("heic-decode");
    const { width, height, data } = await decode({ buffer: input });
    return toJpeg(await open(data, { raw: { width, height, channels: 4 } }));
  },
  async docx(input) {
    const { default: mammoth } = await import("mammoth");
    return (await mammoth.extractRawText({ buffer: input })).value;
  },
  async xlsx(input) {
    const { default: read } = await import("read-excel-file/node");
    const sheets = await read(input);
    return sheets.flatMap((sheet) => sheet.data.map((row) => row.join("\t"))).join("\n");
  },
  // The full decodes that quality is judged against.
  pixels: async (input) => toPng(await open(input), 0),
  srgbPixels: async (input) => toPng(await open(input, { ignoreIcc: false }), 0),
};

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{tool: string, input: string, output: string}} */
  const job = JSON.parse(line);
  const [cpuBefore, before] = [process.cpuUsage(), process.hrtime.bigint()];
  await writeFile(job.output, await tools[job.tool](await readFile(job.input)));
  const { user, system } = process.cpuUsage(cpuBefore);
  const wall = Number(process.hrtime.bigint() - before);
  console.log(JSON.stringify({ cpu: (user + system) * 1000, wall }));
}
