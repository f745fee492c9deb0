// Draws what one model gets of one file, from the exact parts that expand returned.

/**
 * @import { Content, Media } from "../src/content.js"
 * @import { As, Item, Native } from "../src/wire.js"
 */
import { h, icon } from "../src/composer/dom.js";
import { count, formatSize, sentence } from "../src/composer/words.js";
import { contentOf } from "../src/content.js";

const LONGEST_IN_JSON = 160;

/** @type {Record<As, string>} */
const FORMS = {
  native: "Native",
  provider_file: "Native, by upload",
  text: "As text",
  preview: "A preview",
  page_images: "Pictures of pages",
  frames: "Frames of the video",
  note: "A note only",
};

/** @type {Record<string, string>} What it means when a file of these kinds goes as text. */
const IN_WORDS = { image: "Put into words", audio: "A transcript", video: "A transcript" };

/**
 * @param {Item} item
 * @param {string} model
 * @param {string} [kind] The file's kind.
 */
export function sight({ as, tokens, coverage, reason, parts }, model, kind = "") {
  const form = (as === "text" && IN_WORDS[kind]) || (FORMS[as] ?? as);
  const verdict = h(
    "p",
    { class: "verdict" },
    h("span", { class: "form", "data-as": as, "data-reduced": Boolean(reason) }, form),
    h("span", {}, [coverage, count(tokens, "token")].filter(Boolean).join(" · ")),
  );
  return [
    verdict,
    reason && h("p", { class: "reason" }, sentence(reason)),
    scroller("div", `What ${model} gets`, ...parts.flatMap(contentOf).map(draw)),
    json(parts, model),
  ];
}

/**
 * A box that scrolls, which a keyboard must be able to reach.
 * @param {"div" | "pre"} tag
 * @param {string} label
 * @param {(Node | string)[]} children
 */
function scroller(tag, label, ...children) {
  return h(tag, { class: "parts", tabindex: 0, role: "group", "aria-label": label }, ...children);
}

/** @param {Content} content */
function draw(content) {
  if ("text" in content) return h("pre", {}, content.text);
  return content.mediaType.startsWith("image/") && content.base64 ? image(content) : file(content);
}

/** @param {Media} media */
function image(media) {
  const caption = h("figcaption", {}, describe(media));
  const picture = h("img", { src: dataUrl(media), alt: "The image as the model gets it" });
  picture.onload = () => caption.prepend(`${picture.naturalWidth} × ${picture.naturalHeight} · `);
  return h("figure", {}, picture, caption);
}

/** @param {Media} media */
function file(media) {
  const [kind, subtype] = media.mediaType.split("/");
  const picture = icon(kind === "audio" || kind === "video" ? kind : "pdf");
  const save = () => h("a", { href: dataUrl(media), download: `sent.${subtype}` }).click();
  const action = media.base64
    ? h("button", { type: "button", onclick: save }, "Save these bytes")
    : "Kept by the provider";
  return h("p", { class: "binary" }, picture, h("span", {}, describe(media)), action);
}

/** @param {Media} media */
function describe({ mediaType, base64 }) {
  if (!base64) return mediaType;
  const padding = base64.slice(-2).replace(/[^=]/g, "").length;
  return `${mediaType} · ${formatSize((base64.length * 3) / 4 - padding)}`;
}

/** @param {Media} media */
function dataUrl({ mediaType, base64 }) {
  return `data:${mediaType};base64,${base64}`;
}

/**
 * @param {Native[]} parts
 * @param {string} model
 */
function json(parts, model) {
  /** @type {(key: string, value: unknown) => unknown} */
  const shorten = (_, value) =>
    typeof value === "string" && value.length > LONGEST_IN_JSON
      ? `${value.slice(0, LONGEST_IN_JSON / 2)}… (${count(value.length, "character")})`
      : value;
  const text = JSON.stringify(parts, shorten, 2);
  const label = `The JSON for ${model}`;
  return h("details", {}, h("summary", {}, "Request parts as JSON"), scroller("pre", label, text));
}
