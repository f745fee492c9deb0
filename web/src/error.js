/** A call that failed, or a file that was refused. */
export class AttacheError extends Error {
  name = "AttacheError";
  /** @type {string | undefined} The record that a failed upload left, to resume or delete. */
  id;

  /**
   * @param {string} code A stable code to branch on: the service's error code, or `network` when
   *   there was no answer.
   * @param {string} message Suitable for showing to a person, as plain text.
   * @param {{status?: number, retryAfter?: number, cause?: unknown}} [details]
   */
  constructor(code, message, { status, retryAfter, cause } = {}) {
    super(message, { cause });
    this.code = code;
    /** The HTTP status, if the failure had one. */
    this.status = status;
    /** How many seconds the service asked the client to wait before a retry. */
    this.retryAfter = retryAfter;
  }
}
