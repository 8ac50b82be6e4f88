// Controls that show the state that they are given.

import { h } from "../dom.js";

/** One that is off keeps the focus. @param {string} text @param {() => unknown} act @param {boolean} isOn @param {import("../dom.js").Attributes} more */
export const button = (text, act, isOn = true, more = {}) =>
  h("button", { onclick: () => isOn && act(), "aria-disabled": String(!isOn), ...more }, text);

/** @param {string} text @param {boolean} checked @param {(checked: boolean) => void} change */
export function tick(text, checked, change, disabled = false) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => change(target.checked);
  return h("label", { class: "chip" }, h("input", { type: "checkbox", checked, disabled, onchange }), text);
}

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/**
 * `other` is shown while no option is chosen. `run` is for the history: keys pressed in one list are one change.
 * @param {string} label @param {string[][]} options values and their texts @param {string | undefined} chosen
 * @param {(value: string, run?: string) => void} change @param {string} [other]
 */
export function choice(label, options, chosen, change, other) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    change(target.value, target === document.activeElement ? label : undefined);
  const isOther = chosen === undefined;
  return field(
    label,
    h(
      "select",
      { onchange },
      other && h("option", { value: "", disabled: true, hidden: !isOther, selected: isOther }, other),
      options.map(([value, text = value]) =>
        h("option", { value, selected: value === chosen, "data-key": value }, text),
      ),
    ),
  );
}
