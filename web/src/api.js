import { AttacheError } from "./error.js";
import { send } from "./http.js";
import { retry } from "./retry.js";

/**
 * @typedef {object} Credentials
 * @property {() => Promise<Record<string, string>>} headers
 * @property {(stale: Record<string, string>) => void} [expire] Makes the next call of `headers`
 *   fetch new credentials.
 */

/**
 * @typedef {object} Call
 * @property {Record<string, string | number | boolean | undefined>} [query]
 * @property {object} [body]
 * @property {AbortSignal} [signal]
 * @property {number} [retries]
 */

/** The service's HTTP API, as one user. Every call is retried: all are safe to repeat. */
export class Api {
  #base;
  #credentials;

  /**
   * @param {string | URL} url
   * @param {Credentials} credentials
   */
  constructor(url, credentials) {
    this.#base = new URL(url).href.replace(/\/+$/, "");
    this.#credentials = credentials;
  }

  /**
   * @param {string} method
   * @param {string[]} path The segments after /v1.
   * @param {Call} [call]
   * @returns {Promise<any>} The answer's JSON, if it has any.
   */
  async call(method, path, { query = {}, body, signal, retries } = {}) {
    const url = new URL(`${this.#base}/v1/${path.map(segment).join("/")}`);
    for (const [name, value] of Object.entries(query)) {
      if (value) url.searchParams.set(name, String(value));
    }
    const init = { method, body: body && JSON.stringify(body), signal };
    const response = await retry(() => this.#sendRenewing(url, init), signal, retries);
    const text = await response.text();
    return text ? JSON.parse(text) : undefined;
  }

  /**
   * @param {URL} url
   * @param {{method: string, body?: string, signal?: AbortSignal}} init
   * @param {boolean} [renewed]
   * @returns {Promise<Response>}
   */
  async #sendRenewing(url, init, renewed = false) {
    const access = await this.#credentials.headers();
    const headers = init.body ? { ...access, "Content-Type": "application/json" } : access;
    try {
      return await send(url, { ...init, headers });
    } catch (error) {
      // Any 401, not only token_expired: a token also stops working when the API key is changed.
      const refused = error instanceof AttacheError && error.status === 401;
      if (!refused || renewed || !this.#credentials.expire) throw error;
      this.#credentials.expire(access);
      return this.#sendRenewing(url, init, true);
    }
  }
}

/** @param {string} value */
function segment(value) {
  // A URL parser resolves dots, even encoded ones, so the call would reach another endpoint.
  if (typeof value !== "string" || /^\.{0,2}$/.test(value)) {
    throw new TypeError(`${JSON.stringify(value)} cannot be an id.`);
  }
  return encodeURIComponent(value);
}
