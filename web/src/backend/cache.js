/** A least-recently-used cache of strings. */
export class Cache {
  /** @type {Map<string, string>} */
  #values = new Map();
  #room;
  #capacity;

  /** @param {number} capacity In characters, of keys and values together. */
  constructor(capacity) {
    this.#capacity = this.#room = capacity;
  }

  /**
   * Gives the value for a key, loading it if need be.
   * @param {string} key
   * @param {() => Promise<string>} load
   */
  async get(key, load) {
    const value = this.#values.get(key) ?? (await load());
    this.#forget(key);
    if (key.length + value.length > this.#capacity) return value;
    this.#values.set(key, value);
    this.#room -= key.length + value.length;
    for (const oldest of this.#values.keys()) {
      if (this.#room >= 0) break;
      this.#forget(oldest);
    }
    return value;
  }

  /** @param {string} prefix The start of the keys to forget. */
  forgetAll(prefix) {
    for (const key of this.#values.keys()) if (key.startsWith(prefix)) this.#forget(key);
  }

  /** @param {string} key */
  #forget(key) {
    const value = this.#values.get(key);
    if (value === undefined) return;
    this.#values.delete(key);
    this.#room += key.length + value.length;
  }
}
