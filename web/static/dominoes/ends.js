// The open ends of the table, by their index in the contracts.

import { halves, isDouble, pipsOf, tileName } from "./tile.js";

/**
 * @typedef {object} End
 * @property {number} number what it shows
 * @property {number} tile the one that shows it
 * @property {number} count what it adds to the count, where ends are counted
 * @property {boolean} isBare whether it is a side of the spinner with no tile on it
 */
/** @typedef {{ends: End[], spinner?: number}} Ends */

/** @param {Ends} before @param {Dominoes.Event} play @returns {Ends} */
export function endsAfter({ ends, spinner }, { tile = 0, end = 0, on, count }) {
  const isCounted = count !== undefined;
  const isBare = isCounted && spinner === undefined && isDouble(tile);
  /** @param {number} number @returns {End} */
  const showing = (number) => ({ number, tile, isBare, count: !isCounted ? 0 : isDouble(tile) ? 2 * number : number });
  const after = on === undefined ? halves(tile).map(showing) : ends.with(end, showing(pipsOf(tile) - on));
  if (spinner !== undefined && after.length === 2 && !after.some(({ isBare }) => isBare)) {
    const side = { number: halves(spinner)[0], tile: spinner, count: 0, isBare: false };
    after.push(side, side);
  }
  return { ends: after, spinner: isBare ? tile : spinner };
}

/** What the count is the sum of. A spinner that lies alone is both ends, and counts once. @param {End[]} ends */
export const counts = (ends) =>
  ends.slice(ends.every(({ isBare }) => isBare) ? 1 : 0).flatMap(({ count }) => count || []);

/** Such ends give one move. @param {End} a @param {End} b */
export const areAlike = (a, b) => a.number === b.number && a.count === b.count && a.isBare === b.isBare;

/** @param {number[]} hand @param {End[]} ends */
export function countMoves(hand, ends) {
  if (ends.length === 0) return hand.length;
  const distinct = ends.filter((end, at) => ends.findIndex((other) => areAlike(end, other)) === at);
  return distinct.flatMap(({ number }) => hand.filter((tile) => halves(tile).includes(number))).length;
}

/** Such as "6", or "6 of 6-1" if another end shows a 6 too and differs. @param {End[]} ends @param {number} index */
export function endName(ends, index) {
  const end = ends[index];
  const hasTwin = ends.some((other) => other.number === end.number && !areAlike(other, end));
  return hasTwin ? `${end.number} of ${tileName(end.tile)}` : String(end.number);
}
