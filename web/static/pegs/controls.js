// The buttons beside the board, the list of jumps, and their keys.

import { h } from "../dom.js";
import { jumpName } from "./puzzle.js";
import { drawingFields } from "./setup.js";
import { button } from "./widgets.js";

/** @import { Session } from "./session.js" */

/** Each step's key, sign, label and where it goes. @type {[string, string, string, (game: import("./game.js").Game) => number][]} */
const STEPS = [
  ["Home", "«", "Restart", () => 0],
  ["ArrowLeft", "‹", "Back", ({ step }) => Math.max(0, step - 1)],
  ["ArrowRight", "›", "Next", ({ step, line }) => Math.min(line.length, step + 1)],
  ["End", "»", "Last jump", ({ line }) => line.length],
];

/** @param {Session} session */
export function controls(session) {
  const { game, history, job, isDrawing, settings } = session;
  const steps = STEPS.map(([, sign, label, to]) =>
    button(sign, () => session.stepTo(to(game)), !isDrawing && to(game) !== game.step, {
      "aria-label": label,
      title: label,
    }),
  );
  const slider = h("input", {
    type: "range",
    min: 0,
    max: game.line.length,
    value: game.step,
    disabled: isDrawing,
    "aria-label": "Step",
    "aria-valuetext": `Jump ${game.step} of ${game.line.length}`,
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => session.stepTo(target.valueAsNumber, "Step"),
  });
  const drawing = ["board", "finish"].map((part) =>
    settings.draw === part
      ? button("Done drawing", () => session.set("draw", "nothing"), true, { class: "primary" })
      : button(`Draw a ${part}`, () => session.set("draw", part)),
  );
  return h(
    "div",
    { class: "peg-controls" },
    h("div", { class: "peg-steps" }, steps.slice(0, 2), slider, steps.slice(2)),
    h(
      "div",
      { class: "peg-buttons" },
      button("Undo", () => session.travel("undo"), history.past.length > 0),
      button("Redo", () => session.travel("redo"), history.future.length > 0),
      job?.plays
        ? button("Stop", () => session.stop(), true, { class: "primary" })
        : button("Watch a solution", () => session.solve({ plays: true }), session.canSolve, { class: "primary" }),
      drawing,
    ),
    settings.draw === "board" ? drawingFields(session) : jumpList(session),
  );
}

/** It is one stop for the Tab key, since the arrow keys step. @param {Session} session */
function jumpList(session) {
  const { line, step } = session.game;
  const items = ["Start", ...line.map((jump, at) => `${at + 1}. ${jumpName(jump)}`)].map((text, at) => {
    const more = { class: at > step && "ahead", "aria-current": at === step && "step", tabindex: at === step ? 0 : -1 };
    return h(
      "li",
      {},
      button(text, () => session.stepTo(at), !session.isDrawing, more),
    );
  });
  return h("ol", { class: "peg-jumps", "aria-label": "Jumps" }, items);
}

/** Scrolls the list, and never the page, to the jump that was made last. */
export function revealStep() {
  const current = document.querySelector(".peg-jumps [aria-current]");
  const list = current?.closest("ol");
  if (!(current instanceof HTMLElement) || !list) return;
  const [inner, outer] = [current.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
  if (list.contains(document.activeElement)) current.focus({ preventScroll: true });
}

/** @param {Session} session @param {KeyboardEvent} event */
export function pressKey(session, event) {
  const [key, target] = [event.key.toLowerCase(), /** @type {Element} */ (event.target)];
  if (event.defaultPrevented || event.altKey || target.matches("input[type=number]")) return;
  if (event.ctrlKey || event.metaKey) {
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    session.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (key === "escape") {
    session.stop();
  } else if (!event.shiftKey && !target.matches("select, input[type=range]")) {
    const step = STEPS.find(([name]) => name === event.key);
    if (!step) return;
    event.preventDefault();
    session.stepTo(step[3](session.game));
  }
}
