"""Finds where a secret decides who is asked next, or how many decisions there are."""

from __future__ import annotations

import random
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import takewhile

from rulespec.interface.game import Game
from rulespec.interface.narration import story
from rulespec.interface.state import CHANCE
from rulespec.language.report import Problem
from rulespec.verify.alternative_plays import AlternativeSearch, Ply
from rulespec_interpreter.graph.nodes import Action, Branch, Effect, Node, Offer, Tell, Tone, Write, predecessors
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.stores import Store
from rulespec_interpreter.graph.walking import reachable

_TONES_OF_A_CHOICE = (Tone.CHOICE, Tone.CHANCE, Tone.STORY, Tone.DRAW, Tone.MOVE)


def askings_that_give_secrets_away(game: Game, briefly: bool = False) -> Iterator[Problem]:
    """Each warning rests on two plays that look the same to a player, until different players are asked."""
    suspects = dict(_suspects(game)) if game.rules.graph.has_secrets else {}
    wanted = set(suspects.values())
    search = AlternativeSearch(game, briefly)
    dice = random.Random(0)

    @cache
    def spans_after(action: Action) -> list[Span]:
        return [suspects[node] for node in reachable([action.then], Node.within_a_step) if node in suspects]

    @cache
    def told_before(at: Span) -> set[Effect]:
        return {tell for node in suspects if suspects[node] == at for tell in _told_before(game, node)}

    def span_of(move: Ply) -> Span | None:
        offer = game.machine.offer(move.before.record)
        assert offer
        spans = [at for at in spans_after(offer.action_of(move.step.told[0].tell)) if at in wanted]
        return dice.choice(spans) if spans else None

    for at, moves in search.plays_reaching(span_of, wanted):
        seat = dice.randrange(game.players)
        asked = _asking(moves[-1], seat)
        if asked is None or at not in wanted:
            continue
        first_appearance = partial(_first_appearance, seat, told_before(at))
        others = search.last_moves(moves, seat, partial(_appearance, seat), first_appearance)
        if any(_asking(other, seat) not in (asked, None) for other in others):
            wanted -= {one for one in wanted if (one.file, one.start) == (at.file, at.start)}
            yield Problem("asking-gives-secret-away", at, player=game.seats[seat])


def _asking(move: Ply, seat: int) -> Hashable:
    """Who is asked after a move, and where the rules stand, as far as a seat knows. None if it sees nobody asked."""
    view = move.after.view(seat)
    return None if view.actor in (None, CHANCE) else (view.actor, move.after.turn, view.moment)


def _appearance(seat: int, move: Ply) -> Hashable:
    return tuple(story(move.after.game, [move.step], seat)), move.after.view(seat)


def _first_appearance(seat: int, earlier: set[Effect], move: Ply) -> Hashable:
    """Of the choice, and what is told `earlier` than the secret's use. Later public effects may well differ."""
    told = (one for one in move.step.told if one.tell.tone in _TONES_OF_A_CHOICE or one.tell in earlier)
    return tuple(story(move.after.game, [replace(move.step, told=tuple(told))], seat))


def _told_before(game: Game, suspect: Node) -> list[Effect]:
    """What is said or shown on the way to a node, since the last pause."""
    leading_to = predecessors(game.viewer.secrecy.origins.nodes, Node.within_a_step)
    later = set(reachable([suspect], Node.within_a_step))
    earlier = (node for node in reachable([suspect], leading_to.__getitem__) if node not in later)
    own = takewhile(lambda one: not (isinstance(one, Write) and _is_turn_order(game, one.variable)), suspect.effects)
    effects = [*own, *(effect for node in earlier for effect in node.effects)]
    return [effect for effect in effects if isinstance(effect, Tell) and effect.tone in (Tone.SAY, Tone.SHOW)]


def _is_turn_order(game: Game, store: Store) -> bool:
    """Whose turn it is, or whose is next, which is declared as a copy of that."""
    return store.at == game.rules.graph.active.at


def _suspects(game: Game) -> Iterator[tuple[Node, Span]]:
    secrecy = game.viewer.secrecy

    def names_a_player(effect: Effect) -> bool:
        return isinstance(effect, Write) and _is_turn_order(game, effect.variable)

    def asks(node: Node) -> bool:
        is_open = node.is_decision and isinstance(node.exit, Offer) and not node.exit.circle
        return is_open or any(map(names_a_player, node.effects))

    def tells(effect: Effect) -> bool:
        if isinstance(effect, Write):
            return not effect.variable.seen_by and not names_a_player(effect)
        return isinstance(effect, Tell) and effect.tone in (Tone.SAY, Tone.SHOW) and not effect.part

    def quiet_askings(fork: Node) -> list[Node]:
        """A rule that first says why it asks means that to be known."""
        decided = set(secrecy.control.decided_by(fork))

        def quiet(nodes: list[Node]) -> list[Node]:
            return [node for node in nodes if node in decided and not any(map(tells, node.effects))]

        onward = reachable(quiet(fork.successors()), lambda node: [] if asks(node) else quiet(node.successors()))
        return list(filter(asks, onward))

    for node in (node for node in secrecy.origins.nodes if not node.part):
        fork = node.exit
        for effect in node.effects:
            if isinstance(effect, Write) and names_a_player(effect) and secrecy.audience(effect.value):
                yield node, effect.at
        if isinstance(fork, Offer) and fork.actor and asks(node) and secrecy.audience(fork.actor):
            yield node, fork.actor.at if fork.actor.at.file else fork.at
        asking = quiet_askings(node) if secrecy.is_secret_fork(node) else []
        if asking and isinstance(fork, Offer):
            yield from ((action.then, fork.at) for action in fork.actions)
        elif asking and isinstance(fork, Branch):
            yield node, _line_to_blame(node, fork, asking[0])


def _line_to_blame(node: Node, branch: Branch, asking: Node) -> Span:
    """The workings of a loop or of a trigger stand on no line, so then it is the question itself."""
    together = asking.part.together.at if asking.part else None
    question = [asking.exit.at] if isinstance(asking.exit, Offer) else []
    writes = (effect.at for effect in asking.effects if isinstance(effect, Write))
    spans = [branch.at, node.loop, together, branch.condition.at, *question, *writes]
    return next((at for at in spans if at and at.file), NOWHERE)
