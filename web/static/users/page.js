// The users, for admins: adding and removing them, and their tokens.

import { TOKEN, users } from "../api.js";
import { caller } from "../caller.js";
import { h, heading, note, once } from "../dom.js";
import { field, select } from "../fields.js";
import { ask, openDialog } from "../dialog.js";
import { live } from "../leagues/live.js";
import { moment } from "../text.js";

const ROLES = {
  ROLE_VIEWER: "Viewer: reads tables and replays",
  ROLE_PLAYER: "Player: also submits and plays",
  ROLE_ADMIN: "Admin: does everything",
};

/** @param {HTMLElement} main */
export const usersPage = (main) => live(main, "users", () => users("ListUsers"), view);

/** @param {User.ListUsersResponse} answer @param {() => unknown} refresh */
function view({ users: all }, refresh) {
  const list = h(
    "ul",
    { class: "users", "aria-label": "Users" },
    all.map((user) => item(user, refresh)),
  );
  const empty = h(
    "div",
    { class: "empty" },
    h("strong", {}, "No users yet"),
    note("Each gets a token, with which they sign in."),
  );
  return [
    h(
      "div",
      { class: "league-title" },
      heading("Users"),
      h("button", { class: "primary", onclick: once(() => add(refresh)) }, "Add a user"),
    ),
    !caller.isSignedIn && note("Nobody signs in to these pages. Users count once the server is started with --users."),
    h("section", { class: "card" }, all.length > 0 ? list : empty),
  ];
}

/** @param {User.User} user @param {() => unknown} refresh */
function item({ name, role, create_time }, refresh) {
  const facts = `${role.replace("ROLE_", "").toLowerCase()}${name === caller.name ? " (you)" : ""} · added ${moment(create_time)}`;
  return h(
    "li",
    { "data-key": name },
    h("div", { class: "name" }, h("strong", {}, name), h("small", {}, facts)),
    h("button", { "aria-label": `Replace token of ${name}`, onclick: once(() => replaceToken(name)) }, "Replace token"),
    h("button", { "aria-label": `Remove ${name}`, onclick: once(() => remove(name, refresh)) }, "Remove"),
  );
}

/** @param {() => unknown} refresh */
function add(refresh) {
  const [name, role] = [
    h("input", { required: true, autocapitalize: "off", spellcheck: "false" }),
    select(ROLES, "ROLE_PLAYER"),
  ];
  const act = () => users("AddUser", { name: name.value, role: /** @type {User.Role} */ (role.value) });
  /** @param {User.AddUserResponse} answer */
  function then({ token }) {
    showToken(name.value.trim(), token);
    return refresh();
  }
  ask({ title: "Add a user", verb: "Add", act, then }, field("Name", name), field("Role", role));
}

/** @param {string} name */
function replaceToken(name) {
  const isOwn = name === caller.name;
  /** @param {User.ReplaceTokenResponse} answer */
  function then({ token }) {
    if (isOwn) localStorage.setItem(TOKEN, token);
    showToken(name, token);
  }
  const act = () => users("ReplaceToken", { name });
  ask(
    { title: `Replace the token of ${name}?`, verb: "Replace it", isGrave: true, act, then },
    h("p", {}, "The old one stops working at once. This cannot be undone.", isOwn && " This browser stays signed in."),
  );
}

/** @param {string} name @param {() => unknown} refresh */
function remove(name, refresh) {
  const isOwn = name === caller.name;
  function signOut() {
    localStorage.removeItem(TOKEN);
    location.assign("/");
  }
  const act = () => users("RemoveUser", { name });
  ask(
    { title: `Remove ${name}?`, verb: "Remove", isGrave: true, act, then: isOwn ? signOut : refresh },
    h(
      "p",
      {},
      "Their token stops working for good. Their entries and games stay, for whoever is given that name again.",
    ),
    isOwn && h("p", {}, h("strong", {}, "This is you. You will be signed out, and cannot sign in again.")),
  );
}

/** @param {string} name @param {string} token */
function showToken(name, token) {
  const [text, state] = [h("code", { class: "token" }, token), h("p", { class: "note caption", role: "status" })];
  async function copy() {
    getSelection()?.selectAllChildren(text);
    try {
      await navigator.clipboard.writeText(token);
      state.textContent = "Copied.";
    } catch {
      // Without TLS, a browser lends its clipboard only to pages from the same machine.
      state.textContent = "It is selected. Copy it as you would any text.";
    }
  }
  const buttons = [
    h("button", { class: "primary", onclick: copy }, "Copy"),
    h("button", { onclick: once(() => dialog.close()) }, "Done"),
  ];
  const advice = h("p", {}, "It is shown only this once, so copy it now.");
  const dialog = openDialog(
    `The token of ${name}`,
    advice,
    text,
    h("footer", {}, h("div", { class: "actions" }, buttons), state),
  );
}
