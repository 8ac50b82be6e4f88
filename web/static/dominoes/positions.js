// A match as a list of positions: each round as it was dealt, and after each of its events.

import { endsAfter } from "./ends.js";
import { ruleSet } from "./rule-sets.js";

/** @typedef {(number | null)[][]} Hands By seat. A tile that is not known is null. */
/**
 * @typedef {Pick<Dominoes.Round, "events" | "ending" | "winner" | "points" | "free_opener">
 *   & {hands: Hands, stock: number, turnedUp?: Hands}} Dealt
 */
/**
 * @typedef {object} Position
 * @property {Dominoes.Rules} rules
 * @property {Dealt} round
 * @property {Dealt} [nextRound]
 * @property {number} number the round's, from 0
 * @property {number} step how many of its events have happened
 * @property {Position} [before] the one before the last of them
 * @property {Hands} hands
 * @property {number} stock
 * @property {import("./ends.js").End[]} ends
 * @property {number} [spinner]
 * @property {number[]} scores
 * @property {boolean} hasEnded whether a seat has gone out, or the round is blocked
 */

/** @param {Dominoes.Hand[]} hands */
const tilesOf = (hands) => hands.map(({ tiles }) => tiles);

/** @param {Dominoes.Round} round @returns {Dealt} */
export const opened = (round) => ({ ...round, hands: tilesOf(round.hands), stock: round.stock.length });

/** @param {Arena.SeenRound} round @param {number} seat @returns {Dealt} */
export function seenBy(round, seat) {
  const hands = round.hand_sizes.map((size, other) => (other === seat ? round.hand : Array(size).fill(null)));
  const turnedUp = round.hands_left.length > 0 ? tilesOf(round.hands_left) : undefined;
  return { ...round, hands, stock: round.stock_size, turnedUp };
}

/** @param {Dominoes.Rules} rules @param {Dealt[]} rounds */
export function positions(rules, rounds) {
  /** @type {Position[]} */
  const all = [];
  for (const [number, round] of rounds.entries()) {
    const [{ hands, stock }, nextRound, scores] = [round, rounds[number + 1], all.at(-1)?.scores ?? [0, 0]];
    /** @type {Position} */
    let now = { rules, round, nextRound, number, step: 0, hands, stock, ends: [], scores, hasEnded: false };
    all.push(now);
    for (const event of round.events) all.push((now = after(now, event)));
  }
  return all;
}

/** @param {Position} before @param {Dominoes.Event} event @returns {Position} */
function after(before, event) {
  const { seat, action, tile = null, points } = event;
  const { round, hands, stock, scores } = before;
  const now = { ...before, before, step: before.step + 1, scores: scores.with(seat % 2, scores[seat % 2] + points) };
  if (action === "ACTION_DRAW") [now.hands, now.stock] = [hands.with(seat, [...hands[seat], tile]), stock - 1];
  if (action === "ACTION_PLAY") {
    now.hands = hands.with(seat, hands[seat].toSpliced(hands[seat].indexOf(tile), 1));
    Object.assign(now, endsAfter(before, event));
  }
  if (now.step < round.events.length || round.ending === "ENDING_UNFINISHED") return now;
  const settled = now.scores.map((score, side) => score + (side === round.winner ? round.points : 0));
  return { ...now, hasEnded: true, hands: round.turnedUp ?? now.hands, scores: isReset(now) ? [0, 0] : settled };
}

/** Whether its round sends both sides back to 0. @param {Position} position */
export const isReset = ({ rules, round }) =>
  ruleSet(rules.name).scoring === "sixLove" && round.winner !== undefined && round.points === 0;

/** @param {(number | null)[]} hand @returns {hand is number[]} */
export const isKnown = (hand) => !hand.includes(null);
