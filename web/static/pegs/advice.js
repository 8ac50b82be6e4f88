// What the solver says of a position, in words and as marks on the board.

import { h, note } from "../dom.js";
import { counted, grouped } from "../text.js";
import { cellAt, holeName, jumpName } from "./puzzle.js";

/** From best to worst. */
const VERDICTS = /** @type {const} */ ([
  { list: "winning", look: "wins", sign: "✓", words: "still wins" },
  { list: "unknown", look: "undecided", sign: "?", words: "undecided" },
  { list: "losing", look: "loses", sign: "✕", words: "loses" },
]);

/** @type {Record<string, string>} */
const PROOFS = {
  PROOF_KIND_POSITION_CLASS: "Position class",
  PROOF_KIND_PAGODA: "A pagoda function",
  PROOF_KIND_EXHAUSTION: "Exhaustion",
};

/** The best verdict on any of the jumps that pass `test`. @param {Solver.HintResponse} hint @param {(jump: Solver.Jump) => boolean} test */
export const verdict = (hint, test) => VERDICTS.find(({ list }) => hint[list].some(test));

/** @param {Solver.HintResponse} hint @param {Solver.Problem} problem @param {(jump: Solver.Jump) => void} play */
export function advice(hint, problem, play) {
  if (hint.proof) return whyNot(hint.proof, problem);
  const jumps = VERDICTS.flatMap(({ list, look, sign, words }) =>
    hint[list].map((jump) =>
      h(
        "button",
        { class: `chip ${look}`, onclick: () => play(jump), "aria-label": `${jumpName(jump)} ${words}` },
        `${sign} ${jumpName(jump)}`,
      ),
    ),
  );
  const { length } = hint.winning;
  const summary =
    length > 0
      ? `${grouped(length)} of ${counted(jumps.length, "jump")} still ${length === 1 ? "wins" : "win"}.`
      : "No winning jump was found in time.";
  return [h("p", {}, h("strong", {}, summary)), h("div", { class: "chips" }, jumps)];
}

/** @param {Solver.Proof} proof @param {Solver.Problem} problem */
export function whyNot({ kind, explanation, pagodas }, problem) {
  const weights = pagodas.flatMap(({ rows, start_weight, finishes }) => {
    const cells = rows.map((one, row) =>
      h(
        "tr",
        {},
        one.weights.map((weight, column) => h("td", {}, cellAt(problem, { row, column }) >= 0 && weight)),
      ),
    );
    const words = `The pegs weigh ${start_weight}, which is less than a last peg on ${finishes.map(holeName).join(" or ")}.`;
    return [
      h("div", { class: "scrolls" }, h("table", { class: "weights", "aria-label": "Weights" }, cells)),
      note(words),
    ];
  });
  return [
    h("p", {}, h("strong", {}, "There is no solution from here.")),
    note(`${PROOFS[kind]}: ${explanation}`),
    ...weights,
  ];
}
