"""Steers play toward each fault, and each guard that play has not passed, by a distance worked out from the rules.

The targets take turns, with ever larger attempts. The nearest way to each, and every way that arrived, is kept for
later attempts to start from.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from time import monotonic

from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.lowering.distances import TILT_BITS
from rulespec_interpreter.search.attempts import ARRIVED, HALTED, LONGEST_WAY, Attempt
from rulespec_interpreter.search.beam import A_TURN, Beam
from rulespec_interpreter.search.climbing import Climber
from rulespec_interpreter.search.distances import UNMEASURED, MeasuredMoves
from rulespec_interpreter.search.shrinking import keys_along, likely_trap

_FIRST_STEPS = 4_000  # about, of a target's first attempt
_ATTEMPT_SHARE = 0.25  # of all that a target has had, for each later one at most
_ATTEMPT_SCALES = 7  # most attempts are smaller, so that more kinds of attempt are made
_STEPS_FOR_A_SLOT = 600  # what one more state in each level of a beam costs, about
_WIDTHS_FOR_A_TRAP = (16, 32, 64, 64, 128, 128, 256, 256, 512)
_SECONDS_FOR_A_TRAP = 2  # at most
_STRIDES = (1, 1, 3, A_TURN, A_TURN, A_TURN)
_WALKS = (4, 8, 16)
_NOISES = (1, 1, 3, 10)
_CLIMBING_SHARE = 0.35
_TILTED_SHARE = 0.3  # in which the parts of a condition count unequally, as one may stand in another's way
_FRESH_SHARE = 0.6  # of attempts, that start where the game does
_NEAREST_SHARE = 0.7  # of the others, that start on the way to their own nearest state
# Weights of a target, in the sharing of steps
_WEIGHTS = {Trouble.INVARIANT: 4, Trouble.OUT_OF_RANGE: 2}
_GUARD_WEIGHT = 3
_FLAT = 0.05  # its distance has never varied
_STALLED = 0.3  # the least, for one that has not come nearer for long

Interest = Callable[[FaultSite | None], float]  # in a fault or, for None, in guards


@dataclass(eq=False)
class _Progress:
    number: int
    site: FaultSite | None
    steps: int = 0
    steps_at_gain: int = 0
    nearest: int = UNMEASURED
    farthest: int = 0
    way: list[int] = field(default_factory=list)

    @property
    def promise(self) -> float:
        weight = _WEIGHTS.get(self.site.trouble, 1) if self.site else _GUARD_WEIGHT
        if self.farthest <= self.nearest:
            return weight * _FLAT
        return weight * max(sqrt(self.steps_at_gain / self.steps), _STALLED)


class Steering:
    def __init__(self, moves: MeasuredMoves, seed: int) -> None:
        self._moves = moves
        self._random = Random(seed)
        self._attempt = Attempt(moves, self._random.getrandbits(62))
        self._beam = Beam(self._attempt)
        self._climber = Climber(self._attempt)
        self._open = [_Progress(number, site) for number, site in enumerate(moves.targets)]
        self._arrivals: list[list[int]] = []
        self._in_hand: tuple[_Progress, Beam | Climber] | None = None
        self._steps_before = self._tilts = 0

    @property
    def steps(self) -> int:
        return self._attempt.steps

    def steer(self, seconds: float, interest: Interest) -> Iterator[list[int]]:
        """Yields each way that reaches a target or a new fault. It stops early if no target is of interest."""
        ends = monotonic() + seconds
        with self._beam.halting_after(seconds), self._climber.halting_after(seconds):
            while monotonic() < ends and (in_hand := self._in_hand or self._begin(interest)):
                target, search = self._in_hand = in_hand
                status = search.go_on()
                if status == HALTED:
                    return
                self._in_hand = None
                self._learn(target)
                if status == ARRIVED:
                    self._arrivals.append(self._attempt.way)
                    yield self._attempt.way

    def nearer_trap(self, way: list[int]) -> list[int]:
        """The shortest way that ever wider beams find, to a state that seems to be in the same trap."""
        attempt, beam = self._attempt, self._beam
        trap = likely_trap(self._moves, keys_along(self._moves, way)[-1])
        if trap is None:
            return way
        with beam.halting_after(_SECONDS_FOR_A_TRAP):
            for width in _WIDTHS_FOR_A_TRAP:
                attempt.aim_at_trap(trap, len(way))
                beam.begin(width, _WALKS[0], A_TURN, self._random.choice(_NOISES))
                if beam.go_on() == ARRIVED and not attempt.nearest and attempt.length < len(way):
                    way = attempt.way
        self._in_hand = None
        return way

    def has_work(self, interest: Interest) -> bool:
        return any(interest(target.site) for target in self._open)

    def _begin(self, interest: Interest) -> tuple[_Progress, Beam | Climber] | None:
        random = self._random
        wanted = [target for target in self._open if interest(target.site)]
        if not wanted:
            return None
        target = min(
            wanted, key=lambda target: target.steps and target.steps / (target.promise * interest(target.site))
        )
        steps = _FIRST_STEPS + (int(_ATTEMPT_SHARE * target.steps) >> random.randrange(_ATTEMPT_SCALES))
        self._steps_before = self.steps
        start = self._start_for(target)
        self._tilts = random.getrandbits(TILT_BITS) if target.steps and random.random() < _TILTED_SHARE else 0
        if random.random() < _CLIMBING_SHARE:
            self._attempt.aim(target.number, start, self._tilts)
            self._climber.begin(patience=steps // 2)
            return target, self._climber
        if start is target.way:
            start = start[: random.randint(0, len(start))]
        self._attempt.aim(target.number, start, self._tilts)
        walks = random.choice(_WALKS)
        width = max(steps * _WALKS[0] // (_STEPS_FOR_A_SLOT * walks), 1)
        self._beam.begin(width, walks, random.choice(_STRIDES), random.choice(_NOISES))
        return target, self._beam

    def _start_for(self, target: _Progress) -> list[int]:
        random = self._random
        if random.random() < _FRESH_SHARE:
            return []
        if random.random() < _NEAREST_SHARE or not self._arrivals:
            return target.way
        way = random.choice(self._arrivals)
        return way if len(way) < LONGEST_WAY // 2 else []

    def _learn(self, target: _Progress) -> None:
        attempt = self._attempt
        target.steps += max(self.steps - self._steps_before, _FIRST_STEPS)
        if self._tilts and attempt.nearest:
            return  # its distances are on another scale
        target.farthest = max(target.farthest, attempt.farthest)
        if attempt.nearest < target.nearest:
            target.steps_at_gain = target.steps
        if attempt.nearest <= target.nearest:
            target.nearest = attempt.nearest
            target.way = attempt.way
        if not target.nearest:
            self._open.remove(target)
