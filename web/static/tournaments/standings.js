// Ratings with their intervals.

import { h, note, table } from "../dom.js";
import { grouped, time } from "../text.js";

/** @param {number} elo */
const signed = (elo) => `${Math.round(elo) < 0 ? "−" : "+"}${Math.abs(Math.round(elo))}`;

/** @param {Arena.Tournament} tournament */
export function standings({ standings: rows, entrants }) {
  const ratings = rows.flatMap(({ elo }) => elo ?? []);
  if (ratings.length === 0) return note("No match has a result yet.");
  const [least, most] = [Math.min(...ratings.map(({ low }) => low)), Math.max(...ratings.map(({ high }) => high))];
  const share = (/** @type {number} */ elo) => (elo - least) / (most - least);

  /** @param {Arena.Estimate} elo */
  function bar({ value, low, high }) {
    const place = { "--low": share(low), "--high": share(high), "--value": share(value), "--zero": share(0) };
    return h(
      "div",
      { class: "interval", role: "img", "aria-label": `from ${signed(low)} to ${signed(high)}`, ...place },
      h("i"),
      h("b"),
    );
  }

  /** @param {Arena.Standing} standing @param {number} rank */
  function row({ agent, elo, lead, wins, losses, mean_think_time }, rank) {
    const isClose = lead && lead.low <= 0;
    const ownLimit = entrants.find(({ name }) => name === agent)?.move_time;
    return h(
      "tr",
      {},
      h("td", { class: "number rank" }, elo && rank + 1),
      h(
        "th",
        { scope: "row", class: "name" },
        agent,
        isClose && h("abbr", { title: "not yet told apart from the next" }, "≈"),
        ownLimit && h("small", {}, ` own limit ${time(ownLimit)}`),
      ),
      h(
        "td",
        { class: "number" },
        elo ? signed(elo.value) : "no result",
        elo && h("small", {}, `${signed(elo.low)} to ${signed(elo.high)}`),
      ),
      h("td", { class: "bar" }, elo && bar(elo)),
      h("td", { class: "number wide-only" }, grouped(wins)),
      h("td", { class: "number wide-only" }, grouped(losses)),
      h("td", { class: "number wide-only" }, mean_think_time && time(mean_think_time)),
    );
  }
  const numbers = ["Won", "Lost", "Think time"].map((name) => h("th", { class: "number wide-only" }, name));
  const header = [
    h("th", { class: "number rank" }, "#"),
    h("th", {}, "Agent"),
    h("th", { class: "number" }, "Elo"),
    h("th", {}, "95% interval"),
    numbers,
  ];
  const hasClose = rows.some(({ lead }) => lead && lead.low <= 0);
  return [
    table("Standings", header, rows.map(row)),
    hasClose && note("≈ marks an agent that is not yet told apart from the next."),
  ];
}
