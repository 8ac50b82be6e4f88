// The paper's six searches, side by side.

import { solver } from "../api.js";
import { card, failure, h, note, table } from "../dom.js";
import { grouped, time } from "../text.js";
import { keyOf } from "./puzzle.js";
import { button, tick } from "./widgets.js";
import { problemOf } from "./wire.js";

/** @import { Puzzle } from "./puzzle.js" */

/** @type {[Solver.Algorithm, string][]} */
const SEARCHES = [
  ["ALGORITHM_DFS", "Depth-first"],
  ["ALGORITHM_BFS", "Breadth-first"],
  ["ALGORITHM_IDDFS", "Iterative deepening"],
  ["ALGORITHM_BIDIRECTIONAL", "Bidirectional"],
  ["ALGORITHM_HILL_CLIMBING", "Hill climbing"],
  ["ALGORITHM_ASTAR", "A*"],
];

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

/** The figures for one position and one setting of the switches. Those of others are kept, for when they come back. */
export class Comparison {
  switches = { symmetry: false, compact: false };
  /** @type {unknown} */
  error;
  /** @type {Map<string, Solver.SolveResponse[]>} */
  #figures = new Map();
  #key = "";
  /** @type {AbortController | undefined} */
  #running;
  #onchange;

  /** @param {() => void} onchange */
  constructor(onchange) {
    this.#onchange = onchange;
  }

  get isRunning() {
    return this.#running !== undefined;
  }

  /** None before the first run. After it the table stays, so that the page does not shrink under the pointer. */
  get figures() {
    return this.#figures.size > 0 ? (this.#figures.get(this.#key) ?? []) : undefined;
  }

  /** @param {Puzzle} position */
  follow(position) {
    const key = JSON.stringify([keyOf(position), this.switches]);
    if (key === this.#key) return;
    this.#running?.abort();
    [this.#key, this.#running, this.error] = [key, undefined, undefined];
  }

  /** @param {"symmetry" | "compact"} name @param {boolean} isOn */
  set(name, isOn) {
    this.switches[name] = isOn;
    this.#onchange();
  }

  /** @param {Puzzle} position */
  async run(position) {
    const [{ symmetry, compact }, figures] = [this.switches, /** @type {Solver.SolveResponse[]} */ ([])];
    const heuristic = compact ? "HEURISTIC_COMPACT" : "HEURISTIC_JUMPS";
    const { signal } = (this.#running = new AbortController());
    this.#figures.set(this.#key, figures);
    this.error = undefined;
    try {
      for (const [algorithm] of SEARCHES) {
        this.#onchange();
        const [problem, limits] = [await problemOf(position), { deadline: "1s" }];
        figures.push(await solver("Solve", { problem, algorithm, symmetry, heuristic, limits }, signal));
      }
    } catch (error) {
      if (signal.aborted) return;
      this.error = error;
    }
    this.#running = undefined;
    this.#onchange();
  }
}

/** @param {Comparison} comparison @param {Puzzle} position */
export function searchesCard(comparison, position) {
  const { switches, figures, isRunning, error } = comparison;
  const header = ["Search", "Positions visited", "Depth", "Time", "Memory"].map((name) => h("th", {}, name));
  const rows = SEARCHES.map(([, label], at) =>
    row(label, figures?.[at], isRunning && at === figures?.length ? "searching…" : "not run"),
  );
  return card(
    "Six textbook searches",
    h(
      "div",
      { class: "actions" },
      button("Compare", () => comparison.run(position), !isRunning),
      tick("Fold symmetries", switches.symmetry, (isOn) => comparison.set("symmetry", isOn)),
      tick("Compact score", switches.compact, (isOn) => comparison.set("compact", isOn)),
    ),
    note("Each gets one second on this position.", figures && " Each line behind the bars is ten times more."),
    Boolean(error) && failure(error),
    figures && h("div", { class: "peg-searches" }, table("The six searches", header, rows)),
  );
}

/** @param {string} label @param {Solver.SolveResponse | undefined} answer @param {string} otherwise */
function row(label, answer, otherwise) {
  const ending = answer ? (ENDINGS[answer.status] ?? "stopped") : otherwise;
  const name = h("th", { scope: "row" }, label, h("small", {}, ending));
  if (!answer) return h("tr", {}, name, h("td", { colspan: 4 }));
  const { nodes, depth, elapsed, memory_bytes } = answer.statistics;
  const share = Math.min(1, Math.log10(Math.max(1, Number(nodes))) / POWERS);
  const bar = h("i", { class: ending.startsWith("✓") ? "done" : "cut", "--share": share });
  const figures = [depth, time(elapsed), `${(Number(memory_bytes) / 2 ** 20).toFixed(1)} MiB`];
  return h(
    "tr",
    {},
    name,
    h("td", {}, h("div", { class: "peg-meter", "--powers": POWERS }, bar), h("small", {}, grouped(nodes))),
    figures.map((figure) => h("td", {}, figure)),
  );
}
