"""Finds decisions whose choices depend on something that the player cannot see."""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterator
from time import process_time

from interpreter.expressions import Expr, Local, Op
from interpreter.graph import Offer
from interpreter.origins import shape
from interpreter.spot import Spot
from rulespec.errors import RulesError
from rulespec.game import Game
from rulespec.language.report import Problem
from rulespec.narration import story
from rulespec.state import State
from rulespec.verify.twins import Ply, random_play, twin

_EFFORT = 1500  # moves that are played or compared, for one game
_SECONDS = 1.0  # of processor time, which only games with very costly moves reach
_LONGEST_PLAY = 150
_FORKS = 12
_MOST_COMPARED = 300


def choices_that_give_secrets_away(game: Game, briefly: bool = False) -> Iterator[Problem]:
    """Each warning rests on two plays in which the player saw and heard the same, and yet has different choices.

    The search is short and seeded, and is made only for decisions that read something hidden from their player.
    """
    suspects = _suspects(game) if game.rules.graph.has_secrets else {}
    search = _Search(game, _EFFORT // 3 if briefly else _EFFORT)
    while suspects and search.may_go_on:
        moves = random_play(game, search.dice, _LONGEST_PLAY)
        search.effort += len(moves) // 4 + 1
        reached: dict[Spot, list[int]] = {}
        for number, move in enumerate(moves):
            if (offer := game.machine.offer(move.after.record)) and offer.at in suspects:
                reached.setdefault(offer.at, []).append(number)
        for at, numbers in reached.items():
            # Short plays are the cheapest to find a twin for.
            last = min(search.dice.choices(numbers, k=2))
            if (seat := search.seat_given_away(moves[: last + 1])) is not None:
                yield Problem("depends-on-secret", suspects.pop(at), player=game.seats[seat])


def _suspects(game: Game) -> dict[Spot, Spot]:
    """By the spot of a decision, that of a condition or a pick which its player may not be able to work out."""
    graph, found = game.rules.graph, dict[Spot, Spot]()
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


class _Search:
    def __init__(self, game: Game, most_effort: int) -> None:
        self.game, self.dice, self.effort = game, random.Random(1), 0
        self._most_effort, self._deadline = most_effort, process_time() + _SECONDS

    @property
    def may_go_on(self) -> bool:
        return self.effort < self._most_effort and process_time() < self._deadline

    def seat_given_away(self, moves: list[Ply]) -> int | None:
        state = moves[-1].after
        seat = state.actor
        assert seat is not None

        def appearance(move: Ply) -> Hashable:
            self.effort += 1
            return tuple(story(self.game, [move.step], seat)), move.after.view(seat)

        forks = [number for number, move in enumerate(moves) if move.before.actor != seat]
        try:
            for fork in self.dice.sample(forks, min(len(forks), _FORKS)):
                others = list(twin(moves, fork, seat, appearance, self.dice)) if self.may_go_on else []
                if len(others) == len(moves) - fork and _on_offer(others[-1].after) != _on_offer(state):
                    return seat
        except RulesError:
            pass  # a fault is for the search for holes to report
        return None


def _on_offer(state: State) -> list[tuple[int, list[str]]]:
    """For each action, how many choices it has, and their words unless there are very many."""
    choices, spans = state.choices(), state.game.machine.spans(state.record)
    # Which copies a player holds decides the order of their choices, so a part of them would differ for no reason.
    return [
        (len(span), sorted(choices[n].words for n in span) if len(span) <= _MOST_COMPARED else []) for span in spans
    ]
