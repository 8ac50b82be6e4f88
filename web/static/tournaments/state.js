// What a tournament is called, and how far it has come.

import { h } from "../dom.js";

/** @param {Arena.Tournament} tournament */
export const title = ({ id, is_game, label }) => `${is_game ? "Game" : "Tournament"} ${id}${label && ` (${label})`}`;

/** A complete one is called complete, closed or not. @param {Arena.Tournament} tournament */
export const stateName = ({ state, is_closed }) =>
  is_closed && state === "TOURNAMENT_STATE_STOPPED" ? "closed" : state.replace("TOURNAMENT_STATE_", "").toLowerCase();

/** @param {Arena.Tournament} tournament */
export function progress({ pairings, matches_per_pairing }) {
  const played = pairings.reduce((sum, pairing) => sum + pairing.wins_a + pairing.wins_b, 0);
  return { played, all: pairings.length * matches_per_pairing };
}

/** @param {Arena.Tournament} tournament */
export function badge(tournament) {
  const name = stateName(tournament);
  return h("span", { class: `badge ${name}` }, name);
}
