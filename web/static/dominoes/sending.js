// Sending a person's moves, over a line that may lose an answer.

import { ABORTED, arena, FAILED_PRECONDITION, isRefusal } from "../api.js";

/** @typedef {{game: Arena.Game, remark?: string}} Outcome */

const ELSEWHERE = "This game moved on in another window, so that was not done.";
const ARRIVED = "Your earlier move had arrived after all, so this one was not made.";

/** The moves of this turn that got no answer, and may have been made. @type {Set<number>} */
const unanswered = new Set();

/** @param {unknown} error */
const isTooLate = (error) => isRefusal(error, ABORTED) || isRefusal(error, FAILED_PRECONDITION);

/** Whether a game went on with this move. @param {Arena.Game} before @param {Arena.Game} after @param {number} index */
function wasMade({ rounds, observation }, after, index) {
  const round = rounds.length - 1;
  const { tile, end = 0 } = after.rounds[round].events[rounds[round].events.length] ?? {};
  return tile === observation?.move_tiles[index] && end === observation?.move_ends[index];
}

/** The game if it has changed since, or else the error again. @param {Arena.Game} game @param {unknown} error */
async function changed({ id, turn }, error) {
  const { game } = await arena("GetGame", { game_id: id }).catch(() => Promise.reject(error));
  if (game.observation && game.turn === turn) throw error;
  return game;
}

/** @param {Arena.Game} before @param {number} index @returns {Promise<Outcome>} */
export async function sendMove(before, index) {
  /** @type {Outcome} */
  const outcome = await arena("PlayMove", { game_id: before.id, turn: before.turn, move_index: index }).catch(
    async (error) => {
      if (!isTooLate(error)) unanswered.add(index);
      const game = await changed(before, error);
      if (wasMade(before, game, index)) return { game };
      return { game, remark: [...unanswered].some((earlier) => wasMade(before, game, earlier)) ? ARRIVED : ELSEWHERE };
    },
  );
  unanswered.clear();
  return outcome;
}

/** @param {Arena.Game} before @returns {Promise<Outcome>} */
export function sendResignation(before) {
  return arena("ResignGame", { game_id: before.id }).catch(async (error) => {
    const game = await changed(before, error);
    if (game.observation) throw error;
    return { game, remark: game.is_resigned ? undefined : "The game had already been played to its end." };
  });
}
