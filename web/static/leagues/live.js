// A page that keeps itself up to date by asking again.

import { isRefusal, NOT_FOUND, TOKEN, UNAUTHENTICATED, UNIMPLEMENTED } from "../api.js";
import { failure, fill, h, heading, note, patch, rest } from "../dom.js";

const INTERVAL = 2000;

/**
 * Shows the view of what `load` gives, and goes on doing so. The view is handed a way to load again at once.
 * @template State
 * @param {HTMLElement} main
 * @param {"leagues" | "users"} subject
 * @param {() => Promise<State>} load
 * @param {(state: State, refresh: () => Promise<void>) => (import("../dom.js").Leaf | import("../dom.js").Leaf[])[]} view
 */
export async function live(main, subject, load, view) {
  /** @type {State} */
  let state;
  try {
    state = await load();
  } catch (error) {
    if (isRefusal(error, UNIMPLEMENTED)) {
      const reason = `The arena behind these pages is older than they are. It has ${subject} once it is upgraded.`;
      return fill(main, heading(`This arena has no ${subject}`), note(reason));
    }
    if (!isRefusal(error, NOT_FOUND)) throw error;
    return fill(
      main,
      heading("There is no such league or entry"),
      h("p", {}, h("a", { href: "/leagues" }, "See the leagues")),
    );
  }

  let [asked, shown] = [0, 0];
  /** The user's token when the last call was refused for its token. @type {string | null | undefined} */
  let refused;
  async function refresh() {
    const [turn, token] = [++asked, localStorage.getItem(TOKEN)];
    const { loaded, error } = await load().then(
      (loaded) => ({ loaded, error: undefined }),
      (error) => ({ loaded: state, error }),
    );
    if (turn < shown) return;
    [shown, state] = [turn, loaded];
    refused = isRefusal(error, UNAUTHENTICATED) ? token : undefined;
    patch(
      main,
      ...view(state, refresh),
      error && h("div", { class: "trouble", "data-key": "trouble" }, failure(error)),
    );
  }

  patch(main, ...view(state, refresh));
  for (;;) {
    await rest(INTERVAL);
    // Each try without a valid token would have the browser ask for one again. An admin may have replaced their own.
    if (refused !== localStorage.getItem(TOKEN)) await refresh();
  }
}
