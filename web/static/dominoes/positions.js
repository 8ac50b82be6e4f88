// A match as a list of positions: each round as it was dealt, and after each of its events.

import { counted } from "../text.js";
import { tileName } from "./tile.js";

/** @typedef {Outcome & {hands: (number | null)[][], stock: number}} Dealt A tile that is not known is null. */
/**
 * @typedef {object} Position
 * @property {Dealt} round
 * @property {number} number the round's, from 0
 * @property {number} step how many of its events have happened
 * @property {(number | null)[][]} hands
 * @property {number} stock
 * @property {number[]} scores
 * @property {boolean} hasEnded whether the round is over
 */
/** @typedef {{names: string[], viewer?: number}} Sight The seats' names, and whose eyes see; none sees all. */

/** @param {Dominoes.Round} round @returns {Dealt} */
export const opened = (round) => ({
  ...round,
  hands: round.hands.map(({ tiles }) => tiles),
  stock: round.stock.length,
});

/** @param {Arena.SeenRound} round @param {number} seat @returns {Dealt} */
export function seenBy(round, seat) {
  const hands = round.hand_sizes.map((size, other) => (other === seat ? round.hand : Array(size).fill(null)));
  return { ...round, hands, stock: round.stock_size };
}

/** @param {Dealt[]} rounds */
export function positions(rounds) {
  /** @type {Position[]} */
  const all = [];
  for (const [number, round] of rounds.entries()) {
    /** @type {Position} */
    let now = {
      round,
      number,
      step: 0,
      hands: round.hands,
      stock: round.stock,
      scores: all.at(-1)?.scores ?? [0, 0],
      hasEnded: false,
    };
    all.push(now);
    for (const event of round.events) all.push((now = after(now, event)));
  }
  return all;
}

/** @param {Position} before @param {Dominoes.Event} event @returns {Position} */
function after(before, { seat, action, tile }) {
  const { round } = before;
  let { stock } = before;
  let hand = before.hands[seat];
  if (action === "ACTION_DRAW") [hand, stock] = [[...hand, tile ?? null], stock - 1];
  if (action === "ACTION_PLAY") hand = hand.toSpliced(hand.indexOf(tile ?? null), 1);
  const step = before.step + 1;
  const hasEnded = step === round.events.length && round.ending !== "ENDING_UNFINISHED";
  const scores = before.scores.map((score, side) => score + (hasEnded && side === round.winner ? round.points : 0));
  return { ...before, step, stock, scores, hasEnded, hands: before.hands.with(seat, hand) };
}

/** @param {Dominoes.Event} event @param {Sight} sight */
export function describe({ seat, action, tile, on }, { names, viewer }) {
  const name = tile === undefined ? "a tile" : tileName(tile);
  if (action === "ACTION_PASS") return `${names[seat]} passed`;
  if (action === "ACTION_DRAW")
    return `${names[seat]} drew ${viewer === undefined || viewer === seat ? name : "a tile"}`;
  return on === undefined ? `${names[seat]} opened with ${name}` : `${names[seat]} played ${name} on the ${on}`;
}

/** @param {Position} position @param {Sight} sight @param {string[]} sides */
export function caption({ round, number, step, hasEnded }, sight, sides) {
  if (step === 0) return `Round ${number + 1} is dealt.`;
  const last = describe(round.events[step - 1], sight);
  if (!hasEnded) return `${last}.`;
  if (round.winner === undefined) return "Nobody can play, and both sides hold as many pips. It is a tie.";
  const reason =
    round.ending === "ENDING_BLOCKED" ? "Nobody can play, so the lighter side wins" : `${last}, and went out`;
  return `${reason}. ${counted(round.points, "point")} to ${sides[round.winner]}.`;
}
