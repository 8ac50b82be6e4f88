// What a comparison has found, in the words of `boneyard arena compare`.

/**
 * A verdict rules out one bound and all beyond it, and says no more than that.
 * @param {Arena.Comparison} comparison @param {string} fresh @param {string} old
 */
export function finding({ verdict, test: { elo0, elo1 = elo0 + 10 } }, fresh, old) {
  /** @param {number} elo */
  const relation = (elo) => `${elo < 0 ? "worse" : "better"} than ${old}`;
  /** @param {number} elo */
  const beyond = (elo) => `${relation(elo)} by more than ${Math.abs(elo)} Elo`;
  /** @param {number} elo */
  const atLeast = (elo) => `${relation(elo)} by ${Math.abs(elo)} Elo or more`;

  if (verdict === "VERDICT_NOT_BETTER") {
    if (elo1 > 0) return `${fresh} is not ${atLeast(elo1)}.`;
    return `${fresh} is ${elo1 < 0 ? beyond(elo1) : `worse than ${old}`}.`;
  }
  const claim = elo0 === 0 ? relation(0) : elo0 > 0 ? beyond(elo0) : atLeast(elo0);
  if (verdict === "VERDICT_BETTER") return `${fresh} is ${elo0 < 0 ? "not " : ""}${claim}.`;
  return `It is undecided whether ${fresh} is ${claim}.`;
}
