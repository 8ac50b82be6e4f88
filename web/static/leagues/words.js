// Leagues, entries and versions as text, and their addresses.

import { h } from "../dom.js";

/** A browser takes `.` and `..` for steps of a path, and the arena ignores a space after a name. @param {string} name */
const part = (name) => encodeURIComponent(/^\.\.?$/.test(name) ? `${name} ` : name);

/** @param {string} league */
export const leagueAddress = (league) => `/leagues/${part(league)}`;

/** @param {string} league @param {string} entry @param {number} [version] */
export const entryAddress = (league, entry, version) =>
  `${leagueAddress(league)}/entries/${part(entry)}${version ? `?version=${version}` : ""}`;

/** Only ASCII letters are compared without their case. @param {string[]} names */
export function isSameName(...names) {
  const [a, b] = names.map((name) => name.replace(/[A-Z]/g, (letter) => letter.toLowerCase()));
  return a === b;
}

/** @param {number | string} count */
export function bytes(count) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, Number(count))) / 10));
  return `${Number((Number(count) / 1024 ** power).toFixed(1))} ${["bytes", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {number} elo */
export const signed = (elo) => `${Math.round(elo) < 0 ? "−" : Math.round(elo) ? "+" : ""}${Math.abs(Math.round(elo))}`;

/** @param {Arena.Estimate} elo */
export const interval = ({ low, high }) => `${signed(low)} to ${signed(high)}`;

/** A rating over its interval, which the first anchor lacks. @param {Arena.Estimate | undefined} elo */
export const rating = (elo) => [
  elo ? signed(elo.value) : "–",
  h("small", {}, elo && elo.low < elo.high ? interval(elo) : "\u00a0"),
];

/** @param {League.Results | undefined} results */
export const played = (results) => Number(results?.wins ?? 0) + Number(results?.losses ?? 0);

/** By this browser's clock. The server's decides. @param {League.League} league */
export const isLate = ({ due_time }) => due_time !== undefined && Date.parse(due_time) < Date.now();

/** Each state's words, and the look of its badge. @type {Record<string, [string, string]>} */
const STATES = {
  LEAGUE_STATE_OPEN: ["Open", "running"],
  LEAGUE_STATE_CLOSING: ["Closing", "running"],
  LEAGUE_STATE_CLOSED: ["Closed", "complete"],
  LATE: ["Past its deadline", "closed"],
  VERSION_STATE_WAITING: ["Waiting", "closed"],
  VERSION_STATE_CHECKING: ["Building", "running"],
  VERSION_STATE_PLAYING: ["Playing", "running"],
  VERSION_STATE_PLAYED: ["Played", "complete"],
  VERSION_STATE_FAILED: ["Failed", "stopped"],
  VERSION_STATE_REPLACED: ["Replaced", "closed"],
  RETIRED: ["Retired", "closed"],
  HELD_UP: ["Held up", "stopped"],
};

/** @param {League.LeagueState | League.VersionState | "LATE" | "RETIRED" | "HELD_UP"} state */
export function badge(state) {
  const [text, look] = STATES[state] ?? ["Unknown", "closed"];
  return h("span", { class: `badge ${look}` }, text);
}

/** @param {League.League} league */
export function leagueBadge(league) {
  if (league.problem) return badge("HELD_UP");
  return badge(league.state === "LEAGUE_STATE_OPEN" && isLate(league) ? "LATE" : league.state);
}
