// Ratings with their intervals, and what went wrong.

import { card, counted, grouped, h, note, table, time } from "../dom.js";

/** @type {Record<string, string>} */
const FAULTS = {
  FAULT_KIND_ILLEGAL: "an illegal answer",
  FAULT_KIND_ERROR: "an error",
  FAULT_KIND_TIMEOUT: "a time-out",
  FAULT_KIND_CRASH: "a crash",
};

/** @param {string} kind */
export const faultName = (kind) => FAULTS[kind] ?? "a fault";

/** @param {number} elo */
const signed = (elo) => `${Math.round(elo) < 0 ? "−" : "+"}${Math.abs(Math.round(elo))}`;

/** @param {Tournament} tournament */
export function standings({ standings: rows }) {
  const ratings = rows.flatMap(({ elo }) => elo ?? []);
  if (ratings.length === 0) return note("No match has a result yet.");
  const [least, most] = [Math.min(...ratings.map(({ low }) => low)), Math.max(...ratings.map(({ high }) => high))];
  const share = (/** @type {number} */ elo) => (elo - least) / (most - least);

  /** @param {Estimate} elo */
  function bar({ value, low, high }) {
    const place = { "--low": share(low), "--high": share(high), "--value": share(value), "--zero": share(0) };
    return h(
      "div",
      { class: "interval", role: "img", "aria-label": `from ${signed(low)} to ${signed(high)}`, ...place },
      h("i"),
      h("b"),
    );
  }

  /** @param {Standing} standing @param {number} rank */
  function row({ agent, elo, lead, wins, losses, mean_think_time }, rank) {
    const isClose = lead && lead.low <= 0;
    return h(
      "tr",
      {},
      h("td", { class: "number rank" }, elo && rank + 1),
      h(
        "th",
        { scope: "row", class: "name" },
        agent,
        isClose && h("abbr", { title: "not yet told apart from the next" }, "≈"),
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

/** @param {Tournament} tournament */
export function faults({ id, standings: rows, pairings }) {
  /** @param {string} agent @param {import("../dom.js").Child[]} text */
  const item = (agent, ...text) => h("li", { class: "name" }, h("strong", {}, agent), " ", ...text);
  const items = rows.flatMap(({ agent, faults: counts, withdrawn }) => [
    ...counts.map(({ kind, count, first_match }) => {
      const example = h(
        "a",
        { href: `/tournaments/${id}/matches/${first_match}?step=last`, "data-key": `${agent} ${kind}` },
        "See the first",
      );
      return item(agent, `forfeited ${counted(count, "match", "matches")} by ${faultName(kind)}. `, example);
    }),
    ...(withdrawn ? [item(agent, "was withdrawn:", h("pre", {}, withdrawn))] : []),
  ]);
  for (const { a, b, stalled_by } of pairings.filter((pairing) => pairing.stalled_by !== "SIDE_UNSPECIFIED")) {
    const [culprit, other] = stalled_by === "SIDE_A" ? [a, b] : [b, a];
    items.push(item(culprit, `stopped its pairing with ${other}, by ten time-outs or crashes in a row.`));
  }
  return card("Faults", items.length > 0 ? h("ul", { class: "faults" }, items) : note("No agent has made a fault."));
}
