// Keeping a page up to date through stops, resumes and restarts.

import { isRefusal, NOT_FOUND, Refusal, UNAUTHENTICATED } from "../api.js";
import { notice } from "./notice.js";

/** Says that updates have stopped, once, and takes that back when they go on. */
export function connection() {
  const { element, show, clear } = notice();
  let isLost = false;
  return {
    element,
    works() {
      if (isLost) clear();
      isLost = false;
    },
    /** Returns whether it is worth trying again. @param {unknown} error */
    failed(error) {
      // Each try without a valid token would have the browser ask for one again.
      const isFinal = isRefusal(error, UNAUTHENTICATED) || isRefusal(error, NOT_FOUND);
      if (isFinal || !isLost) show(error instanceof Refusal ? error : "The connection was lost. Trying again…");
      isLost = true;
      return !isFinal;
    },
  };
}

/** Runs `draw` soon, but for at most a quarter of the time, so that a huge table leaves room for clicks. @param {() => void} draw */
export function paced(draw) {
  let [isDue, cost] = [false, 0];
  return function () {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      const start = performance.now();
      isDue = false;
      draw();
      cost = performance.now() - start;
    }, 3 * cost);
  };
}
