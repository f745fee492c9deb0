// The request id of each upload that has not ended, so that the next try of the
// same file finds its record.
import { randomHex, sha256Hex } from "./hash.js";

const PREFIX = "attache-upload:";
const SAMPLE_BYTES = 1_000_000;
// The service has long given up an upload that is this old.
const LIFE_MS = 7 * 24 * 3_600_000;

/** @type {WeakMap<Blob, Map<string, string>>} */
const failed = new WeakMap();
/**
 * The stored entries that this page is using. Two simultaneous uploads of one file get different
 * ids.
 */
const running = new Set();

/**
 * Gives the request id for an upload. Call `end` with whether a later try could resume it.
 * @param {Blob & {lastModified?: number}} file
 * @param {object} request The fields that identify the upload, besides its bytes.
 * @param {boolean} lasting Whether the id must survive a reload of the page.
 * @returns {Promise<{requestId: string, end: (resumable: boolean) => void}>}
 */
export async function beginUpload(file, request, lasting) {
  const described = JSON.stringify(Object.entries(request).sort());
  const fingerprint = lasting ? await fingerprintOf(file, described) : undefined;
  const entry = fingerprint && !running.has(fingerprint) ? fingerprint : undefined;
  const earlier = failed.get(file) ?? new Map();
  const requestId = earlier.get(described) ?? (entry && recall(entry)) ?? randomHex();
  earlier.delete(described);
  failed.set(file, earlier);
  if (entry) {
    running.add(entry);
    withStorage((storage) => storage.setItem(entry, `${Date.now()} ${requestId}`));
  }
  return {
    requestId,
    end(resumable) {
      running.delete(entry);
      if (resumable) earlier.set(described, requestId);
      else if (entry) withStorage((storage) => storage.removeItem(entry));
    },
  };
}

/**
 * A storage key that recognises a file when it is picked again, without revealing its name.
 * @param {Blob & {lastModified?: number}} file
 * @param {string} described
 */
async function fingerprintOf(file, described) {
  if (!("document" in globalThis && "subtle" in crypto && file.lastModified)) return undefined;
  const ends = [file.slice(0, SAMPLE_BYTES), file.slice(-SAMPLE_BYTES)];
  const sample = new Blob([`${described} ${file.lastModified} `, ...ends]);
  return PREFIX + (await sha256Hex(await sample.arrayBuffer()));
}

/**
 * Reads an entry, after dropping those that are too old.
 * @param {string} entry
 */
function recall(entry) {
  return withStorage((storage) => {
    for (const [key, value] of Object.entries(storage)) {
      const old = key.startsWith(PREFIX) && Date.now() - Number.parseInt(value, 10) > LIFE_MS;
      if (old) storage.removeItem(key);
    }
    return storage.getItem(entry)?.split(" ")[1];
  });
}

/**
 * Storage may be forbidden or full, which only means that a file is uploaded again.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
