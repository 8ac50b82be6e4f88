// One tournament, followed live.

import { arena, Refusal, UNAUTHENTICATED, watch } from "../api.js";
import { attempt, card, failure, fill, h, heading, note, once, pause } from "../dom.js";
import { counted, grouped } from "../text.js";
import { crossTable } from "./cross.js";
import { faults } from "./faults.js";
import { standings } from "./standings.js";
import { badge, progress, stateName, title } from "./state.js";
import { finding } from "./verdict.js";

const RUNNING = "TOURNAMENT_STATE_RUNNING";

/** @param {HTMLElement} main @param {string} id */
export async function tournamentPage(main, id) {
  const [top, action, state, ranks, problems] = [h("div"), h("div"), h("div"), h("div"), h("div")];
  const name = h("div");
  const cross = crossTable(id);
  /** @type {Arena.Tournament | undefined} */
  let shown;

  /** @param {Arena.Tournament} tournament */
  function show(tournament) {
    if (!shown) {
      fill(
        main,
        h("div", { class: "title" }, name, action),
        top,
        state,
        card("Standings", ranks),
        cross.element,
        problems,
      );
    }
    if (shown?.label !== tournament.label) fill(name, heading(title(tournament)));
    if (!shown || stateName(shown) !== stateName(tournament)) fill(action, button(stateName(tournament)));
    shown = tournament;
    fill(top, summary(tournament));
    fill(ranks, standings(tournament));
    fill(problems, faults(tournament));
    cross.show(tournament);
  }

  /** @param {string} now */
  function button(now) {
    const cancel = () =>
      attempt(state, "Stopping…", async () =>
        show((await arena("CancelTournament", { tournament_id: id })).tournament),
      );
    const resume = () =>
      attempt(state, "Starting the agents…", async () => {
        show((await arena("ResumeTournament", { tournament_id: id })).tournament);
        void follow();
      });
    if (now === "running") return h("button", { onclick: once(cancel), "data-key": "action" }, "Cancel");
    return now === "stopped" && h("button", { onclick: once(resume), "data-key": "action" }, "Resume");
  }

  async function follow() {
    /** @type {HTMLElement | undefined} */
    let trouble;
    do {
      try {
        for await (const tournament of watch(id)) {
          trouble?.remove();
          show(tournament);
          if (document.hidden) break;
        }
        // A browser has six connections to a server, so a tab that nobody sees lets go of its own.
        while (document.hidden && shown?.state === RUNNING) await pause(250);
      } catch (error) {
        if (!shown) throw error;
        trouble = failure(error instanceof Refusal ? error : "The connection was lost. Trying again…");
        fill(state, trouble);
        // Each try would have the browser ask for a token again.
        if (error instanceof Refusal && error.code === UNAUTHENTICATED) return;
        await pause(2000);
      }
    } while (shown?.state === RUNNING);
  }
  await follow();
}

/** @param {Arena.Tournament} tournament */
function summary(tournament) {
  const { rules, matches_per_pairing, seed, state, stop_reason, comparison, entrants, workers } = tournament;
  const { played, all } = progress(tournament);
  const facts = [rules, `${counted(matches_per_pairing, "match", "matches")} a pairing`, seed && `seed ${seed}`];
  const live =
    tournament.is_distributed &&
    state === RUNNING &&
    `, on ${counted(workers.filter((worker) => worker.is_live).length, "worker")}`;
  return [
    h("p", { class: "facts name" }, badge(tournament), facts.filter(Boolean).join(" · ")),
    state !== "TOURNAMENT_STATE_COMPLETE" &&
      h(
        "label",
        { class: "progress" },
        h("progress", { value: played, max: all }),
        `${grouped(played)} of ${grouped(all)} matches`,
        live,
      ),
    stateName(tournament) === "closed"
      ? note("It was closed, and the rest will not be played.")
      : stop_reason && note(`Stopped: ${stop_reason}.`),
    comparison && h("p", { class: "name" }, h("strong", {}, finding(comparison, entrants[0].name, entrants[1].name))),
  ];
}
