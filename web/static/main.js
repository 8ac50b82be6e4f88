// Shows the page that the address names, if it is for the caller's role.

import { TOKEN } from "./api.js";
import { caller, identify } from "./caller.js";
import { failure, fill, h, heading } from "./dom.js";
import { account, signInPage } from "./users/sign-in.js";

/** @typedef {(main: HTMLElement, ...parts: string[]) => Promise<void>} Page */

/** Each page's address, its link in the masthead, and its script. @type {[RegExp, string, () => Promise<Page>][]} */
const PAGES = [
  [/^\/$/, "/", async () => (await import("./tournaments/list.js")).listPage],
  [/^\/tournaments\/(\d+)$/, "/", async () => (await import("./tournaments/page.js")).tournamentPage],
  [/^\/tournaments\/(\d+)\/matches\/(\d+)$/, "/", async () => (await import("./replay/page.js")).replayPage],
  [/^\/play$/, "/play", async () => (await import("./dominoes/play.js")).playPage],
  [/^\/play\/(\w+)$/, "/play", async () => (await import("./dominoes/game.js")).gamePage],
  [/^\/rules$/, "/rules", async () => (await import("./dominoes/rules.js")).rulesPage],
  [/^\/pegs$/, "/pegs", async () => (await import("./pegs/page.js")).pegsPage],
  [/^\/leagues$/, "/leagues", async () => (await import("./leagues/list.js")).leaguesPage],
  [/^\/leagues\/([^/]+)$/, "/leagues", async () => (await import("./leagues/page.js")).leaguePage],
  [/^\/leagues\/([^/]+)\/entries\/([^/]+)$/, "/leagues", async () => (await import("./leagues/entry.js")).entryPage],
  [/^\/users$/, "/users", async () => (await import("./users/page.js")).usersPage],
  [/^\/sign-in$/, "/sign-in", async () => signInPage],
];

/** The role that a link's pages need, if the caller lacks it. @param {string} section */
function lackedRole(section) {
  if (section === "/users") return !caller.isAdmin && "admins";
  return ["/play", "/pegs"].includes(section) && !caller.isPlayer && "players";
}

/** @param {HTMLElement} main */
async function show(main) {
  await identify();
  fill(/** @type {Element} */ (document.querySelector(".account")), account());
  const [pattern, section = "", load] = PAGES.find(([pattern]) => pattern.test(location.pathname)) ?? [];
  for (const link of document.querySelectorAll("nav a")) {
    const address = link.getAttribute("href") ?? "";
    // Users matter only where people sign in.
    const isOffered = caller.isLetIn && !lackedRole(address) && (address !== "/users" || caller.isSignedIn);
    link.toggleAttribute("hidden", !isOffered);
    if (address === section) link.setAttribute("aria-current", "page");
  }
  const home = h("p", {}, h("a", { href: "/" }, "See the tournaments"));
  if (!pattern || !load) return fill(main, heading("There is no such page"), home);
  if (!caller.isLetIn || (lackedRole(section) && !caller.isSignedIn)) return signInPage(main);
  if (lackedRole(section)) return fill(main, heading(`This page is for ${lackedRole(section)}`), home);
  const parts = (location.pathname.match(pattern) ?? []).slice(1).map(decodeURIComponent);
  const page = await load();
  await page(main, ...parts);
}

// A held key would press each button that comes into focus.
document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
});

// Signing in or out in one tab does so in all, and in a page that Back brings out of the browser's memory.
const token = localStorage.getItem(TOKEN);
for (const type of ["storage", "pageshow"]) {
  addEventListener(type, () => localStorage.getItem(TOKEN) !== token && location.reload());
}

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
show(main).catch((error) => {
  const again = h("button", { onclick: () => location.reload() }, "Try again");
  fill(main, heading("This page could not be loaded"), failure(error), h("p", {}, again));
});
