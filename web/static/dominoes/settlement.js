// A round's end in words, so that it can be checked: who won and why, the sum that scored, and what changes next.

import { counted } from "../text.js";
import { isKnown, isReset } from "./positions.js";
import { ruleSet } from "./rule-sets.js";
import { leading } from "./sight.js";
import { pipsOf, tileName } from "./tile.js";

/** @import { Position } from "./positions.js" */
/** @import { Sight } from "./sight.js" */

/** By the points that it scores in `brazilian`. */
const LAST_TILES = ["", "an ordinary tile", "a double", "a tile that fits both ends", "a double that fits both ends"];

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {number[]} hand */
export const weight = (hand) => sum(hand.map(pipsOf));

/** @param {number[]} terms */
const added = (terms) => (terms.length > 1 ? `${terms.join(" + ")} = ` : "") + counted(sum(terms), "pip");

/** @param {number[][]} hands @param {number} side */
const ofSide = (hands, side) => hands.filter((_, seat) => seat % 2 === side);

/** @param {Position} position @param {Sight} sight */
export function settlement(position, sight) {
  // An older arena turns no hand up.
  const hands = position.hands.every(isKnown) ? position.hands : undefined;
  const parts = [ending(position, sight, hands), prize(position, sight, hands), whatChanges(position, sight)];
  return parts.filter(Boolean).join(" ");
}

/** @param {Position} position @param {Sight} sight @param {number[][]} [hands] */
function ending({ round, rules }, { names, sides, left }, hands) {
  const { seat, tile = 0, points } = round.events[round.events.length - 1];
  if (round.ending === "ENDING_WENT_OUT") {
    return `${leading(names[seat])} went out with ${tileName(tile)}${points > 0 ? `, which scored ${points}` : ""}.`;
  }
  if (!hands) return "Nobody can play.";
  const { lightestHandWins } = ruleSet(rules.name);
  const first = round.winner ?? left;
  const [light, heavy] = [first, 1 - first].map((side) => {
    const weights = ofSide(hands, side).map(weight);
    return lightestHandWins ? counted(Math.min(...weights), "pip") : added(weights);
  });
  const rule = lightestHandWins ? "the lightest hand wins" : "fewer pips win";
  return `Nobody can play, so ${rule}: ${light} for ${sides[first]}, against ${heavy}.`;
}

/** @param {Position} position @param {Sight} sight @param {number[][]} [hands] */
function prize(position, { sides }, hands) {
  const [{ winner, points, ending, events }, { scoring }] = [position.round, ruleSet(position.rules.name)];
  if (winner === undefined) return "It is a tie, and nobody scores.";
  if (isReset(position)) return `The run of ${sides[1 - winner]} is broken, so both sides go back to 0.`;
  const [count, hasTileScored] = [counted(points, "point"), events[events.length - 1].points > 0];
  const score = hasTileScored ? `Going out adds ${count}` : `That is ${count} to ${sides[winner]}`;
  if (scoring === "lastTile" && ending === "ENDING_WENT_OUT") return `${score}, for ${LAST_TILES[points]}.`;
  if (!hands) return `${score}.`;
  const losers = ofSide(hands, 1 - winner);
  const lost = added(losers.length > 1 ? losers.map(weight) : losers[0].map(pipsOf));
  if (scoring === "pips") return `${score}, for the ${losers.length > 1 ? "losers’" : "loser’s"} ${lost}.`;
  if (scoring === "fives") return `${score}, for the loser’s ${lost}, to the nearest 5.`;
  return scoring === "allPips" ? `${score}, for all four hands: ${added(hands.map(weight))}.` : `${score}.`;
}

/** @param {Position} position @param {Sight} sight */
function whatChanges({ round, nextRound }, { names }) {
  if (!nextRound) return "";
  const { hands, free_opener } = nextRound;
  const grown = hands.findIndex((hand, seat) => hand.length > round.hands[seat].length);
  if (grown >= 0) return `Next round ${names[grown]} will get ${hands[grown].length} tiles, one more for losing.`;
  if (free_opener === undefined) return "Next round the highest double opens.";
  return `Next round ${names[free_opener]} will open, with any tile.`;
}
