// Finding out which jumps still win, a few at a time.

import { isRefusal, solver } from "../api.js";
import { jumpName, keyOf } from "./puzzle.js";
import { problemOf } from "./wire.js";

/** @import { Puzzle } from "./puzzle.js" */
/**
 * @typedef {object} Hint
 * @property {Map<string, boolean>} wins By a jump's name, if it is decided.
 * @property {Solver.Proof} [proof]
 * @property {boolean} [isFinal]
 * @property {unknown} [error]
 */

/** One winner comes soonest. The solver remembers verdicts, so each later call spends its time on the open jumps. */
const CALLS = [
  { first: true, limits: { deadline: "10s" } },
  ...["0.5s", "1s", "2s", "4s", "10s"].map((deadline) => ({ first: false, limits: { deadline } })),
];
/** gRPC's code for a call whose time ran out while it waited for a thread. */
const RESOURCE_EXHAUSTED = 8;

/** It makes one call at a time, about the position that it follows. */
export class Hints {
  /** @type {Map<string, Hint>} */
  #known = new Map();
  /** @type {string | undefined} */
  #followed;
  #asking = new AbortController();
  #onchange;

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.#onchange = onchange;
  }

  /** @param {Puzzle} position @returns {Hint} */
  of(position) {
    const key = keyOf(position);
    const hint = this.#known.get(key) ?? { wins: new Map() };
    this.#known.set(key, hint);
    return hint;
  }

  /** Without a position, it leaves the solver alone. @param {Puzzle} [position] */
  follow(position) {
    const key = position && keyOf(position);
    if (key === this.#followed) return;
    this.#followed = key;
    this.#asking.abort();
    this.#asking = new AbortController();
    if (position && !this.of(position).isFinal) void this.#ask(position, this.#asking.signal);
  }

  /** @param {Puzzle} position @param {AbortSignal} signal */
  async #ask(position, signal) {
    const hint = this.of(position);
    hint.error = undefined;
    try {
      const problem = await problemOf(position);
      for (const call of CALLS) {
        const answer = await solver("Hint", { problem, ...call }, signal).catch((error) => {
          if (call.first || !isRefusal(error, RESOURCE_EXHAUSTED)) throw error;
        });
        if (!answer) continue;
        for (const jump of answer.winning) hint.wins.set(jumpName(jump), true);
        for (const jump of answer.losing) hint.wins.set(jumpName(jump), false);
        hint.proof = answer.proof;
        const isDecided = answer.unknown.every((jump) => hint.wins.has(jumpName(jump)));
        // The solver looks at single jumps only once it has a winner.
        if (isDecided || ![...hint.wins.values()].includes(true)) break;
        this.#onchange();
      }
      hint.isFinal = true;
    } catch (error) {
      if (signal.aborted) return;
      hint.error = error;
    }
    this.#onchange();
  }
}
