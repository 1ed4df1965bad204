"""Hides the places that would show what has been dealt in secret."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.expressions import Expr, Formula, Op, const
from interpreter.graph import Graph, Move
from interpreter.origins import Origins
from interpreter.secrecy import can_hide
from interpreter.stores import Holder
from interpreter.things import things
from rulespec.language import tree


def hide_decks(game: tree.Game, graph: Graph) -> None:
    """A place that is dealt from at random into a hidden one is hidden too, unless the file says who sees it.

    So is the box of any kind that can be hidden.
    """
    if not game.with_audience:
        return
    nobody = Formula(None, const(0, things(game.players)))
    for box in game.boxes:
        box.seen_by = nobody if can_hide(box.kind) else None
    deals = [(deck, hand) for deck, hand in _deals(graph) if deck.at not in game.with_audience]
    while decks := [deck for deck, hand in deals if hand.seen_by and not deck.seen_by]:
        for deck in decks:
            deck.seen_by = nobody


def _deals(graph: Graph) -> Iterator[tuple[Holder, Holder]]:
    """From where to where a component that is picked by chance can move."""
    origins = Origins(graph.nodes())
    rolled = {pick.local: pick for offer in graph.offers() if not offer.actor for pick in offer.actions[0].picks}
    for move in (effect for effect in graph.effects() if isinstance(effect, Move)):
        picks = [rolled[one.data] for one in origins.aliases(move.what) if one.op is Op.LOCAL and one.data in rolled]
        for deck in (deck for pick in picks for place in _places_in(pick.among) for deck in origins.holders(place)):
            yield from ((deck, hand) for hand in origins.holders(move.place))


def _places_in(among: Expr) -> list[Expr]:
    """The places whose contents make up a set."""
    if among.op in (Op.FILTER, Op.WITHOUT):
        return _places_in(among.args[0])
    if among.op in (Op.UNION, Op.WITHIN):
        return [place for side in among.args for place in _places_in(side)]
    return [among.args[0]] if among.op is Op.CONTENTS else []
