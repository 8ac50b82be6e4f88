// How a person's game looks, and what it offers them.

import { failure, h, heading, note, once } from "../dom.js";
import { faultName } from "../tournaments/faults.js";
import { best, percent } from "./chances.js";
import { endName } from "./ends.js";
import { againAddress } from "./play.js";
import { leading, personsSight } from "./sight.js";
import { stepper } from "./stepper.js";
import { felt, fullNames, log, rulesLink, scoreboard } from "./table.js";
import { tileName, unbroken, uprightTile } from "./tile.js";
import { caption, moveName } from "./words.js";

/** @import { Actions, State } from "./game.js" */
/** @import { Sight } from "./sight.js" */

/** What the person must choose from, if it is on the table now. @param {State} state */
const choice = ({ game, all, shown, waiting }) => (shown === all.length - 1 && !waiting ? game.observation : undefined);

/** The indexes of a tile's legal moves. @param {State} state @param {number} [tile] */
const movesOf = (state, tile) =>
  choice(state)?.move_tiles.flatMap((other, index) => (other === tile ? index : [])) ?? [];

/** @param {string} label @param {() => unknown} act @param {string} [detail] */
const primary = (label, act, detail) =>
  h(
    "button",
    { class: "primary", onclick: once(act), "data-key": label },
    h("span", {}, unbroken(label)),
    detail && h("small", {}, detail),
  );

/** @param {State} state @param {Actions} actions */
export function gameView(state, actions) {
  const { game, all, shown, lifted, waiting, isPaused } = state;
  const [position, sight, seen] = [all[shown], personsSight(game), choice(state)];
  const turn = position.round.events[position.step]?.seat ?? seen?.seat;
  const offers = new Map(
    movesOf(state, lifted).map((index) => [seen?.move_ends[index] ?? 0, () => actions.move(index)]),
  );
  const [words, buttons] = prompt(state, actions, sight);
  const resign = h("button", { onclick: once(actions.resign), "aria-disabled": String(Boolean(waiting)) }, "Resign");
  const pause = h("button", { class: "worded", onclick: actions.pause, "aria-pressed": String(isPaused) }, "Pause");
  const hint = h(
    "button",
    { class: "worded hint", onclick: () => seen && actions.hint(), "aria-disabled": String(!seen) },
    "Hint",
  );
  return h(
    "div",
    { class: "stage" },
    h(
      "header",
      {},
      heading(`You against ${game.seats[1 - (game.seat % 2)]}`),
      rulesLink(game.rules),
      game.observation && resign,
    ),
    scoreboard(position, sight),
    h("div", { class: "caption name", role: "status", tabindex: 0 }, state.error ? failure(state.error) : words),
    felt(position, sight, { turn, offers, own: (tile) => ownTile(state, actions, tile) }),
    h("div", { class: "choices" }, buttons),
    stepper(all, shown, actions.go, pause, hint),
    h(
      "aside",
      { tabindex: 0, "aria-label": "Moves" },
      log(position, sight),
      fullNames(game.seats),
      note("A move that leaves no choice is made for you, and is in italics here."),
    ),
  );
}

/** @param {State} state @param {Actions} actions @param {number} tile */
function ownTile(state, { move, lift }, tile) {
  const [moves, { hint, lifted }] = [movesOf(state, tile), state];
  const chances = Array.isArray(hint) ? moves.map((index) => hint[index]) : [];
  const points = Math.max(0, ...moves.map((index) => choice(state)?.move_points[index] ?? 0));
  const chance = chances.length > 0 && `${Math.round(100 * Math.max(...chances))}%`;
  const tag = chance || (points > 0 && `+${points}`);
  return h(
    "button",
    {
      class: Array.isArray(hint) && moves.includes(best(hint)) && "best",
      onclick: once(() => (moves.length === 1 ? move(moves[0]) : lift(lifted === tile ? undefined : tile))),
      disabled: moves.length === 0,
      "aria-label": `Play ${tileName(tile)}${tag ? `, ${tag}` : ""}`,
      "aria-pressed": moves.length > 1 && String(lifted === tile),
      "data-key": tile,
    },
    uprightTile(tile),
    tag && h("span", { class: "tag" }, tag),
  );
}

/**
 * What has happened and what the person can do now, in words and as buttons.
 * @param {State} state @param {Actions} actions @param {Sight} sight @returns {[import("../dom.js").Leaf[], Element[]]}
 */
function prompt(state, { go, move }, sight) {
  const { game, all, shown, seen, isPaused, lifted, hint, waiting, remark } = state;
  const [position, { observation }] = [all[shown], game];
  const told = [remark && h("em", {}, `${remark} `), ...unbroken(caption(position, sight)), " "];
  /** @param {string} text */
  const asking = (text) => [...told, h("strong", {}, unbroken(text))];
  if (waiting) return [[h("span", { class: "waiting" }, waiting)], []];
  if (shown < seen) return [told, [primary("Back to the game", () => go(seen))]];
  if (shown < all.length - 1) {
    if (position.hasEnded) return [told, [primary("Next round", () => go(shown + 1))]];
    return isPaused ? [asking("Paused."), [primary("Next move", () => go(shown + 1))]] : [told, []];
  }
  if (!observation) {
    const again = h("a", { class: "button primary", href: againAddress(game) }, "Play again");
    const replay = h("a", { class: "button", href: `/tournaments/${game.tournament_id}/matches/0` }, "Replay");
    return [[h("strong", {}, `${result(game, sight)} `), ...told], game.is_resigned ? [again] : [again, replay]];
  }
  const chances = Array.isArray(hint) ? hint : undefined;
  if (lifted === undefined) {
    if (!chances) return [asking(hint ? "Weighing your moves…" : "Your move: choose a raised tile."), []];
    const advice = `Best is ${moveName(position, observation, best(chances))}`;
    return [asking(`${advice}, with a ${percent(Math.max(...chances))} chance of winning the match.`), []];
  }
  const ends = movesOf(state, lifted).map((index) => {
    const points = observation.move_points[index];
    const detail = [points > 0 && `+${points}`, chances && percent(chances[index])].filter(Boolean).join(", ");
    return primary(`On the ${endName(position.ends, observation.move_ends[index])}`, () => move(index), detail);
  });
  return [[h("strong", {}, `Which end for ${tileName(lifted)}?`), " Escape, or the tile again, puts it back."], ends];
}

/** @param {Arena.Game} game @param {Sight} sight */
function result({ is_resigned, fault, winner = 0, seat }, { sides }) {
  const opponent = sides[1 - (seat % 2)];
  if (is_resigned) return `You resigned, so ${opponent} won the match.`;
  const role = fault?.seat === seat + 2 ? ", as your partner," : "";
  return `${fault ? `${opponent}${role} forfeited by ${faultName(fault.kind)}. ` : ""}${leading(sides[winner])} won the match.`;
}
