// Choosing a start: a named board, its finish, and the size and lattice of a drawing.

import { h } from "../dom.js";
import { field, select } from "../fields.js";
import { cellAt, cellsOf, holeName, holeNamed, SQUARE, toQuery, TRIANGULAR } from "./puzzle.js";

const SIZES = Object.fromEntries(Array.from({ length: 26 }, (_, at) => [at + 1, String(at + 1)]));

/** @param {HTMLSelectElement} control @param {string} key @param {(value: string) => void} change */
function wired(control, key, change) {
  control.dataset.key = key;
  control.addEventListener("change", () => change(control.value));
  return control;
}

/** @param {Solver.Problem} start @param {Solver.NamedBoard[]} boards @param {boolean} isDrawing @param {(start: Solver.Problem) => void} change */
export function setup(start, boards, isDrawing, change) {
  const shape = (/** @type {Solver.Problem} */ problem) =>
    JSON.stringify({ ...toQuery(problem, []), finish: undefined });
  const named = boards.find(({ problem }) => shape(problem) === shape(start));
  const names = select(
    { ...(!named && { "": "Your own" }), ...Object.fromEntries(boards.map(({ name }) => [name, name])) },
    named?.name,
  );
  const holes = cellsOf(start)
    .filter((hole) => cellAt(start, hole) >= 0)
    .map(holeName);
  const finishes = select(
    { "": "anywhere", ...Object.fromEntries(holes.map((name) => [name, name])) },
    start.finish && holeName(start.finish),
  );
  const usual = h(
    "div",
    { class: "pair" },
    field(
      "Board",
      wired(names, "board", (name) => change(boards.find((board) => board.name === name)?.problem ?? start)),
    ),
    field(
      "Finish",
      wired(finishes, "finish", (name) => change({ ...start, finish: name ? holeNamed(name) : undefined })),
    ),
  );
  if (!isDrawing) return [usual];

  const size = [start.rows.length, start.rows[0].cells.length];
  const sizes = ["Rows", "Columns"].map((label, axis) => {
    const input = select(SIZES, String(size[axis]));
    return field(
      label,
      wired(input, label, (value) => change(resized(start, size.with(axis, Number(value))))),
    );
  });
  const lattices = select({ [SQUARE]: "Square", [TRIANGULAR]: "Triangular" }, start.lattice);
  return [
    usual,
    h("div", { class: "pair" }, sizes),
    field(
      "Lattice",
      wired(lattices, "lattice", (lattice) => change({ ...start, lattice })),
    ),
  ];
}

/** @param {Solver.Problem} problem @param {number[]} size @returns {Solver.Problem} */
function resized(problem, [rows, columns]) {
  const cells = (/** @type {number} */ row) =>
    Array.from({ length: columns }, (_, column) => cellAt(problem, { row, column }));
  return { ...problem, rows: Array.from({ length: rows }, (_, row) => ({ cells: cells(row) })) };
}
