// A failure that is in view wherever the page is scrolled, and moves nothing.

import { failure, fill, h } from "../dom.js";

export function notice() {
  const element = h("div", { class: "notice" });
  const clear = () => fill(element);
  return {
    element,
    clear,
    /** @param {unknown} error */
    show(error) {
      const text = h("div", { tabindex: 0 }, failure(error));
      fill(element, text, h("button", { type: "button", onclick: clear, "aria-label": "Dismiss" }, "✕"));
    },
  };
}
