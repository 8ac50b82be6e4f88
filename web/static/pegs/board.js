// A board of buttons. It is one stop for the Tab key, and the arrow keys move within it.

import { h } from "../dom.js";
import { verdict } from "./advice.js";
import { layout, neighbour } from "./geometry.js";
import { cellAt, cellsOf, holeName, holesOf, isAmong, isSame, legalJumps, TRIANGULAR } from "./puzzle.js";

/** @import { Session } from "./session.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** @param {Session} session @param {Solver.Hole} hole */
export function focusHole(session, hole) {
  session.entry = hole;
  session.draw();
  /** @type {HTMLElement} */ (document.querySelector(`.hole[title=${holeName(hole)}]`)).focus({ preventScroll: true });
}

/** @param {Session} session */
export function board(session) {
  const { position, hint, lifted, landing, entry, isDrawing } = session;
  const holes = session.settings.draw === "board" ? cellsOf(position) : holesOf(position);
  const legal = isDrawing ? [] : legalJumps(position);
  const { width, height, place } = layout(holes, position.lattice);
  const first = holes.find((hole) => isSame(hole, entry)) ?? holes[0];

  /** What a hole shows, besides its peg. @param {Solver.Hole} hole */
  function mark(hole) {
    if (isSame(hole, lifted)) return { look: "lifted", words: "chosen" };
    const jumps = legal.filter(({ from, to }) =>
      lifted ? isSame(from, lifted) && isSame(to, hole) : isSame(from, hole),
    );
    if (jumps.length === 0) return {};
    const known = hint && hint.wins.size > 0 ? verdict(hint, jumps) : undefined;
    return {
      sign: known?.sign,
      look: `${lifted ? "target" : "movable"} ${known?.look ?? ""}`,
      words: known?.words ?? (lifted ? "can land here" : "can jump"),
    };
  }

  /** @param {Solver.Hole} from @param {KeyboardEvent} event */
  function move(from, event) {
    if (!(event.key in ARROWS) || event.altKey) return;
    event.preventDefault();
    focusHole(session, neighbour(holes, from, ARROWS[event.key]) ?? from);
  }

  /** @param {Solver.Hole} hole */
  function button(hole) {
    const [[x, y], { look = "", sign, words }] = [place(hole), mark(hole)];
    const [content, isFinish] = [["off", "empty", "peg"][cellAt(position, hole) + 1], isAmong(hole, position.finish)];
    const origin = !isDrawing && landing && isSame(hole, landing.to) && place(landing.from);
    const label = [holeName(hole), content === "off" ? "off the board" : content, isFinish && "finish", words];
    const attributes = {
      class: `hole is-${content} ${look} ${isFinish ? "finish" : ""} ${origin ? "landing" : ""}`,
      "aria-label": label.filter(Boolean).join(", "),
      title: holeName(hole),
      "data-key": holeName(hole),
      tabindex: hole === first ? 0 : -1,
      onclick: () => session.choose(hole),
      onkeydown: (/** @type {KeyboardEvent} */ event) => move(hole, event),
      "--x": x,
      "--y": y,
      ...(origin && { "--dx": origin[0] - x, "--dy": origin[1] - y }),
    };
    return h("button", attributes, h("span", {}, sign));
  }

  /** @param {string} kind @param {string} text @param {number[]} place */
  const label = (kind, text, [x, y]) => h("span", { class: kind, "aria-hidden": "true", "--x": x, "--y": y }, text);
  const digits = [...Map.groupBy(holes, ({ row }) => row)].map(([row, [hole]]) =>
    label("digit", String(row + 1), [0, place(hole)[1]]),
  );
  // A triangle's columns slant, so each letter stands at the head of its own.
  const letters = [...Map.groupBy(holes, (hole) => holeName(hole)[0])].map(([letter, [top]]) =>
    position.lattice === TRIANGULAR
      ? label("letter slanted", letter, place({ ...top, row: top.row - 0.5 }))
      : label("letter", letter, [place(top)[0], 0]),
  );
  const attributes = { role: "group", "aria-label": "Board", "--width": width, "--height": height };
  return h(
    "div",
    { class: `wood ${isDrawing ? "drawn-on" : ""}` },
    h("div", { class: "holes", ...attributes }, holes.map(button), digits, letters),
  );
}
