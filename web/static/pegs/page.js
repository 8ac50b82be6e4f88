// Peg solitaire: playing, drawing, hints and solutions. The address holds the start and the jumps made.

import { solver } from "../api.js";
import { attempt, card, fill, h, heading, note, pause, setQuery } from "../dom.js";
import { counted } from "../text.js";
import { advice, verdict, whyNot } from "./advice.js";
import { board } from "./board.js";
import { after, cellAt, fromQuery, isSame, isSolved, legalJumps, pegsOf, toQuery, withCell } from "./puzzle.js";
import { searches } from "./searches.js";
import { setup } from "./setup.js";

const PACE = 550;
const LIMITS = { deadline: "10s" };

/** @param {HTMLElement} main */
export async function pegsPage(main) {
  const { boards } = await solver("ListBoards");
  let { start, jumps } = fromQuery(new URLSearchParams(location.search)) ?? { start: boards[0].problem, jumps: [] };
  let [isDrawing, isWatching, asking] = [false, false, new AbortController()];
  /** @type {{hint?: Solver.HintResponse, lifted?: Solver.Hole, entry?: Solver.Hole}} */
  let { hint, lifted, entry } = {};

  const position = () => jumps.reduce(after, start);
  const [table, fields, buttons, opinion] = [
    h("div"),
    h("div"),
    h("div", { class: "actions" }),
    h("div", { "aria-live": "polite" }),
  ];
  const words = h("p", { class: "caption", role: "status" });
  const wantsHints = h("input", { type: "checkbox", checked: true, onchange: () => go(jumps) });
  const comparison = searches(position);

  /** @param {Solver.Hole} hole @returns {import("./board.js").Mark} */
  function mark(hole) {
    const test = (/** @type {Solver.Jump} */ { from, to }) =>
      lifted ? isSame(from, lifted) && isSame(to, hole) : isSame(from, hole);
    if (isSame(hole, lifted)) return { look: "lifted", words: "chosen" };
    if (isDrawing || !legal.some(test)) return {};
    const known = hint && verdict(hint, test);
    return {
      ...known,
      look: `${lifted ? "target" : "movable"} ${known?.look ?? ""}`,
      words: known?.words ?? (lifted ? "can land here" : "can jump"),
    };
  }
  let legal = legalJumps(position());

  /** @param {Solver.Hole} hole */
  function choose(hole) {
    entry = hole;
    if (isDrawing) return begin(withCell(position(), hole, [1, -1, 0][cellAt(position(), hole) + 1]));
    const jump = legal.find(({ from, to }) => isSame(from, lifted) && isSame(to, hole));
    if (jump) return go([...jumps, jump], jump);
    if (isWatching) go(jumps);
    lifted = !isSame(hole, lifted) && legal.some(({ from }) => isSame(from, hole)) ? hole : undefined;
    return draw();
  }

  /** @param {Solver.Jump} [last] */
  function draw(last) {
    const now = position();
    fill(table, board(now, { mark, choose, entry, isDrawing, last }));
    const pegs = counted(pegsOf(now).length, "peg");
    const state = isSolved(now)
      ? `Solved in ${counted(jumps.length, "jump")}.`
      : legal.length === 0
        ? `No jump is left, with ${pegs}.`
        : `${pegs}. Choose one, then where it lands.`;
    fill(
      words,
      isDrawing
        ? "Choose a place to change it: a peg, an empty hole, or off the board."
        : isWatching
          ? `${pegs}.`
          : state,
    );
    /** @param {string} text @param {() => unknown} onclick @param {boolean} isOn @param {string} key */
    const button = (text, onclick, isOn, key = text) =>
      h("button", { onclick: () => isOn && onclick(), "aria-disabled": String(!isOn), "data-key": key }, text);
    fill(
      buttons,
      button("Undo", () => go(jumps.slice(0, -1)), jumps.length > 0),
      button("Restart", () => go([]), jumps.length > 0),
      button(
        isWatching ? "Stop" : "Watch a solution",
        isWatching ? () => go(jumps) : watch,
        !isDrawing && legal.length > 0,
        "watch",
      ),
      button(isDrawing ? "Done drawing" : "Draw a board", () => ((isDrawing = !isDrawing), go(jumps)), true, "draw"),
    );
  }

  /** @param {Solver.Jump[]} made @param {Solver.Jump} [last] */
  function place(made, last) {
    [jumps, hint, lifted] = [made, undefined, undefined];
    legal = legalJumps(position());
    setQuery(toQuery(start, jumps));
    comparison.reset();
    draw(last);
  }

  /** Stops what the solver is doing for an earlier position. */
  function newQuestion() {
    asking.abort();
    return (asking = new AbortController()).signal;
  }

  /** @param {Solver.Jump[]} made @param {Solver.Jump} [last] */
  function go(made, last) {
    const signal = newQuestion();
    isWatching = false;
    place(made, last);
    fill(fields, setup(start, boards, isDrawing, begin));
    const problem = position();
    if (isSolved(problem)) return fill(opinion, h("p", {}, h("strong", {}, "Solved.")));
    if (isDrawing || !wantsHints.checked) return fill(opinion);
    void attempt(opinion, "Asking the solver…", async () => {
      hint = await solver("Hint", { problem, limits: LIMITS }, signal);
      // A peg that is still seen to move is left to land.
      if (last) await Promise.allSettled(table.getAnimations({ subtree: true }).map(({ finished }) => finished));
      if (signal.aborted || !hint) return;
      fill(opinion, advice(hint, problem, play));
      draw();
    });
  }

  /** The button that was pressed goes away, so the focus follows the peg. @param {Solver.Jump} jump */
  function play(jump) {
    entry = jump.to;
    go([...jumps, jump], jump);
    /** @type {HTMLElement} */ (table.querySelector(".landing")).focus({ preventScroll: true });
  }

  /** @param {Solver.Problem} problem */
  function begin(problem) {
    start = { ...problem, finish: problem.finish && cellAt(problem, problem.finish) >= 0 ? problem.finish : undefined };
    go([]);
  }

  function watch() {
    const [signal, problem] = [newQuestion(), position()];
    return attempt(opinion, "Solving…", async () => {
      const solution = await solver("Solve", { problem, limits: LIMITS }, signal);
      if (solution.proof) return fill(opinion, whyNot(solution.proof, problem));
      const isFound = solution.status === "SEARCH_STATUS_SOLVED";
      fill(
        opinion,
        note(
          isFound
            ? `A solution in ${counted(solution.jumps.length, "jump")}.`
            : `No solution was found in time. This line leaves ${counted(solution.pegs_left, "peg")}.`,
        ),
      );
      isWatching = true;
      for (const jump of solution.jumps) {
        place([...jumps, jump], jump);
        await pause(PACE);
        if (signal.aborted) return;
      }
      isWatching = false;
      draw();
    });
  }

  const hints = h("label", { class: "chip" }, wantsHints, "Show which jumps still win");
  const aside = h("aside", {}, card("Problem", fields), card("Solver", hints, opinion));
  fill(
    main,
    heading("Peg solitaire"),
    h("div", { class: "columns" }, h("div", {}, table, words, buttons), aside),
    comparison.element,
  );
  go(jumps);
}
