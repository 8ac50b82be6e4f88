// The form that starts a tournament.

import { arena } from "../api.js";
import { fill, h, patch } from "../dom.js";
import { field, form, rulesFields } from "../fields.js";
import { counted } from "../text.js";
import { sharedBeginnings } from "./names.js";
import { notice } from "./notice.js";

/** Each of them plays every rule set. */
const USUAL_AGENTS = ["h1", "h2", "heavy", "random", "blocker"];

/** Reads `[NAME=]AGENT` words as the command line does, where a name with spaces has quotes. @param {string} text */
function typedEntries(text) {
  const words = text.replace(/\s*=\s*/g, "=").match(/(?:["“][^"”]*["”]|\S)+/g) ?? [];
  const unquoted = (/** @type {string} */ word) => word.replace(/["“”]/g, "");
  return words.map((word) => {
    // An equals sign after a colon belongs to an option.
    const [, name = "", agent = word] = word.match(/^([^:=]+)=(.*)$/) ?? [];
    return { name: unquoted(name), agent: unquoted(agent) };
  });
}

/** @param {string} legend @param {Arena.ListedAgent[]} agents @param {Set<string>} chosen @param {() => void} redraw */
function choices(legend, agents, chosen, redraw) {
  const names = agents.map(({ name }) => name);
  const [shared, count] = [sharedBeginnings(names), names.filter((name) => chosen.has(name)).length];
  /** @param {string[]} some @param {boolean} isChosen */
  function choose(some, isChosen) {
    some.forEach((name) => (isChosen ? chosen.add(name) : chosen.delete(name)));
    redraw();
  }
  /** @param {string} text @param {boolean} isChosen */
  const every = (text, isChosen) =>
    h("button", { type: "button", "aria-label": `${text}: ${legend}`, onclick: () => choose(names, isChosen) }, text);
  /** @param {Arena.ListedAgent} agent */
  function chip({ name, summary }) {
    const onchange = () => choose([name], !chosen.has(name));
    const box = h("input", { type: "checkbox", value: name, checked: chosen.has(name), "aria-label": name, onchange });
    return h("label", { class: "chip name", title: summary || name }, box, name.slice(shared.get(name)?.length));
  }
  return h(
    "fieldset",
    { class: "entrants" },
    h("legend", {}, legend),
    h("p", {}, h("span", {}, `${count} of ${names.length}`), every("All", true), every("None", false)),
    h("div", { class: "chips" }, agents.map(chip)),
  );
}

/** @param {Arena.ListAgentsResponse} offer */
export function starter({ agents, allows_addresses }) {
  // Only built-ins have a summary.
  const groups = Map.groupBy(agents, ({ summary }) => (summary ? "Built-in agents" : "Your agents"));
  const chosen = new Set(USUAL_AGENTS);
  const [boxes, rules, refusal] = [h("div"), rulesFields(), notice()];
  const draw = () =>
    patch(
      boxes,
      [...groups].map(([legend, group]) => choices(legend, group, chosen, draw)),
    );
  const others = h("input", {
    placeholder: `five=knn:k=5 ${allows_addresses ? "http://host:5001" : "expert:samples=50"}`,
    autocapitalize: "off",
    spellcheck: "false",
  });
  const matches = h("input", { type: "number", min: 1, max: 100_000_000, value: 1000, required: true });
  const seed = h("input", { inputmode: "numeric", placeholder: "random" });
  const keepGoing = h("input", { type: "checkbox" });
  const button = h("button", { class: "primary" }, "Start");
  /** The same request keeps its id, so that a second click, or a lost answer, cannot start a second tournament. */
  let last = { text: "", id: "" };

  /** @param {string} [doing] */
  function show(doing) {
    fill(button, doing ?? "Start");
    button.setAttribute("aria-disabled", String(doing !== undefined));
  }

  async function start() {
    const ticked = agents.filter(({ name }) => chosen.has(name)).map(({ name }) => ({ agent: name }));
    const request = {
      entries: [...ticked, ...typedEntries(others.value)],
      rules: rules.text(),
      matches_per_pairing: matches.valueAsNumber,
      seed: seed.value.trim(),
      keep_going: keepGoing.checked,
    };
    const text = JSON.stringify(request);
    if (text !== last.text) last = { text, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    refusal.clear();
    show(`Starting ${counted(request.entries.length, "agent")}…`);
    try {
      const { tournament } = await arena("CreateTournament", { ...request, request_id: last.id });
      location.assign(`/tournaments/${tournament.id}`);
    } catch (error) {
      refusal.show(error);
      show();
    }
  }

  // Back may bring this page out of the browser's memory.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    last = { text: "", id: "" };
    show();
  });
  draw();
  return form(
    start,
    boxes,
    field("Others, as AGENT or NAME=AGENT, with spaces between", others),
    rules.elements,
    h("div", { class: "pair" }, field("Matches a pairing", matches), field("Seed", seed)),
    h("label", { class: "option" }, keepGoing, "Go on without agents that do not start"),
    h("div", { class: "launch" }, button),
    refusal.element,
  );
}
