// Two lines that stay in view: how the game stands, and what the solver says.

import { h } from "../dom.js";
import { counted } from "../text.js";
import { summary } from "./advice.js";
import { claimOf } from "./game.js";
import { holeName, isSolved, legalJumps, pegsOf } from "./puzzle.js";

/** @import { Session } from "./session.js" */

/** @type {Record<string, string[]>} */
const DRAWING = {
  board: ["Choose a place to change the start.", "Each goes from peg to hole to nothing."],
  finish: ["Choose the holes where pegs must end.", "With none, one peg may end anywhere."],
};

/** @param {Session} session */
export function status(session) {
  const [first, second] = DRAWING[session.settings.draw] ?? [standing(session), opinion(session)];
  return h("div", { class: "peg-status", role: "status" }, h("p", {}, first), h("p", {}, second));
}

/** @param {Session} session */
function standing({ position, game, job, lifted }) {
  const [pegs, { finish }] = [pegsOf(position), position];
  const count = counted(pegs.length, "peg");
  if (isSolved(position)) return `Solved in ${counted(game.step, "jump")}.`;
  if (pegs.length === 1 && finish.length === 1) {
    return `Last peg in the wrong hole: ${holeName(pegs[0])}, not ${holeName(finish[0])}.`;
  }
  if (finish.length > 1 && pegs.length === finish.length) return `${count} are left, but in the wrong holes.`;
  if (legalJumps(position).length === 0) return `No jump is left, with ${count}.`;
  if (lifted) return `Choose where ${holeName(lifted)} lands.`;
  if (job?.plays || game.step < game.line.length) return `${count}, at jump ${game.step} of ${game.line.length}.`;
  return `${count}. Choose one to jump.`;
}

/** @param {Session} session @returns {import("../dom.js").Child} */
function opinion({ position, game, job, hint, proof, setback, settings }) {
  const [claim, error] = [claimOf(game), setback.error ?? hint?.error];
  if (job?.isSolving) return "Solving…";
  if (error) return [h("strong", {}, "The solver gave no answer."), " ", why("solver")];
  if (claim?.goal === settings.goal && !setback.proof) return claim.words;
  if (proof) return [h("strong", {}, "There is no solution from here."), " ", why("proof")];
  return hint ? summary(hint, legalJumps(position)) : claim?.words;
}

/** It leaves no entry in the browser's history, whose address would be of an earlier game. @param {string} id of a card */
function why(id) {
  /** @param {Event} event */
  function onclick(event) {
    event.preventDefault();
    document.getElementById(id)?.scrollIntoView();
    document.getElementById(id)?.focus({ preventScroll: true });
  }
  return h("a", { href: `#${id}`, onclick }, "Why?");
}
