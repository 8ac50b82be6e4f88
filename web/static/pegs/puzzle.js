// Positions of peg solitaire, and their rules.

/**
 * @typedef {object} Puzzle
 * @property {Solver.Row[]} rows
 * @property {Solver.Lattice} lattice
 * @property {Solver.Hole[]} finish The holes on which the pegs must end. None means one peg anywhere.
 */

export const SQUARE = "LATTICE_SQUARE";
export const TRIANGULAR = "LATTICE_TRIANGULAR";
export const DIAGONAL = "LATTICE_DIAGONAL";
export const [OFF, EMPTY, PEG] = [-1, 0, 1];

/** @param {Solver.Hole} hole */
export const holeName = ({ row, column }) => `${String.fromCharCode(97 + column)}${row + 1}`;

/** @param {Solver.Hole[]} holes */
export const holeNames = (holes) => holes.map(holeName).join(", ");

/** @param {Solver.Jump} jump */
export const jumpName = ({ from, to }) => `${holeName(from)}-${holeName(to)}`;

/** @param {Solver.Hole} a @param {Solver.Hole} [b] */
export const isSame = (a, b) => a.row === b?.row && a.column === b.column;

/** @param {Solver.Jump} a @param {Solver.Jump} [b] */
export const isSameJump = (a, b) => isSame(a.from, b?.from) && isSame(a.to, b?.to);

/** @param {Solver.Hole} hole @param {Solver.Hole[]} holes */
export const isAmong = (hole, holes) => holes.some((other) => isSame(hole, other));

/** @param {Puzzle} puzzle @param {Solver.Hole} hole */
export const cellAt = ({ rows }, { row, column }) => rows[row]?.cells[column] ?? OFF;

/** Every cell of the matrix, in reading order. @param {Puzzle} puzzle @returns {Solver.Hole[]} */
export const cellsOf = ({ rows }) => rows.flatMap(({ cells }, row) => cells.map((_, column) => ({ row, column })));

/** @param {Puzzle} puzzle */
export const holesOf = (puzzle) => cellsOf(puzzle).filter((hole) => cellAt(puzzle, hole) !== OFF);

/** @param {Puzzle} puzzle */
export const pegsOf = (puzzle) => cellsOf(puzzle).filter((hole) => cellAt(puzzle, hole) === PEG);

/** A hole by its name, or by its number from 1 in reading order. @param {Puzzle} puzzle @param {string} name */
export const holeNamed = (puzzle, name) =>
  holesOf(puzzle).find((hole, at) => name === holeName(hole) || name === String(at + 1));

/** @param {Puzzle} puzzle @param {Solver.Hole} hole @param {number} value @returns {Puzzle} */
export function withCell(puzzle, { row, column }, value) {
  return { ...puzzle, rows: puzzle.rows.with(row, { cells: puzzle.rows[row].cells.with(column, value) }) };
}

/** The same board, full but for these holes. @param {Puzzle} puzzle @param {Solver.Hole[]} empty */
export const withEmpty = (puzzle, empty) =>
  holesOf(puzzle).reduce((now, hole) => withCell(now, hole, isAmong(hole, empty) ? EMPTY : PEG), puzzle);

/** @param {Puzzle} puzzle @param {number[]} size rows and columns @returns {Puzzle} */
export function resized(puzzle, [rows, columns]) {
  const cells = (/** @type {number} */ row) =>
    Array.from({ length: columns }, (_, column) => cellAt(puzzle, { row, column }));
  return { ...puzzle, rows: Array.from({ length: rows }, (_, row) => ({ cells: cells(row) })) };
}

/** @param {Solver.Jump} jump @returns {Solver.Hole} */
const middle = ({ from, to }) => ({ row: (from.row + to.row) / 2, column: (from.column + to.column) / 2 });

/** @param {Puzzle} puzzle @param {Solver.Jump} jump */
export function isLegal(puzzle, jump) {
  const [down, right] = [jump.to.row - jump.from.row, jump.to.column - jump.from.column];
  const isInLine =
    down * right === 0 || puzzle.lattice === DIAGONAL || (puzzle.lattice === TRIANGULAR && down === right);
  return (
    isInLine &&
    [down, right].every((length) => length === 0 || Math.abs(length) === 2) &&
    [PEG, PEG, EMPTY].every((cell, at) => cellAt(puzzle, [jump.from, middle(jump), jump.to][at]) === cell)
  );
}

/** @param {Puzzle} puzzle @returns {Solver.Jump[]} */
export function legalJumps(puzzle) {
  const ways = [-2, 0, 2].flatMap((down) => [-2, 0, 2].map((right) => [down, right]));
  return pegsOf(puzzle)
    .flatMap((from) =>
      ways.map(([down, right]) => ({ from, to: { row: from.row + down, column: from.column + right } })),
    )
    .filter((jump) => isLegal(puzzle, jump));
}

/** @param {Puzzle} puzzle @param {Solver.Jump} jump */
export const after = (puzzle, jump) =>
  withCell(withCell(withCell(puzzle, jump.from, EMPTY), middle(jump), EMPTY), jump.to, PEG);

/** @param {Puzzle} puzzle */
export function isSolved(puzzle) {
  const pegs = pegsOf(puzzle);
  return pegs.length === (puzzle.finish.length || 1) && puzzle.finish.every((hole) => isAmong(hole, pegs));
}

/** The same text for the same puzzle. @param {Puzzle} puzzle */
export const keyOf = ({ rows, lattice, finish }) => JSON.stringify([rows, lattice, holeNames(finish)]);
