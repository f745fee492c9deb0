/**
 * @import { CSSProperties, ForwardRefExoticComponent, ReactNode, RefAttributes } from "react"
 * @import { Settings } from "../composer/draft.js"
 * @import { AttacheComposer, SendEvent } from "../composer/element.js"
 */
import { createElement, forwardRef, useEffect, useImperativeHandle, useRef } from "react";
import "../composer/element.js";

/**
 * @typedef {object} Own
 * @property {(event: SendEvent) => unknown} onSend If its promise rejects, the message returns to
 *   the composer.
 * @property {() => unknown} [onStop]
 * @property {boolean} [busy] A reply is being generated, so a Stop button replaces Send.
 * @property {boolean} [disabled]
 * @property {boolean} [noteFailures]
 * @property {string} [placeholder]
 * @property {string} [className]
 * @property {CSSProperties} [style]
 * @property {ReactNode} [children] Each child needs a `slot` attribute.
 */

/**
 * `<attache-composer>`, with props. Its ref is the element.
 * @type {ForwardRefExoticComponent<Settings & Own & RefAttributes<AttacheComposer>>}
 */
export const Composer = forwardRef(function Composer(props, ref) {
  const { getToken, words, onSend, onStop, url, conversation, model } = props;
  const own = useRef(/** @type {AttacheComposer | null} */ (null));
  useImperativeHandle(ref, () => /** @type {AttacheComposer} */ (own.current), []);

  // React 18 sets neither properties nor listeners on a custom element.
  useEffect(() => {
    const element = /** @type {AttacheComposer} */ (own.current);
    const listening = new AbortController();
    const send = (/** @type {Event} */ event) => {
      const sent = /** @type {SendEvent} */ (event);
      sent.waitUntil((async () => onSend(sent))());
    };
    Object.assign(element, { getToken, words });
    element.addEventListener("attache-send", send, { signal: listening.signal });
    element.addEventListener("attache-stop", () => onStop?.(), { signal: listening.signal });
    return () => listening.abort();
  });

  const flag = (/** @type {boolean | undefined} */ on) => (on ? "true" : undefined);
  const attributes = {
    ref: own,
    url,
    conversation,
    model,
    fallbacks: props.fallbacks?.join(","),
    "read-tool": props.readTool?.toString(),
    "max-files": props.maxFiles,
    "note-failures": flag(props.noteFailures),
    busy: flag(props.busy),
    disabled: flag(props.disabled),
    placeholder: props.placeholder,
    class: props.className,
    style: props.style,
  };
  return createElement("attache-composer", attributes, props.children);
});
