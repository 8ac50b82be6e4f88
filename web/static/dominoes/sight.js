// Whose eyes see a match, and what they call its players.

/**
 * @typedef {object} Sight
 * @property {string[]} names by seat, as in the middle of a sentence
 * @property {string[]} sides the same by side
 * @property {number} near the seat at the bottom of the table
 * @property {number[]} open the seats whose tiles can be seen during a round
 * @property {number} left the side whose score comes first
 */

const LONGEST = 22;

/** A name that starts a sentence. An agent's keeps its case. @param {string} name */
export const leading = (name) => (["you", "your partner", "your side"].includes(name) ? `Y${name.slice(1)}` : name);

/** As many of the last words as fit, since those tell a class's names apart. @param {string[]} words @returns {string} */
function ending(words) {
  const letters = [...words.join(" ")];
  if (letters.length <= LONGEST) return letters.join("");
  return words.length > 1 ? ending(words.slice(1)) : `${letters.slice(0, LONGEST - 1).join("")}…`;
}

/** Two names, short enough for a sentence. Long ones first lose the words that both start with. @param {string[]} names */
export function shortened(names) {
  if (names.every((name) => name.length <= LONGEST)) return names;
  const [a, b] = names.map((name) => name.trim().split(" "));
  const shared = a.findIndex((word, at) => word !== b[at] || at === Math.min(a.length, b.length) - 1);
  const short = [a, b].map((words) => ending(words.slice(shared)));
  return short[0] === short[1] ? names : short;
}

/** A person's, in their game. @param {Arena.Game} game @returns {Sight} */
export function personsSight({ rules, seat, seats }) {
  const opponent = shortened(seats)[1 - (seat % 2)];
  const [roles, ours] =
    rules.seats > 2 ? [["you", "West", "your partner", "East"], "your side"] : [["you", opponent], "you"];
  return {
    names: roles.map((_, other) => roles[(other + rules.seats - seat) % rules.seats]),
    sides: seats.map((_, side) => (side === seat % 2 ? ours : opponent)),
    near: seat,
    open: [seat],
    left: seat % 2,
  };
}

/** In a person's game, their opponent's agent is their partner too. @param {Arena.Match} match @param {number[]} open @returns {Sight} */
export function onlookersSight({ rules, seats, person_seat: person }, open) {
  const [short, isFour] = [shortened(seats), rules.seats > 2];
  const name = (/** @type {number} */ seat) => short[person === undefined || seat === person ? seat % 2 : 1 - person];
  return {
    names: Array.from({ length: rules.seats }, (_, seat) => name(seat) + (isFour ? ` (seat ${seat})` : "")),
    sides: short.map((name, side) => (isFour && side === person ? `${name}’s side` : name)),
    near: open.length === 1 ? open[0] : (person ?? 0),
    open,
    left: person ?? 0,
  };
}
