// Signing in with a token, and out.

import { isRefusal, TOKEN, UNAUTHENTICATED, users } from "../api.js";
import { caller, signInAddress } from "../caller.js";
import { attempt, fill, h, heading, note } from "../dom.js";
import { field, form } from "../fields.js";

/** The form. Anywhere but on its own page, it stands in for a page that needs a token. @param {HTMLElement} main */
export async function signInPage(main) {
  const [token, state] = [h("input", { type: "password", required: true, autocomplete: "current-password" }), h("div")];
  async function signIn() {
    const typed = token.value.trim();
    try {
      // Anything else cannot be sent in a header.
      if (!/^[!-~]+$/.test(typed)) throw new TypeError();
      localStorage.setItem(TOKEN, typed);
      await users("GetCaller");
    } catch (error) {
      localStorage.removeItem(TOKEN);
      const isWrong = error instanceof TypeError || isRefusal(error, UNAUTHENTICATED);
      throw isWrong ? new Error("That is not a valid token. An admin can give you a new one.") : error;
    }
    if (location.pathname !== "/sign-in") return location.reload();
    const then = URL.parse(new URLSearchParams(location.search).get("then") ?? "/", location.origin);
    location.replace(then?.origin === location.origin ? then : "/");
  }
  const fields = [field("Token", token), h("button", { class: "primary" }, "Sign in"), state];
  const advice = note("An admin of this arena gives you your token. This browser keeps it until you sign out.");
  const submit = () => attempt(state, "Signing in…", signIn);
  fill(
    main,
    h("div", { class: "narrow" }, heading("Sign in"), h("section", { class: "card" }, form(submit, fields), advice)),
  );
  token.focus();
}

/** For the masthead: who is signed in, and the way in or out. */
export function account() {
  function signOut() {
    localStorage.removeItem(TOKEN);
    location.assign("/");
  }
  if (localStorage.getItem(TOKEN) !== null) {
    return [h("span", { title: caller.name }, caller.name), h("button", { onclick: signOut }, "Sign out")];
  }
  const mayGain = caller.isLetIn && !caller.isAdmin && location.pathname !== "/sign-in";
  return mayGain && h("a", { href: signInAddress() }, "Sign in");
}
