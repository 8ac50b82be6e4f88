// A tile as a picture. Half a tile is one unit long.

import { h, svg } from "../dom.js";

/** By number: its pips on a grid of three by three, for a tile that lies on its side. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "012678", "0124678", "01235678", "012345678"].map((spots) =>
  Array.from(spots, Number),
);

/** @param {number} tile as the contracts write it: 61 is 6-1 @returns {[number, number]} */
export const halves = (tile) => [Math.floor(tile / 10), tile % 10];

/** @param {number} tile */
export const tileName = (tile) => halves(tile).join("-");

/** Text in which no line breaks within a tile's name. @param {string} text */
export const unbroken = (text) =>
  text.split(/\b(\d-\d)\b/).map((part, at) => (at % 2 === 0 ? part : h("span", { class: "unbroken" }, part)));

/** @param {number} tile */
export const isDouble = (tile) => tile % 11 === 0;

/** @param {number} tile */
export const pipsOf = (tile) => halves(tile)[0] + halves(tile)[1];

/**
 * Centred on a point, with its first number at the left until it is turned.
 * @param {number[] | null} numbers null for one that lies face down @param {{x: number, y: number, turn: number}} place
 * @param {string} [mark] a class
 */
export function tileShape(numbers, { x, y, turn }, mark = "") {
  const outline = { x: -0.95, y: -0.465, width: 1.9, height: 0.93, rx: 0.13 };
  const pips = (numbers ?? []).map((number, half) =>
    PIPS[number].map((spot) =>
      svg("circle", {
        class: `pip of-${number}`,
        r: 0.088,
        cx: (half - 0.5) * 0.96 + ((spot % 3) - 1) * 0.235,
        cy: (Math.floor(spot / 3) - 1) * 0.235,
      }),
    ),
  );
  const marks = numbers
    ? [svg("path", { class: "groove", d: "M0-.36v.72" }), svg("circle", { class: "rivet", r: 0.05 })]
    : [svg("rect", { class: "inlay", x: -0.8, y: -0.3, width: 1.6, height: 0.6, rx: 0.07 })];
  return svg(
    "g",
    { class: numbers ? `tile ${mark}` : "tile hidden" },
    svg("rect", { class: "edge", ...outline, transform: `translate(${x} ${y + 0.05}) rotate(${turn})` }),
    svg(
      "g",
      { transform: `translate(${x} ${y}) rotate(${turn})` },
      svg("rect", { class: "face", ...outline }),
      marks,
      pips,
    ),
  );
}

/** A tile in a hand. @param {number | null} tile */
export function uprightTile(tile) {
  const label = tile === null ? { "aria-hidden": "true" } : { role: "img", "aria-label": tileName(tile) };
  return svg(
    "svg",
    { viewBox: "-.5 -1 1 2.06", ...label },
    tileShape(tile === null ? null : halves(tile), { x: 0, y: 0, turn: 90 }),
  );
}
