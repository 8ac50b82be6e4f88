// The stored tournaments, kept up to date.

import { arena } from "../api.js";
import { caller } from "../caller.js";
import { card, fill, h, heading, note, patch, rest, table } from "../dom.js";
import { grouped, moment } from "../text.js";
import { connection } from "./live.js";
import { shortNames } from "./names.js";
import { steadyOrder } from "./order.js";
import { starter } from "./start.js";
import { badge, progress, title } from "./state.js";

const PAGE_SIZE = 20;
const NAMED = 4;

/** The newest so many, and whether there are older ones. @param {number} count */
async function newest(count) {
  const [tournaments, damaged] = [/** @type {Arena.Tournament[]} */ ([]), /** @type {string[]} */ ([])];
  let page_token = "";
  do {
    const page_size = count - tournaments.length - damaged.length;
    const page = await arena("ListTournaments", { page_size, page_token, skip_damaged: true, without_games: true });
    tournaments.push(...page.tournaments);
    damaged.push(...page.damaged_ids);
    page_token = page.next_page_token;
  } while (page_token && tournaments.length + damaged.length < count);
  return { count, tournaments, damaged, hasOlder: page_token !== "" };
}

/** @param {HTMLElement} main */
export async function listPage(main) {
  const [offer, first] = await Promise.all([caller.isAdmin && arena("ListAgents"), newest(PAGE_SIZE)]);
  const [list, line, order] = [h("section", { class: "card" }), connection(), steadyOrder(draw)];
  let [stored, wanted] = [first, PAGE_SIZE];

  function draw() {
    const { tournaments, damaged, hasOlder, count } = stored;
    const byId = new Map(tournaments.map((tournament) => [tournament.id, tournament]));
    const ids = order.arrange([...byId.keys()], order.isInUse("Tournaments"));
    const rows = ids.flatMap((id) => byId.get(id) ?? []).map(row);
    const header = [
      h("th", {}, "Tournament"),
      h("th", { class: "wide-only" }, "Rules"),
      h("th", { class: "number" }, "Matches"),
    ];
    patch(
      list,
      order.heading("Stored"),
      rows.length > 0
        ? h("div", { class: "stored", ...order.listeners }, table("Tournaments", header, rows))
        : damaged.length === 0 && empty(),
      damaged.length > 0 && note(`Damaged in the store: ${damaged.map((id) => `tournament ${id}`).join(", ")}.`),
      hasOlder && h("button", { onclick: showOlder }, wanted > count ? "Loading…" : "Show older ones"),
    );
  }

  /** Returns whether it is worth trying again. */
  async function refresh() {
    try {
      const now = await newest(wanted);
      if (now.count === wanted) stored = now;
      line.works();
      draw();
      return true;
    } catch (error) {
      return line.failed(error);
    }
  }

  function showOlder() {
    wanted = stored.count + PAGE_SIZE;
    draw();
    return refresh();
  }

  const jump = offer && h("a", { class: "button to-start", href: "#start" }, "Start one");
  const form = offer && h("div", { id: "start" }, card("Start one", starter(offer)));
  draw();
  fill(
    main,
    line.element,
    h("div", { class: "title" }, heading("Tournaments"), jump),
    h("div", { class: offer ? "columns" : undefined }, list, form),
  );
  // Each answer has every rating worked out, so a slow one is asked for less often.
  for (let [goesOn, took] = [true, 0]; goesOn; ) {
    await rest(Math.max(3000, 10 * took));
    const start = performance.now();
    goesOn = await refresh();
    took = Math.min(performance.now() - start, 3000);
  }
}

function empty() {
  const advice = caller.isAdmin ? "Choose two agents or more, and start the first." : "An admin can start one.";
  return h("div", { class: "empty" }, h("strong", {}, "No tournaments yet"), note(advice));
}

/** @param {Arena.Tournament} tournament */
function row(tournament) {
  const { id, entrants, rules, create_time } = tournament;
  const names = [...shortNames(entrants.map(({ name }) => name)).values()];
  const field =
    names.length > NAMED + 1 ? `${names.length} agents: ${names.slice(0, NAMED).join(", ")}…` : names.join(", ");
  return h(
    "tr",
    { "data-key": id },
    h("td", { class: "name" }, h("a", { href: `/tournaments/${id}` }, title(tournament)), h("small", {}, field)),
    h("td", { class: "wide-only name" }, rules, h("small", {}, moment(create_time))),
    h("td", { class: "number" }, h("div", {}, grouped(progress(tournament).played)), badge(tournament)),
  );
}
