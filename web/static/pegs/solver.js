// The solver's card: the goal of a line, and a verdict on each jump.

import { failure, h, note } from "../dom.js";
import { verdict } from "./advice.js";
import { focusHole } from "./board.js";
import { played } from "./game.js";
import { GOALS, TIMES } from "./goals.js";
import { jumpName, legalJumps } from "./puzzle.js";
import { button, choice, tick } from "./widgets.js";

/** @import { Session } from "./session.js" */

/** @type {Record<string, string>} */
const MEANINGS = {
  solution: "Solve lists the jumps to the finish.",
  "fewest-moves": "A move is a run of jumps by one peg.",
  "fewest-pegs": "As few left as can be, in any holes.",
  "most-pegs": "No jump left, with as many as can be.",
};

/** @param {Session} session */
export function solverCard(session) {
  const { settings, job, hint, setback } = session;
  const error = setback.error ?? hint?.error;
  return h(
    "section",
    { class: "card", id: "solver" },
    h("h2", {}, "Solver"),
    h(
      "div",
      { class: "peg-fields" },
      choice("Goal", Object.entries(GOALS), settings.goal, (goal) => session.set("goal", goal)),
      choice("Time limit", Object.entries(TIMES), settings.time, (time) => session.set("time", time)),
      job?.isSolving && !job.plays
        ? button("Cancel", () => session.stop())
        : button("Solve", () => session.solve({ plays: false }), session.canSolve),
      tick("Hints", settings.hints === "on", (isOn) => session.set("hints", isOn ? "on" : "off")),
    ),
    note(MEANINGS[settings.goal]),
    Boolean(error) && failure(error),
    !error && settings.hints === "on" && verdicts(session),
  );
}

/** Each jump keeps its place as its verdict comes. @param {Session} session */
function verdicts(session) {
  const { hint, position } = session;
  /** The button that was pressed goes away, so the focus follows the peg. @param {Solver.Jump} jump */
  function play(jump) {
    session.change((game) => played(game, jump));
    focusHole(session, jump.to);
  }
  const items = (hint ? legalJumps(position) : []).map((jump) => {
    const [name, { look, sign, words }] = [jumpName(jump), verdict(hint ?? { wins: new Map() }, [jump])];
    const chip = button(`${sign} ${name}`, () => play(jump), true, { class: look, "aria-label": `${name} ${words}` });
    return h("li", { "data-key": name }, chip);
  });
  return h("ul", { class: "peg-verdicts", "aria-label": "Legal jumps" }, items);
}
