"""Runs the experiment on things. Every game tests many at once, and later rounds dwell on the suspects."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from rulespec.bots.model import model_of
from rulespec.bots.pickables import LOTS, Family, Lots, count_things, families_of
from rulespec.interface.game import Game
from rulespec.language.naming import spaced
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Run, Runner
from rulespec.playtest.running.work import Quota, quota_for
from rulespec.playtest.statistics.intervals import COMPARISONS
from rulespec.playtest.worth.effects import Effects
from rulespec.playtest.worth.follow_ups import add_follow_ups, taking_skill
from rulespec.playtest.worth.things import FollowUp, Thing, Verdict, things_of
from rulespec.playtest.worth.verdicts import judge, suspects
from rulespec_interpreter.graph.things import DIRECTIONS, Kind

_WORK = 700_000_000
OTHER_WORK = 150_000_000  # where nothing can get a verdict
_FOCUS_SAVING = 3
_ROUNDS = 3
_GAMES_APART = 1 << 52  # the numbers of two rounds' games
_GAMES_A_THING = 130  # in a round, within these bounds
_LEAST_ROUND, _LARGEST_ROUND = 3_000, 8_000
_FEWEST_GAMES = 200  # fewer could show nothing
# How many things a seat does without in a typical game. More would make it another game.
_WITHHELD_OF_ITS_PICKS = 0.15
_FEWEST_WITHHELD, _MOST_WITHHELD = 0.6, 2
_FORCED_FOR_EACH = 0.5  # that is withheld
_LIKELIEST_LOT = 1 / 3
_SUSPECT_WEIGHT = 8
_SETTLED_WEIGHT = 0.3
_NEARLY_ALWAYS = 0.95


@dataclass
class Worth:
    """The things of each family that was ever on offer. Those of a family that was `tested` have effects."""

    things: dict[Family, list[Thing]] = field(default_factory=dict)
    leading: list[Family] = field(default_factory=list)  # at most one for each kind
    rounds: list[Run] = field(default_factory=list)
    was_out_of_time: bool = False
    focus: Collection[str] = ()  # the names of the only things in question, if there are such

    @property
    def tested(self) -> list[Family]:
        return self.leading if self.games else []

    @property
    def games(self) -> int:
        return sum(run.tally.games for run in self.rounds)


def watching_picks(game: Game, plan: Plan) -> Plan:
    """What random bots pick says nothing."""
    return replace(plan, lots=Lots()) if families_of(game) and not plan.is_random else plan


def usage_of(main: Run) -> Worth:
    if not main.picks or not main.tally.games:
        return Worth()
    sittings = main.tally.games * main.game.players
    every = {family: things_of(family, main.picks.usage, sittings) for family in families_of(main.game)}
    offered = {family: things for family, things in every.items() if any(thing.offers for thing in things)}
    return Worth(offered, _leading(offered))


def _leading(things: dict[Family, list[Thing]]) -> list[Family]:
    """For each kind, the way of picking it that has a price or, failing that, is used most. Those with prices lead."""
    by_kind = defaultdict[Kind, list[Family]](list)
    for family in things:
        if _is_worth_a_table(family, things[family]):
            by_kind[family.kind].append(family)

    def importance(family: Family) -> tuple[bool, int]:
        return bool(family.cost_parts), sum(thing.takes for thing in things[family])

    return sorted((max(families, key=importance) for families in by_kind.values()), key=importance, reverse=True)


def _is_worth_a_table(family: Family, things: list[Thing]) -> bool:
    """Not the way that a tile is turned or a piece is pointed, nor the pieces that everyone has to move.

    Nor the cells of an endless map, which are other places in every game.
    """
    kind = family.kind
    if kind.poses or kind.names == DIRECTIONS or (kind.board and kind.board.reach):
        return False
    are_all_taken = all(thing.taken > _NEARLY_ALWAYS for thing in things if thing.offered_in)
    return not (family.is_unequal_by_nature and family.is_of_components and are_all_taken)


def measure_worth(worth: Worth, main: Run, games: int | None, runner: Runner) -> None:
    """With a number of `games`, that is how many each round has."""
    if not worth.leading or not main.plan.has_one_built_in_bot:
        return
    work = OTHER_WORK if all(family.is_unequal_by_nature for family in worth.leading) else _WORK
    if worth.focus:
        work //= _FOCUS_SAVING
    worth.was_out_of_time = not games and work * main.tally.games < _FEWEST_GAMES * main.work
    if worth.was_out_of_time:
        return
    most = min(max(_GAMES_A_THING * sum(len(family.names) for family in worth.leading), _LEAST_ROUND), _LARGEST_ROUND)
    quota = quota_for(main.game, games, most, work // _ROUNDS)
    for number in range(1, _ROUNDS + 1):
        lots = _lots(worth, count_things(families_of(main.game)))
        doing = f"Weighing the {spaced(worth.leading[0].kind.plural)} ({number} of {_ROUNDS})"
        _play_round(worth, main, lots, quota, runner, doing)
        _estimate(worth, main)
    _try_out_the_unproven(worth, main, quota, runner)


def _try_out_the_unproven(worth: Worth, main: Run, quota: Quota, runner: Runner) -> None:
    """In one more round, bots that are made to take such a thing are also made to use it."""
    uses = [use for family in worth.leading for use in _untried_uses(worth, main.game, family)]
    if not uses:
        return
    offered = {thing.number: thing.offered_in / thing.sittings for thing, _ in uses}
    forcing = _chances(dict.fromkeys(offered, 1), offered, _FEWEST_WITHHELD, count_things(families_of(main.game)))
    lots = Lots(forcing=forcing, urging=tuple((thing.number, use.number) for thing, use in uses))
    run = _play_round(worth, main, lots, quota, runner, "Trying out what the bots leave unused")
    assert run.picks
    effects = Effects([run.picks])
    for thing, _ in uses:
        thing.forced_and_used = effects.forced(thing.number)
    _judge(worth)


def _untried_uses(worth: Worth, game: Game, family: Family) -> list[tuple[Thing, FollowUp]]:
    unproven = [
        (thing, thing.follow_up)
        for thing in worth.things[family]
        if thing.verdict is Verdict.UNPROVEN and thing.follow_up and (not worth.focus or thing.name in worth.focus)
    ]
    skilled = taking_skill(game, family) if unproven else set()
    return [(thing, use) for thing, use in unproven if thing.name not in skilled]


def _play_round(worth: Worth, main: Run, lots: Lots, quota: Quota, runner: Runner, doing: str) -> Run:
    plan = replace(main.plan, lots=lots, is_measured=False, first_game=(len(worth.rounds) + 1) * _GAMES_APART)
    worth.rounds.append(runner.run(main.game, plan, quota, doing))
    return worth.rounds[-1]


def _estimate(worth: Worth, main: Run) -> None:
    assert main.picks
    counts = [run.picks for run in worth.rounds if run.picks]
    effects = Effects(counts)
    sittings = main.tally.games * main.game.players
    for family in worth.tested:
        worth.things[family] = things_of(family, main.picks.usage, sittings, effects)
        add_follow_ups(family, worth.things, counts)
        if main.game.rules.graph.has_payoffs:
            for thing in worth.things[family]:
                thing.payoff_span = model_of(main.game).payoff_span
    _judge(worth)


def _judge(worth: Worth) -> None:
    tested = COMPARISONS if worth.focus else sum(len(family.names) for family in worth.tested)
    for family in worth.tested:
        judge(family, worth.things[family], tested)


def _lots(worth: Worth, count: int) -> Lots:
    things = [thing for family in worth.leading for thing in worth.things[family]]
    suspected: dict[int, Verdict | None] = {}
    for family in worth.leading:
        suspected |= suspects(family, worth.things[family])

    def weight(thing: Thing, shown_by_this_lot: tuple[Verdict, ...]) -> float:
        if worth.focus:
            return _SUSPECT_WEIGHT if thing.name in worth.focus else 1
        if thing.verdict not in (None, Verdict.RATHER_STRONG) or (thing.is_basic and worth.rounds):
            return _SETTLED_WEIGHT
        return _SUSPECT_WEIGHT if suspected.get(thing.number) in shown_by_this_lot else 1

    taken = {thing.number: thing.taken_in / thing.sittings for thing in things}
    offered = {thing.number: thing.offered_in / thing.sittings for thing in things}
    withheld = min(max(_WITHHELD_OF_ITS_PICKS * sum(taken.values()), _FEWEST_WITHHELD), _MOST_WITHHELD)
    withholding = {
        thing.number: weight(thing, (Verdict.TOO_STRONG, Verdict.RATHER_STRONG, Verdict.IDLE)) for thing in things
    }
    forcing = {thing.number: weight(thing, (Verdict.UNWANTED,)) for thing in things}
    # The things that bots pass over are judged beside those that they take, so these need lots too.
    peers = [thing.number for thing in things if thing.is_used and not thing.is_basic]
    if Verdict.UNWANTED in suspected.values():
        forcing |= {peer: max(forcing[peer], _SUSPECT_WEIGHT / math.sqrt(len(peers))) for peer in peers}
    return Lots(
        _chances(withholding, taken, withheld, count),
        _chances(forcing, offered, withheld * _FORCED_FOR_EACH, count),
    )


def _chances(weights: dict[int, float], reached: dict[int, float], a_sitting: float, count: int) -> tuple[int, ...]:
    """Shares out so many interventions by weight. A lot tells only where it is `reached`, so a rare one is likelier."""
    chances = [0] * count
    total = sum(weight for thing, weight in weights.items() if reached[thing]) or 1
    for thing, weight in weights.items():
        chance = a_sitting * weight / total / reached[thing] if reached[thing] else 1
        chances[thing] = max(round(LOTS * min(chance, _LIKELIEST_LOT)), 1)
    return tuple(chances)
