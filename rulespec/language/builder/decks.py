"""Works out from the rules which decks must be hidden, and which can have cards under their shuffled part."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from rulespec.language import tree
from rulespec_interpreter.analysis.origins import Origins, carriers
from rulespec_interpreter.graph.expressions import Expr, Formula, Op, as_set, const
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.nodes import Graph, Move
from rulespec_interpreter.graph.stores import Holder
from rulespec_interpreter.graph.things import Kind, things
from rulespec_interpreter.lowering.values import fixed_query
from rulespec_interpreter.secrecy.audiences import can_hide


def mark_burying_piles(game: tree.Ruleset) -> None:
    """The piles of any kind that is both put under a pile and shuffled. Other games then pay nothing for it."""
    put_under = set[Kind]()
    shuffled = set[Kind]()
    for block in (*game.givens, *(procedure.body for procedure in game.procedures)):
        for statement in tree.walk(block):
            match statement:
                case tree.Move(place=place, underneath=True):
                    put_under.add(place.type.of)
                case tree.Shuffle(place) | tree.SwapPlaces(place) | tree.Draw(source=place, reshuffled=Expr()):
                    shuffled.add(place.type.of)
    for holder in (holder for kind in put_under & shuffled for holder in kind.holders):
        holder.can_bury = holder.shape == "pile"


def hide_decks(game: tree.Ruleset, graph: Graph) -> None:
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
        for deck in (deck for pick in picks for deck in _decks(origins, pick.among)):
            yield from ((deck, hand) for hand in origins.holders(move.place))


def _decks(origins: Origins, among: Expr) -> list[Holder]:
    """The places that a set names. If it names none, those of the table in which its components start."""
    if origins.sources(among) is not None:
        return origins.source_holders(among)
    while not among.is_fixed and len(carriers(among)) == 1:
        (among,) = carriers(among)
    possible = 0
    with suppress(Fault):  # which the game will report, if it gets there
        possible = fixed_query(as_set(among))((), 0)[0] if among.is_fixed else 0
    return [holder for holder in among.type.of.holders if not holder.owner and holder.starts[0] & possible]
