// Names that are too long for a table, as a class's are: "CS4100 Autumn 2026 - Catherine Papadopoulos".

/** The most characters that a header holds. */
const ROOM = 32;
/** A name up to this long keeps its beginning. */
const SHORT = 24;
/** A shared beginning up to this long may be a first name, which is worth its room. */
const WORD = 12;

/** Each with the separators after it. @param {string} name @returns {string[]} */
const words = (name) => name.match(/[^\s_:/.-]+[\s_:/.-]*|[\s_:/.-]+/g) ?? [];

/** The whole words that all begin with, leaving each at least one. @param {string[]} names */
function beginning(names) {
  const [first, ...others] = names.map((name) => words(name).slice(0, -1));
  const end = first.findIndex((word, at) => others.some((other) => other[at] !== word));
  return first.slice(0, end < 0 ? undefined : end).join("");
}

/**
 * The long beginning that each name shares with others, or "". What is left of the names still differs.
 * @param {string[]} names @returns {Map<string, string>}
 */
export function sharedBeginnings(names) {
  const shared = new Map(names.map((name) => [name, ""]));
  for (const kin of Map.groupBy(names, (name) => name.slice(0, WORD)).values()) {
    const text = kin.length > 1 && kin.some((name) => name.length > SHORT) ? beginning(kin) : "";
    if (text.length > WORD) kin.forEach((name) => shared.set(name, text));
  }
  const rests = names.map((name) => name.slice(shared.get(name)?.length));
  return new Set(rests).size === names.length ? shared : new Map(names.map((name) => [name, ""]));
}

/** @param {string} text */
function withoutMiddle(text) {
  const letters = [...text];
  return letters.length > ROOM ? [...letters.slice(0, 10), "…", ...letters.slice(11 - ROOM)].join("") : text;
}

/**
 * A short form of each name, no two alike: those that would be are numbered in the order given.
 * @param {string[]} names @returns {Map<string, string>}
 */
export function shortNames(names) {
  const shared = sharedBeginnings(names);
  const short = names.map((name) => withoutMiddle(name.slice(shared.get(name)?.length)));
  const isAlike = (/** @type {string} */ text) => short.indexOf(text) !== short.lastIndexOf(text);
  return new Map(names.map((name, at) => [name, isAlike(short[at]) ? `#${at + 1} ${short[at]}` : short[at]]));
}
