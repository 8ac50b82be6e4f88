// The adviser's judgement of a stored match's decisions. It is asked for a few at a time.

import { adviser, arena } from "../api.js";
import { rest } from "../dom.js";

/**
 * @typedef {object} Decision
 * @property {Dominoes.Observation} observation
 * @property {number} move_index
 * @property {number} step the index of the position that the move led to
 * @property {number[]} [chances] once it is judged; empty if the adviser declined
 */
/** @typedef {Decision & {chances: number[], chance: number, loss: number}} Judged */
/** @typedef {{decisions?: Decision[], isOn: boolean, isBusy: boolean, error?: unknown}} Review */

const BATCH = 8;
/** As in `arena review`: so many mistakes of each player are marked, if they lost more than sampling can explain. */
const [COSTLIEST, LEAST_MISTAKE] = [3, 0.005];

/** @param {string} tournament_id @param {string} number @param {{step: number}[]} all the match's positions @returns {Promise<Decision[]>} */
export async function fetchDecisions(tournament_id, number, all) {
  // Only a list has decisions, and its token is the number of its first match.
  const request = { tournament_id, page_token: number, page_size: 1, include_decisions: true, skip_damaged: true };
  const [match] = (await arena("ListMatches", request)).matches;
  if (match?.number !== number) throw new Error("The arena no longer has this match.");
  const deals = all.flatMap(({ step }, index) => (step === 0 ? index : []));
  return match.decisions.map((made) => ({
    ...made,
    step: deals[made.round] + made.observation.history_actions.length + 1,
  }));
}

/** A decision's chances rest on its seat's hand, so only those of open seats count. @param {Review} review @param {number[]} open */
export const visible = ({ decisions = [] }, open) =>
  decisions.filter(({ observation }) => open.includes(observation.seat));

/** Judges a few more, and returns whether there were any. @param {Decision[]} decisions */
export async function judgeSome(decisions) {
  const batch = decisions.filter(({ chances }) => !chances).slice(0, BATCH);
  if (batch.length === 0) return false;
  const { advice } = await adviser("Advise", { observations: batch.map(({ observation }) => observation) });
  batch.forEach((decision, at) => (decision.chances = advice[at].win_chances));
  await rest(0);
  return true;
}

/** @param {Decision[]} decisions @returns {Judged[]} */
export const judged = (decisions) =>
  decisions.flatMap(({ chances = [], ...decision }) => {
    const chance = chances[decision.move_index];
    return chances.length > 0 ? { ...decision, chances, chance, loss: Math.max(...chances) - chance } : [];
  });

/** In the order of play. A person is a player apart from their partner. @param {Judged[]} decisions @param {number} [person] their seat */
export function costliest(decisions, person) {
  const mistakes = decisions.filter(({ loss }) => loss >= LEAST_MISTAKE).sort((a, b) => b.loss - a.loss);
  const players = Map.groupBy(mistakes, ({ observation: { seat } }) => (seat === person ? "person" : seat % 2));
  return [...players.values()].flatMap((own) => own.slice(0, COSTLIEST)).sort((a, b) => a.step - b.step);
}
