"""Finds what players do with a thing once they have it, such as playing a card that they bought, and how readily."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rulespec.bots.pickables import Family
from rulespec.interface.game import Game
from rulespec.language.call_graph import CallGraph
from rulespec.playtest.worth.things import FollowUp, Thing
from rulespec_interpreter.graph.span import Span

if TYPE_CHECKING:
    from rulespec.playtest.statistics.pick_counts import PickCounts

_GIFTS = 1.5  # so many more players may have a thing than chose it
_FEWEST_CHANCES = 20


def add_follow_ups(family: Family, things: Mapping[Family, list[Thing]], rounds: Sequence[PickCounts]) -> None:
    """From the sittings that were made to take each thing, as bots may never take it otherwise."""
    later = _follow_up_of(family, things)
    if not later:
        return
    for thing, number in zip(things[family], later.numbers, strict=True):
        chances = sum(int(counts.usage_if_granted.offers[number]) for counts in rounds)
        uses = sum(int(counts.usage_if_granted.takes[number]) for counts in rounds)
        if chances >= _FEWEST_CHANCES:
            thing.follow_up = FollowUp(later.verb, uses / chances, number)


def taking_skill(game: Game, family: Family) -> set[str]:
    """The names of the things whose own code asks a question. To be made to use one is not to use it well."""
    rows = game.rules.rows.get(family.kind.name)
    if not rows:
        return set()
    questions = list(CallGraph(game.rules.tree.procedures).asking())

    def asks(code: Span) -> bool:
        return any(at.file == code.file and code.start <= at.start < code.end for at in questions)

    return {
        rows.name_of(row)
        for row in rows.rows
        for column, cell in row.cells.items()
        if column in rows.code and asks(rows.code[column][cell.text].at)
    }


def _follow_up_of(family: Family, things: Mapping[Family, list[Thing]]) -> Family | None:
    """Of the other ways to pick these things that are open only to those who took them, the most used."""
    ordinary = [place for place, thing in enumerate(things[family]) if thing.offered_in and not thing.is_basic]
    owners = sum(things[family][place].taken_in for place in ordinary)
    uses = {}
    for other in things:
        if other.kind is family.kind and other is not family:
            namesakes = [things[other][place] for place in ordinary]
            if sum(thing.offered_in for thing in namesakes) <= _GIFTS * owners:
                uses[other] = sum(thing.takes for thing in namesakes)
    return max(uses, key=uses.__getitem__, default=None)
