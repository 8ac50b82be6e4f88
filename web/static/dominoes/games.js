// The list of the games so far.

import { arena } from "../api.js";
import { attempt, card, h, note, patch, table } from "../dom.js";
import { moment } from "../text.js";

/** It has its first games, and loads them again when Back returns to the page. */
export async function gamesCard() {
  const [list, state] = [h("div"), h("div")];

  /** @param {Arena.GameSummary[]} earlier @param {string} page_token @returns {Promise<void>} */
  const load = (earlier, page_token) =>
    attempt(state, "Loading…", async () => {
      const page = await arena("ListGames", { page_size: 20, page_token });
      const games = [...earlier, ...page.games];
      const header = ["Game", "Score", "State"].map((name) => h("th", {}, name));
      const more = () => load(games, page.next_page_token);
      patch(
        list,
        games.length > 0 ? table("Games", header, games.map(row)) : note("No games yet."),
        page.next_page_token && h("p", {}, h("button", { onclick: more }, "Show older ones")),
      );
    });
  await load([], "");
  addEventListener("pageshow", ({ persisted }) => persisted && load([], ""));
  return h("div", { id: "games" }, card("Games", list, state));
}

/** @param {Arena.GameSummary} game */
function row({ id, create_time, person, opponent, rules, person_score, opponent_score, state }) {
  const link = h("a", { href: `/play/${id}` }, `${person} against ${opponent}`);
  return h(
    "tr",
    { "data-key": id },
    h("td", { class: "name" }, link, h("small", {}, `${rules}, ${moment(create_time)}`)),
    h("td", { class: "unbroken" }, `${person_score}–${opponent_score}`),
    h("td", {}, state.replace("GAME_STATE_", "").toLowerCase()),
  );
}
