// Entries' names in lists, without the long beginning that they share.

import { h } from "../dom.js";
import { sharedBeginnings } from "../tournaments/names.js";
import { entryAddress } from "./words.js";

/** @typedef {ReturnType<typeof entryNames>} Names */

/** @param {League.League} league */
export function entryNames({ name, standings, unlisted_entries }) {
  const shared = sharedBeginnings([...standings.map(({ entry }) => entry), ...unlisted_entries]);
  const beginnings = [...new Set(shared.values())].filter(Boolean);
  return {
    /** @param {string} entry @param {number} [version] */
    link(entry, version) {
      const cut = shared.get(entry)?.length;
      const href = entryAddress(name, entry, version);
      return cut
        ? h("a", { href, title: entry, "aria-label": entry }, `…${entry.slice(cut)}`)
        : h("a", { href }, entry);
    },
    /** A column's header, which says what has been left out. @param {string} title */
    header: (title) =>
      h("th", { class: "name" }, title, beginnings.length === 1 && h("small", {}, `${beginnings[0]}…`)),
  };
}
