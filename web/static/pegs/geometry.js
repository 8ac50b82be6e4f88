// Where holes lie in a drawing, in units of the distance between two neighbours.

import { TRIANGULAR } from "./puzzle.js";

/** `place` is a hole's centre, from the top left corner. @param {Solver.Hole[]} holes @param {Solver.Lattice} lattice */
export function layout(holes, lattice) {
  const point = (/** @type {Solver.Hole} */ { row, column }) =>
    lattice === TRIANGULAR ? [column - row / 2, row * Math.sqrt(0.75)] : [column, row];
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const places = holes.length > 0 ? holes.map((hole) => point(hole)[axis]) : [0];
    return [Math.min(...places), Math.max(...places) - Math.min(...places) + 1];
  });
  const place = (/** @type {Solver.Hole} */ hole) => [point(hole)[0] - left + 0.5, point(hole)[1] - top + 0.5];
  return { width, height, place };
}

/** The nearest hole in a direction. @param {Solver.Hole[]} holes @param {Solver.Hole} from @param {number[]} way */
export function neighbour(holes, from, [down, right]) {
  const ahead = (/** @type {Solver.Hole} */ { row, column }) =>
    (row - from.row) * down + (column - from.column) * right;
  const cost = (/** @type {Solver.Hole} */ hole) =>
    ahead(hole) + 3 * Math.abs((hole.row - from.row) * right + (hole.column - from.column) * down);
  return holes
    .filter((hole) => ahead(hole) > 0)
    .sort((a, b) => cost(a) - cost(b))
    .at(0);
}
