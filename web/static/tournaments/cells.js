// The cells of a cross table.

import { h } from "../dom.js";
import { grouped } from "../text.js";

/** @typedef {{agent: string, opponent: string, won: number, lost: number, rate?: Arena.Estimate}} Cell */

/** The rows and columns that a key moves by. @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {string | null} agent @param {string | null} opponent */
export const keyOf = (agent, opponent) => JSON.stringify([agent, opponent]);

/** @param {number} rate */
const percent = (rate) => (100 * rate).toFixed(1);

/** @param {Arena.Tournament} tournament */
export function cellsOf({ pairings }) {
  /** @type {Cell[]} */
  const cells = pairings.flatMap(({ a, b, wins_a, wins_b, win_rate_a: rate }) => {
    const reverse = rate && { value: 1 - rate.value, low: 1 - rate.high, high: 1 - rate.low };
    return [
      { agent: a, opponent: b, won: wins_a, lost: wins_b, rate },
      { agent: b, opponent: a, won: wins_b, lost: wins_a, rate: reverse },
    ];
  });
  return new Map(cells.map((cell) => [keyOf(cell.agent, cell.opponent), cell]));
}

/** In two lines. @param {Cell} cell */
export const result = ({ won, lost, rate }) => [
  rate ? `${percent(rate.value)}% (${percent(rate.low)} to ${percent(rate.high)})` : "no result yet",
  `${grouped(won)} won, ${grouped(lost)} lost`,
];

/** @param {Cell} cell @param {import("../dom.js").Attributes} attributes */
export function cellButton(cell, attributes) {
  const { agent, opponent, rate } = cell;
  const tone = rate && `${rate.value > 0.5 ? "ahead" : "behind"} ${rate.low <= 0.5 && rate.high >= 0.5 ? "even" : ""}`;
  const looks = { class: tone, "--strength": rate ? (2 * Math.abs(rate.value - 0.5)).toFixed(2) : 0 };
  const names = {
    title: `${agent} against ${opponent}`,
    "aria-label": `${agent} against ${opponent}: ${result(cell).join(", ")}`,
  };
  return h("button", { ...looks, ...names, ...attributes }, rate ? percent(rate.value) : "–");
}

/** The arrow keys go to the next cell that has a pairing. @param {KeyboardEvent} event */
export function step(event) {
  const from = event.target instanceof Element && event.target.closest("td");
  if (!from || !ARROWS[event.key] || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = ARROWS[event.key];
  const [rows, { rowIndex }] = [from.closest("table")?.rows, /** @type {HTMLTableRowElement} */ (from.parentElement)];
  for (let far = 1; ; far++) {
    const cell = rows?.[rowIndex + far * down]?.cells[from.cellIndex + far * right];
    const button = cell?.querySelector("button");
    button?.focus({ preventScroll: true });
    button?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (!cell || button) return;
  }
}
