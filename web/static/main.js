// Shows the page that the address names.

import { gamePage } from "./dominoes/game.js";
import { playPage } from "./dominoes/play.js";
import { replayPage } from "./dominoes/replay.js";
import { failure, fill, h, heading } from "./dom.js";
import { pegsPage } from "./pegs/page.js";
import { listPage } from "./tournaments/list.js";
import { tournamentPage } from "./tournaments/page.js";

/** @type {[RegExp, string, (main: HTMLElement, ...parts: string[]) => Promise<void>][]} */
const PAGES = [
  [/^\/$/, "/", listPage],
  [/^\/tournaments\/(\d+)$/, "/", tournamentPage],
  [/^\/tournaments\/(\d+)\/matches\/(\d+)$/, "/", replayPage],
  [/^\/play$/, "/play", playPage],
  [/^\/play\/(\w+)$/, "/play", gamePage],
  [/^\/pegs$/, "/pegs", pegsPage],
];

// A held key would press each button that comes into focus.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const found = PAGES.find(([pattern]) => pattern.test(location.pathname));
if (found) {
  const [pattern, section, page] = found;
  document.querySelector(`nav a[href="${section}"]`)?.setAttribute("aria-current", "page");
  page(main, ...(location.pathname.match(pattern) ?? []).slice(1)).catch((error) => {
    const again = h("button", { onclick: () => location.reload() }, "Try again");
    fill(main, heading("This page could not be loaded"), failure(error), h("p", {}, again));
  });
} else {
  fill(main, heading("There is no such page"), h("p", {}, h("a", { href: "/" }, "See the tournaments")));
}
