"""Finds decisions whose choices depend on something that the player cannot see."""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterator
from contextlib import suppress

from rulespec.errors import RulesError
from rulespec.interface.game import Game
from rulespec.interface.narration import story
from rulespec.interface.state import State
from rulespec.language.report import Problem
from rulespec.verify.alternative_plays import AlternativeSearch, Ply, sampled_plays
from rulespec_interpreter.analysis.origins import shape
from rulespec_interpreter.graph.expressions import Expr, Local, Op
from rulespec_interpreter.graph.nodes import Offer
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.running.blind_picks import BlindPicks

_MOST_COMPARED = 300


def choices_that_give_secrets_away(game: Game, briefly: bool = False) -> Iterator[Problem]:
    """Each warning rests on two plays in which the player saw and heard the same, and yet has different choices.

    The search is short and seeded, and is made only for decisions that read something hidden from their player.
    """
    suspects = _suspects(game) if game.rules.graph.has_secrets else {}
    search = AlternativeSearch(game, briefly)

    def span_of(move: Ply) -> Span | None:
        offer = game.machine.offer(move.after.record)
        return offer.at if offer and offer.at in suspects else None

    for at, moves in search.plays_reaching(span_of, suspects):
        state = moves[-1].after
        seat = state.actor
        assert seat is not None

        def appearance(move: Ply) -> Hashable:
            return tuple(story(game, [move.step], seat)), move.after.view(seat)

        with suppress(RulesError):  # a fault is for the search for holes to report
            if any(_on_offer(other.after) != _on_offer(state) for other in search.last_moves(moves, seat, appearance)):
                yield Problem("depends-on-secret", suspects.pop(at), player=game.seats[seat])


def picks_made_blindly(game: Game) -> Iterator[Problem]:
    """By a short, seeded sample of play."""
    blind = BlindPicks(game.machine)
    wanted = {pick.at for pick in blind.suspects}
    for moves in sampled_plays(game, random.Random(0), lambda: bool(wanted)):
        for state in (move.before for move in moves):
            pick = blind.at(state.record)
            if pick and pick.at in wanted:
                assert state.actor is not None
                wanted.remove(pick.at)
                yield Problem("blind-pick", pick.at, player=game.seats[state.actor], name=pick.local.name)


def _suspects(game: Game) -> dict[Span, Span]:
    """By the span of a decision, that of a condition or a pick which its player may not be able to work out."""
    graph = game.rules.graph
    found = dict[Span, Span]()
    for offer in (offer for offer in graph.offers() if offer.actor):
        for action in offer.actions:
            own = {graph.audiences.get(pick.local) for pick in action.picks}
            parts = [(one, one.at) for one in action.conditions]
            parts += [(one, pick.at) for pick in action.picks for one in pick.inputs()]
            for value, at in parts:
                if (audience := game.viewer.secrecy.audience(value)) and not _has_the_actor(audience, offer, own):
                    found.setdefault(offer.at, at)
    return found


def _has_the_actor(audience: Expr, offer: Offer, own: set[Local | None]) -> bool:
    """Whether the audience plainly includes the player who decides."""
    assert offer.actor
    args = audience.args
    match audience.op:
        case Op.CONST:
            return bool(audience.data == audience.type.of.everything)
        case Op.LOCAL:
            return audience.data in own
        case Op.SINGLE:
            return shape(args[0]) == shape(offer.actor)
        case Op.WITHIN | Op.IF:
            return all(_has_the_actor(side, offer, own) for side in args[-2:])
        case Op.UNION:
            return any(_has_the_actor(side, offer, own) for side in args)
        case Op.WITHOUT if args[1].op is Op.GATHER and args[1].args[1].op is Op.WITHOUT:
            each = args[1].args[1].args[1]
            return all(_has_the_actor(side, offer, own) for side in (args[0], each))
    return False


def _on_offer(state: State) -> list[tuple[int, list[str]]]:
    """For each action, how many choices it has, and their words unless there are very many."""
    choices = state.choices()
    spans = state.game.machine.spans(state.record)
    # Which copies a player holds decides the order of their choices, so a part of them would differ for no reason.
    return [
        (len(span), sorted(choices[n].words for n in span) if len(span) <= _MOST_COMPARED else []) for span in spans
    ]
