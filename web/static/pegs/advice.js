// What is known of the jumps, in words and as marks.

import { counted } from "../text.js";
import { jumpName } from "./puzzle.js";

/** @import { Hint } from "./hints.js" */

const WINS = { look: "wins", sign: "✓", words: "still wins" };
const UNDECIDED = { look: "undecided", sign: "?", words: "undecided" };
const LOSES = { look: "loses", sign: "✕", words: "loses" };

/** The best verdict on any of these jumps. @param {Hint} hint @param {Solver.Jump[]} jumps */
export function verdict({ wins }, jumps) {
  const known = jumps.map((jump) => wins.get(jumpName(jump)));
  return known.includes(true) ? WINS : known.includes(undefined) ? UNDECIDED : LOSES;
}

/** @param {Hint} hint @param {Solver.Jump[]} legal */
export function summary({ wins, isFinal }, legal) {
  const [winners, open] = [[...wins.values()].filter(Boolean).length, legal.length - wins.size];
  if (winners === 0) return isFinal ? "No winning jump was found in time." : "Asking the solver…";
  const known = `${winners} of ${counted(legal.length, "jump")} still ${winners === 1 ? "wins" : "win"}`;
  return open === 0 ? `${known}.` : `${known}, ${open} ${isFinal ? "undecided." : "to go…"}`;
}
