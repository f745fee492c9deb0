import { Api } from "./api.js";
import { AttacheError } from "./error.js";
import { Files } from "./files.js";

export { AttacheError };

/**
 * @typedef {import("./wire.js").Attachment} Attachment
 * @typedef {import("./upload.js").UploadOptions} UploadOptions
 * @typedef {string | {token: string}} Minted A token, or the response of POST /v1/tokens.
 */

/** A browser's client. It holds a short-lived token, never the API key. */
export class Uploader extends Files {
  /**
   * @param {object} options
   * @param {string | URL} options.url Where the service is.
   * @param {() => Minted | Promise<Minted>} options.getToken Asks your backend
   *   for a token: at the first call, and whenever the last one has expired.
   */
  constructor({ url, getToken }) {
    super(new Api(new URL(url, globalThis.location?.href), renewable(getToken)));
  }
}

/**
 * Calls that run at the same time share one token, and one renewal.
 * @param {() => Minted | Promise<Minted>} getToken
 * @returns {import("./api.js").Credentials}
 */
function renewable(getToken) {
  /** @type {Promise<Record<string, string>> | undefined} */
  let asked;
  /** @type {Record<string, string> | undefined} */
  let current;

  async function ask() {
    const minted = await getToken();
    const token = typeof minted === "string" ? minted : minted?.token;
    if (!token) throw new TypeError("getToken returned no token.");
    current = { Authorization: `Bearer ${token}` };
    return current;
  }

  return {
    headers() {
      asked ??= ask().catch((cause) => {
        asked = undefined;
        const message = "The upload could not start. The app or its file service may be down.";
        throw new AttacheError("no_token", message, { cause });
      });
      return asked;
    },
    expire(stale) {
      if (stale === current) asked = current = undefined;
    },
  };
}
