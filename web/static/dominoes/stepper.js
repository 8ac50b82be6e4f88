// Going to and fro through a match's positions, by button and by key.

import { h, setQuery } from "../dom.js";

/** @typedef {{step: number}[]} Steps */

/** @param {{step: number}} position */
const isDeal = ({ step }) => step === 0;

/** By key, where it leads. @type {Record<string, (all: Steps, now: number) => number>} */
const KEYS = {
  PageUp: (all, now) => all.slice(0, now).findLastIndex(isDeal),
  ArrowLeft: (_, now) => now - 1,
  ArrowRight: (_, now) => now + 1,
  PageDown: (all, now) => now + 1 + [...all.slice(now + 1), { step: 0 }].findIndex(isDeal),
  Home: () => 0,
  End: (all) => all.length - 1,
};

const BUTTONS = [
  ["PageUp", "«", "A round back"],
  ["ArrowLeft", "‹", "Back"],
  ["ArrowRight", "›", "Forward"],
  ["PageDown", "»", "A round forward"],
];

/** @param {Steps} all @param {number} step */
export const within = (all, step) => Math.max(0, Math.min(step, all.length - 1));

/** Where a key leads, if it is one that steps. @param {KeyboardEvent} event @param {Steps} all @param {number} now */
export function stepFor({ key, altKey, ctrlKey, metaKey }, all, now) {
  return Object.hasOwn(KEYS, key) && !(altKey || ctrlKey || metaKey) ? within(all, KEYS[key](all, now)) : undefined;
}

/** @param {Steps} all @param {number} now @param {(step: number) => unknown} go @param {Element} middle @param {Element | false} [last] */
export function stepper(all, now, go, middle, last) {
  const buttons = BUTTONS.map(([key, sign, label]) => {
    const to = within(all, KEYS[key](all, now));
    const attributes = { "aria-label": label, title: label, "aria-disabled": String(to === now) };
    return h("button", { ...attributes, onclick: () => to !== now && go(to) }, sign);
  });
  return h("div", { class: "stepper" }, buttons.slice(0, 2), middle, buttons.slice(2), last);
}

let linking = 0;

/** Puts a position in the address, once the steps rest: browsers limit how often it may change. @param {Record<string, string | undefined>} parts */
export function link(parts) {
  clearTimeout(linking);
  linking = setTimeout(() => setQuery(parts), 100);
}
