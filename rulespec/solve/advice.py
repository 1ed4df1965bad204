"""Tells a mixed strategy in the game's own words, and names the choices that are never worth making.

Against the other side's strategy, a plan falls short of the best response by the sum of its sequences' losses, each
times its probability. A best plan falls short by no more than the gap between the bounds. So no best plan makes a
choice more often than that gap over the choice's loss.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from rulespec.solve.equilibrium import Equilibrium, SidePlay
from rulespec.solve.recollection import Recollection, recall

NEVER = 100  # no best strategy makes a choice that is never worth making more than once in so many games
RARE = 10_000  # nor does it matter what is right less than once in so many

_MOST_LABELS = 300
_REACH_DIGITS = 9  # so that situations which are equally likely keep the game's order


@dataclass(frozen=True)
class ChoiceAdvice:
    label: str
    probability: float
    loss: float | None  # against the best choice here; None where the other side never lets this come up
    is_never_worth_making: bool


@dataclass(frozen=True)
class Situation:
    """An information set."""

    seat: int
    probability: float
    known: Recollection
    question: str
    options: list[ChoiceAdvice]


def commonest_situations(solved: Equilibrium, most: int) -> list[Situation]:
    """Those with several choices, the most reached first."""
    found = []
    for play in solved.plays:
        ranks = -play.reach.round(_REACH_DIGITS)
        cut = np.partition(ranks, most - 1)[most - 1] if 0 < most < len(ranks) else 0
        common = np.flatnonzero(ranks <= cut)
        found += [(ranks[number], play, number) for number in common[np.argsort(ranks[common], kind="stable")][:most]]
    found.sort(key=lambda one: one[0])
    return [_situation(solved, play, number) for _, play, number in found[:most]]


def _situation(solved: Equilibrium, play: SidePlay, number: int) -> Situation:
    history, state = solved.tree.way_to(play.side.examples[number])
    assert state.actor is not None
    open_reach = float(play.open_reach[number])
    options = []
    for sequence, choice in enumerate(state.choices(), play.side.starts[number]):
        loss = float(play.losses[sequence])
        each_time = loss / open_reach if open_reach else None
        options.append(ChoiceAdvice(str(choice), float(play.strategy[sequence]), each_time, loss > NEVER * solved.gap))
    known = recall(solved.game, history, state.actor)
    return Situation(state.actor, float(play.reach[number]), known, state.view(state.actor).prompt, options)


def never_worth_making(solved: Equilibrium) -> dict[int, list[str]]:
    """By seat, the labels of choices that are never worth making wherever they are on offer, but for rare cases."""
    found: dict[int, list[str]] = {}
    for play in solved.plays:
        found |= _never_for_a_side(solved, play)
    return dict(sorted(found.items()))


def _never_for_a_side(solved: Equilibrium, play: SidePlay) -> dict[int, list[str]]:
    """Choices are grouped by their action and picks, so that only one of each group needs its label."""
    tree = solved.tree
    side = play.side
    widths = np.diff(side.starts)
    sets = np.repeat(np.arange(side.sets), widths)  # by sequence, from the second
    reach = play.reach[sets]
    nodes = side.examples[sets]
    offsets = np.arange(1, side.sequences) - side.starts[sets]
    children = tree.walk.firsts[nodes] + offsets
    kinds = tree.walk.labels[children].astype(np.int64) * solved.game.players + tree.actors[nodes]
    _, examples, groups = np.unique(kinds, return_index=True, return_inverse=True)
    if len(examples) > _MOST_LABELS:
        return {}
    is_common = reach * RARE >= 1
    is_losing = play.losses[1:] > NEVER * solved.gap
    proved, unproved = (np.bincount(groups, is_common & mask) for mask in (is_losing, ~is_losing))
    uses = np.bincount(groups, reach * play.strategy[1:])
    is_excused = (unproved > 0) | (uses * RARE >= 1)
    if not (proved * ~is_excused).any():
        return {}
    by_label = defaultdict[tuple[int, str], list[int]](list)
    for group in np.argsort(examples):
        _, state = tree.way_to(nodes[examples[group]])
        by_label[state.actor or 0, str(state.choices()[int(offsets[examples[group]])])].append(group)
    found = defaultdict(list)
    for (seat, label), members in by_label.items():
        if proved[members].any() and not is_excused[members].any():
            found[seat].append(label)
    return found
