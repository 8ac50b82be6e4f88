// One tournament, followed live.

import { arena, isRefusal, NOT_FOUND, watch } from "../api.js";
import { caller } from "../caller.js";
import { fill, h, heading, note, patch, rest } from "../dom.js";
import { counted, grouped } from "../text.js";
import { leagueAddress } from "../leagues/words.js";
import { actions } from "./actions.js";
import { crossTable } from "./cross.js";
import { changes, faults } from "./faults.js";
import { connection, paced } from "./live.js";
import { standings } from "./standings.js";
import { badge, progress, stateName, title } from "./state.js";
import { finding } from "./verdict.js";

/** @param {HTMLElement} main @param {string} id */
export async function tournamentPage(main, id) {
  let { tournament } = await arena("GetTournament", { tournament_id: id });
  const view = h("div", { class: "tournament" });
  const [line, ranks, cross, admin] = [connection(), standings(draw), crossTable(id, draw), actions(id, draw, changed)];
  /** Counts the changes made from this page. A watch that began before one may still tell of the time before it. */
  let edition = 0;
  let wake = () => {};
  const drawSoon = paced(draw);

  function draw() {
    const { comparison, entrants, league } = tournament;
    patch(
      view,
      league && h("p", { class: "crumb name" }, h("a", { href: leagueAddress(league) }, `League ${league}`)),
      heading(title(tournament)),
      facts(tournament),
      h("div", { class: "overview" }, status(tournament, admin.doing()), caller.isAdmin && admin.view(tournament)),
      changes(tournament),
      comparison && h("p", { class: "name" }, h("strong", {}, finding(comparison, entrants[0].name, entrants[1].name))),
      ranks(tournament),
      cross.view(tournament),
      faults(tournament),
    );
  }

  /** @param {Arena.Tournament} now */
  function changed(now) {
    tournament = now;
    edition++;
    draw();
    wake();
  }

  async function follow() {
    const began = edition;
    for await (const now of watch(id)) {
      if (began !== edition) return;
      tournament = now;
      line.works();
      cross.update(now);
      drawSoon();
      // A browser has six connections to a server, so a tab that nobody sees lets go of its own.
      if (document.hidden) break;
    }
    if (began !== edition) return;
    // A watch ends with the run, but a resume, a label or a deletion may come from anywhere.
    await Promise.race([
      rest(stateName(tournament) === "complete" ? 10_000 : 2000),
      new Promise((resolve) => (wake = () => resolve(true))),
    ]);
  }

  fill(main, line.element, admin.element, view);
  cross.update(tournament);
  draw();
  cross.reveal();
  for (;;) {
    try {
      await follow();
    } catch (error) {
      if (isRefusal(error, NOT_FOUND)) break;
      if (!line.failed(error)) return;
      await rest(2000);
    }
  }
  fill(main, heading(`Tournament ${id} was deleted`), h("p", {}, h("a", { href: "/" }, "See the tournaments")));
}

/** @param {Arena.Tournament} tournament */
function facts(tournament) {
  const { rules, entrants, matches_per_pairing } = tournament;
  const parts = [
    rules,
    counted(entrants.length, "agent"),
    `${counted(matches_per_pairing, "match", "matches")} a pairing`,
  ];
  return h("p", { class: "facts name" }, badge(tournament), parts.join(" · "));
}

/** It has the same lines in every state, so that what follows stays put. @param {Arena.Tournament} tournament @param {string} doing */
function status(tournament, doing) {
  const { seed, stop_reason, is_distributed, workers, comparison } = tournament;
  const [{ played, all }, state] = [progress(tournament), stateName(tournament)];
  const live = is_distributed && state === "running" && workers.filter((worker) => worker.is_live).length;
  const most = comparison && state === "complete" ? played : all;
  const why =
    state === "closed" ? "It was closed, and the rest will not be played." : stop_reason && `Stopped: ${stop_reason}.`;
  return h(
    "div",
    { class: "name" },
    h(
      "label",
      { class: "progress" },
      h("progress", { value: played, max: most }),
      `${grouped(played)} of ${counted(most, "match", "matches")}`,
      live !== false && `, on ${counted(live, "worker")}`,
    ),
    note(h("span", { role: "status" }, doing || why), seed && h("span", { class: "seed" }, ` Seed ${seed}`)),
  );
}
