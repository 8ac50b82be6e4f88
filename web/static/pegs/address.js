// The game and the page's settings, as they are written in the address.

import { setQuery } from "../dom.js";
import { atStep, newGame, played, positionOf, withStart } from "./game.js";
import { GOALS, TIMES } from "./goals.js";
import { DIAGONAL, holeName, holeNamed, isLegal, jumpName, resized, SQUARE, TRIANGULAR, withEmpty } from "./puzzle.js";

/** @import { Boards } from "./boards.js" */
/** @import { Game } from "./game.js" */
/** @import { Puzzle } from "./puzzle.js" */
/** @typedef {Record<keyof typeof SETTINGS, string>} Settings */

/** The values of each setting, the usual one first. */
const SETTINGS = {
  goal: Object.keys(GOALS),
  time: Object.keys(TIMES),
  hints: ["on", "off"],
  draw: ["nothing", "board", "finish"],
};
/** @type {Record<string, Solver.Lattice>} */
const LATTICES = { square: SQUARE, triangular: TRIANGULAR, diagonal: DIAGONAL };
/** For the cells -1, 0 and 1. */
const SYMBOLS = "_.x";
/** Browsers limit how often the address may change. */
const MILLISECONDS_BETWEEN_WRITES = 100;

/** Reads as much as makes sense, and says what did not. @param {URLSearchParams} query @param {Boards} boards */
export function readAddress(query, boards) {
  /** @type {string[]} */
  const mistakes = [];
  const part = (/** @type {string} */ name) => query.get(name)?.trim().toLowerCase() ?? "";
  const words = (/** @type {string} */ name) => part(name).match(/[^\s,]+/g) ?? [];

  /** @param {string} name @param {string[]} values */
  function oneOf(name, values) {
    if (values.includes(part(name))) return part(name);
    if (part(name)) mistakes.push(`The address’s “${name}” must be one of ${values.join(", ")}.`);
    return undefined;
  }

  /** @param {string} name @param {Puzzle} puzzle */
  function holes(name, puzzle) {
    const wrong = words(name).find((word) => !holeNamed(puzzle, word));
    if (wrong) mistakes.push(`The address’s “${name}” has ${wrong}, which is no hole of this board.`);
    return wrong ? [] : words(name).flatMap((word) => holeNamed(puzzle, word) ?? []);
  }

  const drawn = fromRows(part("rows"));
  if (part("rows") && !drawn) {
    mistakes.push("The address’s “rows” must be up to 128 rows of 1 to 26 of the signs x . _ with - between them.");
  }
  let start = drawn ?? boards.get(oneOf("board", [...boards.keys()]) ?? "") ?? [...boards.values()][0];
  const [lattice, empty, finish] = [
    oneOf("lattice", Object.keys(LATTICES)),
    holes("empty", start),
    holes("finish", start),
  ];
  if (lattice) start = { ...start, lattice: LATTICES[lattice] };
  if (empty.length > 0) start = withEmpty(start, empty);

  let game = withStart(newGame(start), finish.length > 0 ? { ...start, finish } : start);
  for (const name of words("jumps").flatMap(jumpsOfMove)) {
    const [from, to] = name.split("-").map((word) => holeNamed(start, word));
    if (!from || !to || !isLegal(positionOf(game), { from, to })) {
      mistakes.push(`The address has the jump ${name}, which is not legal there. The jumps before it are kept.`);
      break;
    }
    game = played(game, { from, to });
  }
  if (/^\d+$/.test(part("step"))) game = atStep(game, Number(part("step")));
  else if (part("step") && part("step") !== "last") mistakes.push("The address’s “step” must be a number of jumps.");

  const settings = Object.entries(SETTINGS).map(([name, values]) => [name, oneOf(name, values) ?? values[0]]);
  return { game, settings: /** @type {Settings} */ (Object.fromEntries(settings)), mistakes };
}

/** @param {string} text @returns {Puzzle | undefined} */
function fromRows(text) {
  if (!/^[_.x]{1,26}(-[_.x]{1,26}){0,127}$/.test(text)) return undefined;
  const rows = text.split("-").map((row) => ({ cells: [...row].map((symbol) => SYMBOLS.indexOf(symbol) - 1) }));
  const columns = Math.max(...rows.map(({ cells }) => cells.length));
  return resized({ rows, lattice: SQUARE, finish: [] }, [rows.length, columns]);
}

/** @param {string} move such as "g5-g3-e3" */
function jumpsOfMove(move) {
  const stops = move.split("-");
  return stops.length < 2 ? [move] : stops.slice(1).map((to, at) => `${stops[at]}-${to}`);
}

let [written, timer] = [-Infinity, 0];

/** @param {Game} game @param {Settings} settings */
export function writeAddress(game, settings) {
  clearTimeout(timer);
  const wait = written + MILLISECONDS_BETWEEN_WRITES - performance.now();
  if (wait > 0) {
    timer = setTimeout(() => writeAddress(game, settings), wait);
    return;
  }
  written = performance.now();
  const { start, line, step } = game;
  const unusual = Object.entries(SETTINGS).map(([name, [usual]]) => {
    const value = settings[/** @type {keyof Settings} */ (name)];
    return [name, value === usual ? undefined : value];
  });
  setQuery({
    board: undefined,
    empty: undefined,
    rows: start.rows.map(({ cells }) => cells.map((cell) => SYMBOLS[cell + 1]).join("")).join("-"),
    lattice: Object.keys(LATTICES).find((name) => name !== "square" && LATTICES[name] === start.lattice),
    finish: start.finish.map(holeName).join(" ") || undefined,
    jumps: line.map(jumpName).join(" ") || undefined,
    step: step < line.length ? String(step) : undefined,
    ...Object.fromEntries(unusual),
  });
}
