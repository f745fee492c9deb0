import { randomBytes } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";

/** A PNG of noise: each is different, and none compresses. */
export function png(name, width = 64, height = 48) {
  const header = Buffer.from([...uint32(width), ...uint32(height), 8, 2, 0, 0, 0]);
  const rows = Array.from({ length: height }, () => [Buffer.of(0), randomBytes(width * 3)]);
  const chunks = [
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.concat(rows.flat()))),
    chunk("IEND", Buffer.of()),
  ];
  return new File([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks], name);
}

export function brokenPng(name) {
  return new File([png(name).slice(0, 200)], name);
}

/** A PDF with one line of text on each page. */
export function pdf(name, ...pages) {
  const kids = pages.map((_, n) => `${4 + 2 * n} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ...pages.flatMap((line, n) => {
      const stream = `BT /F 14 Tf 72 700 Td (${line}) Tj ET`;
      const resources = "/MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >>";
      return [
        `<< /Type /Page /Parent 2 0 R ${resources} /Contents ${5 + 2 * n} 0 R >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [n, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${n + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>`;
  return new File([`${body}${table}${trailer}\nstartxref\n${body.length}\n%%EOF\n`], name);
}

/** One second of silence. */
export function wav(name) {
  const size = (value) => uint32(value).reverse();
  const format = Buffer.from("01000100401f0000401f000001000800", "hex");
  const data = Buffer.alloc(8000, 128);
  const head = ["RIFF", size(36 + data.length), "WAVEfmt ", size(format.length), format];
  return new File([...head, "data", size(data.length), data], name);
}

export function text(name, content) {
  return new File([content], name);
}

export async function base64(file) {
  return Buffer.from(await file.arrayBuffer()).toString("base64");
}

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

function uint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
