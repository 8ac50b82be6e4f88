// Keeping a live table's rows where they are while someone aims at them.

import { h } from "../dom.js";

/** @param {() => void} redraw */
export function steadyOrder(redraw) {
  /** @type {string[]} */
  let kept = [];
  let isStale = false;
  /** The table's frame, while a mouse that has moved there is on it. @type {Element | undefined} */
  let pointedAt;

  /** @param {string} label */
  function hasSelection(label) {
    const [selection, table] = [getSelection(), document.querySelector(`table[aria-label="${label}"]`)];
    return Boolean(table && selection && !selection.isCollapsed && selection.containsNode(table, true));
  }

  function sort() {
    kept = [];
    redraw();
  }

  return {
    /** For an element around the table. */
    listeners: {
      onpointermove: (/** @type {PointerEvent} */ event) => {
        pointedAt = event.pointerType === "touch" ? undefined : /** @type {Element} */ (event.currentTarget);
      },
      onpointerleave: () => isStale && redraw(),
    },

    /** Whether the pointer is on the table of this label, or text in it is selected. @param {string} label */
    isInUse: (label) => Boolean(pointedAt?.matches(":hover")) || hasSelection(label),

    /** The keys in the order to show: as wanted or, if held, as before with any new ones last. @param {string[]} wanted @param {boolean} isHeld */
    arrange(wanted, isHeld) {
      kept = isHeld ? [...new Set([...kept.filter((key) => wanted.includes(key)), ...wanted])] : wanted;
      isStale = kept.some((key, at) => key !== wanted[at]);
      return kept;
    },

    /** A card's heading, with a button for as long as the rows are out of order. @param {string} text */
    heading: (text) =>
      h("div", { class: "sortable" }, h("h2", {}, text), isStale && h("button", { onclick: sort }, "Sort again")),
  };
}
