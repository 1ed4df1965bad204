"""What every way of steering shares: the target, the state in hand, and the nearest way so far."""

from __future__ import annotations

import numpy as np

from rulespec_interpreter.backends.native.intrinsics import below, copy
from rulespec_interpreter.backends.native.kernels import Flags, Words, kernel
from rulespec_interpreter.search.biases import biased_selector
from rulespec_interpreter.search.distances import DISTANCE, NO_TARGET, TARGET, TILTS, UNMEASURED, MeasuredMoves
from rulespec_interpreter.search.moves import EVENLY, FRACTION, GAME_OVER, MoveSearch
from rulespec_interpreter.search.shrinking import LikelyTrap, differences

LONGEST_WAY = 10_000
HALTED, ARRIVED, GAVE_UP = range(3)  # why a search returned


class Attempt(MoveSearch):
    """It arrives at its target, or at any fault that is new."""

    random: Words
    root: Words
    opening: int
    key: Words
    last_key: Words
    steps: int
    is_known: Flags  # by fault
    seeks_trap: int  # if so, the distance is how many of the `frozen` bits differ from those of the `trap`
    frozen: Words
    trap: Words
    longest: int  # way
    has_arrived: int
    nearest: int
    farthest: int
    choices: Words  # the way to the nearest, or to where it arrived
    length: int
    start_length: int  # so many of the choices are given

    def __init__(self, moves: MeasuredMoves, seed: int) -> None:
        super().__init__(moves)
        self.random = np.array([seed])
        self.root = moves.root
        self.opening = moves.opening
        self.key, self.last_key, self.trap, self.frozen = np.zeros((4, self.words), np.int64)
        self.is_known = np.zeros(len(moves.program.faults), np.int8)
        self.choices = np.empty(LONGEST_WAY, np.int64)

    def aim(self, target: int, start: list[int], tilts: int = 0) -> None:
        self.report[TILTS] = tilts
        self.report[TARGET] = target
        self.choices[: len(start)] = start
        self.length = self.start_length = len(start)
        self.nearest = UNMEASURED
        self.farthest = self.has_arrived = self.seeks_trap = 0
        self.longest = LONGEST_WAY

    def aim_at_trap(self, trap: LikelyTrap, longest: int) -> None:
        self.aim(NO_TARGET, [])
        self.seeks_trap = True
        self.trap = trap.key
        # The other bits may have to change on the way, and back again.
        self.frozen = trap.frozen & (trap.key ^ self.root)
        self.longest = min(longest, LONGEST_WAY)

    @property
    def way(self) -> list[int]:
        way: list[int] = self.choices[: self.length].tolist()
        return way


@kernel
def play(attempt: Attempt, selector: int) -> int:
    """Makes one move from the key in hand, and gives who is to act."""
    copy(attempt.last_key, attempt.key, attempt.words)
    attempt.report[DISTANCE] = UNMEASURED
    actor = attempt.move(attempt.last_key, attempt.key, selector, attempt.report)
    attempt.steps += 1
    if attempt.seeks_trap and actor > GAME_OVER:
        attempt.report[DISTANCE] = differences(attempt.key, attempt.trap, attempt.frozen, attempt.words)
    distance = attempt.report[DISTANCE]
    if distance != UNMEASURED:
        attempt.farthest = max(attempt.farthest, distance)
    attempt.has_arrived = int(distance == 0)
    if actor < GAME_OVER and not attempt.is_known[-1 - actor]:
        attempt.is_known[-1 - actor] = 1
        attempt.has_arrived = 1
    return int(actor)


@kernel
def random_selector(attempt: Attempt, bias_seed: int, actor: int) -> int:
    """Chance is chosen as freely as a move."""
    if bias_seed:
        return biased_selector(attempt.random, bias_seed, attempt.key[0] & attempt.pause_mask, actor)
    return EVENLY + below(attempt.random, FRACTION + 1)
