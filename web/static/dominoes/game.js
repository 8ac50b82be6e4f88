// A person's game. The arena answers a move with all that follows it, which is then shown a step at a time.

import { ABORTED, arena, FAILED_PRECONDITION, Refusal } from "../api.js";
import { attempt, fill, h, heading, note, once, pause } from "../dom.js";
import { faultName } from "../tournaments/faults.js";
import { caption, positions, seenBy } from "./positions.js";
import { felt, log, NARROW, scoreboard } from "./table.js";
import { tileName, uprightTile } from "./tile.js";

const PACE = 650;

/** @param {HTMLElement} main @param {string} id */
export async function gamePage(main, id) {
  let { game } = await arena("GetGame", { game_id: id });
  const { seat, rules, seats } = game;
  const opponent = seats[1 - (seat % 2)];
  const roles =
    rules.seats > 2 ? ["You", `${opponent} (next)`, "Your partner", `${opponent} (before you)`] : ["You", opponent];
  const sight = { viewer: seat, names: roles.map((_, other) => roles[(other + rules.seats - seat) % rules.seats]) };
  const sides = seats.map((name, side) => (side === seat % 2 ? "you" : name));
  const [table, side, state] = [h("div"), h("div"), h("div")];
  const [words, actions] = [h("p", { class: "caption name", role: "status" }), h("div", { class: "actions" })];
  const giveUp = h("button", { onclick: once(resign) }, "Resign");

  const timeline = () => positions(game.rounds.map((round) => seenBy(round, seat)));
  let all = timeline();
  let shown = all.length - 1;
  let isBusy = false;
  /** A tile that fits both ends, once it is clicked. @type {number | undefined} */
  let lifted;

  const isCurrent = () => shown === all.length - 1;
  /** @param {number} tile */
  const movesOf = (tile) =>
    (isCurrent() && !isBusy && game.observation?.move_tiles.flatMap((other, index) => (other === tile ? index : []))) ||
    [];

  /** @param {number} tile */
  function own(tile) {
    const moves = movesOf(tile);
    function onclick() {
      if (moves.length === 1) return move(moves[0]);
      lifted = lifted === tile ? undefined : tile;
      return show();
    }
    const pressed = moves.length > 1 && String(lifted === tile);
    return h(
      "button",
      {
        onclick: once(onclick),
        disabled: moves.length === 0,
        "aria-label": `Play ${tileName(tile)}`,
        "aria-pressed": pressed,
      },
      uprightTile(tile),
    );
  }

  /** What the person can do now, in words and as buttons. @returns {[string, Element[]]} */
  function prompt() {
    const { observation, winner, fault, tournament_id, is_resigned } = game;
    if (!isCurrent())
      return [
        "",
        all[shown].hasEnded ? [h("button", { class: "primary", onclick: once(() => catchUp(1)) }, "Next round")] : [],
      ];
    const again = h("a", { class: "button primary", href: "/play" }, "Play again");
    if (is_resigned) return [`You resigned, so ${opponent} won the match.`, [again]];
    if (!observation) {
      const forfeit = fault ? `${opponent} forfeited by ${faultName(fault.kind)}. ` : "";
      const replay = h(
        "a",
        { class: "button", href: `/tournaments/${tournament_id}/matches/0` },
        "Replay with open hands",
      );
      return [forfeit + (winner === seat % 2 ? "You won the match." : `${opponent} won the match.`), [again, replay]];
    }
    if (lifted === undefined) return [isBusy ? "" : "Your move: choose a raised tile.", []];
    const onto = (/** @type {number} */ index) =>
      h(
        "button",
        { class: "primary", onclick: once(() => move(index)) },
        `On the ${observation.ends[observation.move_ends[index]]}`,
      );
    return [`${tileName(lifted)} fits both ends.`, movesOf(lifted).map(onto)];
  }

  function show() {
    const [position, [question, buttons]] = [all[shown], prompt()];
    const turn = position.round.events[position.step]?.seat ?? (isCurrent() && game.observation ? seat : undefined);
    fill(table, felt(position, sight, { turn, own }));
    fill(side, scoreboard(position, sides, rules), log(position, sight));
    fill(words, caption(position, sight, sides), " ", h("strong", {}, question));
    fill(actions, buttons);
    [giveUp.hidden, giveUp.ariaDisabled] = [!game.observation, String(isBusy)];
    const next = buttons[0] ?? table.querySelector("button:enabled");
    if (next instanceof HTMLElement && document.activeElement === document.body) next.focus({ preventScroll: true });
    if (game.observation) localStorage.setItem("game", id);
    else if (localStorage.getItem("game") === id) localStorage.removeItem("game");
  }

  /** Shows `steps` more at once, and then the rest up to the end of the round. @param {number} steps */
  async function catchUp(steps) {
    shown = Math.min(shown + steps, all.length - 1);
    for (show(); !isCurrent() && !all[shown].hasEnded; show()) {
      await pause(all[shown].round.events[all[shown].step].action === "ACTION_DRAW" ? PACE / 2 : PACE);
      // A resignation may have gone to the end meanwhile.
      shown = Math.min(shown + 1, all.length - 1);
    }
  }

  /** @param {string} text what to say meanwhile @param {"PlayMove" | "ResignGame"} method @param {object} request */
  async function change(text, method, request = {}) {
    [isBusy, lifted] = [true, undefined];
    show();
    await attempt(state, text, async () => {
      ({ game } = await arena(method, { game_id: id, ...request }).catch(async (error) => {
        if (!(error instanceof Refusal && [ABORTED, FAILED_PRECONDITION].includes(error.code))) throw error;
        const now = await arena("GetGame", { game_id: id });
        if (now.game.observation && now.game.turn === game.turn) throw error;
        fill(state, note("This game moved on in another window, so that was not done."));
        return now;
      }));
    });
    [isBusy, all] = [false, timeline()];
  }

  /** @param {number} move_index */
  async function move(move_index) {
    await change(`${opponent} is thinking…`, "PlayMove", { turn: game.turn, move_index });
    await catchUp(1);
  }

  async function resign() {
    if (isBusy || !confirm(`Give this game up to ${opponent}?`)) return;
    await change("Resigning…", "ResignGame");
    await catchUp(all.length);
  }

  table.addEventListener("keydown", ({ key }) => {
    const tiles = [...table.querySelectorAll("button:enabled")];
    const next = tiles[tiles.findIndex((tile) => tile === document.activeElement) + (key === "ArrowLeft" ? -1 : 1)];
    if (["ArrowLeft", "ArrowRight"].includes(key) && next instanceof HTMLElement) next.focus();
  });
  NARROW.addEventListener("change", show);
  fill(
    main,
    h("div", { class: "title" }, heading(`You against ${opponent}`), giveUp),
    h("div", { class: "columns" }, h("div", {}, table, words, actions, state), h("aside", { class: "card" }, side)),
  );
  // Before the first choice, forced play may have finished whole rounds.
  const isUnseen = game.turn === 0 && localStorage.getItem("game") !== id;
  await catchUp(isUnseen ? -shown : 0);
}
