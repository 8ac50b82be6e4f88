// A position: the hands, the line, the stock and the score.

import { h, note } from "../dom.js";
import { counted } from "../text.js";
import { counts } from "./ends.js";
import { line } from "./line.js";
import { isKnown } from "./positions.js";
import { ruleSet } from "./rule-sets.js";
import { weight } from "./settlement.js";
import { leading, shortened } from "./sight.js";
import { unbroken, uprightTile } from "./tile.js";
import { describe, isForced } from "./words.js";

/** @import { Position } from "./positions.js" */
/** @import { Sight } from "./sight.js" */

/** The line turns sooner on a narrow and tall table, so a page draws again when its size changes. @param {Dominoes.Rules} rules */
function lineWidth({ name, highest_number }) {
  const isLarge = highest_number > 6 || ruleSet(name).scoring === "fives";
  if (innerWidth > 700) return innerHeight > 500 ? (isLarge ? 26 : 22) : isLarge ? 32 : 26;
  return innerHeight > 620 ? (isLarge ? 18 : 14) : isLarge ? 22 : 16;
}

/**
 * @param {Position} position @param {Sight} sight
 * @param {{turn?: number, own?: (tile: number) => Element, offers?: Map<number, () => unknown>}} options
 *   the seat to move, how to draw the near seat's tiles, and the ends that can be clicked
 */
export function felt(position, { names, near, open }, { turn, own = uprightTile, offers }) {
  const { hands, hasEnded, rules } = position;
  /** @param {number} seat */
  const isOpen = (seat) => hasEnded || open.includes(seat);

  /** @param {number} seat */
  function hand(seat) {
    const [tiles, name] = [hands[seat], leading(names[seat])];
    const shown = tiles.map((tile) =>
      tile === null || !isOpen(seat) ? uprightTile(null) : seat === near ? own(tile) : uprightTile(tile),
    );
    const size = hasEnded && isKnown(tiles) ? counted(weight(tiles), "pip") : counted(tiles.length, "tile");
    const label = h(
      "p",
      {},
      h("strong", {}, seat === turn && h("span", { role: "img", "aria-label": "to move:" }, "▶ "), name),
      h("span", { class: "count" }, size),
      seat === near && h("span", { class: "state" }, state(position)),
    );
    return h("div", { class: "hand", role: "group", "aria-label": name }, label, h("div", { class: "tiles" }, shown));
  }

  const [mine, ...others] = hands.map((_, turns) => hand((near + turns) % hands.length));
  return h(
    "div",
    { class: "felt" },
    h("div", { class: isOpen((near + 1) % hands.length) ? "far open" : "far" }, others),
    h("div", { class: "middle" }, line(position, lineWidth(rules), offers)),
    h("div", { class: "near" }, mine),
  );
}

/** The ends or their count, and the stock. @param {Position} position */
function state({ round, step, ends, stock, rules }) {
  const count = round.events.slice(0, step).findLast((event) => event.count !== undefined)?.count;
  const sum = counts(ends).length > 1 ? `${counts(ends).join("+")} = ` : "";
  const parts = [
    count === undefined ? ends.length > 0 && `Ends ${ends[0].number} and ${ends[1].number}` : `Count ${sum}${count}`,
    round.stock > 0 && (rules.drawing === "DRAWING_NEVER" ? `${stock} unseen` : `Stock ${stock}`),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Position} position @param {Sight} sight */
export function scoreboard({ scores, number, rules }, { sides, left }) {
  const [first, second] = [left, 1 - left].map((side) =>
    h("p", {}, h("b", {}, scores[side]), h("span", {}, leading(sides[side]))),
  );
  const goal = h("small", {}, `Round ${number + 1}`, h("br"), `first to ${rules.target}`);
  return h("div", { class: "score", role: "group", "aria-label": "Score" }, first, goal, second);
}

/** A link that leaves the match where it is. @param {Dominoes.Rules} rules */
export const rulesLink = ({ name }) =>
  h(
    "a",
    { href: `/rules#${name}`, target: "_blank" },
    h("span", { class: "wide-only" }, `${ruleSet(name).title} `),
    "rules",
  );

/** The names in full, if the rest of the page shortens them. @param {string[]} names */
export const fullNames = (names) =>
  shortened(names) !== names && note(h("span", { class: "name" }, `${names.join(" against ")}.`));

/** The round so far, newest first. @param {Position} position @param {Sight} sight */
export function log(position, sight) {
  const items = [];
  for (let { before } = position; before; before = before.before) {
    const attributes = { class: isForced(before, sight) ? "name forced" : "name", "data-key": before.step };
    items.push(h("li", attributes, unbroken(describe(before, sight))));
  }
  return h("ol", { class: "log", reversed: true, "aria-label": "This round, newest first" }, items);
}
