// Forms and questions that are put in front of the page.

import { attempt, h, ignoreSecondClick, once } from "./dom.js";
import { form } from "./fields.js";

/** @typedef {import("./dom.js").Child} Child */

/** It leaves the page when it is closed, with all that it holds. @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const dialog = h("dialog", { class: "sheet", "aria-label": title }, h("h2", { class: "name" }, title), ...children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A form that closes once `act` has succeeded, and otherwise says why not. `then` follows, with the focus back in the page.
 * @template Result
 * @param {{title: string, verb: string, isGrave?: boolean, act: () => Promise<Result>, then: (result: Result) => unknown}} question
 * @param {Child[]} children
 */
export function ask({ title, verb, isGrave = false, act, then }, ...children) {
  const state = h("div");
  const back = h("button", { type: "button", autofocus: isGrave, onclick: once(() => dialog.close()) }, "Back");
  const confirm = h("button", { class: isGrave ? "grave" : "primary", onclick: ignoreSecondClick }, verb);

  async function submit() {
    back.disabled = true;
    const result = await act().finally(() => {
      back.disabled = false;
      // A browser obeys a second Escape, and a refusal must still be seen.
      if (!dialog.open) document.body.appendChild(dialog).showModal();
    });
    dialog.close();
    await then(result);
  }
  const footer = h("footer", {}, h("div", { class: "actions" }, confirm, back), state);
  const dialog = openDialog(
    title,
    form(() => attempt(state, "Waiting for the server…", submit), ...children, footer),
  );
  dialog.addEventListener("cancel", (event) => back.disabled && event.preventDefault());
  dialog.addEventListener("input", () => back.disabled || state.replaceChildren());
}
