// Why there is no solution, drawn so that a person can check it.

import { h, note, svg } from "../dom.js";
import { layout } from "./geometry.js";
import { cellAt, holeName, holeNames, holesOf, isAmong, PEG } from "./puzzle.js";

/** @import { Puzzle } from "./puzzle.js" */

const COLOURS = ["A", "B", "C"];

/** @type {Record<string, string>} */
const KINDS = {
  PROOF_KIND_POSITION_CLASS: "position class",
  PROOF_KIND_PAGODA: "a pagoda function",
  PROOF_KIND_EXHAUSTION: "exhaustion",
};

const THREE_COLOURS =
  "Any three holes in a line have the colours A, B and C, so a jump changes each colour’s count of pegs by one. " +
  "Two counts that are alike, both odd or both even, stay alike. Two that are unlike stay unlike.";
const ONE_COLOUR =
  "Where only A is marked, any three holes in a line have two marks or none. So the count of pegs on A stays odd, " +
  "or stays even.";
const WEIGHTS = "No hole weighs more than the two that a jump into it empties, so the pegs’ total weight never rises.";
const OTHER_FINISHES = "Position class rules out any finish that is not named here.";

/** @param {Solver.Proof} proof @param {Puzzle} position */
export function proofCard({ kind, explanation, colourings, pagodas }, position) {
  const reasons = new Set(
    colourings.map(({ start_counts }) => (start_counts.length === 1 ? ONE_COLOUR : THREE_COLOURS)),
  );
  if (pagodas.length > 0) reasons.add(position.finish.length > 0 ? WEIGHTS : `${WEIGHTS} ${OTHER_FINISHES}`);
  const figures = [
    ...colourings.map((colouring, at) => colouringFigure(colouring, position, `Colouring ${at + 1}`)),
    ...pagodas.map((pagoda) => pagodaFigure(pagoda, position)),
  ];
  return h(
    "section",
    { class: "card", id: "proof", tabindex: -1, "data-key": "proof" },
    h("h2", {}, `Proof by ${KINDS[kind] ?? "the solver"}`),
    (reasons.size > 0 ? [...reasons] : [explanation]).map((reason) => h("p", {}, reason)),
    figures.length > 0 && [
      note("The pegs are the filled circles.", position.finish.length > 0 && " The finish has a dashed ring."),
      h("div", { class: "peg-figures" }, figures),
    ],
  );
}

/** @param {string} title @param {Puzzle} position @param {(hole: Solver.Hole) => {text: string, look: string}} mark */
function picture(title, position, mark) {
  const holes = holesOf(position);
  const { width, height, place } = layout(holes, position.lattice);
  const spots = holes.map((hole) => {
    const [{ text, look }, isPeg] = [mark(hole), cellAt(position, hole) === PEG];
    return svg(
      "g",
      { class: `${look} ${isPeg ? "filled" : ""}`, transform: `translate(${place(hole).map((at) => at * 40)})` },
      svg("title", {}, holeName(hole)),
      isAmong(hole, position.finish) && svg("circle", { class: "ring", r: 19.5 }),
      svg("circle", { r: 16 }),
      svg("text", { "font-size": Math.min(17, 46 / text.length) }, text),
    );
  });
  const words = holes.map((hole) => `${holeName(hole)} ${mark(hole).text || "none"}`).join(", ");
  const viewBox = `-2 -2 ${width * 40 + 4} ${height * 40 + 4}`;
  return svg("svg", { viewBox, role: "img", "aria-label": `${title}: ${words}`, "--width": width }, spots);
}

/** @param {Solver.Colouring} colouring @param {Puzzle} position @param {string} title */
function colouringFigure({ rows, start_counts, finish_counts, finishes }, position, title) {
  const colours = COLOURS.slice(0, start_counts.length);
  /** @param {string} label @param {number[]} counts */
  const row = (label, counts) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, label),
      counts.map((count) => h("td", {}, count)),
      h("td", {}, parity(counts)),
    );
  const lastPeg = (/** @type {string} */ on) => colours.map((colour) => Number(colour === on));
  const ends =
    finish_counts.length > 0
      ? [row("Finish", finish_counts)]
      : [
          ...colours.map((colour) => row(`End on ${colour}`, lastPeg(colour))),
          colours.length === 1 && row("End elsewhere", [0]),
        ];
  const header = ["Pegs", ...colours, "Parity"].map((text) => h("th", { scope: "col" }, text));
  return h(
    "figure",
    {},
    picture(title, position, ({ row, column }) => {
      const text = COLOURS[rows[row].colours[column] - 1] ?? "";
      return { text, look: `colour-${text}` };
    }),
    h(
      "table",
      { "aria-label": `${title}, counts` },
      h("thead", {}, h("tr", {}, header)),
      h("tbody", {}, row("Start", start_counts), ends),
    ),
    h("figcaption", {}, `This rules out ${ruledOut(finishes, position)}.`),
  );
}

/** What no jump changes. @param {number[]} counts */
function parity(counts) {
  const odd = counts.map((count) => count % 2);
  if (odd.length === 1) return odd[0] ? "odd" : "even";
  const alone = odd.findIndex((value) => odd.indexOf(value) === odd.lastIndexOf(value));
  return alone < 0 ? "all alike" : `${COLOURS[alone]} unlike`;
}

/** @param {Solver.Hole[]} finishes @param {Puzzle} position */
function ruledOut(finishes, position) {
  if (finishes.length === 0) return "nothing";
  if (position.finish.length > 0) return "the finish";
  return finishes.length === holesOf(position).length ? "every hole" : `a last peg on ${holeNames(finishes)}`;
}

/** @param {Solver.Pagoda} pagoda @param {Puzzle} position */
function pagodaFigure({ rows, start_weight, finishes }, position) {
  const weight = (/** @type {Solver.Hole} */ { row, column }) => rows[row].weights[column];
  const weights = finishes.map(weight);
  const end =
    position.finish.length > 1
      ? `The finish weighs ${weights.reduce((sum, one) => sum + one, 0)}`
      : `A last peg on ${finishes.map(holeName).join(" or ")} weighs ${finishes.length > 1 ? "at least " : ""}${Math.min(...weights)}`;
  return h(
    "figure",
    {},
    picture("Weights", position, (hole) => ({ text: String(weight(hole)), look: "" })),
    h("figcaption", {}, `The pegs weigh ${start_weight}. ${end}, which is more.`),
  );
}
