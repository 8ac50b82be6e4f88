// Each side's chance of winning through a match, and the moves that cost most of it.

import { failure, h, note, svg } from "../dom.js";
import { best, percent } from "../dominoes/chances.js";
import { within } from "../dominoes/stepper.js";
import { moveName } from "../dominoes/words.js";
import { counted } from "../text.js";
import { costliest, judged, visible } from "./review.js";

/** @import { Position } from "../dominoes/positions.js" */
/** @import { Sight } from "../dominoes/sight.js" */
/** @import { Actions, State } from "./page.js" */
/** @import { Judged } from "./review.js" */

const [WIDTH, HEIGHT] = [300, 80];

/** @param {State} state @param {Sight} sight @param {Actions} actions */
export function reviewView(state, sight, { go, toggleReview }) {
  const { review, all, shown, match } = state;
  const toggle = h("button", { onclick: toggleReview, "aria-expanded": String(review.isOn) }, "Chance of winning");
  if (!review.isOn) return h("section", { class: "review" }, toggle);
  if (sight.open.length === 0) return h("section", { class: "review" }, toggle, note("Choose a view with a hand."));
  const wanted = visible(review, sight.open);
  const [done, count] = [judged(wanted), wanted.filter(({ chances }) => chances).length];
  const isComplete = review.decisions && count === wanted.length;
  // They are named only at the end, since until then the list would change under the pointer.
  const mistakes = isComplete ? costliest(done, match.person_seat) : [];
  const sides = [sight.left, 1 - sight.left].filter((side) => sight.open.some((seat) => seat % 2 === side));
  const now = done.find(({ step }) => step === shown);
  const items = mistakes.map((one) => {
    const { step, loss, observation, move_index } = one;
    const move = `${sight.names[observation.seat]}, ${moveName(all[step - 1], observation, move_index)}`;
    const attributes = { onclick: () => go(step), "aria-current": step === shown && "step" };
    return h(
      "li",
      {},
      h("button", attributes, h("b", {}, `−${(100 * loss).toFixed(1)}`), `Round ${all[step].number + 1}: ${move}`),
    );
  });
  const progress = isComplete
    ? `${counted(done.length, "choice")} judged, each by what its seat could know.`
    : `Judging${review.decisions ? `: ${count} of ${wanted.length}` : "…"}`;
  return h(
    "section",
    { class: "review" },
    toggle,
    plot(state, sides, done, mistakes, go),
    h(
      "p",
      { class: "legend" },
      sides.map((side) => h("span", { class: `side-${side}` }, sight.sides[side])),
    ),
    h("p", { class: "verdict" }, now ? verdict(now, all[shown - 1]) : progress),
    Boolean(review.error) && failure(review.error),
    isComplete && items.length === 0 && note("No move lost half a point of chance or more."),
    items.length > 0 && [
      h("h2", {}, "Costliest moves, in points of chance"),
      h("ol", { "aria-label": "Costliest moves" }, items),
    ],
  );
}

/** @param {Judged} decision @param {Position} before */
function verdict({ observation, chances, chance, loss }, before) {
  const better = `${moveName(before, observation, best(chances))} had ${percent(chance + loss)}`;
  return `This move left a ${percent(chance)} chance. ${loss > 0 ? better : "None was better"}.`;
}

/** @param {State} state @param {number[]} sides @param {Judged[]} done @param {Judged[]} mistakes @param {Actions["go"]} go */
function plot({ all, shown }, sides, done, mistakes, go) {
  const x = (/** @type {number} */ step) => ((WIDTH * step) / Math.max(all.length - 1, 1)).toFixed(1);
  const y = (/** @type {number} */ chance) => (HEIGHT * (1 - chance)).toFixed(1);
  const sideOf = (/** @type {Judged} */ { observation }) => observation.seat % 2;
  const grid = [0, 0.5, 1].map((chance) => [
    svg("path", { class: "grid", d: `M0 ${y(chance)}H${WIDTH}` }),
    svg("text", { x: -4, y: y(chance), dy: 3 }, `${100 * chance}%`),
  ]);
  const curves = sides.map((side) => {
    const points = done.filter((one) => sideOf(one) === side).map(({ step, chance }) => `${x(step)},${y(chance)}`);
    return svg("polyline", { class: `side-${side}`, points: points.join(" ") });
  });
  const marks = mistakes.map((one) =>
    svg("circle", { class: `side-${sideOf(one)}`, cx: x(one.step), cy: y(one.chance), r: 3.5 }),
  );
  /** @param {MouseEvent & {currentTarget: SVGSVGElement}} event */
  function onclick({ clientX, clientY, currentTarget }) {
    const at = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    const near = mistakes.find(({ step, chance }) => Math.hypot(+x(step) - at.x, +y(chance) - at.y) < 8);
    go(near?.step ?? within(all, Math.round((at.x / WIDTH) * (all.length - 1))));
  }
  const label = "The chance of winning after each choice, from the match’s start to its end";
  return svg(
    "svg",
    { viewBox: `-32 -6 ${WIDTH + 38} ${HEIGHT + 12}`, role: "img", "aria-label": label, onclick },
    grid,
    svg("path", { class: "now", d: `M${x(shown)} 0V${HEIGHT}` }),
    curves,
    marks,
  );
}
