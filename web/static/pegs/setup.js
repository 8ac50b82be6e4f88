// Choosing the problem: a named board, its empty hole and its finish, and the size and lattice of a drawing.

import { card, h } from "../dom.js";
import { boardName } from "./boards.js";
import { newGame, withStart } from "./game.js";
import {
  cellAt,
  DIAGONAL,
  EMPTY,
  holeName,
  holeNamed,
  holesOf,
  resized,
  SQUARE,
  TRIANGULAR,
  withEmpty,
} from "./puzzle.js";
import { choice, field, tick } from "./widgets.js";

/** @import { Puzzle } from "./puzzle.js" */
/** @import { Session } from "./session.js" */

const MOST = { Rows: 128, Columns: 26 };

/** @param {Session} session @param {(start: Puzzle) => Puzzle} make @param {string} [run] */
const amend = (session, make, run) => session.change((game) => withStart(game, make(game.start)), run);

/** @param {Session} session @param {import("./boards.js").Boards} boards */
export function problemCard(session, boards) {
  const { start } = session.game;
  const holes = holesOf(start).map((hole) => [holeName(hole)]);
  const empty = holesOf(start).filter((hole) => cellAt(start, hole) === EMPTY);
  const named = (/** @type {string} */ name) => [holeNamed(start, name) ?? []].flat();

  /** Coming back to the board that a run of keys began on gives its game back. @param {string} name @param {string} [run] */
  const setBoard = (name, run) =>
    session.change((game) => (name === boardName(game.start, boards) ? game : newGame(boards.get(name) ?? start)), run);
  /** @param {string} name @param {string} [run] */
  const setEmpty = (name, run) => amend(session, (start) => withEmpty(start, named(name)), run);
  /** @param {string} name @param {string} [run] */
  const setFinish = (name, run) => amend(session, (start) => ({ ...start, finish: named(name) }), run);
  /** @param {boolean} isOn */
  const setDiagonal = (isOn) => amend(session, (start) => ({ ...start, lattice: isOn ? DIAGONAL : SQUARE }));

  const names = [...boards.keys()].map((name) => [name]);
  const vacancy = empty.length === 1 ? holeName(empty[0]) : undefined;
  const finish = start.finish.length > 1 ? undefined : (start.finish.map(holeName)[0] ?? "anywhere");
  return card(
    "Problem",
    h(
      "div",
      { class: "peg-fields" },
      choice("Board", names, boardName(start, boards), setBoard, "your own"),
      choice("Empty hole", holes, vacancy, setEmpty, empty.length > 0 ? "several" : "none"),
      choice("Finish", [["anywhere"], ...holes], finish, setFinish, "a pattern"),
      tick("Diagonals", start.lattice === DIAGONAL, setDiagonal, start.lattice === TRIANGULAR),
    ),
  );
}

/** @param {Session} session */
export function drawingFields(session) {
  const { rows, lattice } = session.game.start;
  const sizes = Object.entries(MOST).map(([label, max], axis) => {
    /** @param {{target: HTMLInputElement}} event */
    function oninput({ target: { validity, valueAsNumber } }) {
      const size = (/** @type {Puzzle} */ { rows }) => [rows.length, rows[0].cells.length].with(axis, valueAsNumber);
      amend(session, (start) => (validity.valid ? resized(start, size(start)) : start), label);
    }
    const value = [rows.length, rows[0].cells.length][axis];
    // What was typed may be no size. Drawing waits until the focus has arrived where it is going.
    const onblur = () => setTimeout(session.draw);
    return field(label, h("input", { type: "number", min: 1, max, required: true, value, oninput, onblur }));
  });
  const lattices = [
    [lattice === DIAGONAL ? DIAGONAL : SQUARE, "Square"],
    [TRIANGULAR, "Triangular"],
  ];
  /** @param {string} value */
  const setLattice = (value) =>
    amend(session, (start) => ({ ...start, lattice: /** @type {Solver.Lattice} */ (value) }));
  return h("div", { class: "peg-sizes", "data-key": "sizes" }, sizes, choice("Lattice", lattices, lattice, setLattice));
}
