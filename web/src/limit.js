/**
 * Makes a gate that runs at most `most` tasks at once, and the rest in order.
 * @param {number} most
 * @returns {<T>(task: () => Promise<T>) => Promise<T>}
 */
export function limit(most) {
  let running = 0;
  /** @type {((turn?: unknown) => void)[]} */
  const waiting = [];
  return async (task) => {
    if (running < most) running++;
    else await new Promise((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running--;
    }
  };
}
