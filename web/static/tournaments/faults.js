// What went wrong, in words.

import { card, h, note } from "../dom.js";
import { counted } from "../text.js";

/** @type {Record<string, string>} */
const FAULTS = {
  FAULT_KIND_ILLEGAL: "an illegal answer",
  FAULT_KIND_ERROR: "an error",
  FAULT_KIND_TIMEOUT: "a time-out",
  FAULT_KIND_CRASH: "a crash",
};

/** @param {string} kind */
export const faultName = (kind) => FAULTS[kind] ?? "a fault";

/** @param {Arena.Tournament} tournament */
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
  for (const { a, b, stalled_by } of pairings.filter(
    (pairing) => pairing.stalled_by !== "PAIRING_MEMBER_UNSPECIFIED",
  )) {
    const [culprit, other] = stalled_by === "PAIRING_MEMBER_A" ? [a, b] : [b, a];
    items.push(item(culprit, `stopped its pairing with ${other}, by ten time-outs or crashes in a row.`));
  }
  return card("Faults", items.length > 0 ? h("ul", { class: "faults" }, items) : note("No agent has made a fault."));
}
