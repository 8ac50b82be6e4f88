// What went wrong, in words.

import { card, h, note } from "../dom.js";
import { counted } from "../text.js";

/** Each kind's name, and what the agent did. @type {Record<string, [string, string]>} */
const FAULTS = {
  FAULT_KIND_ILLEGAL: ["an illegal answer", "answered illegally"],
  FAULT_KIND_ERROR: ["an error", "gave an error"],
  FAULT_KIND_TIMEOUT: ["a time-out", "timed out"],
  FAULT_KIND_CRASH: ["a crash", "crashed"],
};
const LISTED_OPPONENTS = 5;
const LISTED_CHANGES = 3;

/** @param {string} kind */
export const faultName = (kind) => FAULTS[kind]?.[0] ?? "a fault";

/** @param {string} kind */
export const faultDeed = (kind) => FAULTS[kind]?.[1] ?? "failed";

/** @param {string} id @param {Arena.FaultCount} fault */
export const faultAddress = (id, { first_match }) => `/tournaments/${id}/matches/${first_match}?step=last`;

/** @param {string} agent @param {string} key @param {import("../dom.js").Child[]} text */
const item = (agent, key, ...text) =>
  h("li", { class: "name", "data-key": `${key} ${agent}` }, h("strong", {}, agent), " ", ...text);

/** The agents whose results mix two versions. @param {Arena.Tournament} tournament */
export function changes({ entrants }) {
  const items = entrants
    .filter(({ changed_to }) => changed_to)
    .map(({ name, version, changed_to }) =>
      item(
        name,
        "",
        `has changed: it began as version “${version}”, and was resumed as “${changed_to}”. Its results mix both.`,
      ),
    );
  const summary = h("summary", {}, `${counted(items.length, "agent")} changed during this tournament`);
  const isOpen = items.length <= LISTED_CHANGES;
  return items.length > 0 && h("details", { class: "changed", open: isOpen }, summary, h("ul", {}, items));
}

/** @param {Arena.Pairing[]} pairings @param {string} agent */
function stalls(pairings, agent) {
  const opponents = pairings.flatMap(({ a, b, stalled_by }) => {
    if (stalled_by === "PAIRING_MEMBER_A" && a === agent) return b;
    return stalled_by === "PAIRING_MEMBER_B" && b === agent ? a : [];
  });
  const whom = opponents.length > LISTED_OPPONENTS ? `${opponents.length} opponents` : opponents.join(", ");
  return (
    whom &&
    item(agent, "stalled", `timed out or crashed in ten matches in a row, which stopped its play against ${whom}.`)
  );
}

/** They are in the order of entry, which does not change with the ratings. @param {Arena.Tournament} tournament */
export function faults({ id, entrants, standings, pairings }) {
  const stalled = pairings.filter(({ stalled_by }) => stalled_by !== "PAIRING_MEMBER_UNSPECIFIED");
  const rows = entrants.flatMap(({ name }) => standings.filter(({ agent }) => agent === name));
  const items = rows
    .flatMap(({ agent, faults: counts, withdrawn }) => [
      ...counts.map((fault) =>
        item(
          agent,
          fault.kind,
          `forfeited ${counted(fault.count, "match", "matches")} by ${faultName(fault.kind)}. `,
          h("a", { href: faultAddress(id, fault) }, "See the first"),
        ),
      ),
      withdrawn && item(agent, "withdrawn", "was withdrawn:", h("pre", {}, withdrawn)),
      stalls(stalled, agent),
    ])
    .filter(Boolean);
  return card("Faults", items.length > 0 ? h("ul", { class: "faults" }, items) : note("No agent has made a fault."));
}
