"""Declares the players, the directions, and the language's other names that need no brackets."""

from __future__ import annotations

from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import distinct_words
from rulespec.language.naming import ANSWERS
from rulespec.language.tokens import YES_OR_NO
from rulespec_interpreter.graph.expressions import NO, YES, Op, as_set, combine, const
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import (
    DIRECTIONS,
    NONE,
    NUMBER,
    Attribute,
    Kind,
    Role,
    thing,
    things,
)


def _cyclic(kind: Kind, steps: int) -> Attribute:
    return Attribute(thing(kind), tuple((one + steps) % kind.size for one in range(kind.size)))


def declare_standard_names(context: Context, seats: int, at: Span) -> None:
    names = context.names
    given = []
    with context.report.catching():
        given = distinct_words(context.document.scalars("seats"))
    titles = tuple(given[seat] if seat < len(given) else f"Player {seat + 1}" for seat in range(seats))
    context.players = players = Kind("player", "players", Role.PLAYER, titles)
    players.attributes = {
        "seat": Attribute(NUMBER, tuple(range(1, seats + 1))),
        "next": _cyclic(players, 1),
        "previous": _cyclic(players, -1),
    }
    context.directions = ways = Kind("direction", "directions", Role.VALUE, DIRECTIONS)
    ways.attributes = {"opposite": _cyclic(ways, 4), "clockwise": _cyclic(ways, 1), "anticlockwise": _cyclic(ways, -1)}
    context.kinds += [players, ways]
    names.add_kind(players, named_things=bool(given))
    names.add_kind(ways, named_things=False)
    names.constructors[players] = ["seat"]
    context.active = Variable(
        name="active", owner=None, at=at, type=thing(players), lowest=0, highest=seats - 1, starts=(0,)
    )
    context.stores.append(context.active)
    everyone = const(players.everything, things(players))
    active = context.active_player(at)
    names.standard = {
        **{name: const(number, thing(ways)) for number, name in enumerate(DIRECTIONS)},
        "forward": const(DIRECTIONS.index("right"), thing(ways)),
        "backward": const(DIRECTIONS.index("left"), thing(ways)),
        "directions": const(ways.everything, things(ways)),
        "orthogonal": const(0b01010101, things(ways)),
        "diagonal": const(0b10101010, things(ways)),
        "yes": YES,
        "true": YES,
        "no": NO,
        "false": NO,
        "none": const(NONE, thing(None)),
        "empty": const(0, things(None)),
        YES_OR_NO: const(ANSWERS.everything, things(ANSWERS)),
        "players": everyone,
        "everyone": everyone,
        "nobody": const(0, things(players)),
        "active": active,
        "others": combine(Op.WITHOUT, everyone, as_set(active)),
    }
    names.standard.update({name: const(NONE, thing(players)) for name in given[seats:]})
