// One version: how far it has come, why it failed, and what it has printed.

import { failure, h, note } from "../dom.js";
import { counted, grouped, moment } from "../text.js";
import { faultName } from "../tournaments/faults.js";
import { badge, interval, played, signed } from "./words.js";

/** An entry's latest version that has played. @param {League.Entry} entry */
export const current = ({ versions }) => versions.findLast(({ state }) => state === "VERSION_STATE_PLAYED");

/** @param {string[]} ids */
export const tournamentLinks = (ids) =>
  ids.map((id, at) => [
    at > 0 && ", ",
    h("a", { href: `/tournaments/${id}`, "aria-label": `Tournament ${id}` }, `#${id}`),
  ]);

/** @param {League.League} league @param {League.Entry} entry @param {League.Version} version */
function status(league, entry, version) {
  const { state, results } = version;
  const stays = current(entry) && !entry.is_retired ? ` Version ${current(entry)?.number} is in the table.` : "";
  if (state === "VERSION_STATE_WAITING") return "It is waiting for its turn.";
  if (state === "VERSION_STATE_CHECKING") return "It is being built and checked.";
  if (state === "VERSION_STATE_PLAYING") return "It has passed the check, and is playing.";
  if (state === "VERSION_STATE_FAILED") return `It failed.${stays}`;
  if (state === "VERSION_STATE_REPLACED") return "It was replaced or retired before it had played.";
  if (!results?.elo) return "It has no result yet.";
  const [{ standings }, isFinal] = [league, league.state === "LEAGUE_STATE_CLOSED"];
  const rank = standings.findIndex((row) => row.entry === entry.name && row.version === version.number) + 1;
  const score = `won ${counted(results.wins, "match", "matches")} and lost ${grouped(results.losses)}`;
  const elo = `${signed(results.elo.value)} (${interval(results.elo)})`;
  return [
    `${isFinal ? "Before the final, it" : "It has"} ${score}, for an Elo of ${elo}.`,
    rank > 0 && ` It is number ${rank} of ${standings.length} in the ${isFinal ? "final table" : "table"}.`,
  ];
}

/** @param {League.League} league @param {League.Version} version */
function progress({ standings, matches_per_pairing }, { entry, state, results }) {
  if (state === "VERSION_STATE_CHECKING") return h("progress", { "aria-label": "Build and check" });
  if (state !== "VERSION_STATE_PLAYING") return false;
  const value = played(results);
  const max = Math.max(1, value, standings.filter((row) => row.entry !== entry).length * matches_per_pairing);
  return [
    h("progress", { "aria-label": "Matches", value, max }),
    note(`${grouped(value)} of about ${counted(max, "match", "matches")}`),
  ];
}

/** It is scrolled to its end, where a build's error is. @param {string} title @param {string | undefined} text */
function printed(title, text) {
  const box = h("div", { class: "printed", tabindex: 0, role: "region", "aria-label": title }, h("pre", {}, text));
  return Boolean(text) && h("div", { "data-key": title }, h("h3", {}, title), box);
}

/** @param {League.Fault} fault */
function fault({ kind, count, tournament_id, match_number, detail }) {
  const first = h("a", { href: `/tournaments/${tournament_id}/matches/${match_number}?step=last` }, "See the first");
  const text = `It forfeited ${counted(count, "match", "matches")} by ${faultName(kind)}. `;
  return h("div", { "data-key": kind }, h("p", {}, text, first), detail && h("pre", {}, detail));
}

/**
 * @param {{league: League.League, entry: League.Entry, version: League.Version, log?: League.GetLogResponse}} state
 * @param {boolean} isKnown whether its code has just been submitted again
 */
export function versionCard({ league, entry, version, log }, isKnown) {
  const { number, state, problem, hash, submit_time, tournament_ids } = version;
  const isPending = league.pending.some((each) => each.entry === entry.name && each.number === number);
  // The rest is what it printed.
  const [cause, ...rest] = problem.split("\n");
  return h(
    "section",
    { class: "card version name", "aria-label": "Version" },
    h("h2", {}, `Version ${number} `, badge(state)),
    h("small", {}, moment(submit_time), hash && h("span", { title: hash }, ` · code ${hash.slice(0, 12)}`)),
    isKnown &&
      h("p", { class: "note", "data-key": "known" }, "This version has that code already, so there is no new one."),
    h("p", { role: "status", "data-key": "status" }, status(league, entry, version)),
    progress(league, version),
    isPending && league.problem && failure(`The league is held up, and keeps trying: ${league.problem}`),
    problem && failure(cause.replace(/ Its last output:$/, "")),
    state === "VERSION_STATE_FAILED" && !log && note("Only its owner and admins can read why."),
    tournament_ids.length > 0 && h("p", { "data-key": "matches" }, "Its matches: ", ...tournamentLinks(tournament_ids)),
    version === current(entry) && entry.faults.map(fault),
    !rest.every((line) => log?.check_log.includes(line.trim())) && printed("Its last output", rest.join("\n")),
    printed("Its build and check", log?.check_log),
    printed("The last that it printed in play", log?.play_log),
  );
}
