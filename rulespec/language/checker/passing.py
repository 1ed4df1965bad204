"""Checks `pass hand left`, and writes it as swaps."""

from __future__ import annotations

from rulespec.language import tree
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import Scope
from rulespec.language.naming import spaced
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.syntax import Phrase
from rulespec_interpreter.graph.expressions import const
from rulespec_interpreter.graph.stores import Holder
from rulespec_interpreter.graph.things import thing


def passing(context: Context, line: Phrase, scope: Scope) -> tree.Block:
    """Turns go round to the left, so that is the way to `.next`."""
    name, way = line.parts
    holder = _players_place(context, name)
    if not way.is_name("left", "right"):
        raise Problem("misplaced", way.at, f"Write `pass {name.word} left`.", what="The way is `left` or `right`.")
    if scope.situation.is_together:
        hint = "Write it after the `together`, with less indentation."
        raise Problem("misplaced", line.at, hint, what="Everyone passes at once, so here they would pass many times.")
    seats = range(context.players.size)
    first, *others = (holder.of(const(seat, thing(context.players)), name.at) for seat in seats)
    swaps = [tree.SwapPlaces(first, other, line.at) for other in (others if way.word == "left" else others[::-1])]
    told = tree.Say((f"Each player passes their {spaced(name.word)} to the {way.word}.",), line.at)
    return [*swaps, told] if swaps else []


def _players_place(context: Context, name: Phrase) -> Holder:
    fields = context.names.fields[context.players]
    declared = fields.get(name.word)
    if declared and declared.broken and declared.meaning is None:
        raise AlreadyReported
    if declared and isinstance(declared.meaning, Holder) and declared.meaning.owner is context.players:
        context.names.used.add(declared.key.at)
        context.index.link_field(name.at, context.players.name, name.word)
        return declared.meaning
    places = (word for word, one in fields.items() if isinstance(one.meaning, Holder))
    what = f"`{name.word}` is not a place that each player has, as `player.hand` under `state` would be."
    raise Problem("misplaced", name.at, did_you_mean(name.word, places, True), what=what)
