// Ratings with their intervals.

import { h, note, table } from "../dom.js";
import { counted, grouped, time } from "../text.js";
import { faultAddress } from "./faults.js";
import { sharedBeginnings } from "./names.js";
import { steadyOrder } from "./order.js";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} elo */
const signed = (elo) => `${Math.round(elo) < 0 ? "−" : "+"}${Math.abs(Math.round(elo))}`;

/** @param {Arena.Estimate} elo @param {Arena.Estimate[]} all */
function bar({ value, low, high }, all) {
  const [least, most] = [Math.min(...all.map((elo) => elo.low)), Math.max(...all.map((elo) => elo.high))];
  const share = (/** @type {number} */ elo) => (elo - least) / (most - least);
  const place = { "--low": share(low), "--high": share(high), "--value": share(value), "--zero": share(0) };
  const label = `from ${signed(low)} to ${signed(high)}`;
  return h("div", { class: "interval", role: "img", "aria-label": label, ...place }, h("i"), h("b"));
}

/** @param {string} id @param {Arena.Standing} standing @param {Arena.Entrant} [entrant] */
function marks(id, { agent, faults, withdrawn }, entrant) {
  const count = faults.reduce((sum, fault) => sum + Number(fault.count), 0);
  const words = `${agent} forfeited ${counted(count, "match", "matches")}`;
  const remark = withdrawn ? "out" : entrant?.changed_to && "changed";
  return [
    count > 0 &&
      h("a", { href: faultAddress(id, faults[0]), title: words, "aria-label": words }, COMPACT.format(count)),
    remark && h("small", { title: withdrawn ? "It was withdrawn" : "Its version has changed" }, remark),
  ];
}

/** @param {Arena.Tournament} tournament @param {string[]} names in the order to show */
function rows({ id, standings, entrants }, names) {
  const [ratings, shared] = [standings.flatMap(({ elo }) => elo ?? []), sharedBeginnings(names)];
  return names.map((name) => {
    const rank = standings.findIndex(({ agent }) => agent === name);
    const { elo, lead, wins, losses, mean_think_time } = standings[rank];
    const [entrant, beginning = ""] = [entrants.find((one) => one.name === name), shared.get(name)];
    const close = lead && lead.low <= 0 && h("abbr", { title: "not yet told apart from the next" }, "≈");
    return h(
      "tr",
      { "data-key": name },
      h("td", { class: "number rank" }, elo && rank + 1, close),
      h(
        "th",
        { scope: "row", class: "name" },
        beginning && h("span", { class: "shared" }, beginning),
        name.slice(beginning.length),
        entrant?.move_time && h("small", {}, ` own limit ${time(entrant.move_time)}`),
      ),
      h(
        "td",
        { class: "number" },
        elo ? signed(elo.value) : "–",
        h("small", {}, elo ? `${signed(elo.low)} to ${signed(elo.high)}` : "no result"),
      ),
      h("td", { class: "range" }, elo && bar(elo, ratings)),
      [grouped(wins), grouped(losses), mean_think_time && time(mean_think_time)].map((text) =>
        h("td", { class: "number tally" }, text),
      ),
      h("td", { class: "number marks" }, marks(id, standings[rank], entrant)),
    );
  });
}

/** Returns the view of a tournament's standings. @param {() => void} redraw */
export function standings(redraw) {
  const order = steadyOrder(redraw);
  return (/** @type {Arena.Tournament} */ tournament) => {
    const ranked = tournament.standings.map(({ agent }) => agent);
    const names = order.arrange(ranked, order.isInUse("Standings"));
    const header = [
      h("th", { class: "number rank" }, "#"),
      h("th", {}, "Agent"),
      h("th", { class: "number elo" }, "Elo"),
      h("th", { class: "range" }, "95% interval"),
      ["Won", "Lost", "Think time"].map((name) => h("th", { class: "number tally" }, name)),
      h("th", { class: "number marks" }, "Faults"),
    ];
    return h(
      "section",
      { class: "card" },
      order.heading("Standings"),
      h("div", { class: "ranking", ...order.listeners }, table("Standings", header, rows(tournament, names))),
      note("A lead of 100 Elo wins about 64% of matches. ≈ marks an agent that is not yet told apart from the next."),
    );
  };
}
