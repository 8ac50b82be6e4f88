// Positions of peg solitaire, and how they are written in an address.

export const SQUARE = "LATTICE_SQUARE";
export const TRIANGULAR = "LATTICE_TRIANGULAR";
/** For the cells -1, 0 and 1. */
const SYMBOLS = "_.x";

/** @param {Solver.Hole} hole */
export const holeName = ({ row, column }) => `${String.fromCharCode(97 + column)}${row + 1}`;

/** @param {string} name @returns {Solver.Hole} */
export const holeNamed = (name) => ({ row: Number(name.slice(1)) - 1, column: name.charCodeAt(0) - 97 });

/** @param {Solver.Jump} jump */
export const jumpName = ({ from, to }) => `${holeName(from)}-${holeName(to)}`;

/** @param {Solver.Hole} a @param {Solver.Hole} [b] */
export const isSame = (a, b) => a.row === b?.row && a.column === b.column;

/** -1 off the board, 0 for an empty hole, 1 for a peg. @param {Solver.Problem} problem @param {Solver.Hole} hole */
export const cellAt = ({ rows }, { row, column }) => rows[row]?.cells[column] ?? -1;

/** Every cell of the matrix. @param {Solver.Problem} problem @returns {Solver.Hole[]} */
export const cellsOf = ({ rows }) => rows.flatMap(({ cells }, row) => cells.map((_, column) => ({ row, column })));

/** @param {Solver.Problem} problem */
export const pegsOf = (problem) => cellsOf(problem).filter((hole) => cellAt(problem, hole) === 1);

/** @param {Solver.Problem} problem @param {Solver.Hole} hole @param {number} value @returns {Solver.Problem} */
export function withCell(problem, { row, column }, value) {
  return { ...problem, rows: problem.rows.with(row, { cells: problem.rows[row].cells.with(column, value) }) };
}

/** @param {Solver.Jump} jump @returns {Solver.Hole} */
const middle = ({ from, to }) => ({ row: (from.row + to.row) / 2, column: (from.column + to.column) / 2 });

/** @param {Solver.Problem} problem @returns {Solver.Jump[]} */
export function legalJumps(problem) {
  const ways = [
    [-2, 0],
    [0, -2],
    [0, 2],
    [2, 0],
    ...(problem.lattice === TRIANGULAR
      ? [
          [-2, -2],
          [2, 2],
        ]
      : []),
  ];
  const jumps = pegsOf(problem).flatMap((from) =>
    ways.map(([down, right]) => ({ from, to: { row: from.row + down, column: from.column + right } })),
  );
  return jumps.filter((jump) => cellAt(problem, middle(jump)) === 1 && cellAt(problem, jump.to) === 0);
}

/** @param {Solver.Problem} problem @param {Solver.Jump} jump */
export const after = (problem, jump) =>
  withCell(withCell(withCell(problem, jump.from, 0), middle(jump), 0), jump.to, 1);

/** @param {Solver.Problem} problem */
export function isSolved(problem) {
  const pegs = pegsOf(problem);
  return pegs.length === 1 && (!problem.finish || isSame(pegs[0], problem.finish));
}

/** @param {Solver.Problem} start @param {Solver.Jump[]} jumps */
export function toQuery({ rows, lattice, finish }, jumps) {
  return {
    rows: rows.map(({ cells }) => cells.map((cell) => SYMBOLS[cell + 1]).join("")).join("-"),
    lattice: lattice === TRIANGULAR ? "triangular" : undefined,
    finish: finish && holeName(finish),
    jumps: jumps.map(jumpName).join(" ") || undefined,
  };
}

/** @param {URLSearchParams} query @returns {{start: Solver.Problem, jumps: Solver.Jump[]} | undefined} */
export function fromQuery(query) {
  const [text, finish] = [query.get("rows"), query.get("finish")];
  if (text === null) return undefined;
  if (!/^[_.x]{1,26}(-[_.x]{1,26}){0,127}$/.test(text)) throw new Error("The address does not hold a board.");
  const rows = text.split("-").map((row) => ({ cells: [...row].map((symbol) => SYMBOLS.indexOf(symbol) - 1) }));
  const start = {
    rows,
    lattice: query.get("lattice") === "triangular" ? TRIANGULAR : SQUARE,
    finish: finish ? holeNamed(finish) : undefined,
  };
  /** @type {Solver.Jump[]} */
  const jumps = [];
  for (const name of query.get("jumps")?.split(" ") ?? []) {
    const jump = legalJumps(jumps.reduce(after, start)).find((legal) => jumpName(legal) === name);
    if (!jump) throw new Error(`The address has the jump ${name}, which is not legal there.`);
    jumps.push(jump);
  }
  return { start, jumps };
}
