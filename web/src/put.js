/** @import { UploadTarget } from "./wire.js" */
import { AttacheError } from "./error.js";
import { tap, watched } from "./http.js";

/**
 * @callback Transport
 * @param {UploadTarget} target
 * @param {Blob} file
 * @param {(bytes: number) => void} onBytes
 * @param {AbortSignal} signal
 * @returns {Promise<number>} The HTTP status.
 */

const ALREADY_STORED = 412;

/**
 * Makes one try at storing bytes at the URL that the service signed for them.
 * @param {UploadTarget} target
 * @param {Blob} file
 * @param {(bytes: number) => void} onBytes
 * @param {AbortSignal} [signal]
 */
export async function put(target, file, onBytes, signal) {
  const transport = "XMLHttpRequest" in globalThis ? putByXhr : putByFetch;
  const status = await watched((signal, alive) => {
    signal.throwIfAborted();
    /** @param {number} bytes */
    const report = (bytes) => {
      alive();
      onBytes(bytes);
    };
    return transport(target, file, report, signal);
  }, signal);
  if (status < 300 || status === ALREADY_STORED) return;
  // Any refusal may be temporary: S3 answers 400 to a slow upload, and 403 to an expired URL.
  throw new AttacheError("network", `The upload was refused with HTTP ${status}.`, { status });
}

/**
 * A browser's fetch cannot report an upload's progress over HTTP/1.1, which S3 speaks.
 * @type {Transport}
 */
function putByXhr({ method, url, headers }, file, onBytes, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    for (const [name, value] of Object.entries(headers)) {
      // The browser insists on setting this one itself.
      if (name.toLowerCase() !== "content-length") request.setRequestHeader(name, value);
    }
    request.upload.onprogress = ({ loaded }) => onBytes(loaded);
    request.onloadend = () => (request.status ? resolve(request.status) : reject(signal.reason));
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** @type {Transport} */
async function putByFetch({ method, url, headers }, file, onBytes, signal) {
  const sized = new Headers(headers);
  sized.set("Content-Length", String(file.size));
  // With redirects ruled out, fetch does not keep a copy of the body for sending it again.
  const streaming = { duplex: "half", redirect: /** @type {const} */ ("error"), window: null };
  const body = tap(file.stream(), onBytes);
  const response = await fetch(url, { method, headers: sized, body, signal, ...streaming });
  await response.body?.cancel();
  return response.status;
}
