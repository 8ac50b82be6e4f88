// Making and closing leagues, and adding and retiring their entries.

import { arena, leagues } from "../api.js";
import { h, note } from "../dom.js";
import { field, rulesFields } from "../fields.js";
import { ask } from "../dialog.js";
import { leagueAddress } from "./words.js";

const AGENTS = "known-agents";

/** @param {import("../dom.js").Attributes} attributes */
const agentInput = (attributes) =>
  h("input", { list: AGENTS, autocapitalize: "off", spellcheck: "false", ...attributes });

/** The built-ins and the roster, for those inputs to suggest. A name can be typed without them. */
function suggestions() {
  const list = h("datalist", { id: AGENTS });
  arena("ListAgents").then(
    ({ agents }) => list.append(...agents.map(({ name, summary }) => h("option", { value: name }, summary))),
    () => list.remove(),
  );
  return list;
}

export function createLeague() {
  const [name, rules] = [h("input", { required: true }), rulesFields()];
  const matches = h("input", { type: "number", min: 1, max: 100_000_000, value: 100, required: true });
  const seconds = h("input", { type: "number", min: 0.001, max: 3600, step: 0.001, value: 5, required: true });
  const memory = h("input", { type: "number", min: 16, max: 1 << 20, value: 512, required: true });
  const deadline = h("input", { type: "datetime-local", max: "9999-01-01T00:00" });
  const anchors = h("div", {}, field("Anchor, which is rated 0", agentInput({ placeholder: "h2" })));

  function addAnchor() {
    const input = agentInput({});
    anchors.append(field(`Anchor ${anchors.children.length + 1}`, input));
    input.focus();
  }

  async function act() {
    const closes = deadline.value ? new Date(deadline.value) : undefined;
    if (closes && closes < new Date()) throw new Error("That deadline has passed, so nobody could submit.");
    const agents = Array.from(anchors.querySelectorAll("input"), (input) => input.value.trim() || input.placeholder);
    return leagues("CreateLeague", {
      name: name.value,
      rules: rules.text(),
      matches_per_pairing: matches.valueAsNumber,
      move_time: `${seconds.valueAsNumber.toFixed(3)}s`,
      agent_memory_bytes: String(memory.valueAsNumber * 2 ** 20),
      anchors: [...new Set(agents)].filter(Boolean).map((agent) => ({ agent })),
      due_time: closes?.toISOString(),
    });
  }

  const game = [field("Name", name), ...rules.elements, field("Deadline in your time zone, if any", deadline)];
  const contest = [
    h("div", { class: "pair" }, field("Matches a pairing", matches), field("Seconds a move", seconds)),
    field("A bot’s memory, in MiB", memory),
    anchors,
    note("Every version plays the anchors."),
    h("p", {}, h("button", { type: "button", onclick: addAnchor }, "Another anchor")),
  ];
  ask(
    { title: "New league", verb: "Create", act, then: ({ league }) => location.assign(leagueAddress(league.name)) },
    note("A league’s settings cannot be changed later, and it cannot be deleted."),
    h("div", { class: "halves" }, h("div", {}, game), h("div", {}, contest)),
    suggestions(),
  );
}

/** @param {string} league @param {() => unknown} then */
export function addAgent(league, then) {
  const [agent, name] = [agentInput({ required: true }), h("input", { placeholder: "the agent’s name" })];
  const act = () => leagues("AddAgent", { league, agent: { agent: agent.value.trim(), name: name.value.trim() } });
  ask(
    { title: "Add an agent", verb: "Add", act, then },
    note("A built-in, such as h1 or knn:k=5, or an agent of the server’s roster. It plays as a submission would."),
    field("Agent", agent),
    field("Entry", name),
    suggestions(),
  );
}

/** @param {string} league @param {() => unknown} then */
export function closeLeague(league, then) {
  const act = () => leagues("CloseLeague", { league });
  ask(
    { title: `Close ${league}?`, verb: "Close it", isGrave: true, act, then },
    h(
      "p",
      {},
      "It takes no more submissions, plays those that are waiting, and then plays the final. This cannot be undone.",
    ),
  );
}

/** @param {League.League} league @param {string} entry @param {() => unknown} then */
export function retireEntry({ name, state }, entry, then) {
  const act = () => leagues("RetireEntry", { league: name, entry });
  const way =
    state === "LEAGUE_STATE_OPEN" ? "It comes back when it is submitted or added again." : "This cannot be undone.";
  ask(
    { title: `Retire ${entry}?`, verb: "Retire it", isGrave: true, act, then },
    h("p", {}, `It leaves the table and the final, and a version that has yet to play is dropped. ${way}`),
  );
}
