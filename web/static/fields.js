// The parts that forms share.

import { h } from "./dom.js";

const RULES = {
  burrinho: "Burrinho, the paper’s game",
  block: "Block, without drawing",
  draw: "Draw, with seven tiles",
  partners: "Partners, two against two",
};

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @param {Record<string, string>} options by value @param {string} [chosen] */
export function select(options, chosen) {
  return h(
    "select",
    {},
    Object.entries(options).map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
}

/** The fields for a rule set and its options, and the text that they make. */
export function rulesFields() {
  const name = select(RULES);
  const [hand, target] = [14, 1000].map((max) => h("input", { type: "number", min: 1, max, placeholder: "usual" }));
  const options = () => Object.entries({ hand, target }).filter(([, input]) => input.value);
  return {
    elements: [
      field("Rules", name),
      h("div", { class: "pair" }, field("First hand", hand), field("Score to win", target)),
    ],
    text: () =>
      `${name.value}:${options()
        .map(([key, input]) => `${key}=${input.valueAsNumber}`)
        .join(",")}`,
  };
}

/**
 * A form that submits once at a time.
 * @param {() => Promise<unknown>} submit @param {import("./dom.js").Child[]} children
 */
export function form(submit, ...children) {
  let isBusy = false;
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await submit();
    isBusy = false;
  }
  return h("form", { onsubmit }, ...children);
}
