// The leagues.

import { leagues } from "../api.js";
import { caller } from "../caller.js";
import { h, heading, note, table } from "../dom.js";
import { moment } from "../text.js";
import { createLeague } from "./admin.js";
import { live } from "./live.js";
import { NO_CODE } from "./upload.js";
import { leagueAddress, leagueBadge } from "./words.js";

/** @param {HTMLElement} main */
export const leaguesPage = (main) => live(main, "leagues", () => leagues("ListLeagues"), view);

/** @param {League.ListLeaguesResponse} answer */
function view({ leagues: all, runs_submissions }) {
  const header = [h("th", {}, "League"), h("th", { class: "wide-only" }, "Created"), h("th", {}, "State")];
  const empty = [
    h("strong", {}, "No leagues yet"),
    note("In a league, people submit version after version of their bots, and each is rated against the rest."),
  ];
  return [
    h(
      "div",
      { class: "league-title" },
      heading("Leagues"),
      caller.isAdmin && h("button", { class: "primary", onclick: createLeague }, "New league"),
    ),
    caller.isPlayer && !runs_submissions && note(NO_CODE),
    h(
      "section",
      { class: "card" },
      all.length > 0 ? table("Leagues", header, all.map(row)) : h("div", { class: "empty" }, empty),
    ),
  ];
}

/** @param {League.League} league */
function row(league) {
  const { name, rules, due_time, create_time } = league;
  const facts = h("small", {}, rules, due_time && ` · deadline ${moment(due_time)}`);
  return h(
    "tr",
    { "data-key": name },
    h("th", { scope: "row", class: "name" }, h("a", { href: leagueAddress(name) }, name), facts),
    h("td", { class: "wide-only" }, moment(create_time)),
    h("td", {}, leagueBadge(league)),
  );
}
