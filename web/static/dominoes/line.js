// The tiles on the table as a picture, with a mark at each open end.

import { once, svg } from "../dom.js";
import { areAlike } from "./ends.js";
import { layOut } from "./layout.js";
import { tileName, tileShape } from "./tile.js";

/** @import { Position } from "./positions.js" */

const BOTH = new Intl.ListFormat("en-GB");
const MARGIN = 1.1;

/**
 * It is framed for all that the round is known to have, so that it keeps its size from step to step.
 * @param {Pick<Position, "step" | "ends"> & {round: {events: Dominoes.Event[]}}} position
 * @param {number} width in half tiles
 * @param {Map<number, () => unknown>} [offers] by end, what a click on it or on one alike does
 */
export function line({ round: { events }, step, ends }, width, offers) {
  const [plays, known] = [events.slice(0, step), events].map((some) =>
    some.filter(({ action }) => action === "ACTION_PLAY"),
  );
  const [now, last] = [layOut(plays, width), layOut(known, width)];
  const rows = [0, ...[now, last].flatMap(({ laid, spots }) => [...laid, ...spots].map(({ y }) => y))];
  const [top, bottom] = [Math.min(...rows) - MARGIN, Math.max(...rows) + MARGIN];
  const tiles = now.laid.map((tile) => tileShape(tile.numbers, tile, tile.play === plays.length - 1 ? "latest" : ""));
  const marks = ends.map(({ number }, end) => {
    const { x, y } = now.spots[end];
    const offer = offers?.get(ends.findIndex((other) => areAlike(other, ends[end])));
    return svg(
      "g",
      { class: offer ? "end offered" : "end", transform: `translate(${x} ${y})`, onclick: offer && once(offer) },
      svg("circle", { r: 0.5 }),
      svg("text", { transform: "scale(.05)", y: 5.5 }, number),
    );
  });
  const shown = BOTH.format(ends.map(({ number }) => String(number)));
  const label = `The ends show ${shown}. On the table: ${plays.map(({ tile = 0 }) => tileName(tile)).join(", ")}`;
  return svg(
    "svg",
    {
      class: "line",
      viewBox: `${-width / 2 - 0.3} ${top} ${width + 0.6} ${bottom - top}`,
      role: "img",
      "aria-label": plays.length > 0 ? label : "The table is empty",
    },
    tiles,
    marks,
  );
}
