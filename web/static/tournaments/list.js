// The stored tournaments, and the form that starts one.

import { arena } from "../api.js";
import { attempt, card, fill, h, heading, note, table } from "../dom.js";
import { grouped, moment } from "../text.js";
import { field, form, rulesFields } from "../fields.js";
import { badge, progress, title } from "./state.js";

const USUAL_AGENTS = ["h1", "h2", "knn", "random", "blocker"];

/** @param {HTMLElement} main */
export async function listPage(main) {
  const load = (page_token = "") =>
    arena("ListTournaments", { page_size: 20, page_token, skip_damaged: true, without_games: true });
  const [offer, first] = await Promise.all([arena("ListAgents"), load()]);
  const [list, state] = [h("div"), h("div")];

  /** @param {Arena.Tournament[]} tournaments @param {string[]} damaged @param {string} page_token */
  function show(tournaments, damaged, page_token) {
    const more = () =>
      attempt(state, "Loading…", async () => {
        const page = await load(page_token);
        show([...tournaments, ...page.tournaments], [...damaged, ...page.damaged_ids], page.next_page_token);
      });
    const header = [
      h("th", {}, "Tournament"),
      h("th", { class: "wide-only" }, "Rules"),
      h("th", { class: "number" }, "Matches"),
      h("th", {}, "State"),
    ];
    fill(
      list,
      tournaments.length > 0 ? table("Tournaments", header, tournaments.map(row)) : damaged.length === 0 && empty(),
      damaged.length > 0 && note(`Damaged in the store: ${damaged.map((id) => `tournament ${id}`).join(", ")}.`),
      page_token && h("p", {}, h("button", { onclick: more, "data-key": "more" }, "Show older ones")),
    );
  }
  show(first.tournaments, first.damaged_ids, first.next_page_token);
  fill(
    main,
    heading("Tournaments"),
    h("div", { class: "columns" }, card("Stored", list, state), card("Start one", starter(offer))),
  );
}

function empty() {
  return h(
    "div",
    { class: "empty" },
    h("strong", {}, "No tournaments yet"),
    note("Choose two agents or more, and start the first."),
  );
}

/** @param {Arena.Tournament} tournament */
function row(tournament) {
  const { id, entrants, rules, create_time } = tournament;
  const names =
    entrants
      .slice(0, 6)
      .map(({ name }) => name)
      .join(", ") + (entrants.length > 6 ? ` and ${entrants.length - 6} more` : "");
  const link = h("a", { class: "name", href: `/tournaments/${id}` }, title(tournament));
  return h(
    "tr",
    {},
    h("td", {}, link, h("small", { class: "name" }, names)),
    h("td", { class: "wide-only" }, rules, h("small", {}, moment(create_time))),
    h("td", { class: "number" }, grouped(progress(tournament).played)),
    h("td", {}, badge(tournament)),
  );
}

/** @param {ArenaAnswers["ListAgents"]} offer */
function starter({ agents, allows_addresses }) {
  const boxes = agents.map(({ name }) =>
    h("input", { type: "checkbox", value: name, checked: USUAL_AGENTS.includes(name) }),
  );
  const others = h("input", {
    placeholder: `knn:k=5 ${allows_addresses ? "http://host:5001" : "expert:samples=50"}`,
    autocapitalize: "off",
    spellcheck: "false",
  });
  const matches = h("input", { type: "number", min: 1, max: 100_000_000, value: 1000, required: true });
  const seed = h("input", { inputmode: "numeric", placeholder: "random" });
  const [rules, state] = [rulesFields(), h("div")];

  async function start() {
    const chosen = [
      ...boxes.filter((box) => box.checked).map((box) => box.value),
      ...others.value.split(/\s+/).filter(Boolean),
    ];
    const entries = chosen.map((agent) => ({ agent }));
    const request = {
      entries,
      rules: rules.text(),
      matches_per_pairing: matches.valueAsNumber,
      seed: seed.value.trim(),
    };
    location.assign(`/tournaments/${(await arena("CreateTournament", request)).tournament.id}`);
  }
  const labels = agents.map(({ name, summary }, at) =>
    h("label", { class: "chip name", title: summary }, boxes[at], name),
  );
  return form(
    () => attempt(state, "Starting the agents…", start),
    h("fieldset", {}, h("legend", {}, "Agents"), h("div", { class: "chips" }, labels)),
    field("Others, with spaces between", others),
    rules.elements,
    h("div", { class: "pair" }, field("Matches a pairing", matches), field("Seed", seed)),
    h("button", { class: "primary" }, "Start"),
    state,
  );
}
