// An entry's ratings over time. Places are percentages, so that the text keeps its size on any screen.

import { h, note, svg } from "../dom.js";
import { moment } from "../text.js";
import { interval, signed } from "./words.js";

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** Round ratings, from below the least to above the most. @param {number} least @param {number} most */
function ticks(least, most) {
  const step = [10, 20, 50, 100, 200, 500].find((step) => (most - least) / step <= 4) ?? 1000;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.ceil(most / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** @param {League.Version[]} versions @param {number} chosen @param {(number: number) => unknown} choose */
export function plot(versions, chosen, choose) {
  const points = versions.flatMap(({ number, submit_time, results }) =>
    results?.elo ? { number, submit_time, time: Date.parse(submit_time), elo: results.elo } : [],
  );
  if (points.length === 0) return h("div", { class: "ratings-plot none" }, note("No version has a rating yet."));
  const levels = ticks(
    Math.min(0, ...points.map(({ elo }) => elo.low)),
    Math.max(1, ...points.map(({ elo }) => elo.high)),
  );
  const [first, last, top] = [points[0], points[points.length - 1], levels[levels.length - 1]];
  const x = (/** @type {number} */ time) =>
    percent(0.05 + 0.9 * (last.time > first.time ? (time - first.time) / (last.time - first.time) : 0.5));
  const y = (/** @type {number} */ elo) => percent((top - elo) / (top - levels[0]));

  const grid = levels.map((elo) => [
    svg("line", { class: elo === 0 ? "zero" : "level", x1: 0, x2: "100%", y1: y(elo), y2: y(elo) }),
    svg("text", { x: -6, y: y(elo), dy: "0.35em", "text-anchor": "end" }, signed(elo)),
  ]);
  const course = points.slice(1).map((to, at) => {
    const from = points[at];
    return svg("line", {
      class: "course",
      x1: x(from.time),
      y1: y(from.elo.value),
      x2: x(to.time),
      y2: y(to.elo.value),
    });
  });
  const marks = points.map(({ number, submit_time, time, elo }) =>
    svg(
      "g",
      { class: number === chosen ? "point chosen" : "point", onclick: () => choose(number) },
      svg("title", {}, `v${number}, ${moment(submit_time)}: ${signed(elo.value)} (${interval(elo)})`),
      svg("line", { x1: x(time), x2: x(time), y1: y(elo.low), y2: y(elo.high) }),
      svg("circle", { cx: x(time), cy: y(elo.value), r: 5 }),
      number === chosen && svg("text", { x: x(time), y: y(elo.high), dy: -8, "text-anchor": "middle" }, `v${number}`),
    ),
  );
  const label = `Ratings over time, from ${signed(first.elo.value)} for v${first.number} to ${signed(last.elo.value)} for v${last.number}`;
  const times = [...new Set([first, last].map(({ submit_time }) => moment(submit_time)))];
  return h(
    "div",
    { class: "ratings-plot" },
    svg("svg", { role: "img", "aria-label": label }, grid, course, marks),
    h(
      "div",
      { class: "times" },
      times.map((text) => h("small", {}, text)),
    ),
  );
}
