// Each agent's win rate against each other, and the matches behind a cell.

import { arena } from "../api.js";
import { attempt, card, fill, h, note, table } from "../dom.js";
import { grouped } from "../text.js";
import { faultName } from "./faults.js";

/** @param {number} rate */
const percent = (rate) => (100 * rate).toFixed(1);

/** @param {string} id */
export function crossTable(id) {
  const [grid, matches] = [h("div"), h("div", { class: "matches" })];
  /** Kept from one update to the next, so that a click or the focus is not lost. @type {Map<string, HTMLButtonElement>} */
  const cells = new Map();
  let order = "";

  /** @param {string[]} names @param {Arena.Pairing[]} pairings */
  function build(names, pairings) {
    const played = new Set(pairings.flatMap(({ a, b }) => [JSON.stringify([a, b]), JSON.stringify([b, a])]));
    /** @param {string} agent @param {string} opponent */
    function cell(agent, opponent) {
      const key = JSON.stringify([agent, opponent]);
      if (!played.has(key)) return h("td");
      const onclick = () => {
        cells.forEach((button, other) => button.setAttribute("aria-pressed", String(other === key)));
        return showMatches(matches, id, agent, opponent);
      };
      if (!cells.has(key)) cells.set(key, h("button", { onclick, "aria-pressed": "false", "data-key": key }));
      return h("td", {}, cells.get(key));
    }
    const header = [h("td"), names.map((name) => h("th", { scope: "col", title: name }, name))];
    const rows = names.map((agent) =>
      h(
        "tr",
        {},
        h("th", { scope: "row", title: agent }, agent),
        names.map((opponent) => cell(agent, opponent)),
      ),
    );
    return table("Cross table", header, rows);
  }

  /** @param {string} agent @param {string} opponent @param {number[]} wins @param {Arena.Estimate} [rate] */
  function write(agent, opponent, [won, lost], rate) {
    const button = /** @type {HTMLButtonElement} */ (cells.get(JSON.stringify([agent, opponent])));
    const words = rate
      ? `${percent(rate.value)}% (${percent(rate.low)} to ${percent(rate.high)}), ${grouped(won)} to ${grouped(lost)}`
      : "no result yet";
    button.textContent = rate ? percent(rate.value) : "–";
    button.title = button.ariaLabel = `${agent} against ${opponent}: ${words}`;
    button.className = !rate ? "" : rate.value > 0.5 ? "ahead" : "behind";
    button.classList.toggle("open", Boolean(rate && rate.low <= 0.5 && rate.high >= 0.5));
    button.style.setProperty("--strength", String(rate ? 2 * Math.abs(rate.value - 0.5) : 0));
  }

  const advice = note(
    "Percent of matches that the row won against the column; in italics, if 50 is within the 95% interval. Choose a cell to see its matches.",
  );
  return {
    element: card("Cross table", h("div", { class: "cross" }, grid), advice, matches),
    /** @param {Arena.Tournament} tournament */
    show({ standings, pairings }) {
      const names = standings.map(({ agent }) => agent);
      if (order !== JSON.stringify(names)) {
        const focused = document.activeElement;
        fill(grid, build(names, pairings));
        if (focused instanceof HTMLElement && grid.contains(focused)) focused.focus({ preventScroll: true });
      }
      order = JSON.stringify(names);
      for (const { a, b, wins_a, wins_b, win_rate_a: rate } of pairings) {
        write(a, b, [wins_a, wins_b], rate);
        write(b, a, [wins_b, wins_a], rate && { value: 1 - rate.value, low: 1 - rate.high, high: 1 - rate.low });
      }
    },
  };
}

/** @param {HTMLElement} place @param {string} id @param {string} agent @param {string} opponent */
function showMatches(place, id, agent, opponent) {
  const [list, foot] = [h("ul"), h("div")];
  const title = h("h3", { class: "name", tabindex: -1 }, `${agent} against ${opponent}`);
  fill(place, title, list, foot);
  title.focus();

  /** @param {Arena.Match} match */
  function item({ number, seats, winner, scores, fault }) {
    const side = seats.indexOf(agent);
    const result = `${winner === side ? "Won" : "Lost"} ${fault ? `by ${faultName(fault.kind)}` : `${scores[side]}–${scores[1 - side]}`}`;
    const link = h(
      "a",
      { href: `/tournaments/${id}/matches/${number}`, class: winner === side ? "won" : "lost" },
      result,
      h("small", {}, `Match ${number}`),
    );
    return h("li", {}, link);
  }

  /** @param {string} page_token @returns {Promise<void>} */
  const load = (page_token) =>
    attempt(foot, "Loading matches…", async () => {
      const request = { tournament_id: id, agent, opponent, page_size: 24, page_token, skip_damaged: true };
      const page = await arena("ListMatches", request);
      const items = page.matches.map(item);
      list.append(...items, ...page.damaged_numbers.map((number) => h("li", {}, note(`Match ${number} is damaged.`))));
      if (page_token) items[0]?.querySelector("a")?.focus();
      const more = page.next_page_token && h("button", { onclick: () => load(page.next_page_token) }, "Show more");
      fill(foot, list.childElementCount > 0 ? more : note("None has been played yet."));
    });
  return load("");
}
