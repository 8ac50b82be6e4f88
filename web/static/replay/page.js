// A stored match, a step at a time. The address holds the step and whose view it is.

import { arena } from "../api.js";
import { fill, h, heading, setQuery } from "../dom.js";
import { field, select } from "../fields.js";
import { faultName } from "../tournaments/faults.js";
import { title } from "../tournaments/state.js";
import { caption, opened, positions } from "../dominoes/positions.js";
import { felt, log, NARROW, scoreboard } from "../dominoes/table.js";

/** @param {HTMLElement} main @param {string} id @param {string} number */
export async function replayPage(main, id, number) {
  const { match } = await arena("GetMatch", { tournament_id: id, number });
  const { rules, seats: sides, winner, fault } = match;
  const all = positions(match.rounds.map(opened));
  const names = Array.from(
    { length: rules.seats },
    (_, seat) => sides[seat % 2] + (rules.seats > 2 ? ` (seat ${seat})` : ""),
  );
  const query = new URLSearchParams(location.search);

  const view = select(
    { ...Object.fromEntries(names.map((name, seat) => [seat, `As ${name} saw it`])), all: "All hands open" },
    "all",
  );
  if (Object.hasOwn(names, query.get("seat") ?? "")) view.selectedIndex = Number(query.get("seat"));
  const slider = h("input", { type: "range", min: 0, max: all.length - 1, value: 0, "aria-label": "Step" });
  const [table, side, words] = [h("div"), h("div"), h("div", { class: "caption name", role: "status" })];
  let linking = 0;

  /** @param {number} wanted */
  function show(wanted = slider.valueAsNumber) {
    slider.valueAsNumber = wanted;
    const step = slider.valueAsNumber;
    const [position, isLast] = [all[step], step === all.length - 1];
    const sight = { names, viewer: view.value === "all" ? undefined : Number(view.value) };
    const turn = position.round.events[position.step]?.seat ?? (isLast ? fault?.seat : undefined);
    slider.ariaValueText = `Round ${position.number + 1}, event ${position.step}`;
    fill(table, felt(position, sight, { turn }));
    fill(side, scoreboard(position, sides, rules), log(position, sight));
    // Only the agent's owner and admins get the details.
    const forfeit = isLast &&
      fault && [
        ` ${names[fault.seat]} forfeited by ${faultName(fault.kind)}.`,
        fault.detail && h("pre", {}, fault.detail),
      ];
    fill(
      words,
      caption(position, sight, sides),
      isLast && h("strong", {}, ` ${sides[winner]} won the match.`),
      forfeit,
    );
    // Browsers limit how often the address may change.
    clearTimeout(linking);
    linking = setTimeout(() => setQuery({ step: String(step), seat: sight.viewer?.toString() }), 100);
  }

  const isDeal = (/** @type {{step: number}} */ { step }) => step === 0;
  /** @type {[string, string, string, (now: number) => number][]} */
  const moves = [
    ["PageUp", "«", "Previous round", (now) => all.slice(0, now).findLastIndex(isDeal)],
    ["ArrowLeft", "‹", "Back", (now) => now - 1],
    ["ArrowRight", "›", "Forward", (now) => now + 1],
    ["PageDown", "»", "Next round", (now) => now + 1 + [...all.slice(now + 1), { step: 0 }].findIndex(isDeal)],
    ["Home", "", "", () => 0],
    ["End", "", "", () => all.length - 1],
  ];
  document.addEventListener("keydown", (event) => {
    const move = moves.find(([key]) => key === event.key);
    if (!move || event.target === view || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(move[3](slider.valueAsNumber));
  });
  for (const source of [slider, view]) source.addEventListener("input", () => show());
  NARROW.addEventListener("change", () => show());

  const buttons = moves
    .slice(0, 4)
    .map(([, sign, label, to]) =>
      h("button", { onclick: () => show(to(slider.valueAsNumber)), "aria-label": label, title: label }, sign),
    );
  const keys = h(
    "p",
    { class: "note wide-only" },
    "← and → step, Page Up and Page Down change the round. The address links to this position.",
  );
  const whole = h("a", { href: `/tournaments/${id}` }, `Tournament ${id}`);
  // A large tournament takes a while to rate, and the match needs no more of it than its label.
  arena("GetTournament", { tournament_id: id }).then(
    ({ tournament }) => fill(whole, title(tournament)),
    () => {},
  );
  fill(
    main,
    h("p", { class: "crumb name" }, whole, ` / Match ${number}`),
    heading(sides.join(" against ")),
    h(
      "div",
      { class: "columns" },
      h("div", {}, table, h("div", { class: "stepper" }, buttons.slice(0, 2), slider, buttons.slice(2)), words, keys),
      h("aside", { class: "card" }, field("View", view), side),
    ),
  );
  show(query.get("step") === "last" ? all.length - 1 : parseInt(query.get("step") ?? "") || 0);
}
