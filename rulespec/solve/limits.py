"""Which games can be solved, and why another cannot."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.language.naming import joined
from rulespec_interpreter.graph.expressions import Op
from rulespec_interpreter.graph.nodes import Graph, Tone
from rulespec_interpreter.graph.stores import Holder, Store, Variable

MOST_STATES = 20_000_000
SECONDS = 120
LARGEST_ERROR = 1e-6


class Size(NamedTuple):
    states: int
    edges: int


class Unsolvable(UsageError):
    def __init__(self, game: Game, why: str) -> None:
        super().__init__(f"{game.name} cannot be solved: {why}\n`rulespec playtest` estimates the odds from bot games.")


def require_open_play(game: Game) -> None:
    graph = game.rules.graph
    if any(offer.secret or offer.circle for offer in graph.offers()):
        raise Unsolvable(game, "some of its choices are made in secret, or at the same time.")
    hidden = [store for store in graph.stores if isinstance(store, Variable | Holder) and store.seen_by]
    if secrets := [f"`{store.title}`" for store in hidden if not _can_be_worked_out(store, hidden, graph)]:
        cure = " If nobody sees a card, draw it only when it is turned up: the odds are the same."
        is_curable = all(isinstance(store, Holder) and _is_seen_by_nobody(store) for store in hidden)
        raise Unsolvable(game, f"it has hidden information, in {joined(secrets)}.{cure if is_curable else ''}")


def _is_seen_by_nobody(store: Store) -> bool:
    return store.seen_by is not None and store.seen_by.body.op is Op.CONST and not store.seen_by.body.data


def _can_be_worked_out(store: Store, hidden: list[Variable | Holder], graph: Graph) -> bool:
    """A lone shuffled deck that is only drawn from holds no secret: it has whatever is nowhere else."""
    if not isinstance(store, Holder) or store.shape != "bag" or store.size > 1:
        return False
    is_alone = not any(other is not store and other in store.kind.holders for other in hidden)
    actions = (action for offer in graph.offers() for action in offer.actions if action.label.tone is not Tone.DRAW)
    return is_alone and not any(pick.local in graph.audiences for action in actions for pick in action.picks)


def first_side(game: Game, outcomes: Iterable[tuple[int, int, int]]) -> int:
    """The set of seats that always fare as seat 1 does, from the ending, winners and drawn of each way to end."""
    outcomes = sorted(outcomes)
    results = [
        tuple(2 * (winners >> seat & 1) + (drawn >> seat & 1) for _, winners, drawn in outcomes)
        for seat in range(game.players)
    ]
    sides = set(results)
    if len(sides) > 2:
        raise Unsolvable(game, "with three or more sides, there is no one best way to play.")
    for (number, _, _), *half_points in zip(outcomes, *sides, strict=True):
        if len(sides) == 2 and sum(half_points) != 2:
            ending = game.rules.graph.endings[number]
            line = game.source.texts[ending.at.file].count("\n", 0, ending.at.start) + 1
            how = {0: "both sides lose", 4: "both sides win"}.get(sum(half_points), "only one side draws")
            raise Unsolvable(
                game,
                "one side's gain is not always the other's loss, so there is no one best way to play. At the ending "
                f"`{ending.name}` ({ending.at.file}:{line}), it can be that {how}. Make that a `draw` for everyone.",
            )
    return sum(1 << seat for seat, result in enumerate(results) if result == results[0])
