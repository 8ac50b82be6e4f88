// Choosing an agent to play.

import { arena } from "../api.js";
import { attempt, card, fill, h, heading, note } from "../dom.js";
import { field, form, rulesFields } from "../fields.js";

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
  );
}
