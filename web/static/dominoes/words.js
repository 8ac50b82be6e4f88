// What has just happened and why, in words. They tell nothing of a hand that cannot be seen.

import { countMoves, endName } from "./ends.js";
import { isKnown } from "./positions.js";
import { settlement } from "./settlement.js";
import { leading } from "./sight.js";
import { isDouble, tileName } from "./tile.js";

/** @import { Position } from "./positions.js" */
/** @import { Sight } from "./sight.js" */

const EITHER = new Intl.ListFormat("en-GB", { type: "disjunction" });

/** Whether the next event can be seen to leave its seat no choice. @param {Position} before @param {Sight} sight */
export function isForced({ round, step, hands, ends }, { open }) {
  const { seat, action } = round.events[step];
  if (action !== "ACTION_PLAY" || (step === 0 && round.free_opener === undefined)) return true;
  const hand = hands[seat];
  return open.includes(seat) && isKnown(hand) && countMoves(hand, ends) === 1;
}

/** The next event. @param {Position} before @param {Sight} sight */
export function describe(before, sight) {
  const { rules, round, step, ends } = before;
  const { seat, action, tile, end, count, points } = round.events[step];
  const name = sight.names[seat];
  if (action !== "ACTION_PLAY") {
    const lack = `No ${EITHER.format(new Set(ends.map(({ number }) => String(number))))}`;
    const drawn = tile !== undefined && sight.open.includes(seat) ? tileName(tile) : "a tile";
    if (action === "ACTION_DRAW") return `${lack}, so ${name} drew ${drawn}.`;
    return `${lack}${rules.drawing === "DRAWING_NEVER" ? "" : " and no stock"}, so ${name} passed.`;
  }
  const [laid, forced] = [tileName(tile ?? 0), isForced(before, sight)];
  const highest = isDouble(tile ?? 0) ? "the highest double" : "the heaviest tile, as nobody has a double";
  const deed =
    end !== undefined
      ? `${forced ? "had to play" : "played"} ${laid} on the ${endName(ends, end)}${forced ? ", the only move" : ""}`
      : round.free_opener === undefined
        ? `had to open with ${laid}, ${highest}`
        : `opened with ${laid}`;
  const isSpinner = count !== undefined && before.spinner === undefined && isDouble(tile ?? 0);
  return [
    `${leading(name)} ${deed}.`,
    ...(isSpinner ? ["It is the spinner."] : []),
    ...(points > 0 ? [`The ends add up to ${count}, which scores ${points}.`] : []),
  ].join(" ");
}

/** @param {Position} position @param {Sight} sight */
export function caption(position, sight) {
  const { before, number, hasEnded, round, scores, rules } = position;
  if (!before) return `Round ${number + 1} is dealt.`;
  if (hasEnded) return settlement(position, sight);
  const hasWon = scores[round.events[before.step].seat % 2] >= rules.target;
  return describe(before, sight) + (hasWon ? ` Reaching ${rules.target} ends the match at once.` : "");
}

/** A legal move, such as "6-1 on the 6". @param {Position} position @param {Dominoes.Observation} seen @param {number} index */
export const moveName = ({ ends }, { move_tiles, move_ends }, index) =>
  tileName(move_tiles[index]) + (ends.length > 0 ? ` on the ${endName(ends, move_ends[index])}` : "");
