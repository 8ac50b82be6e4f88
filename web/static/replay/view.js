// How a replay looks.

import { caller } from "../caller.js";
import { h, heading, note } from "../dom.js";
import { onlookersSight } from "../dominoes/sight.js";
import { stepper } from "../dominoes/stepper.js";
import { felt, fullNames, log, rulesLink, scoreboard } from "../dominoes/table.js";
import { unbroken } from "../dominoes/tile.js";
import { caption } from "../dominoes/words.js";
import { faultName } from "../tournaments/faults.js";
import { reviewView } from "./review-view.js";

/** @import { Sight } from "../dominoes/sight.js" */
/** @import { Actions, State } from "./page.js" */

/** A seat that the match lacks opens no hand. @param {State} state */
export const openSeats = ({ match, seat }) =>
  [...Array(match.rules.seats).keys()].filter((each) => seat === undefined || seat === String(each));

/** @param {State} state @param {Actions} actions */
export function replayView(state, actions) {
  const { match, all, shown, seat } = state;
  const [position, isLast, sight] = [all[shown], shown === all.length - 1, onlookersSight(match, openSeats(state))];
  const turn = position.round.events[position.step]?.seat ?? (isLast ? match.fault?.seat : undefined);
  const isMistyped = sight.open.length === 0 && seat !== "none";
  const slider = h("input", {
    type: "range",
    min: 0,
    max: all.length - 1,
    value: shown,
    "aria-label": "Step",
    "aria-valuetext": `Round ${position.number + 1}, event ${position.step}`,
    oninput: ({ target }) => actions.go(target.valueAsNumber),
  });
  return h(
    "div",
    { class: "stage replay" },
    h("header", {}, crumb(state), heading(match.seats.join(" against ")), rulesLink(match.rules)),
    scoreboard(position, sight),
    h(
      "div",
      { class: "caption name", role: "status", tabindex: 0 },
      isMistyped && h("em", {}, `This match has no seat “${seat}”, so no hand is shown. `),
      isLast && h("strong", {}, result(match, sight)),
      unbroken(caption(position, sight)),
      // An agent's own words can name its tiles, so they show only beside open hands.
      isLast && seat === undefined && match.fault?.detail && h("pre", {}, match.fault.detail),
    ),
    felt(position, sight, { turn }),
    h("div", { class: "choices" }, viewField(state, sight, actions)),
    stepper(all, shown, actions.go, slider),
    h(
      "aside",
      { tabindex: 0, "aria-label": "Moves" },
      caller.isPlayer && reviewView(state, sight, actions),
      log(position, sight),
      fullNames(match.seats),
      note("← and → step, and Page Up and Page Down change the round. The address links to this position."),
    ),
  );
}

/** It leads back to the cell of the cross table that the match was opened from. @param {State} state */
function crumb({ id, title, match }) {
  const cell = [...new URLSearchParams(location.search)].filter(([name]) => ["agent", "opponent"].includes(name));
  const href = `/tournaments/${id}${cell.length > 0 ? `?${new URLSearchParams(cell)}` : ""}`;
  return h("p", { class: "crumb" }, h("a", { href, title }, title), h("span", {}, `/ Match ${match.number}`));
}

/** @param {State} state @param {Sight} sight @param {Actions} actions */
function viewField({ seat = "all" }, { names, open }, actions) {
  const views = [
    ["all", "All hands open"],
    ...names.map((name, at) => [String(at), `As ${name} saw it`]),
    ["none", "No hands open"],
  ];
  const chosen = open.length > 0 ? seat : "none";
  const list = h(
    "select",
    { oninput: ({ target }) => actions.view(target.value === "all" ? undefined : target.value) },
    views.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  return h("label", { class: "field" }, h("span", {}, "View"), list);
}

/** @param {Arena.Match} match @param {Sight} sight */
function result({ fault, winner }, { names, sides }) {
  const forfeit = fault ? `${names[fault.seat]} forfeited by ${faultName(fault.kind)}. ` : "";
  return `${forfeit}${sides[winner]} won the match. `;
}
