// Choosing an agent to play, and the games so far.

import { arena } from "../api.js";
import { attempt, card, fill, h, heading, note, table } from "../dom.js";
import { field, form, rulesFields } from "../fields.js";
import { moment } from "../text.js";

/** @param {HTMLElement} main */
export async function playPage(main) {
  const { agents } = await arena("ListAgents");
  const choices = agents.map(({ name }) =>
    h("input", { type: "radio", name: "agent", value: name, checked: name === "blocker" }),
  );
  const other = h("input", { placeholder: "expert:samples=5000", autocapitalize: "off", spellcheck: "false" });
  const person = h("input", {
    placeholder: "person",
    value: localStorage.getItem("person") ?? "",
    autocomplete: "nickname",
  });
  const [rules, state, last] = [rulesFields(), h("div"), localStorage.getItem("game")];
  // This address may have served another store then.
  const unfinished = last && (await arena("GetGame", { game_id: last }).catch(() => undefined))?.game.observation;

  async function deal() {
    const opponent = { agent: other.value.trim() || choices.find((choice) => choice.checked)?.value };
    const { game } = await arena("CreateGame", { opponent, person: person.value.trim(), rules: rules.text() });
    localStorage.setItem("person", person.value.trim());
    location.assign(`/play/${game.id}`);
  }
  const labels = agents.map(({ name, summary }, at) =>
    h(
      "label",
      { class: "opponent name" },
      choices[at],
      h("span", {}, h("strong", {}, name), summary && h("small", {}, `Plays ${summary}.`)),
    ),
  );
  const advice = note("In partners, the agent also plays your partner. Moves that leave no choice are made for you.");
  fill(
    main,
    heading("Play an agent"),
    unfinished && h("p", {}, h("a", { href: `/play/${last}` }, "Go on with your unfinished game")),
    form(
      () => attempt(state, "Starting the agent…", deal),
      h(
        "div",
        { class: "columns" },
        card(
          "Opponent",
          h("div", { class: "opponents", role: "radiogroup", "aria-label": "Opponent" }, labels),
          field("Or another, with options", other),
        ),
        card(
          "Game",
          field("Your name", person),
          rules.elements,
          h("button", { class: "primary" }, "Deal"),
          state,
          advice,
        ),
      ),
    ),
    gamesCard(),
  );
}

function gamesCard() {
  const [list, state] = [h("div"), h("div")];
  const header = ["Game", "Score", "State"].map((name) => h("th", {}, name));

  /** @param {Arena.GameSummary[]} earlier @param {string} page_token @returns {Promise<void>} */
  const load = (earlier, page_token) =>
    attempt(state, "Loading…", async () => {
      const page = await arena("ListGames", { page_size: 20, page_token });
      const games = [...earlier, ...page.games];
      const more = () => load(games, page.next_page_token);
      fill(
        list,
        games.length > 0 ? table("Games", header, games.map(row)) : note("No games yet."),
        page.next_page_token && h("p", {}, h("button", { onclick: more, "data-key": "more" }, "Show older ones")),
      );
    });
  void load([], "");
  return card("Games", list, state);
}

/** @param {Arena.GameSummary} game */
function row({ id, create_time, person, opponent, rules, person_score, opponent_score, state }) {
  const link = h("a", { href: `/play/${id}` }, `${person} against ${opponent}`);
  return h(
    "tr",
    {},
    h("td", { class: "name" }, link, h("small", {}, `${rules}, ${moment(create_time)}`)),
    h("td", {}, `${person_score}–${opponent_score}`),
    h("td", {}, state.replace("GAME_STATE_", "").replace("UNSPECIFIED", "damaged").toLowerCase()),
  );
}
