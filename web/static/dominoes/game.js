// A person's game. The arena answers a move with all that follows it, which is then shown a step at a time.

import { adviser, arena } from "../api.js";
import { patch } from "../dom.js";
import { gameView } from "./game-view.js";
import { positions, seenBy } from "./positions.js";
import { sendMove, sendResignation } from "./sending.js";
import { link, stepFor, within } from "./stepper.js";

/**
 * @typedef {object} State
 * @property {Arena.Game} game
 * @property {import("./positions.js").Position[]} all
 * @property {number} shown the index of the position on the table
 * @property {number} seen that of the furthest one shown so far
 * @property {boolean} isPaused
 * @property {number} [lifted] a tile that fits several ends, once it is chosen
 * @property {string} [waiting] what the arena is busy with
 * @property {number[] | "asked"} [hint] the chance of each legal move
 * @property {string} [remark]
 * @property {unknown} [error]
 */
/**
 * @typedef {object} Actions
 * @property {(step: number) => void} go
 * @property {(tile?: number) => void} lift
 * @property {(index: number) => unknown} move
 * @property {() => unknown} pause
 * @property {() => unknown} hint
 * @property {() => unknown} resign
 */

/** Long enough to read why. */
const PACE = 1200;

/** @param {Arena.Game} game */
function timeline({ rules, rounds, seat }) {
  const seen = rounds.map((round) => seenBy(round, seat));
  return positions(rules, seen);
}

/** @param {Arena.Game} game @returns {State} */
function fromAddress(game) {
  const [all, query] = [timeline(game), new URLSearchParams(location.search)];
  // Before the first choice, forced play may have finished whole rounds.
  const unnamed = game.turn === 0 && !game.is_resigned ? 0 : all.length - 1;
  const [shown, seen] = ["step", "seen"].map((name) => parseInt(query.get(name) ?? ""));
  const step = within(all, Number.isNaN(shown) ? unnamed : shown);
  return { game, all, shown: step, seen: within(all, Math.max(step, seen || 0)), isPaused: query.has("paused") };
}

/** @param {HTMLElement} main @param {string} id */
export async function gamePage(main, id) {
  const state = fromAddress((await arena("GetGame", { game_id: id })).game);
  let pacing = 0;
  /** @param {string} selector @returns {HTMLElement[]} */
  const find = (selector) => [...main.querySelectorAll(selector)].filter((one) => one instanceof HTMLElement);

  /** @param {Partial<State>} change */
  function update(change) {
    const { all, shown, seen, isPaused } = Object.assign(state, change);
    patch(main, gameView(state, actions));
    if (document.activeElement?.matches("body, :disabled")) {
      (find(".choices .primary")[0] ?? find(".tiles :enabled")[0])?.focus({ preventScroll: true });
    }
    link({ step: String(shown), seen: seen > shown ? String(seen) : undefined, paused: isPaused ? "1" : undefined });
    clearTimeout(pacing);
    if (!isPaused && shown === seen && shown < all.length - 1 && !all[shown].hasEnded) {
      const { round, step } = all[shown];
      const isRepeat = [step - 1, step].every((at) => round.events[at]?.action === "ACTION_DRAW");
      pacing = setTimeout(() => update({ shown: shown + 1, seen: shown + 1 }), isRepeat ? PACE / 2 : PACE);
    }
  }

  /** @param {string} waiting @param {() => Promise<import("./sending.js").Outcome>} call */
  async function send(waiting, call) {
    update({ waiting, lifted: undefined, remark: undefined, error: undefined });
    try {
      const { game, remark } = await call();
      const all = timeline(game);
      const shown = game.is_resigned ? all.length - 1 : within(all, state.seen + 1);
      update({ game, all, remark, shown, seen: shown, waiting: undefined, hint: undefined, error: undefined });
    } catch (error) {
      update({ error, waiting: undefined });
    }
  }

  /** @type {Actions} */
  const actions = {
    go: (shown) =>
      update({ shown, seen: Math.max(shown, state.seen), lifted: undefined, remark: undefined, error: undefined }),
    pause: () => update({ isPaused: !state.isPaused }),
    move: (index) => send("Waiting for the agent…", () => sendMove(state.game, index)),
    lift(lifted) {
      const [tile] = find(".tiles [aria-pressed=true]");
      update({ lifted, remark: undefined, error: undefined });
      (lifted === undefined ? tile : find(".choices .primary")[0])?.focus({ preventScroll: true });
    },
    async hint() {
      const { observation } = state.game;
      if (!observation || state.hint) return;
      update({ hint: "asked", remark: undefined, error: undefined });
      /** @type {Partial<State>} */
      const answer = await adviser("Advise", { observations: [observation] }).then(
        ({ advice: [{ error, win_chances }] }) => (error ? { error } : { hint: win_chances }),
        (error) => ({ error }),
      );
      if (state.game.observation === observation) update({ hint: undefined, ...answer });
    },
    resign: () =>
      !state.waiting && confirm("Give this game up?") && send("Resigning…", () => sendResignation(state.game)),
  };

  // The arrows choose among the tiles or the ends while there is a choice, and step otherwise.
  document.addEventListener("keydown", (event) => {
    const isLifted = state.lifted !== undefined;
    if (event.key === "Escape" && isLifted) return actions.lift();
    const step = stepFor(event, state.all, state.shown);
    if (step === undefined) return;
    event.preventDefault();
    const options = find(isLifted ? ".choices .primary" : ".tiles :enabled");
    const isStepping = !isLifted && document.activeElement?.matches(".stepper :not(.hint)");
    if (!event.key.startsWith("Arrow") || options.length === 0 || isStepping) return actions.go(step);
    const now = options.findIndex((option) => option === document.activeElement);
    options.at(event.key === "ArrowLeft" ? Math.max(now, 0) - 1 : (now + 1) % options.length)?.focus();
  });
  addEventListener("resize", () => update({}));
  update({});
}
