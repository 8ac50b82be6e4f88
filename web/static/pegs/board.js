// A board of buttons. It is one stop for the Tab key, and the arrow keys move within it.

import { h } from "../dom.js";
import { cellAt, cellsOf, holeName, isSame, TRIANGULAR } from "./puzzle.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @typedef {{look?: string, sign?: string, words?: string}} Mark What a hole shows, besides its peg. */

/**
 * @param {Solver.Problem} problem
 * @param {{mark: (hole: Solver.Hole) => Mark, choose: (hole: Solver.Hole) => void, entry?: Solver.Hole, isDrawing?: boolean, last?: Solver.Jump}} options
 * `entry` is where the Tab key enters, and the peg of the `last` jump is seen to move.
 */
export function board(problem, { mark, choose, entry, isDrawing, last }) {
  const holes = cellsOf(problem).filter((hole) => isDrawing || cellAt(problem, hole) >= 0);
  const isStaggered = problem.lattice === TRIANGULAR;
  const point = (/** @type {Solver.Hole} */ { row, column }) =>
    isStaggered ? [column - row / 2, row * Math.sqrt(0.75)] : [column, row];
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const places = holes.map((hole) => point(hole)[axis]);
    return [Math.min(...places), Math.max(...places) - Math.min(...places) + 1];
  });
  const first = holes.find((hole) => isSame(hole, entry)) ?? holes[0];

  /** @param {Solver.Hole} hole */
  function button(hole) {
    const [[x, y], { look = "", sign, words }] = [point(hole), mark(hole)];
    const [content, isFinish] = [["off", "empty", "peg"][cellAt(problem, hole) + 1], isSame(hole, problem.finish)];
    const origin = last && isSame(hole, last.to) && point(last.from);
    const label = [holeName(hole), content === "off" ? "off the board" : content, isFinish && "finish", words]
      .filter(Boolean)
      .join(", ");
    const attributes = {
      class: `hole is-${content} ${look} ${isFinish ? "finish" : ""} ${origin ? "landing" : ""}`,
      "aria-label": label,
      title: holeName(hole),
      "data-key": holeName(hole),
      tabindex: hole === first ? 0 : -1,
      onclick: () => choose(hole),
      onkeydown: (/** @type {KeyboardEvent} */ event) => step(hole, event),
    };
    const place = {
      "--x": x - left,
      "--y": y - top,
      "--dx": origin ? origin[0] - x : 0,
      "--dy": origin ? origin[1] - y : 0,
    };
    return h("button", { ...attributes, ...place }, h("span", {}, sign));
  }

  /** To the nearest hole in an arrow's direction. @param {Solver.Hole} from @param {KeyboardEvent} event */
  function step(from, event) {
    const way = ARROWS[event.key];
    if (!way) return;
    event.preventDefault();
    const ahead = (/** @type {Solver.Hole} */ { row, column }) =>
      (row - from.row) * way[0] + (column - from.column) * way[1];
    const cost = (/** @type {Solver.Hole} */ hole) =>
      ahead(hole) + 3 * Math.abs((hole.row - from.row) * way[1] + (hole.column - from.column) * way[0]);
    const [next] = holes.filter((hole) => ahead(hole) > 0).sort((a, b) => cost(a) - cost(b));
    if (!next) return;
    buttons.forEach((one, at) => (one.tabIndex = holes[at] === next ? 0 : -1));
    buttons[holes.indexOf(next)].focus();
  }

  const buttons = holes.map(button);
  /** @param {string} kind @param {Map<string, number>} places by text */
  const axis = (kind, places) =>
    [...places].map(([text, at]) => h("span", { class: `axis ${kind}`, "aria-hidden": "true", "--at": at }, text));
  const digits = axis("digit", new Map(holes.map((hole) => [holeName(hole).slice(1), point(hole)[1] - top])));
  const letters = !isStaggered && axis("letter", new Map(holes.map((hole) => [holeName(hole)[0], hole.column - left])));
  return h(
    "div",
    { class: "wood" },
    h(
      "div",
      { class: "board", role: "group", "aria-label": "Board", "--width": width, "--height": height },
      buttons,
      digits,
      letters,
    ),
  );
}
