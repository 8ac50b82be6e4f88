// The rules, for someone who has never played.

import { caller } from "../caller.js";
import { fill, h, heading, table } from "../dom.js";
import { endsAfter } from "./ends.js";
import { line } from "./line.js";
import { RULE_SETS } from "./rule-sets.js";
import { unbroken } from "./tile.js";

const ROUND = [
  "Each player is dealt a hand. The other tiles lie face down, as the stock.",
  "One player opens, by laying a tile. Its two numbers are the ends of the table.",
  "In turn, each player joins a tile to an end that shows one of its numbers. That end then shows its other number. Whoever can play must.",
  "A player with no tile that fits passes. In a game with drawing, they take tiles from the stock until one fits, and pass only once it is empty.",
  "Whoever lays their last tile goes out, and wins the round.",
  "If nobody can play, the round is blocked, and the side with fewer pips in hand wins it. If both have as many, it is a tie, and nobody scores.",
];

const BASICS = {
  "Who opens":
    "In the first round, and after a tie, the highest double must open. If nobody has a double, the tile with most pips does. Otherwise the last round’s winner opens, with any tile.",
  "Four players":
    "Partners sit opposite each other, and win or lose together. After a blocked round, the winner with the lighter hand opens.",
  "On these pages":
    "You are asked only when you have a choice. A draw, a pass or your only move is made for you, with its reason. You can pause the game, and step back through every round.",
};

const LIGHTEST =
  "A blocked round goes to the side with the lightest single hand, whatever its partner holds. If each side has one as light, it is a tie.";

/** @type {Record<string, string[]>} */
const TEXTS = {
  burrinho: [
    "A round scores 1 point. Each round that you lose adds one tile to all your later hands, so the loser of the match is whoever would start with 14.",
    "The highest double opens every round.",
  ],
  block: [
    "The simplest game. Nobody draws, so 14 tiles stay unseen. A round’s winner scores the pips left in the loser’s hand.",
  ],
  draw: ["As Block, but a player with no tile that fits draws until one does."],
  partners: ["Block for four, with every tile dealt. A round’s winners score the pips left in both losers’ hands."],
  fives: [
    "As Draw, but single plays score too. After each play the ends are added up, which is the count. If it is a multiple of 5, the player scores it at once. A double at an end counts both its halves.",
    "The round’s first double is the spinner. It counts until tiles lie on both its sides. Then two more ends open on it, which count only once they have a tile.",
    "A round’s winner also scores the loser’s pips, to the nearest 5. The match ends the moment that a player has enough, even in the middle of a round.",
  ],
  latin: ["As Partners, but the winners score the pips left in all four hands, their own included."],
  cuban: ["As Partners, with the 55 tiles from 0-0 to 9-9, of which 15 stay unseen.", LIGHTEST],
  brazilian: [
    "Going out scores by the last tile: 1 for an ordinary tile, 2 for a double, 3 for a tile that fits two different ends, and 4 for a double that fits both ends. Four tiles stay unseen.",
    `${LIGHTEST} Winning it scores 1.`,
  ],
  jamaican: [
    "A side must win six rounds while the other wins none, which is called six-love. A round scores 1, unless its losers have points. Then both sides go back to 0, and 6-6 opens again. A match can be very long.",
    LIGHTEST,
  ],
};

/** @param {string} words @param {number[][]} plays a tile, and the end and the number that it joins @param {number} [count] where ends are counted */
function example(words, plays, count) {
  /** @type {Dominoes.Event[]} */
  const events = plays.map(([tile, end, on]) => ({ seat: 0, action: "ACTION_PLAY", points: 0, tile, end, on, count }));
  const { ends } = events.reduce(endsAfter, { ends: [] });
  const picture = line({ round: { events }, step: events.length, ends }, 12);
  return h("figure", {}, h("div", { class: "felt" }, picture), h("figcaption", { class: "note" }, unbroken(words)));
}

/** @param {string} name */
function section(name) {
  const { title, seats, hand, target, draws } = RULE_SETS[name];
  const spinner = [[55], [50, 0, 5], [53, 1, 5], [52, 2, 5]];
  return h(
    "section",
    { class: "card", id: name },
    h("h2", {}, title),
    h(
      "p",
      { class: "note" },
      `${seats} players, ${hand} tiles each, ${draws ? "with" : "no"} drawing, first to ${target}`,
    ),
    TEXTS[name].map((text) => h("p", {}, unbroken(text))),
    name === "fives" &&
      example("The count is 0 + 3 + 2, so laying 5-2 scored 5. The fourth end has no tile yet.", spinner, 5),
    h(
      "p",
      { class: "links" },
      h("a", { href: "#basics" }, "What every game shares"),
      caller.isPlayer && h("a", { href: `/play?rules=${name}` }, `Play ${title}`),
    ),
  );
}

/** @param {HTMLElement} main */
export async function rulesPage(main) {
  const rows = Object.entries(RULE_SETS).map(([name, { title, summary, seats, target }]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("a", { href: `#${name}` }, title), h("small", {}, summary)),
      [seats, target].map((number) => h("td", { class: "number" }, number)),
    ),
  );
  const header = [h("th", {}, "Game"), ...["Players", "First to"].map((name) => h("th", { class: "number" }, name))];
  const basics = h(
    "section",
    { class: "card", id: "basics" },
    h("h2", {}, "What every game shares"),
    h(
      "p",
      {},
      unbroken(
        "A tile has two halves, each with a number, and is written like 6-1. Its pips are its dots: 6-1 has 7. A double has the same number twice. The usual set has every pair from 0-0 to 6-6 once, which makes 28 tiles.",
      ),
    ),
    example("3-3 opened, and 5-3, 3-1 and 6-5 followed. The next tile needs a 6 or a 1.", [
      [33],
      [53, 0, 3],
      [31, 1, 3],
      [65, 0, 5],
    ]),
    h("p", {}, "A match is a series of rounds, until one side has the score to win. A round goes like this:"),
    h(
      "ol",
      {},
      ROUND.map((text) => h("li", {}, unbroken(text))),
    ),
    Object.entries(BASICS).map(([title, text]) => h("p", {}, h("strong", {}, `${title}. `), unbroken(text))),
  );
  const games = h("section", { class: "card" }, h("h2", {}, "The nine games"), table("Games", header, rows));
  fill(
    main,
    h("div", { class: "rules" }, heading("How to play dominoes"), basics, games, Object.keys(RULE_SETS).map(section)),
  );
  // The browser looked for the address's section before there was one.
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}
