// Choosing an agent to play. The address holds the opponent and the rules, so Back and "Play again" keep them.

import { arena } from "../api.js";
import { caller } from "../caller.js";
import { attempt, card, fill, h, heading, note, setQuery } from "../dom.js";
import { field, form, rulesFields } from "../fields.js";
import { gamesCard } from "./games.js";
import { rulesText } from "./rule-sets.js";
import { link } from "./stepper.js";

/** A game has only its opponent's name. This key keeps what was typed for it, such as an address. @param {string} name */
const typedAs = (name) => `opponent ${name}`;

/** @param {Arena.Game} game */
export function againAddress({ seats, seat, rules }) {
  const name = seats[1 - (seat % 2)];
  return `/play?${new URLSearchParams({ opponent: localStorage.getItem(typedAs(name)) ?? name, rules: rulesText(rules) })}`;
}

/** Cards and a text field, of which the one that was used last counts. @param {Arena.ListedAgent[]} agents @param {string} first */
function opponentFields(agents, first) {
  const other = h("input", { placeholder: "expert:samples=5000", autocapitalize: "off", spellcheck: "false" });
  const radios = agents.map(({ name }) => h("input", { type: "radio", name: "agent", value: name }));
  let clicked = radios.find(({ value }) => value === first) ?? radios.find(({ value }) => value === "blocker");
  const show = () => radios.forEach((radio) => (radio.checked = radio === clicked && !other.value.trim()));
  other.addEventListener("input", show);
  for (const radio of radios) radio.addEventListener("input", () => ([clicked, other.value] = [radio, ""]));
  if (clicked?.value !== first) other.value = first;
  show();
  const cards = agents.map(({ name, summary }, at) =>
    h(
      "label",
      { class: "opponent name" },
      radios[at],
      h("span", {}, h("strong", {}, name), summary && h("small", {}, `Plays ${summary}.`)),
    ),
  );
  const list = h("div", { class: "opponents", role: "radiogroup", "aria-label": "Opponent" }, cards);
  return {
    elements: [list, field("Or another, with options", other)],
    text: () => other.value.trim() || (clicked?.value ?? ""),
  };
}

/** @param {HTMLElement} main */
export async function playPage(main) {
  const [{ agents }, games] = await Promise.all([arena("ListAgents"), gamesCard()]);
  const query = new URLSearchParams(location.search);
  const [opponent, rules] = [
    opponentFields(agents, query.get("opponent") ?? ""),
    rulesFields(query.get("rules") ?? ""),
  ];
  const person = h("input", {
    placeholder: caller.name || "person",
    value: localStorage.getItem("person") ?? "",
    autocomplete: "nickname",
  });
  const state = h("div");

  async function deal() {
    const [agent, name] = [opponent.text(), caller.isAdmin ? person.value.trim() : ""];
    setQuery({ opponent: agent, rules: rules.text() });
    const { game } = await arena("CreateGame", { opponent: { agent }, person: name, rules: rules.text() });
    localStorage.setItem("person", name);
    if (!game.seats.includes(agent)) localStorage.setItem(typedAs(game.seats[1 - (game.seat % 2)]), agent);
    location.assign(`/play/${game.id}`);
    // The form stays busy while the game loads, so that a second click deals no second one.
    await new Promise((back) => addEventListener("pageshow", back, { once: true }));
  }

  const dealing = form(
    () => attempt(state, "Starting the agent…", deal),
    h(
      "div",
      { class: "columns setting-up" },
      card(
        "Game",
        // A player's games always have their user name.
        caller.isAdmin && field("Your name", person),
        rules.elements,
        note("In a game for four, the agent also plays your partner."),
      ),
      card("Opponent", opponent.elements),
    ),
    h("div", { class: "dealing" }, h("button", { class: "primary" }, "Deal"), state),
  );
  const summarise = () => fill(state, note(`Against ${opponent.text()}, in ${rules.text()}`));
  dealing.addEventListener("input", summarise);
  dealing.addEventListener("input", () => link({ opponent: opponent.text(), rules: rules.text() }));
  summarise();
  fill(
    main,
    h("div", { class: "title" }, heading("Play an agent"), h("a", { href: "#games" }, "Games so far")),
    dealing,
    games,
  );
}
