// Where the tiles lie on the table, in half tiles. Arms grow from the middle, and wind to and fro in rows: end 0
// goes left and then up, and end 1 right and then down. With a spinner in the middle, each of four arms has a quarter.

import { halves, isDouble, pipsOf } from "./tile.js";

/** @typedef {{numbers: number[], play: number}} Link A tile from the middle outwards, and which play laid it. */
/** @typedef {Link & {x: number, y: number, turn: number}} Laid */
/**
 * @typedef {object} Arm Where the next tile starts.
 * @property {number} x
 * @property {number} y
 * @property {number} heading -1 for left, 1 for right
 * @property {number} rise the way to its next row
 * @property {number[]} bounds the least and the greatest x
 * @property {boolean} [hasTurned]
 */

/** @param {Link} link */
const reversed = (link) => ({ ...link, numbers: link.numbers.toReversed() });

/** The middle is the first tile, until there is a spinner. @param {Dominoes.Event[]} plays */
function chains(plays) {
  const spinner = plays.findIndex(({ tile = 0, count }) => count !== undefined && isDouble(tile));
  /** @type {Link[][]} */
  const arms = [[], [], [], []];
  /** @type {Link} */
  let middle = { numbers: halves(plays[0].tile ?? 0), play: 0 };
  for (const [play, { tile = 0, end = 0, on }] of plays.entries()) {
    if (on === undefined) continue;
    const link = { numbers: [on, pipsOf(tile) - on], play };
    if (play === spinner) {
      const inwards = arms[end].splice(0).reverse().map(reversed);
      arms[1 - end].unshift(...inwards, end === 0 ? middle : reversed(middle));
      middle = link;
    } else {
      arms[end].push(link);
    }
  }
  return { middle, arms, hasSpinner: spinner >= 0 };
}

/** The tiles, and a free spot beside each end. @param {Dominoes.Event[]} plays @param {number} width */
export function layOut(plays, width) {
  if (plays.length === 0) return { laid: [], spots: [] };
  const { middle, arms, hasSpinner } = chains(plays);
  const isAcross = middle.numbers[0] === middle.numbers[1];
  /** @type {Laid[]} */
  const laid = [{ ...middle, x: 0, y: 0, turn: isAcross ? 90 : 0 }];
  /** @param {number} way @param {number} inner */
  const span = (way, inner) => [way * inner, (way * width) / 2].sort((a, b) => a - b);

  /** @param {Arm} arm @param {Link[]} links */
  function grow(arm, links) {
    for (const link of links) laid.push(extend(arm, link, laid));
    return { x: arm.x + 0.65 * arm.heading, y: arm.y };
  }

  const spots = [-1, 1].map((way, end) => {
    const bounds = span(way, hasSpinner ? 1.5 : -width / 2);
    return grow({ x: way * (isAcross ? 0.5 : 1), y: 0, heading: way, rise: way, bounds }, arms[end]);
  });
  for (const [at, rise] of (hasSpinner ? [-1, 1] : []).entries()) {
    const [first, ...rest] = arms[2 + at];
    if (first) laid.push({ ...first, x: 0, y: 2 * rise, turn: 90 * rise });
    const arm = { x: -rise / 2, y: 2.5 * rise, heading: -rise, rise, bounds: span(-rise, -0.5), hasTurned: true };
    spots.push(first ? grow(arm, rest) : { x: 0, y: 1.65 * rise });
  }
  return { laid, spots };
}

/** Lays a tile at the end of an arm, and moves the arm on. @param {Arm} arm @param {Link} link @param {Laid[]} others */
function extend(arm, link, others) {
  const { x, y, heading, rise, bounds } = arm;
  const room = heading * (bounds[heading > 0 ? 1 : 0] - x);
  // A double lies across the line, except where it would touch a corner or a double of the last row.
  const touches = others.some(
    (other) => other.turn === 90 && other.y === y - 2 * rise && Math.abs(other.x - x - heading / 2) < 1.5,
  );
  const length = link.numbers[0] === link.numbers[1] && !touches && !arm.hasTurned && room >= 4 ? 1 : 2;
  arm.hasTurned = room < length + 1;
  if (!arm.hasTurned) {
    arm.x += heading * length;
    return { ...link, x: x + (heading * length) / 2, y, turn: length === 1 ? 90 : 90 - 90 * heading };
  }
  // A corner stands across the row, and the next row starts beside its far half.
  Object.assign(arm, { x: x + heading, y: y + 2 * rise, heading: -heading });
  return { ...link, x: x + heading / 2, y: y + rise / 2, turn: 90 * rise };
}
