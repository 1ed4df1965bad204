"""Sets games side by side. Game n of each has the same seed, so luck that they share cancels out."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.interface.game import Game
from rulespec.language.naming import counted, joined
from rulespec.playtest.comparing.changes import Side, change_in
from rulespec.playtest.comparing.differences import differences
from rulespec.playtest.experiments.best_play import solved
from rulespec.playtest.experiments.planning import main_quota
from rulespec.playtest.figures import (
    Json,
    Known,
    as_json,
    deciding_figures,
    figures,
    known_if_unfinished,
    verdict,
)
from rulespec.playtest.presentation.headings import setup_of, targets_of
from rulespec.playtest.presentation.measure_groups import grouped, groups_of, thing_of
from rulespec.playtest.presentation.wording import Caveat, in_order, number, plainly, points, some_of, written
from rulespec.playtest.report.caveats import (
    ONLY_RANDOM_BOTS,
    SOLVER_OVERDUE,
    absent_cards_in_words,
    few_games_in_words,
    unfinished_findings,
)
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import Quota
from rulespec.playtest.statistics.intervals import COMPARISONS

MOST_GAMES = 1_000_000
_WORK = 700_000_000
_PROGRESS = "final progress"


def compare(games: dict[str, Game], plan: Plan, count: int | None, runner: Runner) -> Json:
    """The first game is the one that the others are compared with."""
    sides = [Side(name, game, plan) for name, game in games.items()]
    base = sides[0]
    wanted = main_quota(base.game, plan, count, _WORK // len(sides))
    for side in sides:
        side.run = runner.run(side.game, plan, wanted, f"Playing {side.name}", side.add)
        if side is base and not count and base.run.tally.games:
            wanted = Quota(base.run.tally.games)
    for side in sides:
        side.best_play = solved(side.game, plan, plan.has_default_bots, runner)
    return {
        "game": base.game.name,
        **setup_of(base.game),
        "targets": list({str(target): target for side in sides for target in targets_of(side.game)}.values()),
        "bots": list(plan.bots),
        "seed": plan.seed,
        "max_turns": plan.max_turns,
        "interrupted": runner.is_interrupted,
        **in_order(_findings(sides, runner.is_interrupted)),
        "shares": sorted({name for side in sides for name, is_share in side.shares.items() if is_share}),
        "measure_groups": groups_of(*games.values()),
        "sides": [_report(base, side) for side in sides],
    }


def _common_figures(base: Side, side: Side) -> list[str]:
    before = figures(base.run)
    return [name for name in figures(side.run) if name in before]


def _figures_to_show(side: Side) -> list[str]:
    """`progress` is a hint for the bots. It interests a designer as the score of a game with nobody to beat."""
    is_wanted = side.run.is_cooperative or any(one.name == _PROGRESS for one in side.game.rules.measures.targets)
    return [name for name in figures(side.run) if is_wanted or name != _PROGRESS]


def _report(base: Side, side: Side) -> Json:
    found = figures(side.run)
    changes = {} if side is base else {name: change_in(base, side, name) for name in _common_figures(base, side)}
    return {
        "name": side.name,
        **setup_of(side.game),
        "differences": differences(base.game, side.game),
        "games": side.run.tally.games,
        "unfinished": side.run.tally.unfinished,
        "figures": {name: as_json(estimate) for name, estimate in found.items()},
        "shown": _figures_to_show(side),
        "changes": {name: as_json(change) for name, change in changes.items() if change},
        "best_play": side.best_play.by_turn_order,
        "targets": _verdicts(side),
    }


def _verdicts(side: Side) -> dict[str, str]:
    deciding = deciding_figures(figures(side.run), side.best_play.by_turn_order)
    return {target.name: verdict(target, deciding.get(target.name)) for target in side.game.rules.measures.targets}


def _targets_in_words(base: Side, side: Side) -> Iterator[str]:
    before, after = _verdicts(base), _verdicts(side)
    for old, new, verb, other_verb in (("missed", "met", "meets", "misses"), ("met", "missed", "misses", "meets")):
        if turned := [f"`{name}`" for name in after if (before.get(name), after[name]) == (old, new)]:
            yield f"On {some_of(turned, 'figure')}, {side.name} {verb} the target that {base.name} {other_verb}."


def _findings(sides: list[Side], is_interrupted: bool) -> Iterator[str]:
    if is_interrupted:
        yield Caveat("Interrupted: this covers the games played so far.")
    else:
        yield from few_games_in_words(sides[0].run)
    yield from _on_the_bots(sides[0].run.plan)
    yield from dict.fromkeys(words for side in sides for words in absent_cards_in_words(side.game))
    yield from _best_play_in_words(sides)
    for side in sides:
        yield from map(str, unfinished_findings(side.run, f"In {side.name}", is_interrupted))
    for side in sides[1:]:
        yield from _targets_in_words(sides[0], side)
        yield from _changes_in_words(sides[0], side, rivals=len(sides) - 1)


def _on_the_bots(plan: Plan) -> Iterator[Caveat]:
    if plan.contest and plan.is_random:
        yield ONLY_RANDOM_BOTS
    elif plan.contest and plan.contest.is_weak:
        yield Caveat(f"`{plan.bots[0]}` plays this game badly, and a better bot is too slow. The changes are rough.")


def _best_play_in_words(sides: list[Side]) -> Iterator[str]:
    scores, unsolved = [], []
    for side in sides:
        if side.best_play.by_turn_order:
            scores.append(f"{number(side.best_play.by_turn_order[0], True)} in {side.name}")
        else:
            unsolved.append(side.name)
    if scores:
        scorer = "the players score" if sides[0].best_play.is_cooperative else "the first mover scores"
        rest = f" Best play is not known for {joined(unsolved, 'or')}." if unsolved else ""
        how = "solved exactly" if all(side.best_play.exploitability is None for side in sides) else "mixed play"
        yield f"With best play, {scorer} {joined(scores)} ({how}; a draw counts as half).{rest}"
    paid = [(side, side.best_play.payoff_by_seat) for side in sides if side.game.rules.graph.has_payoffs]
    if payoffs := [f"{by_seat[0]:+z,.3f} in {side.name}" for side, by_seat in paid if by_seat]:
        yield f"With best play, the average payoff of {sides[0].game.seats[0]} is {joined(payoffs)}."
    if any(side.best_play.is_overdue for side in sides):
        yield SOLVER_OVERDUE


def _changes_in_words(base: Side, side: Side, rivals: int) -> Iterator[str]:
    names = [name for name in _common_figures(base, side) if name in _figures_to_show(side)]
    comparisons = max(COMPARISONS, rivals * len(names))
    is_nearly_all_finished = base.run.tally.is_nearly_all_finished and side.run.tally.is_nearly_all_finished
    has_unfinished = base.run.tally.unfinished or side.run.tally.unfinished
    before, after = figures(base.run), figures(side.run)

    def from_and_to(name: str) -> str:
        return f"from {plainly(before[name], side.shares[name])} to {plainly(after[name], side.shares[name])}"

    groups = groups_of(side.game)
    steady, hidden = [], []
    moved: dict[str, float] = {}  # the sure changes in measures for each thing
    for name in names:
        change = change_in(base, side, name, comparisons)
        is_share = side.shares[name]
        is_well_known = is_nearly_all_finished or known_if_unfinished(side.game, name) is Known.FULLY
        shown = change_in(base, side, name)
        if name in groups and change and change.differs_from(0):
            moved[name] = abs(change.value)
        elif name not in groups and shown and shown.differs_from(0):
            size = points(shown, signed=True) if is_share else written(shown, signed=True)
            takes = "takes" if change and change.differs_from(0) else "probably takes"
            yield f"Among these bots, {side.name} {takes} `{name}` {from_and_to(name)}: {size}."
        elif change and (not has_unfinished or (is_well_known and None not in (change.low, change.high))):
            steady.append(name)
        elif has_unfinished:
            hidden.append(name)
    largest_first = grouped(sorted(moved, key=lambda name: -moved[name]), groups)
    for group, members in largest_first.items():
        things = [f"`{thing_of(name, groups)}` {from_and_to(name)}" for name in members]
        yield f"Among these bots, {side.name} changes `{group}` most clearly for {some_of(things, 'one')}."
    hidden = [title for title in grouped(hidden, groups) if title not in largest_first]
    steady = [title for title in grouped(steady, groups) if title not in (*largest_first, *hidden)]
    if steady:
        games = counted(min(base.run.tally.games, side.run.tally.games), "game")
        yield f"In {games}, {side.name} makes no clear change to {joined(steady, 'or')}."
    if hidden:
        yield f"The unfinished games leave it open whether {side.name} changes {joined(hidden, 'or')}."
