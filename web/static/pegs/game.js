// A game is all that Undo takes back: a start, a line of jumps, and how far along it the board is. It is never changed in place.

import { after, holesOf, isAmong, isLegal, isSameJump, isSolved, keyOf } from "./puzzle.js";

/** @import { Puzzle } from "./puzzle.js" */

/**
 * @typedef {object} Game
 * @property {Puzzle} start
 * @property {Solver.Jump[]} line
 * @property {number} step How many of the jumps are made.
 * @property {{goal: string, from: number, words: string, limit?: string}} [claim]
 * What the solver said of the line after the step `from`, and the limit that stopped it short, if any.
 */

/** @param {Puzzle} start @returns {Game} */
export const newGame = (start) => ({ start, line: [], step: 0 });

/** @param {Game} game */
export const positionOf = ({ start, line, step }) => line.slice(0, step).reduce(after, start);

/** @param {Game} game */
export const endsSolved = ({ start, line }) => isSolved(line.reduce(after, start));

/** The claim, if it is about the jumps that lie ahead. @param {Game} game */
export const claimOf = ({ claim, step }) => (claim && step >= claim.from ? claim : undefined);

/** @param {Game} game @param {number} step @returns {Game} */
export const atStep = (game, step) => ({ ...game, step: Math.max(0, Math.min(step, game.line.length)) });

/** With other jumps ahead. @param {Game} game @param {Solver.Jump[]} jumps @returns {Game} */
export const continued = ({ start, line, step }, jumps) => ({ start, line: [...line.slice(0, step), ...jumps], step });

/** The line's own next jump keeps the rest of it. @param {Game} game @param {Solver.Jump} jump */
export const played = (game, jump) =>
  atStep(isSameJump(jump, game.line[game.step]) ? game : continued(game, [jump]), game.step + 1);

/** Keeps the jumps as far as they are still legal. @param {Game} game @param {Puzzle} changed @returns {Game} */
export function withStart(game, changed) {
  const start = { ...changed, finish: holesOf(changed).filter((hole) => isAmong(hole, changed.finish)) };
  if (keyOf(start) === keyOf(game.start)) return game;
  const line = [];
  let now = start;
  for (const jump of game.line) {
    if (!isLegal(now, jump)) break;
    now = after(now, jump);
    line.push(jump);
  }
  return atStep({ start, line, step: 0 }, game.step);
}
