// The line of tiles on the table. It grows both ways from the first tile, and turns at the table's sides:
// end 0 goes left and then up, and end 1 right and then down.

import { svg } from "../dom.js";
import { halves, tileName, tileShape } from "./tile.js";

const LEAST_HEIGHT = 7;

/** @typedef {{numbers: number[], x: number, y: number, turn: number}} Laid */
/** @typedef {{x: number, y: number, heading: number, rise: number, hasTurned: boolean, shows: number}} Arm */

/** @param {Dominoes.Event[]} plays @param {number} width in half tiles */
function layOut(plays, width) {
  /** @type {Laid[]} */
  const laid = [];
  /** @type {Arm[]} */
  let arms = [];
  for (const { tile = 0, end = 0, on } of plays) {
    const [high, low] = halves(tile);
    if (on === undefined) {
      const reach = high === low ? 0.5 : 1;
      laid.push({ numbers: [high, low], x: 0, y: 0, turn: high === low ? 90 : 0 });
      arms = [-1, 1].map((way) => ({
        x: way * reach,
        y: 0,
        heading: way,
        rise: way,
        hasTurned: false,
        shows: way < 0 ? high : low,
      }));
    } else {
      laid.push(extend(arms[end], [on, high + low - on], width, laid));
    }
  }
  return { laid, arms };
}

/**
 * Lays a tile at the end of an arm, and moves the arm on.
 * @param {Arm} arm @param {number[]} numbers @param {number} width @param {Laid[]} others
 */
function extend(arm, numbers, width, others) {
  const { x, y, heading, rise } = arm;
  // A double lies across the line, except where it would touch a corner or a double of the last row.
  const touches = others.some(
    (other) => other.turn === 90 && other.y === y - 2 * rise && Math.abs(other.x - x - heading / 2) < 1.5,
  );
  const isNearCorner = arm.hasTurned || heading * x + 4 > width / 2;
  const length = numbers[0] === numbers[1] && !touches && !isNearCorner ? 1 : 2;
  const fits = heading * x + length + 1 <= width / 2;
  Object.assign(arm, { shows: numbers[1], hasTurned: !fits });
  if (fits) {
    arm.x += heading * length;
    return { numbers, x: x + (heading * length) / 2, y, turn: length === 1 ? 90 : 90 - 90 * heading };
  }
  // A corner stands across the row, and the next row starts beside its far half.
  Object.assign(arm, { x: x + heading, y: y + 2 * rise, heading: -heading });
  return { numbers, x: x + heading / 2, y: y + rise / 2, turn: 90 * rise };
}

/**
 * @param {Dominoes.Event[]} plays all that the round is known to have, so that the picture keeps its size
 * @param {number} count how many of them are on the table @param {number} width in half tiles
 */
export function line(plays, count, width) {
  const rows = [0, ...layOut(plays, width).arms.map(({ y }) => y)];
  const [top, bottom] = [Math.min(...rows) - 1.3, Math.max(...rows) + 1.3];
  const height = Math.max(bottom - top, LEAST_HEIGHT);
  const from = Math.min(Math.max(-height / 2, bottom - height), top);
  const { laid, arms } = layOut(plays.slice(0, count), width);
  const tiles = laid.map((tile) => tileShape(tile.numbers, tile));
  tiles.at(-1)?.classList.add("latest");
  const names = plays.slice(0, count).map(({ tile = 0 }) => tileName(tile));
  const label =
    count > 0
      ? `The ends show ${arms[0].shows} and ${arms[1].shows}. On the table: ${names.join(", ")}`
      : "The table is empty";
  return svg(
    "svg",
    {
      class: "line",
      viewBox: `${-width / 2 - 0.2} ${from} ${width + 0.4} ${height}`,
      role: "img",
      "aria-label": label,
    },
    tiles,
  );
}
