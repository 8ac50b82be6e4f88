// The parts that forms share.

import { h } from "./dom.js";
import { readRules, RULE_SETS, rulesText } from "./dominoes/rule-sets.js";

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

/**
 * The fields for a rule set and its options, and the text that they make. A form with them cannot be sent with
 * options that the arena would refuse, so the reason is given in the fields' own words.
 * @param {string} [initial] such a text
 */
export function rulesFields(initial = "") {
  const first = readRules(initial);
  const titles = Object.entries(RULE_SETS).map(([name, { title, summary }]) => [name, `${title}: ${summary}`]);
  const name = select(Object.fromEntries(titles), first.name);
  const [hand, target] = [first.hand_size, first.target].map((value) =>
    h("input", { type: "number", min: 1, value, oninput: limit }),
  );
  const explanation = h("a", { target: "_blank" });
  let usual = RULE_SETS[first.name];
  const chosen = () => ({
    name: name.value,
    hand_size: hand.valueAsNumber || usual.hand,
    target: target.valueAsNumber || usual.target,
  });

  function limit() {
    Object.assign(hand, { max: usual.mostHand, placeholder: usual.hand });
    Object.assign(target, { max: usual.mostTarget, placeholder: usual.target });
    Object.assign(explanation, { href: `/rules#${name.value}`, textContent: `How ${usual.title} is played` });
    const { hand_size, target: score } = chosen();
    const most = usual.mostHand + 1 - hand_size;
    target.setCustomValidity(
      usual.scoring === "growing" && most > 0 && score > most
        ? `A hand grows with each round lost. With ${hand_size} tiles dealt, the score to win is at most ${most}.`
        : "",
    );
  }

  /** An option that has been changed stays as it is. */
  function follow() {
    const [before, now] = [chosen(), RULE_SETS[name.value]];
    if (before.hand_size === usual.hand) hand.valueAsNumber = now.hand;
    if (before.target === usual.target) target.valueAsNumber = now.target;
    usual = now;
    limit();
  }

  name.addEventListener("input", follow);
  limit();
  return {
    elements: [
      field("Rules", name),
      h("div", { class: "pair" }, field("Tiles dealt", hand), field("Score to win", target)),
      h("p", { class: "note explanation" }, explanation),
    ],
    text: () => rulesText(chosen()),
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
