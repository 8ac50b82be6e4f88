// A puzzle as the solver takes it.

import { solver } from "../api.js";

let isKnownToBeRecent = false;

/** A solver from before patterns would ignore one, or the fewest and most pegs, and answer another question. */
export async function requireRecentSolver() {
  const pattern = [0, 1].map((column) => ({ row: 0, column }));
  isKnownToBeRecent ||= (await solver("Verify", { problem: { rows: [{ cells: [1, 1] }], pattern } })).solved;
  if (!isKnownToBeRecent) throw new Error("This solver is too old for patterns, and for the fewest or most pegs.");
}

/** @param {import("./puzzle.js").Puzzle} puzzle @returns {Promise<Sent<Solver.Problem>>} */
export async function problemOf({ rows, lattice, finish }) {
  if (finish.length < 2) return { rows, lattice, finish: finish[0] };
  await requireRecentSolver();
  return { rows, lattice, pattern: finish };
}
