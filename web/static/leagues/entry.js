// An entry: one of its versions in full, the ratings of all, and its results by opponent.

import { leagues } from "../api.js";
import { caller } from "../caller.js";
import { card, h, heading, note, once, setQuery, table } from "../dom.js";
import { grouped, moment } from "../text.js";
import { retireEntry } from "./admin.js";
import { live } from "./live.js";
import { entryNames } from "./names.js";
import { plot } from "./plot.js";
import { maySubmit, upload } from "./upload.js";
import { current, tournamentLinks, versionCard } from "./version.js";
import { badge, interval, isSameName, leagueAddress, rating, signed } from "./words.js";

/** @param {League.Entry} entry */
const isOwn = ({ owner }) => caller.isAdmin || (caller.isPlayer && isSameName(owner, caller.name));

/** @param {HTMLElement} main @param {string} league @param {string} name */
export function entryPage(main, league, name) {
  const query = () => new URLSearchParams(location.search);
  const known = query().has("known") && Number(query().get("version"));
  setQuery({ known: undefined });

  /** A log changes only with its version's state or results. @type {{of: string, log: League.GetLogResponse} | undefined} */
  let kept;
  /** @param {League.Version} version */
  async function logOf(version) {
    const of = JSON.stringify(version);
    const log = kept?.of === of ? kept.log : await leagues("GetLog", { league, entry: name, version: version.number });
    kept = { of, log };
    return log;
  }

  async function load() {
    const [answer, { entry }] = await Promise.all([
      leagues("GetLeague", { league }),
      leagues("GetEntry", { league, entry: name }),
    ]);
    const version =
      entry.versions.find(({ number }) => number === Number(query().get("version"))) ??
      entry.versions[entry.versions.length - 1];
    return { ...answer, entry, version, log: isOwn(entry) ? await logOf(version) : undefined };
  }

  return live(main, "leagues", load, (state, refresh) => {
    const { league, entry, version } = state;
    /** @param {number} number */
    async function choose(number) {
      setQuery({ version: String(number) });
      await refresh();
      main.querySelector(".version h2")?.scrollIntoView({ block: "nearest" });
    }
    const owner = entry.owner && !isSameName(entry.owner, entry.name) && `An entry of ${entry.owner}`;
    const history = card(
      "Ratings over time",
      plot(entry.versions, version.number, choose),
      best(entry),
      versions(entry, version, choose),
    );
    return [
      h(
        "p",
        { class: "crumb name", "data-key": "crumb" },
        h("a", { href: "/leagues" }, "Leagues"),
        " / ",
        h("a", { href: leagueAddress(league.name) }, league.name),
      ),
      h("div", { class: "league-title" }, heading(entry.name), h("div", { class: "actions" }, actions(state, refresh))),
      (entry.is_retired || owner) &&
        h("p", { class: "league-facts name" }, entry.is_retired && badge("RETIRED"), owner),
      h(
        "div",
        { class: "entry-columns" },
        versionCard(state, known === version.number),
        h("div", {}, history, opponents(league, entry)),
      ),
    ];
  });
}

/** @param {League.GetLeagueResponse & {entry: League.Entry}} state @param {() => unknown} refresh */
function actions(state, refresh) {
  const { league, entry } = state;
  const isAnchor = league.standings.some((row) => row.entry === entry.name && row.is_anchor);
  const mayRetire = league.state === "LEAGUE_STATE_OPEN" || (league.state === "LEAGUE_STATE_CLOSING" && caller.isAdmin);
  const submit = { "data-key": "submit", class: "primary", onclick: once(() => upload(league.name, entry.name)) };
  const retire = { "data-key": "retire", onclick: once(() => retireEntry(league, entry.name, refresh)) };
  return (
    isOwn(entry) && [
      maySubmit(state) && !isAnchor && h("button", submit, "Submit a version"),
      mayRetire && !entry.is_retired && h("button", retire, "Retire"),
    ]
  );
}

/** @param {League.Entry} entry */
function best({ versions }) {
  const strength = (/** @type {League.Version} */ { results }) => results?.elo?.value ?? -Number.MAX_VALUE;
  const [first, second] = versions.toSorted((a, b) => strength(b) - strength(a));
  if (!first.lead) return note("Each version is drawn with its 95% interval, at the time when it was submitted.");
  const lead = `v${first.number} is rated highest: ${signed(first.lead.value)} (${interval(first.lead)}) over v${second.number}.`;
  return note(lead, first.lead.low <= 0 && " They are not yet told apart.");
}

/** @param {League.Entry} entry @param {League.Version} chosen @param {(number: number) => unknown} choose */
function versions(entry, chosen, choose) {
  /** @param {League.Version} version */
  function row({ number, state, submit_time, results, tournament_ids }) {
    const button = h(
      "button",
      { "aria-pressed": String(number === chosen.number), onclick: () => choose(number) },
      `v${number}`,
    );
    return h(
      "tr",
      { "data-key": number },
      h("th", { scope: "row" }, button),
      h("td", {}, badge(state), h("small", {}, moment(submit_time))),
      h("td", { class: "number" }, rating(results?.elo)),
      h("td", { class: "links wide-only" }, ...tournamentLinks(tournament_ids)),
    );
  }
  const header = [
    h("th", {}, "Version"),
    h("th", {}, "State"),
    h("th", { class: "number" }, "Elo"),
    h("th", { class: "links wide-only" }, "Matches"),
  ];
  return h("div", { class: "versions" }, table("Versions", header, entry.versions.toReversed().map(row)));
}

/** @param {League.League} league @param {League.Entry} entry */
function opponents(league, entry) {
  const names = entryNames(league);
  /** @param {League.Opponent} opponent */
  const row = ({ entry, version, wins, losses, tournament_id }) =>
    h(
      "tr",
      { "data-key": `${version} ${entry}` },
      h("th", { scope: "row", class: "name" }, names.link(entry, version), ` v${version}`),
      h(
        "td",
        { class: "number" },
        h("a", { href: `/tournaments/${tournament_id}` }, `${grouped(wins)}–${grouped(losses)}`),
      ),
    );
  const header = [names.header("Opponent"), h("th", { class: "number" }, "Won–lost")];
  const title =
    league.state === "LEAGUE_STATE_CLOSED" ? "Results in the final" : `Results of version ${current(entry)?.number}`;
  return (
    entry.opponents.length > 0 &&
    card(title, h("div", { class: "by-opponent" }, table("Opponents", header, entry.opponents.map(row))))
  );
}
