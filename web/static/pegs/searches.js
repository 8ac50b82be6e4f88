// The paper's six searches, side by side.

import { solver } from "../api.js";
import { attempt, card, fill, h, note, table } from "../dom.js";
import { grouped, time } from "../text.js";

const SEARCHES = {
  DFS: "Depth-first",
  BFS: "Breadth-first",
  IDDFS: "Iterative deepening",
  BIDIRECTIONAL: "Bidirectional",
  HILL_CLIMBING: "Hill climbing",
  ASTAR: "A*",
};

/** @type {Record<string, string>} */
const ENDINGS = {
  SEARCH_STATUS_SOLVED: "✓ solved",
  SEARCH_STATUS_UNSOLVABLE: "✓ proved impossible",
  SEARCH_STATUS_DEADLINE: "out of time",
  SEARCH_STATUS_MEMORY: "out of memory",
  SEARCH_STATUS_GAVE_UP: "gave up",
};

/** The bars' scale ends at 10 to this power. */
const POWERS = 8;

/** @param {() => Solver.Problem} position */
export function searches(position) {
  const [chart, state] = [h("div", { class: "chart" }), h("div")];
  const [symmetry, compact] = [0, 1].map(() => h("input", { type: "checkbox" }));
  let running = new AbortController();

  function reset() {
    running.abort();
    running = new AbortController();
    fill(state);
    fill(chart, note("Each gets one second on the position above."));
  }

  async function compare() {
    const heuristic = compact.checked ? "HEURISTIC_COMPACT" : "HEURISTIC_JUMPS";
    const request = { problem: position(), symmetry: symmetry.checked, heuristic, limits: { deadline: "1s" } };
    const numbers = ["Depth", "Time", "Memory"].map((name) => h("th", { class: "number wide-only" }, name));
    const header = [h("th", {}, "Search"), h("th", {}, "Positions visited (each line is ten times more)"), numbers];
    const [rows, { signal }] = [/** @type {Element[]} */ ([]), running];
    for (const [name, label] of Object.entries(SEARCHES)) {
      rows.push(row(label, await solver("Solve", { ...request, algorithm: `ALGORITHM_${name}` }, signal)));
      fill(chart, table("The six searches", header, rows));
    }
  }

  const onclick = () => (reset(), attempt(state, "Searching…", compare));
  const controls = [
    h("button", { onclick }, "Compare"),
    h("label", { class: "chip" }, symmetry, "Fold symmetries"),
    h("label", { class: "chip" }, compact, "Compact score"),
  ];
  reset();
  return { element: card("Six textbook searches", h("div", { class: "actions" }, controls), chart, state), reset };
}

/** @param {string} label @param {Solver.SolveResponse} solution */
function row(label, { status, statistics: { nodes, depth, elapsed, memory_bytes } }) {
  const ending = ENDINGS[status] ?? "stopped";
  const share = Math.min(1, Math.log10(Math.max(1, Number(nodes))) / POWERS);
  const bar = h(
    "div",
    { class: "meter", "--powers": POWERS },
    h("i", { class: ending.startsWith("✓") ? "done" : "cut", "--share": share }),
  );
  const figures = [depth, time(elapsed), `${(Number(memory_bytes) / 2 ** 20).toFixed(1)} MiB`];
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, label, h("small", {}, ending)),
    h("td", { class: "bar" }, bar, h("small", {}, grouped(nodes))),
    figures.map((figure) => h("td", { class: "number wide-only" }, figure)),
  );
}
