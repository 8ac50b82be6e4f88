// The file to edit. dominoes.ts describes what an observation holds.

import type { Move, Observation } from "./dominoes.js";

export const name = "my-agent";
/** Stored with its results, so change it when the play changes. */
export const version = "1";
export const ruleSets = [
  "burrinho", "block", "draw", "partners",
  "fives", "latin", "cuban", "brazilian", "jamaican",
];
/** The most observations in one call; 0 leaves that to the arena. */
export const maxBatch = 0;

/**
 * Returns one of `seen.moves`. Calls come from many matches in any order, so keep nothing between
 * them, and take any randomness from `seen.random`.
 *
 * This is `h1`: the tile whose numbers are the most common in the hand, then the heaviest, then the first.
 */
export function choose(seen: Observation): Move {
  const count = (number: number) => seen.hand.reduce((sum, tile) => sum + tile.count(number), 0);
  const score = ({ tile }: Move) => 100 * (count(tile.high) + count(tile.low)) + tile.weight;
  return seen.moves.reduce((best, move) => (score(move) > score(best) ? move : best));
}
