// A league's table. Its rows keep their places while they are pointed at.

import { caller } from "../caller.js";
import { h, note, table } from "../dom.js";
import { counted, grouped } from "../text.js";
import { isSameName, played, rating } from "./words.js";

/**
 * @param {League.League} league @param {import("./names.js").Names} names
 * @param {ReturnType<typeof import("../tournaments/order.js").steadyOrder>} order
 */
export function leagueTable(league, names, order) {
  const title = league.state === "LEAGUE_STATE_CLOSED" ? "Final table" : "Table";
  const [rows, ranked] = [league.standings, league.standings.map(({ entry }) => entry)];
  const ratings = rows.flatMap(({ results }) => results.elo ?? []);
  const [least, most] = [
    Math.min(0, ...ratings.map(({ low }) => low)),
    Math.max(1, ...ratings.map(({ high }) => high)),
  ];
  const share = (/** @type {number} */ elo) => (elo - least) / (most - least);
  const isClose = (/** @type {League.Standing} */ { lead }) => lead !== undefined && lead.low <= 0;

  /** @param {Arena.Estimate} elo */
  function bar({ value, low, high }) {
    const place = { "--low": share(low), "--high": share(high), "--value": share(value), "--zero": share(0) };
    return h("div", { class: "interval", ...place }, h("i"), h("b"));
  }

  /** @param {string} entry */
  function row(entry) {
    const rank = ranked.indexOf(entry);
    const { version, is_anchor, results } = rows[rank];
    const isOwn = isSameName(entry, caller.name);
    const faults =
      Number(results.forfeits) > 0 && h("span", { class: "forfeits" }, ` ⚠ ${counted(results.forfeits, "forfeit")}`);
    const facts = h("small", {}, is_anchor ? "anchor" : `v${version}`, isOwn && " · yours", faults);
    return h(
      "tr",
      { "data-key": entry, class: isOwn && "own" },
      h("td", { class: "number place" }, results.elo && rank + 1, h("small", {}, isClose(rows[rank]) ? "≈" : "\u00a0")),
      h("th", { scope: "row", class: "name" }, names.link(entry), facts),
      h("td", { class: "number" }, rating(results.elo)),
      h("td", { class: "wide-only" }, results.elo && bar(results.elo)),
      [results.wins, results.losses].map((count) => h("td", { class: "number wide-only count" }, grouped(count))),
    );
  }

  const header = [
    h("th", { class: "number place" }, "#"),
    names.header("Entry"),
    h("th", { class: "number elo" }, "Elo"),
    h("th", { class: "wide-only spread" }, "95% interval"),
    ...["Won", "Lost"].map((title) => h("th", { class: "number wide-only count" }, title)),
  ];
  const shown = order.arrange(ranked, order.isInUse(title));
  return h(
    "section",
    { class: "card league-table" },
    order.heading(title),
    h("div", order.listeners, table(title, header, shown.map(row))),
    note(
      "The first anchor is rated 0.",
      rows.some(isClose) && " ≈ marks an entry that is not yet told apart from the next.",
    ),
    gaps(league),
  );
}

/** Says so if a final table rests on less than a whole round robin. @param {League.League} league */
function gaps({ state, standings, matches_per_pairing }) {
  const due = (standings.length - 1) * matches_per_pairing;
  const [least] = standings.toSorted((a, b) => played(a.results) - played(b.results));
  if (state !== "LEAGUE_STATE_CLOSED" || !least || played(least.results) >= due) return false;
  const text = `The final left matches unplayed: ${least.entry} has ${grouped(played(least.results))} of its ${grouped(due)}.`;
  return h("p", { class: "note name" }, text);
}
