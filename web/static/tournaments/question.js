// A dialog that asks before something is done.

import { attempt, h, once } from "../dom.js";
import { form } from "../fields.js";

/**
 * It stays open, with the reason, if `act` fails. The focus starts on the body's field, or else on the way out.
 * @param {string} title @param {HTMLElement} body @param {string} verb @param {() => Promise<unknown>} act
 * @param {{isFinal?: boolean}} [options] whether it cannot be undone
 */
export function ask(title, body, verb, act, { isFinal } = {}) {
  const state = h("div");
  const answers = h(
    "div",
    { class: "pair" },
    h("button", { type: "button", onclick: once(() => dialog.close()) }, "Back"),
    h("button", { class: "primary", onclick: ignoreSecondClick }, verb),
  );
  const submit = () => attempt(state, "Working…", () => act().then(() => dialog.close()));
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: isFinal ? "card question final" : "card question", "aria-label": title, onclose: () => dialog.remove() },
    form(submit, h("h2", { class: "name" }, title), body, answers, state),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** A double click's second half may land on what the first has put there. @param {MouseEvent} event */
export function ignoreSecondClick(event) {
  if (event.detail > 1) event.preventDefault();
}
