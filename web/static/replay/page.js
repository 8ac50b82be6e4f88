// A stored match, a step at a time. The address holds the step, whose view it is, and whether chances are shown.

import { arena } from "../api.js";
import { caller } from "../caller.js";
import { patch } from "../dom.js";
import { opened, positions } from "../dominoes/positions.js";
import { link, stepFor, within } from "../dominoes/stepper.js";
import { title } from "../tournaments/state.js";
import { fetchDecisions, judgeSome, visible } from "./review.js";
import { openSeats, replayView } from "./view.js";

/**
 * @typedef {object} State
 * @property {string} id the tournament's
 * @property {string} title the tournament's
 * @property {Arena.Match} match
 * @property {import("../dominoes/positions.js").Position[]} all
 * @property {number} shown the index of the position on the table
 * @property {string} [seat] whose view it is, as in the address; without one, all hands are open
 * @property {import("./review.js").Review} review
 */
/** @typedef {{go: (step: number) => void, view: (seat?: string) => void, toggleReview: () => void}} Actions */

/** @param {HTMLElement} main @param {string} id @param {string} number */
export async function replayPage(main, id, number) {
  const { match } = await arena("GetMatch", { tournament_id: id, number });
  const [all, query] = [positions(match.rules, match.rounds.map(opened)), new URLSearchParams(location.search)];
  const shown = within(all, query.get("step") === "last" ? Infinity : parseInt(query.get("step") ?? "") || 0);
  /** @type {State["review"]} */
  const review = { isOn: caller.isPlayer && query.has("chances"), isBusy: false };
  /** @type {State} */
  const state = { id, title: `Tournament ${id}`, match, all, shown, seat: query.get("seat") ?? undefined, review };

  /** @param {Partial<State>} change */
  function update(change) {
    patch(main, replayView(Object.assign(state, change), actions));
    link({ step: String(state.shown), seat: state.seat, chances: review.isOn ? "1" : undefined });
  }

  /** Goes on while the chances are shown, and the view has decisions that lack them. */
  async function judge() {
    if (review.isBusy || !review.isOn) return;
    Object.assign(review, { isBusy: true, error: undefined });
    try {
      review.decisions ??= await fetchDecisions(id, match.number, all);
      while (review.isOn && (await judgeSome(visible(review, openSeats(state))))) update({});
    } catch (error) {
      review.error = error;
    }
    review.isBusy = false;
    update({});
  }

  /** @type {Actions} */
  const actions = {
    go: (shown) => update({ shown }),
    view(seat) {
      update({ seat });
      void judge();
    },
    toggleReview() {
      review.isOn = !review.isOn;
      void judge();
      update({});
    },
  };

  document.addEventListener("keydown", (event) => {
    const step = stepFor(event, all, state.shown);
    if (step === undefined) return;
    event.preventDefault();
    // Firefox lets a list act on a key all the same, which would open other hands.
    if (event.target instanceof HTMLSelectElement) main.querySelector("input")?.focus({ preventScroll: true });
    actions.go(step);
  });
  addEventListener("resize", () => update({}));
  // A large tournament takes a while to rate, and the match needs no more of it than its label.
  arena("GetTournament", { tournament_id: id }).then(
    ({ tournament }) => update({ title: title(tournament) }),
    () => {},
  );
  update({});
  void judge();
}
