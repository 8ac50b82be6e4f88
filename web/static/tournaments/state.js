// How far a tournament has come.

import { h } from "../dom.js";

/** @param {Tournament} tournament */
export function progress({ pairings, matches_per_pairing }) {
  const played = pairings.reduce((sum, pairing) => sum + pairing.wins_a + pairing.wins_b, 0);
  return { played, all: pairings.length * matches_per_pairing };
}

/** @param {Tournament} tournament */
export function badge({ state }) {
  const name = state.replace("TOURNAMENT_STATE_", "").toLowerCase();
  return h("span", { class: `badge ${name}` }, name);
}
