// A position: the hands, the line, the stock and the score.

import { h } from "../dom.js";
import { counted } from "../text.js";
import { line } from "./line.js";
import { describe } from "./positions.js";
import { uprightTile } from "./tile.js";

/** @typedef {import("./positions.js").Position} Position @typedef {import("./positions.js").Sight} Sight */

/** A narrow table turns its line sooner, so pages draw again when this changes. */
export const NARROW = matchMedia("(max-width: 700px)");

/**
 * @param {Position} position @param {Sight} sight
 * @param {{turn?: number, own?: (tile: number) => Element}} options the seat to move, and how to draw the viewer's tiles
 */
export function felt({ round, step, hands, stock }, { names, viewer }, { turn, own = uprightTile }) {
  /** @param {number} seat */
  function hand(seat) {
    const isOpen = viewer === undefined || viewer === seat;
    const tiles = hands[seat].map((tile) =>
      tile !== null && seat === viewer ? own(tile) : uprightTile(isOpen ? tile : null),
    );
    const label = h(
      "p",
      { class: "name" },
      seat === turn && h("span", { role: "img", "aria-label": "to move:" }, "▶ "),
      h("strong", {}, names[seat]),
      h("span", { class: "count" }, counted(tiles.length, "tile")),
    );
    return h(
      "div",
      { class: "hand", role: "group", "aria-label": names[seat] },
      label,
      h("div", { class: "tiles" }, tiles),
    );
  }
  const [near, ...others] = hands.map((_, turns) => hand(((viewer ?? 0) + turns) % hands.length));
  const isPlay = (/** @type {Dominoes.Event} */ { action }) => action === "ACTION_PLAY";
  return h(
    "div",
    { class: "felt" },
    h("div", { class: "far" }, others),
    line(round.events.filter(isPlay), round.events.slice(0, step).filter(isPlay).length, NARROW.matches ? 12 : 22),
    h("div", { class: "near" }, near),
    round.stock > 0 && h("p", { class: "stock" }, `Stock ${stock}`),
  );
}

/** @param {Position} position @param {string[]} sides @param {Dominoes.Rules} rules */
export function scoreboard({ scores, number }, sides, { name, target }) {
  const side = (/** @type {number} */ at) =>
    h("div", {}, h("b", {}, scores[at]), h("span", { class: "name" }, sides[at]));
  return [
    h("div", { class: "score" }, side(0), side(1)),
    h("p", { class: "note centred" }, `Round ${number + 1} of ${name}, first to ${target}`),
  ];
}

/** The round so far, newest first. @param {Position} position @param {Sight} sight */
export function log({ round, step }, sight) {
  const items = round.events.slice(0, step).map((event) => h("li", { class: "name" }, describe(event, sight)));
  return h(
    "ol",
    { class: "log", reversed: true, tabindex: 0, "aria-label": "This round, newest first", "data-key": "log" },
    items.reverse(),
  );
}
