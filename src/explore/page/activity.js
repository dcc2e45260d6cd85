// Timing. The page is marked busy while anything that it has begun is unfinished.

let unfinished = 0;

/**
 * @template T
 * @param {() => Promise<T>} work
 */
export async function tracked(work) {
  unfinished += 1;
  document.body.ariaBusy = "true";
  try {
    return await work();
  } finally {
    unfinished -= 1;
    if (unfinished === 0) document.body.ariaBusy = "false";
  }
}

/**
 * @param {number} milliseconds
 * @param {() => unknown} act
 */
export function later(milliseconds, act) {
  void tracked(async () => {
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    await act();
  });
}

/**
 * For a stream of events: one call runs at a time, and of those that wait only the last is made.
 * @template T
 * @param {(value: T) => Promise<unknown>} act
 * @returns {(value: T) => void}
 */
export function coalesced(act) {
  /** @type {T[]} */
  let waiting = [];
  let isRunning = false;
  return (value) => {
    waiting = [value];
    if (isRunning) return;
    isRunning = true;
    void tracked(async () => {
      try {
        while (waiting.length > 0) await act(/** @type {T} */ (waiting.pop()));
      } finally {
        isRunning = false;
      }
    });
  };
}
