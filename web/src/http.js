import { AttacheError } from "./error.js";

// Longer than the service holds any call open.
const STALL_MS = 60_000;

/**
 * Runs one exchange. If it breaks, or stops calling `alive`, the error is `network`.
 * @template T
 * @param {(signal: AbortSignal, alive: () => void) => Promise<T>} exchange
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function watched(exchange, signal) {
  const stalled = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const alive = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stalled.abort(), STALL_MS);
  };
  alive();
  try {
    return await exchange(AbortSignal.any([stalled.signal, ...(signal ? [signal] : [])]), alive);
  } catch (cause) {
    throw new AttacheError("network", "The connection to the attachment service failed.", {
      cause,
    });
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Makes one request and reads the whole answer. A failure is an AttacheError.
 * @param {string | URL} url
 * @param {RequestInit & {signal?: AbortSignal}} [init]
 * @returns {Promise<Response>}
 */
export async function send(url, { signal, ...init } = {}) {
  // Built out here, so that a bad header is not mistaken for a bad connection.
  const request = new Request(url, { ...init, credentials: "omit", redirect: "error" });
  const { response, body } = await watched(async (signal, alive) => {
    const response = await fetch(request, { signal });
    return {
      response,
      body: await new Response(response.body && tap(response.body, alive)).blob(),
    };
  }, signal);
  if (!response.ok) throw problem(response, await body.text());
  return new Response(body);
}

/**
 * Passes a stream on, telling how many bytes have gone by.
 * @param {ReadableStream<Uint8Array>} stream
 * @param {(bytes: number) => void} onBytes
 * @returns {ReadableStream<Uint8Array>}
 */
export function tap(stream, onBytes) {
  let bytes = 0;
  return stream.pipeThrough(
    new TransformStream({
      transform(chunk, controller) {
        bytes += chunk.length;
        onBytes(bytes);
        controller.enqueue(chunk);
      },
    }),
  );
}

/**
 * @param {Response} response
 * @param {string} body An RFC 9457 problem, unless a gateway or the bucket answered.
 */
function problem({ status, headers }, body) {
  const { code, detail, retry_after, message } = parseObject(body);
  // API Gateway's own throttle, and its answer when Lambda has no concurrency free.
  const throttled = status === 429 || (status === 503 && message === "Service Unavailable");
  const foreign = throttled ? "not_ready" : "http_error";
  return new AttacheError(
    typeof code === "string" ? code : foreign,
    typeof detail === "string" ? detail : `The attachment service answered HTTP ${status}.`,
    { status, retryAfter: Number(headers.get("Retry-After") ?? retry_after) || undefined },
  );
}

/**
 * Reads a JSON object. Anything else counts as an empty one.
 * @param {string} text
 * @returns {Record<string, unknown>}
 */
export function parseObject(text) {
  try {
    const value = JSON.parse(text);
    return value instanceof Object && !Array.isArray(value) ? value : {};
  } catch {
    return {};
  }
}
