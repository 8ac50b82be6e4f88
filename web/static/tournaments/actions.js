// What an admin can do to a tournament.

import { arena } from "../api.js";
import { ask } from "../dialog.js";
import { h, once } from "../dom.js";
import { field } from "../fields.js";
import { counted } from "../text.js";
import { notice } from "./notice.js";
import { progress, stateName, title } from "./state.js";

/** @param {string} tournament_id @param {() => void} redraw @param {(now: Arena.Tournament) => void} changed */
export function actions(tournament_id, redraw, changed) {
  const refusal = notice();
  let doing = "";
  const then = (/** @type {{tournament: Arena.Tournament}} */ { tournament }) => changed(tournament);

  /** @param {string} text @param {"CancelTournament" | "ResumeTournament"} method */
  async function run(text, method) {
    if (doing) return;
    doing = text;
    refusal.clear();
    redraw();
    await arena(method, { tournament_id }).then(then, refusal.show);
    doing = "";
    redraw();
  }

  /** @param {Arena.Tournament} tournament */
  function label(tournament) {
    const input = h("input", { value: tournament.label, autofocus: true });
    const act = () => arena("LabelTournament", { tournament_id, label: input.value.trim() });
    ask(
      { title: `Label tournament ${tournament_id}`, verb: "Save", act, then },
      field("Label, or nothing to take it off", input),
    );
    input.select();
  }

  /** @param {Arena.Tournament} tournament */
  function close(tournament) {
    const text = h("p", {}, "Its results stay and its seed is shown, but it can never be resumed.");
    const act = () => arena("CloseTournament", { tournament_id });
    ask({ title: `Close ${title(tournament)}?`, verb: "Close for good", isGrave: true, act, then }, text);
  }

  /** @param {Arena.Tournament} tournament */
  function remove(tournament) {
    const matches = counted(progress(tournament).played, "match", "matches");
    const text = h("p", {}, `Its ${matches} and its logs go with it. This cannot be undone.`);
    const act = () => arena("DeleteTournaments", { tournament_ids: [tournament_id] });
    const leave = () => location.replace("/");
    ask({ title: `Delete ${title(tournament)}?`, verb: "Delete for good", isGrave: true, act, then: leave }, text);
  }

  /** Those that come and go are first, and the row is aligned at its end, so no button moves. @param {Arena.Tournament} tournament */
  function view(tournament) {
    const state = stateName(tournament);
    /** @param {string} key @param {string} text @param {() => unknown} act @param {string} [whyNot] */
    const button = (key, text, act, whyNot) =>
      h(
        "button",
        { "data-key": key, onclick: once(() => whyNot || act()), "aria-disabled": whyNot && "true", title: whyNot },
        text,
      );
    const busy = doing || undefined;
    return h(
      "div",
      { class: "housekeeping", role: "group", "aria-label": "Manage" },
      state === "stopped" && button("close", "Close", () => close(tournament)),
      state === "stopped" && button("run", "Resume", () => run("Starting the agents…", "ResumeTournament"), busy),
      state === "running" && button("run", "Cancel", () => run("Stopping…", "CancelTournament"), busy),
      button("label", "Label", () => label(tournament)),
      !tournament.league &&
        button("delete", "Delete", () => remove(tournament), state === "running" ? "Cancel it first" : undefined),
    );
  }
  return { element: refusal.element, view, doing: () => doing };
}
