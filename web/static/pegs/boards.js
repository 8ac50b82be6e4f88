// The named boards and puzzles.

import { solver } from "../api.js";
import { holesOf, pegsOf, TRIANGULAR, withEmpty } from "./puzzle.js";

/** @import { Puzzle } from "./puzzle.js" */
/** @typedef {Map<string, Puzzle>} Boards */

/** The solver's, and the start that the paper draws, which has no solution. @returns {Promise<Boards>} */
export async function listBoards() {
  const boards = new Map();
  for (const { name, problem } of (await solver("ListBoards")).boards) {
    const puzzle = { rows: problem.rows, lattice: problem.lattice, finish: problem.finish ? [problem.finish] : [] };
    boards.set(name, puzzle);
    if (name === "european") boards.set("european-centre", withEmpty(puzzle, [{ row: 3, column: 3 }]));
  }
  return boards;
}

/** The name of this very start or, if just one hole is empty, of its board. @param {Puzzle} start @param {Boards} boards */
export function boardName(start, boards) {
  const picture = (/** @type {Puzzle} */ { rows, lattice }) => JSON.stringify([rows, lattice === TRIANGULAR]);
  const find = (/** @type {(puzzle: Puzzle) => string} */ text) =>
    [...boards].find(([, puzzle]) => text(puzzle) === text(start))?.[0];
  const hasOneEmpty = holesOf(start).length === pegsOf(start).length + 1;
  return find(picture) ?? (hasOneEmpty ? find((puzzle) => picture(withEmpty(puzzle, []))) : undefined);
}
