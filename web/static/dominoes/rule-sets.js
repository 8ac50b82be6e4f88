// The rule sets, as far as the pages must know them to offer and explain them. The arena decides all play.

/**
 * @typedef {object} RuleSet
 * @property {string} title
 * @property {string} summary
 * @property {number} seats
 * @property {number} hand the tiles that each player is dealt, unless an option says otherwise
 * @property {number} mostHand
 * @property {number} target
 * @property {number} mostTarget
 * @property {"growing" | "pips" | "allPips" | "fives" | "lastTile" | "sixLove"} scoring
 * @property {boolean} [draws]
 * @property {boolean} [lightestHandWins] a blocked round; otherwise the lighter side does
 */

/** @type {Omit<RuleSet, "title" | "summary">} */
const TWO = { seats: 2, hand: 7, mostHand: 14, target: 100, mostTarget: 1000, scoring: "pips" };
const DRAW = { ...TWO, draws: true };
const FOUR = { ...TWO, seats: 4, mostHand: 7 };
const LIGHTEST = { ...FOUR, lightestHandWins: true };

/** @type {Record<string, RuleSet>} */
export const RULE_SETS = {
  burrinho: { ...DRAW, title: "Burrinho", summary: "hands that grow", hand: 3, target: 11, scoring: "growing" },
  block: { ...TWO, title: "Block", summary: "without drawing" },
  draw: { ...DRAW, title: "Draw", summary: "with seven tiles" },
  partners: { ...FOUR, title: "Partners", summary: "two against two" },
  fives: { ...DRAW, title: "All Fives", summary: "with a spinner", target: 150, scoring: "fives" },
  latin: { ...FOUR, title: "Latin", summary: "all pips score", target: 200, scoring: "allPips" },
  cuban: { ...LIGHTEST, title: "Cuban", summary: "up to double nine", hand: 10, mostHand: 13 },
  brazilian: { ...LIGHTEST, title: "Brazilian", summary: "last tile scores", hand: 6, target: 6, scoring: "lastTile" },
  jamaican: { ...LIGHTEST, title: "Jamaican", summary: "six in a row", target: 6, mostTarget: 8, scoring: "sixLove" },
};

/** One that only a later arena knows is named, and its scores are not explained. @param {string} name */
export const ruleSet = (name) =>
  Object.hasOwn(RULE_SETS, name) ? RULE_SETS[name] : { ...RULE_SETS.block, title: name, scoring: undefined };

/** As `--rules` takes them, with the options that differ. @param {{name: string, hand_size: number, target: number}} rules */
export function rulesText({ name, hand_size, target }) {
  const usual = ruleSet(name);
  const options = [hand_size !== usual.hand && `hand=${hand_size}`, target !== usual.target && `target=${target}`];
  return [name, options.filter(Boolean).join(",")].filter(Boolean).join(":");
}

/** The reverse. What cannot be read gets its default. @param {string} text */
export function readRules(text) {
  const [typed, options = ""] = text.split(":");
  const name = Object.hasOwn(RULE_SETS, typed) ? typed : "burrinho";
  const given = new URLSearchParams(options.replaceAll(",", "&"));
  const { hand, target } = RULE_SETS[name];
  return { name, hand_size: Number(given.get("hand")) || hand, target: Number(given.get("target")) || target };
}
