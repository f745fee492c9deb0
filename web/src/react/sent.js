/**
 * @import { CSSProperties, ReactElement } from "react"
 * @import { GetToken } from "../composer/draft.js"
 * @import { Words } from "../composer/words.js"
 * @import { Attachment, Delivery } from "../wire.js"
 */
import { createElement as h, useEffect, useRef, useState } from "react";
import { Uploader } from "../browser.js";
import { ICONS } from "../composer/dom.js";
import { caveats } from "../composer/status.js";
import { ENGLISH, shortName } from "../composer/words.js";

/** @typedef {{url?: string, getToken: GetToken, conversation?: string}} Connection */

// URLs are valid for 15 minutes. The clock is read often, since timers stop while a machine sleeps.
const RENEW_AFTER_MS = 10 * 60_000;
const LOOK_EVERY_MS = 5000;

/**
 * A file's record, whose URLs are renewed before they expire.
 * @param {string} id An id or a reference.
 * @param {Connection} connection
 * @returns {{record?: Attachment, error?: Error & {code?: string}}}
 */
export function useAttachment(id, { url = "/", getToken, conversation }) {
  const [known, setKnown] = useState(/** @type {{id?: string}} */ ({}));
  const latest = useRef(getToken);
  useEffect(() => {
    latest.current = getToken;
  });
  useEffect(() => {
    const uploader = new Uploader({ url, getToken: () => latest.current({ conversation }) });
    const stop = new AbortController();
    let due = 0;
    async function look() {
      if (Date.now() < due) return;
      due = Date.now() + RENEW_AFTER_MS;
      const outcome = await uploader.get(id, { signal: stop.signal }).then(
        (record) => ({ record }),
        (error) => {
          if (error.code !== "not_found") due = Date.now() + RENEW_AFTER_MS / 20;
          return { error };
        },
      );
      if (!stop.signal.aborted) setKnown({ id, ...outcome });
    }
    look();
    const timer = setInterval(look, LOOK_EVERY_MS);
    return () => {
      stop.abort();
      clearInterval(timer);
    };
  }, [id, url, conversation]);
  const { id: of, ...outcome } = known;
  return of === id ? outcome : {};
}

/** @type {Record<string, CSSProperties>} */
const STYLES = {
  box: {
    display: "flex",
    width: "fit-content",
    marginBlock: 4,
    alignItems: "start",
    gap: 9,
    boxSizing: "border-box",
    maxWidth: "min(100%, 26rem)",
    padding: "7px 12px 7px 7px",
    borderRadius: 11,
    background: "var(--attache-raised, light-dark(#f5f4f1, #282b32))",
    fontSize: "0.8125rem",
    lineHeight: 1.4,
    overflowWrap: "anywhere",
  },
  picture: { flex: "none", width: 40, height: 40, borderRadius: 7, objectFit: "cover" },
  words: { display: "grid", justifyItems: "start" },
  name: { color: "inherit", fontWeight: 600 },
  facts: { color: "var(--attache-muted, light-dark(#625f58, #a9abb3))" },
  caveats: { color: "var(--attache-warning, light-dark(#825200, #ecc071))" },
};

/**
 * A file in a sent message: its thumbnail, its name as a download, and what the model missed.
 * @param {Connection & {id: string, name?: string, delivery?: Delivery, words?: Partial<Words>, className?: string}} props
 *   `delivery` is the file's item in the backend's expansion. `name` shows until the record comes.
 * @returns {ReactElement}
 */
export function SentFile({ id, name = "", delivery, words: own, className, ...connection }) {
  const { record, error } = useAttachment(id, connection);
  const words = { ...ENGLISH, ...own };
  const title = h("bdi", {}, shortName(record?.name ?? name));
  const trouble = error && (error.code === "not_found" ? words.gone : words.cause(name, error));
  return h(
    "span",
    { className, style: STYLES.box },
    picture(record),
    h(
      "span",
      { style: STYLES.words },
      h("a", { href: record?.download_url, style: STYLES.name }, title),
      h("span", { style: STYLES.facts }, record ? words.facts(record) : trouble),
      h("span", { style: STYLES.caveats }, caveats(delivery, record?.warnings, words)),
    ),
  );
}

/** @param {Attachment} [record] */
function picture(record) {
  const src = record?.thumbnail_url ?? record?.preview_url;
  if (src) return h("img", { src, alt: "", style: STYLES.picture });
  const pen = { fill: "none", stroke: "currentColor", strokeWidth: 1.7 };
  const path = h("path", { d: ICONS[record?.kind ?? "other"], strokeLinecap: "round", ...pen });
  return h("svg", { viewBox: "-9 -9 42 42", "aria-hidden": true, style: STYLES.picture }, path);
}
