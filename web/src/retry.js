import { AttacheError } from "./error.js";

const RETRIES = 5;
const FIRST_DELAY_MS = 150;
const LONGEST_DELAY_MS = 30_000;
// The service answers not_ready about one file for 15 minutes at most.
const NOT_READY_PATIENCE_MS = 16 * 60_000;
// A gateway that throttles for longer is not just busy.
const THROTTLE_PATIENCE_MS = 3 * 60_000;
const LASTING_CODES = ["quota_exceeded", "disabled"];

/**
 * Runs a step that is safe to repeat until it works, fails for good, or has been tried enough.
 * Waiting for a file, or for a throttle to end, uses up no tries.
 * @template T
 * @param {() => Promise<T>} step
 * @param {AbortSignal} [signal]
 * @param {number} [retries]
 * @returns {Promise<T>}
 */
export async function retry(step, signal, retries = RETRIES) {
  const began = Date.now();
  for (let failures = 0, waits = 0; ; ) {
    signal?.throwIfAborted();
    try {
      return await step();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof AttacheError)) throw error;
      const patience = patienceFor(error);
      const again = patience
        ? Date.now() - began < patience
        : mayPass(error) && failures++ < retries;
      if (!again) throw error;
      if (patience) waits = Math.min(waits + 1, 4);
      const backoff = FIRST_DELAY_MS * 2 ** Math.max(failures, waits) * (0.5 + Math.random() / 2);
      const asked = (error.retryAfter ?? 0) * 1000;
      await sleep(Math.min(Math.max(backoff, asked), LONGEST_DELAY_MS), signal);
    }
  }
}

/**
 * For how many milliseconds to keep retrying a failure without using up a try.
 * @param {AttacheError} error
 */
export function patienceFor({ code, status }) {
  if (code !== "not_ready") return 0;
  return status === 409 ? NOT_READY_PATIENCE_MS : THROTTLE_PATIENCE_MS;
}

/**
 * Whether a failure is temporary, such as an outage, so that a retry may succeed.
 * @param {AttacheError} error
 */
export function mayPass({ code, status = 0 }) {
  if (LASTING_CODES.includes(code)) return false;
  return code === "network" || status === 408 || status === 429 || status >= 500;
}

/**
 * Resolves after a time, or as soon as the signal aborts.
 * @param {number} milliseconds
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function sleep(milliseconds, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, milliseconds);
    signal?.addEventListener("abort", wake);
    function wake() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}
