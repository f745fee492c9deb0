/**
 * @import { Settings } from "../composer/draft.js"
 * @import { Entry } from "../composer/tray.js"
 */
import { useEffect, useReducer, useRef, useState } from "react";
import { Draft } from "../composer/draft.js";
import { SendEvent } from "../composer/message.js";
import { canRetry, caveatsOf, stateOf, statusOf } from "../composer/status.js";
import { printable } from "../composer/words.js";

/**
 * The composer's behaviour, for a composer that you draw yourself.
 * @param {Settings & {onSend: (event: SendEvent) => unknown, noteFailures?: boolean}} options
 */
export function useComposer(options) {
  const [, changed] = useReducer((/** @type {number} */ count) => count + 1, 0);
  const latest = useRef(options);
  /** @type {[Draft, unknown]} Stated, because React's types may be absent during `npm pack`. */
  const [draft] = useState(() => {
    /** @type {(text: string, entries: Entry[]) => Promise<unknown>} */
    const deliver = async (text, entries) => {
      const { onSend, noteFailures } = latest.current;
      /** @type {unknown[]} */
      const sending = [];
      const waitUntil = (/** @type {unknown} */ promise) => sending.push(promise);
      waitUntil(onSend(new SendEvent(text, entries, { noteFailures, waitUntil })));
      return Promise.all(sending);
    };
    return new Draft({ changed, deliver });
  });
  useEffect(() => {
    latest.current = options;
    draft.configure(options);
  });
  // A message that waits for its files must not be sent after the composer unmounts.
  useEffect(() => () => draft.stop(), [draft]);

  const words = { ...draft.words, ...options.words };
  return {
    text: draft.text,
    setText: (/** @type {string} */ text) => draft.write(text),
    files: draft.entries.map((entry) => ({
      key: entry.key,
      name: printable(entry.name),
      /** @type {"uploading" | "ready" | "failed"} */
      state: stateOf(entry),
      progress: entry.size && entry.loaded / entry.size,
      status: statusOf(entry, words),
      caveats: caveatsOf(entry, words),
      record: entry.record,
      error: entry.error,
      retry: canRetry(entry) ? () => draft.retry(entry) : undefined,
      remove: () => draft.remove(entry),
    })),
    unsent: draft.unsent.map((record) => ({ record, remove: () => draft.discard(record) })),
    accept: draft.accept,
    notice: draft.notice,
    canSend: draft.sendable,
    waiting: Boolean(draft.queued),
    addFiles: (/** @type {Iterable<File> | null} */ files) => draft.add(files ?? []),
    /** @param {{clipboardData: DataTransfer, preventDefault(): void}} event */
    onPaste(event) {
      if (draft.paste(event.clipboardData)) event.preventDefault();
    },
    send: () => draft.send(),
    stop: () => draft.stop(),
  };
}
