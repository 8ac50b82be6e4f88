"""Checks a league's ratings and totals against its exported matches, with none of Boneyard's own counting."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import optimize, special, stats  # type: ignore[import-untyped]

ELO_PER_LOG_ODDS = 400 / math.log(10)
# Ratings are printed to a tenth.
TOLERANCE = 0.051

# How often one version has beaten another.
Wins = Counter[tuple[str, str]]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise SystemExit(problem)


def entrant(row: Any) -> str:
    """What tournaments call the version in a row of a table or a history."""
    return f"{row['entry']} v{row['version']}"


def count_wins(exports: Iterable[list[Any]], matches: int) -> Wins:
    """Two versions that have met must have done so in one tournament, for just so many matches."""
    wins, met = Wins(), set[frozenset[str]]()
    for export in exports:
        indices: dict[frozenset[str], list[int]] = {}
        for match in export:
            seats, winner = match["seats"], match["winner"]
            require("fault" not in match, f"a sound bot has forfeited: {seats}, {match.get('fault')}")
            indices.setdefault(frozenset(seats), []).append(match["index"])
            wins[seats[winner], seats[1 - winner]] += 1
        for pair, played in indices.items():
            require(pair not in met, f"{sorted(pair)} have met in two tournaments")
            require(played == list(range(matches)), f"{sorted(pair)} have played the matches {played}")
        met.update(indices)
    return wins


def fit(wins: Wins, anchor: str, prior: float) -> dict[str, tuple[float, float, float]]:
    """Bradley-Terry ratings with their 95% intervals, from `anchor` at 0.

    Each side of a pairing is credited `prior` of a win, over the larger of the two's numbers of opponents.
    """
    sides = sorted({side for a, b in wins for side in [(a, b), (b, a)]})
    opponents = Counter(a for a, _ in sides)
    names = sorted(opponents.keys() - {anchor})
    design = np.array([[(name == a) - (name == b) for name in names] for a, b in sides], dtype=float)
    counts = np.array([wins[a, b] + prior / max(opponents[a], opponents[b]) for a, b in sides])

    def information(strengths: Any) -> Any:
        return design.T * (counts * stats.logistic.pdf(design @ strengths)) @ design

    found = optimize.minimize(
        lambda strengths: -counts @ special.log_expit(design @ strengths),
        np.zeros(len(names)),
        jac=lambda strengths: -design.T @ (counts * special.expit(-design @ strengths)),
        hess=information,
        method="trust-exact",
    )
    require(found.success, f"SciPy found no fit: {found.message}")
    errors = np.sqrt(np.diag(np.linalg.inv(information(found.x))))
    elo = found.x * ELO_PER_LOG_ODDS
    low, high = stats.norm.interval(0.95, elo, errors * ELO_PER_LOG_ODDS)
    return {anchor: (0, 0, 0), **dict(zip(names, zip(elo, low, high, strict=True), strict=True))}


def check_rows(rows: list[Any], wins: Wins, anchor: str) -> str:
    """`rows` must cover every version that has played. Returns how closely the ratings agree."""
    require({entrant(row) for row in rows} == set().union(*wins), "other versions have played than are rated")
    with_prior, plain = fit(wins, anchor, prior=0.5), fit(wins, anchor, prior=0)
    off = off_plain = 0.0
    for row in rows:
        name = entrant(row)
        counted = [sum(count for pair, count in wins.items() if pair[side] == name) for side in (0, 1)]
        require([row["wins"], row["losses"]] == counted, f"the exports have {counted} for {row}")
        printed = [row["elo"], row["elo_low"], row["elo_high"]]
        off = max(off, *np.abs(np.subtract(printed, with_prior[name])))
        off_plain = max(off_plain, abs(row["elo"] - plain[name][0]))
        require(off < TOLERANCE, f"SciPy has {with_prior[name]} for {row}")
    return (
        f"ratings and intervals are within {off:.3f} Elo of SciPy's with the same prior, "
        f"and ratings within {off_plain:.2f} of its fit without one"
    )
