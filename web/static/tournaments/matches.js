// The matches behind a cell of the cross table.

import { arena } from "../api.js";
import { failure, h, ignoreSecondClick, note } from "../dom.js";
import { faultDeed } from "./faults.js";

const PAGE_SIZE = 24;

/** @param {string} id @param {string} agent @param {string} opponent @param {() => void} redraw */
export function matchList(id, agent, opponent, redraw) {
  /** @type {Arena.ListMatchesResponse[]} */
  const pages = [];
  let [played, isLoading] = [0, false];
  /** @type {unknown} */
  let problem;

  /** @param {number} at */
  async function load(at) {
    if (isLoading) return;
    isLoading = true;
    const [token, playedBefore] = [pages[at - 1]?.next_page_token ?? "", played];
    try {
      const request = { tournament_id: id, agent, opponent, page_size: PAGE_SIZE, skip_damaged: true };
      pages[at] = await arena("ListMatches", { ...request, page_token: token });
      problem = undefined;
    } catch (error) {
      problem = error;
    }
    isLoading = false;
    redraw();
    if (played > playedBefore) update(played);
  }

  /** Matches are played in order, so only the last page can grow. @param {number} now how many are played */
  function update(now) {
    played = now;
    const loaded = pages.reduce((sum, page) => sum + page.matches.length + page.damaged_numbers.length, 0);
    if (loaded < played && !pages.at(-1)?.next_page_token) void load(Math.max(pages.length - 1, 0));
  }

  async function showMore() {
    const at = pages.length;
    await load(at);
    const first = document.querySelector(`.matches [data-key="${pages[at]?.matches[0]?.number}"] a`);
    if (first instanceof HTMLElement) first.focus({ preventScroll: true });
  }

  /** @param {Arena.Match} match */
  function item({ number, seats, winner, scores, fault }) {
    const side = seats.indexOf(agent);
    const hasWon = winner === side;
    const href = `/tournaments/${id}/matches/${number}?${new URLSearchParams({ agent, opponent })}`;
    const link = h(
      "a",
      { href, class: hasWon ? "won" : "lost", onclick: ignoreSecondClick },
      `${hasWon ? "Won" : "Lost"} ${fault ? "by forfeit" : `${scores[side]}–${scores[1 - side]}`}`,
      h("small", {}, `Match ${number}`),
      fault && h("small", {}, `${hasWon ? "The opponent" : "It"} ${faultDeed(fault.kind)}`),
    );
    return h("li", { "data-key": number }, link);
  }

  function view() {
    const items = pages.flatMap(({ matches, damaged_numbers }) => [
      ...matches.map(item),
      ...damaged_numbers.map((number) => h("li", { "data-key": number }, note(`Match ${number} is damaged.`))),
    ]);
    return [
      h("ul", {}, items),
      problem ? failure(problem) : items.length === 0 && note(played > 0 ? "Loading…" : "None has been played yet."),
      pages.at(-1)?.next_page_token && h("button", { onclick: showMore }, "Show more"),
    ];
  }
  return { update, view };
}
