// How the page reports a failure.
import { h } from "../src/composer/dom.js";
import { sentence } from "../src/composer/words.js";
import { AttacheError } from "../src/error.js";
import { forgetKey } from "./session.js";

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * Hides the page and shows how to get the link.
 * @param {string} cause
 */
export function lock(cause) {
  find("#app").hidden = find("#tools").hidden = true;
  find("#locked").hidden = false;
  find("#locked-cause").textContent = cause;
}

/**
 * Returns the message for a failed call. A 401 means that the link is out of date, and also locks
 * the page.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof AttacheError)) return "The server's answer could not be read.";
  if (error.code === "network") return "The server does not answer. Is attache serve running?";
  if (error.status !== 401) return sentence(error.message);
  const cause = "This server does not accept that key.";
  forgetKey();
  lock(cause);
  return cause;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function button(label, onclick) {
  return h("button", { type: "button", onclick }, label);
}
