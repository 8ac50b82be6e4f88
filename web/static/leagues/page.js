// A league: its table, and what is waiting.

import { leagues } from "../api.js";
import { caller, signInAddress } from "../caller.js";
import { card, failure, h, heading, note, once } from "../dom.js";
import { counted, moment, time } from "../text.js";
import { steadyOrder } from "../tournaments/order.js";
import { addAgent, closeLeague } from "./admin.js";
import { live } from "./live.js";
import { entryNames } from "./names.js";
import { leagueTable } from "./table.js";
import { maySubmit, NO_CODE, upload } from "./upload.js";
import { badge, bytes, entryAddress, isSameName, leagueBadge } from "./words.js";

/** @param {HTMLElement} main @param {string} name */
export function leaguePage(main, name) {
  /** @type {ReturnType<typeof steadyOrder> | undefined} */
  let order;
  const load = () => leagues("GetLeague", { league: name });
  return live(main, "leagues", load, (answer, refresh) => view(answer, (order ??= steadyOrder(refresh)), refresh));
}

/** @param {League.GetLeagueResponse} answer @param {ReturnType<typeof steadyOrder>} order @param {() => unknown} refresh */
function view(answer, order, refresh) {
  const { league, runs_submissions } = answer;
  const { name, state, pending, due_time } = league;
  const jump = h("a", { href: "#waiting" }, `${pending.length} waiting`);
  const names = entryNames(league);
  const side = [waiting(league, names), unlisted(league, names), settings(league)];
  return [
    h("p", { class: "crumb", "data-key": "crumb" }, h("a", { href: "/leagues" }, "Leagues")),
    h("div", { class: "league-title" }, heading(name), h("div", { class: "actions" }, actions(answer, refresh))),
    h(
      "p",
      { class: "league-facts", "data-key": "facts" },
      h("span", {}, leagueBadge(league), state !== "LEAGUE_STATE_CLOSED" && jump),
      due_time && h("span", {}, `Deadline ${moment(due_time)}`),
    ),
    caller.isPlayer && !runs_submissions && state === "LEAGUE_STATE_OPEN" && note(NO_CODE),
    h("div", { class: "columns" }, leagueTable(league, names, order), h("div", {}, side)),
  ];
}

/** @param {League.GetLeagueResponse} answer @param {() => unknown} refresh */
function actions(answer, refresh) {
  const { name, state, standings, unlisted_entries } = answer.league;
  const isOpen = state === "LEAGUE_STATE_OPEN";
  const own = [...standings.map(({ entry }) => entry), ...unlisted_entries].find((entry) =>
    isSameName(entry, caller.name),
  );
  /** @param {string} text @param {() => unknown} act @param {string} [look] */
  const button = (text, act, look) => h("button", { "data-key": text, class: look, onclick: once(act) }, text);
  const mayGain = isOpen && answer.runs_submissions && !caller.isPlayer && !caller.isSignedIn;
  return [
    maySubmit(answer) && button("Submit a version", () => upload(name, caller.name), "primary"),
    mayGain && h("a", { class: "button", href: signInAddress() }, "Sign in to submit"),
    own && h("a", { class: "button", href: entryAddress(name, own) }, "Your entry"),
    caller.isAdmin && isOpen && button("Add an agent", () => addAgent(name, refresh)),
    caller.isAdmin && isOpen && button("Close the league", () => closeLeague(name, refresh)),
  ];
}

/** @param {League.League} league @param {import("./names.js").Names} names */
function waiting({ state, pending, unplayed, problem, final_tournament_ids }, names) {
  /** @param {League.Version} version */
  const item = ({ entry, number, state }) =>
    h(
      "li",
      { "data-key": `${number} ${entry}` },
      h("span", {}, names.link(entry, number), ` v${number}`),
      badge(state),
    );
  const finals = final_tournament_ids.map((id) =>
    h("li", {}, h("a", { href: `/tournaments/${id}` }, `Tournament ${id}`)),
  );
  const isClosed = state === "LEAGUE_STATE_CLOSED";
  const left = Number(unplayed) > 0 ? `About ${counted(unplayed, "match is", "matches are")} still to be played.` : "";
  return h(
    "section",
    { class: "card", id: "waiting", "data-key": "waiting", "aria-labelledby": "waiting-title" },
    h("h2", { id: "waiting-title" }, isClosed ? "The final" : "Waiting"),
    problem && failure(`The league is held up, and keeps trying: ${problem}`),
    state === "LEAGUE_STATE_CLOSING" &&
      note("The league is closing. Its last versions are played, and then the final."),
    isClosed
      ? note("The table is from the final’s matches alone.")
      : (left || pending.length === 0) && note(left || "Nothing is waiting."),
    h("ul", { class: "entries name" }, pending.map(item), finals),
  );
}

/** @param {League.League} league @param {import("./names.js").Names} names */
function unlisted({ unlisted_entries, pending }, names) {
  const idle = unlisted_entries.filter((entry) => !pending.some((version) => version.entry === entry));
  const items = idle.map((entry) => h("li", { "data-key": entry }, names.link(entry)));
  const why = note("These are retired, or have no version that has played.");
  const title = h("h2", {}, "Not in the table");
  return (
    idle.length > 0 &&
    h("section", { class: "card", "data-key": "unlisted" }, title, why, h("ul", { class: "entries name" }, items))
  );
}

/** @param {League.League} league */
function settings({ rules, matches_per_pairing, move_time, agent_memory_bytes }) {
  const facts = Object.entries({
    Rules: h("a", { href: `/rules#${rules.split(":")[0]}` }, rules),
    "Each pairing": counted(matches_per_pairing, "match", "matches"),
    "Time for a move": time(move_time),
    "A bot’s memory": bytes(agent_memory_bytes),
  });
  return card(
    "Settings",
    h(
      "dl",
      { class: "settings name" },
      facts.map(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]),
    ),
  );
}
