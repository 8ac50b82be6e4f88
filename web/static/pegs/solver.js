// The solver's card: the goal of a line, and a verdict on each jump.

import { failure, h, note } from "../dom.js";
import { verdict } from "./advice.js";
import { focusHole } from "./board.js";
import { claimOf, played } from "./game.js";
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
  const claim = claimOf(session.game);
  const limit = claim?.goal === settings.goal && claim.limit;
  return h(
    "section",
    { class: "card", id: "solver", tabindex: -1 },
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
    note(limit ? `The search ran out of ${limit}.` : MEANINGS[settings.goal]),
    error ? failure(error) : verdicts(session),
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
  const items = (session.isDrawing ? [] : legalJumps(position)).map((jump) => {
    const [name, known] = [jumpName(jump), hint && verdict(hint, [jump])];
    const more = known && { class: known.look, "aria-label": `${name} ${known.words}` };
    const chip = button(known ? `${known.sign} ${name}` : name, () => play(jump), true, more);
    return h("li", { "data-key": name }, chip);
  });
  return h("ul", { class: "peg-verdicts", "aria-label": "Legal jumps" }, items);
}
