// What a line can be asked for, and what the solver then says of it.

import { solver } from "../api.js";
import { counted } from "../text.js";
import { claimOf, continued, endsSolved, positionOf } from "./game.js";
import { problemOf, requireRecentSolver } from "./wire.js";

/** @import { Game } from "./game.js" */

/** @type {Record<string, string>} */
export const GOALS = {
  solution: "Any solution",
  "fewest-moves": "Fewest moves",
  "fewest-pegs": "Fewest pegs",
  "most-pegs": "Most pegs",
};

/** @type {Record<string, string>} */
export const TIMES = { "10s": "10 seconds", "60s": "1 minute", "300s": "5 minutes" };

/** @param {string} goal */
export const ignoresFinish = (goal) => goal.endsWith("-pegs");

/** Whether the jumps ahead are already an answer. @param {Game} game @param {string} goal */
export const isAnswered = (game, goal) =>
  game.step < game.line.length && (claimOf(game)?.goal === goal || (goal === "solution" && endsSolved(game)));

/**
 * The game with the solver's line ahead, or else why there is none.
 * @param {Game} game @param {string} goal @param {string} deadline @param {AbortSignal} signal
 * @returns {Promise<{game: Game, proof?: Solver.Proof}>}
 */
export async function solve(game, goal, deadline, signal) {
  const [from, position] = [game.step, positionOf(game)];
  if (goal === "solution" && endsSolved(game)) {
    const words = solutionWords(game.line.length);
    return { game: { ...game, claim: { goal, from, words } } };
  }
  if (ignoresFinish(goal)) await requireRecentSolver();
  const request = {
    problem: await problemOf(ignoresFinish(goal) ? { ...position, finish: [] } : position),
    fewest_moves: goal === "fewest-moves",
    fewest_pegs: goal === "fewest-pegs",
    most_pegs: goal === "most-pegs",
    limits: { deadline },
  };
  const answer = await solver("Solve", request, signal);
  if (answer.proof) return { game, proof: answer.proof };
  const isSettled = goal === "solution" ? answer.status === "SEARCH_STATUS_SOLVED" : answer.optimal;
  const limit = [answer.status, answer.stopped_by].includes("SEARCH_STATUS_MEMORY") ? "memory" : "time";
  const claim = { goal, from, words: claimWords(answer, goal, from), limit: isSettled ? undefined : limit };
  return { game: { ...continued(game, answer.jumps), claim } };
}

/** @param {number} jumps */
const solutionWords = (jumps) => `A solution in ${counted(jumps, "jump")}.`;

/** @param {Solver.SolveResponse} answer @param {string} goal @param {number} from */
function claimWords({ status, jumps, moves, pegs_left, optimal }, goal, from) {
  if (status !== "SEARCH_STATUS_SOLVED") return `None was found. This line leaves ${counted(pegs_left, "peg")}.`;
  if (goal === "solution") return solutionWords(from + jumps.length);
  const figure = `${GOALS[goal]}${from > 0 ? ` after jump ${from}` : ""}: ${ignoresFinish(goal) ? pegs_left : moves}`;
  return `${figure}, ${optimal ? "proved" : "not proved"}.`;
}
