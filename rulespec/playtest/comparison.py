"""Sets games side by side. Game n of each has the same seed, so luck that they share cancels out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from interpreter.native.engine import Outcomes
from rulespec.game import Game
from rulespec.language.naming import counted, joined
from rulespec.playtest import intervals
from rulespec.playtest.figures import Json, as_json, figures, ratio_key, shares, verdict
from rulespec.playtest.intervals import LOOKS, Estimate
from rulespec.playtest.plan import Plan
from rulespec.playtest.runs import Runner
from rulespec.playtest.study import quota
from rulespec.playtest.wording import bots_in_words, number, points, written
from rulespec.playtest.work import Quota

if TYPE_CHECKING:
    from rulespec.playtest.course import Course

MOST_GAMES = 1_000_000
_WORK = 700_000_000

Totals = NDArray[np.float64]  # a row for each game: one total, and the total that it is divided by


class _Side:
    def __init__(self, name: str, game: Game) -> None:
        self.name, self.game, self.shares = name, game, shares(game)
        self._parts: dict[str, list[Totals]] = {}

    def add(self, first: int, outcomes: Outcomes, courses: list[Course]) -> None:
        finished, winners = outcomes["ending"] >= 0, outcomes["winners"]
        tops = {
            "mean turns": outcomes["turns"],
            "first mover wins": winners >> np.maximum(outcomes["first"], 0) & 1,
            "draws": (winners == 0) & (outcomes["drawn"] != 0),
        }
        found = {name: np.column_stack([top * finished, finished]) for name, top in tops.items()}
        found["unfinished"] = np.column_stack([~finished, np.ones(len(outcomes))])
        for name in self.shares.keys() - {*found, "median turns"} if courses else ():
            found[name] = np.array([course.get(ratio_key(name), (0, 0)) for course in courses])
        for name, totals in found.items():
            self._parts.setdefault(name, []).append(totals.astype(np.float64))

    def totals(self, name: str) -> Totals:
        return np.concatenate(self._parts.get(name, [np.empty((0, 2))]))


def paired_change(before: Totals, after: Totals, is_share: bool, among: int = 1) -> Estimate | None:
    games = min(len(before), len(after))
    ratios, pulls = [], []
    for top, bottom in (before[:games].T, after[:games].T):
        if not bottom.any():
            return None
        ratios.append(float(top.sum() / bottom.sum()))
        pulls.append((top - ratios[-1] * bottom) / bottom.mean())
    # For a share, as if one more game had changed each way, so that a streak does not seem sure.
    squares = float(((pulls[1] - pulls[0]) ** 2).sum()) + 2 * is_share
    return intervals.around(ratios[1] - ratios[0], squares, games, among)


def compare(games: dict[str, Game], plan: Plan, count: int | None, runner: Runner) -> Json:
    """The first game is the one that the others are compared with."""
    sides, reports, findings = [_Side(name, game) for name, game in games.items()], list[Json](), list[str]()
    base, wanted = sides[0], quota(plan, count, _WORK // len(sides))
    for side in sides:
        run = runner.run(side.game, plan, wanted, f"Playing {side.name}", side.add)
        wanted, found = wanted if side is not base else Quota(max(run.tally.games, 1)), figures(run)
        names = [] if side is base else [name for name in found if name in reports[0]["figures"]]
        changes = {name: paired_change(base.totals(name), side.totals(name), side.shares[name]) for name in names}
        reports.append(
            {
                "name": side.name,
                "games": run.tally.games,
                "unfinished": run.tally.unfinished,
                "figures": {name: as_json(estimate) for name, estimate in found.items()},
                "changes": {name: as_json(change) for name, change in changes.items() if change},
                "targets": {one.name: verdict(one, found.get(one.name)) for one in side.game.rules.measures.targets},
            }
        )
        if side is not base and run.tally.games:
            findings += _findings(base, side, reports[0], reports[-1], len(sides) - 1, plan)
    return {
        "game": base.game.name,
        "players": base.game.players,
        "bots": list(plan.bots),
        "seed": plan.seed,
        "interrupted": runner.is_interrupted,
        "findings": ["Interrupted: this covers the games played so far."] * runner.is_interrupted + findings,
        "shares": sorted({name for side in sides for name, is_share in side.shares.items() if is_share}),
        "sides": reports,
    }


def _findings(base: _Side, side: _Side, before: Json, after: Json, rivals: int, plan: Plan) -> Iterator[str]:
    among, steady = max(LOOKS, rivals * len(after["changes"])), []
    for name, shown in after["changes"].items():
        is_share = side.shares[name]
        change = paired_change(base.totals(name), side.totals(name), is_share, among)
        if change and change.differs_from(0):
            old, new = (number(one["figures"][name]["value"], is_share) for one in (before, after))
            size = points(shown, True) if is_share else written(shown, signed=True)
            yield f"With {bots_in_words(plan.bots)}, {side.name} takes `{name}` from {old} to {new}: {size}."
        else:
            steady.append(name)
    if steady:
        yield f"In {counted(after['games'], 'game')}, {side.name} makes no clear change to {joined(steady, 'or')}."
