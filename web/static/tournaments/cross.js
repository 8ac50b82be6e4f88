// Each agent's win rate against each other, and the cell that is open.

import { h, note, setQuery, table } from "../dom.js";
import { cellButton, cellsOf, keyOf, result, step } from "./cells.js";
import { paced } from "./live.js";
import { matchList } from "./matches.js";
import { sharedBeginnings, shortNames } from "./names.js";
import { steadyOrder } from "./order.js";
import { stateName } from "./state.js";

/** @typedef {import("./cells.js").Cell} Cell */

/** Column names up to this long are written level. */
const LEVEL = 8;

/** @param {string} id @param {() => void} redraw */
export function crossTable(id, redraw) {
  const [order, redrawSoon, query] = [steadyOrder(redraw), paced(redraw), new URLSearchParams(location.search)];
  /** @type {Map<string, Cell>} */
  let cells = new Map();
  let open = keyOf(query.get("agent"), query.get("opponent"));
  /** The one cell that Tab stops at. */
  let current = open;
  /** @type {ReturnType<typeof matchList> | undefined} */
  let matches;
  const openButton = () => /** @type {HTMLElement | null} */ (document.querySelector(".cross [aria-pressed=true]"));

  function loadMatches() {
    const cell = cells.get(open);
    matches ??= cell && matchList(id, cell.agent, cell.opponent, redraw);
    if (cell) matches?.update(cell.won + cell.lost);
  }

  /** @param {Cell} [cell] */
  function choose(cell) {
    const key = cell ? keyOf(cell.agent, cell.opponent) : "";
    if (key === open) return;
    if (!cell) openButton()?.focus({ preventScroll: true });
    [open, current, matches] = [key, key || current, undefined];
    setQuery({ agent: cell?.agent, opponent: cell?.opponent });
    loadMatches();
    redraw();
  }

  /** @param {string} key */
  function enter(key) {
    current = key;
    redrawSoon();
  }

  /** @param {string[]} names @param {Map<string, string>} short */
  function grid(names, short) {
    const keys = names.map((agent) => names.map((opponent) => keyOf(agent, opponent)));
    const stop = cells.has(current) ? current : keys.flat().find((key) => cells.has(key));
    const marked = { row: cells.get(open)?.agent, col: cells.get(open)?.opponent };
    /** @param {string} name @param {"row" | "col"} scope */
    function header(name, scope) {
      const text = h("span", { class: marked[scope] === name ? "name of-open-cell" : "name" }, short.get(name));
      return h("th", { scope, title: name, "data-key": name }, text);
    }
    /** @param {string} key */
    function place(key) {
      const cell = cells.get(key);
      const attributes = {
        "aria-pressed": String(key === open),
        tabindex: key === stop ? 0 : -1,
        onclick: () => choose(cell),
        onfocus: () => key !== stop && enter(key),
      };
      return h("td", { "data-key": key }, cell && cellButton(cell, attributes));
    }
    const rows = names.map((name, at) => h("tr", { "data-key": name }, header(name, "row"), keys[at].map(place)));
    return table("Cross table", [h("td"), names.map((name) => header(name, "col"))], rows);
  }

  /** @param {Map<string, string>} short */
  function panel(short) {
    const cell = cells.get(open);
    if (!cell || !matches) return note("Choose a cell to see its matches.");
    const title = `${short.get(cell.agent)} against ${short.get(cell.opponent)}`;
    return h(
      "section",
      { class: "matches", "data-key": open, "aria-label": "Matches" },
      h(
        "header",
        {},
        h(
          "h3",
          { class: "name" },
          title,
          result(cell).map((line) => h("small", {}, line)),
        ),
        h("button", { onclick: () => choose(), "aria-label": "Hide the matches" }, "✕"),
      ),
      matches.view(),
    );
  }

  return {
    /** @param {Arena.Tournament} tournament */
    update(tournament) {
      cells = cellsOf(tournament);
      loadMatches();
    },

    /** Brings the address's cell into view. */
    reveal() {
      openButton()?.focus({ preventScroll: true });
      openButton()?.scrollIntoView({ block: "center", inline: "center" });
      openButton()?.closest(".scrolls")?.scrollIntoView();
    },

    /** @param {Arena.Tournament} tournament */
    view(tournament) {
      const [entered, ranked] = [
        tournament.entrants.map(({ name }) => name),
        tournament.standings.map(({ agent }) => agent),
      ];
      // A finger gives no warning of where it is about to land.
      const isHeld = stateName(tournament) === "running" || order.isInUse("Cross table");
      const [names, short] = [order.arrange(ranked, isHeld), shortNames(entered)];
      const isUpright = [...short.values()].some((name) => name.length > LEVEL);
      const leftOut = [...new Set(sharedBeginnings(entered).values())]
        .filter(Boolean)
        .map((text) => `“${text.replace(/[\s_:/.-]+$/, "")}”`);
      return h(
        "section",
        { class: "card", onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && choose() },
        order.heading("Cross table"),
        h(
          "div",
          { class: "crossing" },
          h(
            "div",
            { class: isUpright ? "cross upright" : "cross", onkeydown: step, ...order.listeners },
            grid(names, short),
          ),
          h("div", { class: "beside-cross" }, panel(short)),
        ),
        note(
          "Percent of matches that the row won against the column; in italics, if 50 is within the 95% interval.",
          leftOut.length > 0 && h("span", { class: "name" }, ` Names are without their ${leftOut.join(" or ")}.`),
        ),
      );
    },
  };
}
