"""Hill climbing toward a target: changes a stretch of a whole way, and keeps the change if that comes as near.

It finds what a beam cannot, where the distance is known only long after the choices that decide it.
"""

from __future__ import annotations

import numpy as np

from rulespec_interpreter.backends.native.intrinsics import below, copy
from rulespec_interpreter.backends.native.kernels import Shared, Words, kernel
from rulespec_interpreter.search.attempts import ARRIVED, GAVE_UP, HALTED, LONGEST_WAY, Attempt, play, random_selector
from rulespec_interpreter.search.distances import DISTANCE, UNMEASURED
from rulespec_interpreter.search.moves import CHOSEN, FRACTION, GAME_OVER

_KEY_WORDS = 1 << 21
# Lengths are drawn below a random power of two, so that small ones are likelier.
_STRETCH_SCALES, _TAIL_SCALES, _RECENCY_SCALES = 5, 7, 14
_OPENING_STEPS = 1000  # of random play, while nothing has been measured
_MOST_TO_REALIGN = 12
_ODDS_AGAINST_A_SETBACK = 150


class Climber(Shared):
    attempt: Attempt
    longest: int
    patience: int  # in steps, without coming nearer
    last_gain: int
    has_begun: int
    # The way in hand ends where it is nearest.
    way: Words
    length: int
    distance: int
    keys: Words  # before each step
    actors: Words
    # The trial
    trial: Words
    trial_length: int
    trial_distance: int
    depth: int
    actor: int

    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        self.attempt = attempt
        self.longest = min(LONGEST_WAY, _KEY_WORDS // attempt.words)
        self.way, self.actors, self.trial = np.empty((3, self.longest + 1), np.int64)
        self.keys = np.empty((self.longest + 1) * attempt.words, np.int64)

    def begin(self, patience: int) -> None:
        self.patience = patience
        self.last_gain = self.attempt.steps
        self.has_begun = 0

    def go_on(self) -> int:
        return _climb(self)


@kernel
def _small_number(attempt: Attempt, scales: int) -> int:
    return below(attempt.random, 1 << below(attempt.random, scales + 1))


@kernel
def _rewind(climber: Climber, depth: int) -> None:
    attempt = climber.attempt
    copy(attempt.key, climber.keys[depth * attempt.words :], attempt.words)
    climber.actor = climber.actors[depth]
    climber.depth = depth
    climber.trial_length = depth
    climber.trial_distance = UNMEASURED


@kernel
def _can_go_on(climber: Climber) -> int:
    return int(climber.actor > GAME_OVER and climber.depth < climber.longest and not climber.attempt.has_arrived)


@kernel
def _step(climber: Climber, selector: int) -> None:
    attempt = climber.attempt
    climber.actor = play(attempt, selector)
    climber.trial[climber.depth] = attempt.report[CHOSEN]
    climber.depth += 1
    if attempt.report[DISTANCE] < climber.trial_distance or attempt.has_arrived:
        climber.trial_distance = attempt.report[DISTANCE]
        climber.trial_length = climber.depth


@kernel
def _wander(climber: Climber, steps: int) -> None:
    attempt = climber.attempt
    bias_seed = below(attempt.random, FRACTION) if below(attempt.random, 2) else 0
    end = climber.depth + steps
    while climber.depth < end and _can_go_on(climber):
        _step(climber, random_selector(attempt, bias_seed, climber.actor))


@kernel
def _follow_from(climber: Climber, first: int) -> None:
    """Plays the rest of the way. Where it has got out of step, random choices lead to the same kind of pause."""
    attempt = climber.attempt
    spare = _MOST_TO_REALIGN
    step = first
    while step < climber.length and _can_go_on(climber):
        if spare and (climber.keys[step * attempt.words] ^ attempt.key[0]) & attempt.pause_mask:
            spare -= 1
            _wander(climber, 1)
        else:
            _step(climber, climber.way[step])
            step += 1


@kernel
def _adopt(climber: Climber, start: int) -> None:
    """The trial, which begins at `start`, becomes the way."""
    attempt = climber.attempt
    climber.length = climber.trial_length
    climber.distance = climber.trial_distance
    copy(climber.way[start:], climber.trial[start:], climber.length - start)
    if climber.distance < attempt.nearest or attempt.has_arrived:
        attempt.nearest = min(attempt.nearest, climber.distance)
        attempt.length = climber.length
        copy(attempt.choices, climber.way, climber.length)
        climber.last_gain = attempt.steps
    if not attempt.has_arrived:
        _rewind(climber, start)
        for step in range(start, climber.length):
            climber.actors[step + 1] = play(attempt, climber.way[step])
            copy(climber.keys[(step + 1) * attempt.words :], attempt.key, attempt.words)


@kernel
def _set_off(climber: Climber) -> None:
    attempt = climber.attempt
    copy(climber.keys, attempt.root, attempt.words)
    climber.actors[0] = attempt.opening
    climber.has_begun = 1
    _rewind(climber, 0)
    for step in range(attempt.start_length):
        if _can_go_on(climber):
            _step(climber, attempt.choices[step])
    _adopt(climber, 0)


@kernel
def _try_a_change(climber: Climber) -> None:
    attempt = climber.attempt
    start = climber.length - below(attempt.random, min(climber.length, 2 << below(attempt.random, _RECENCY_SCALES)) + 1)
    cut = 1
    fresh = 1
    if below(attempt.random, 2):
        cut = _small_number(attempt, _STRETCH_SCALES)
        fresh = cut if below(attempt.random, 2) else _small_number(attempt, _STRETCH_SCALES)
    _rewind(climber, start)
    _wander(climber, fresh)
    _follow_from(climber, start + cut)
    _wander(climber, _OPENING_STEPS if climber.distance == UNMEASURED else _small_number(attempt, _TAIL_SCALES))
    setback = climber.trial_distance - climber.distance
    is_forgiven = setback <= 1 + climber.distance // 8 and not below(attempt.random, _ODDS_AGAINST_A_SETBACK)
    if setback <= 0 or is_forgiven or attempt.has_arrived:
        _adopt(climber, start)


@kernel
def _climb(climber: Climber) -> int:
    attempt = climber.attempt
    if not climber.has_begun:
        _set_off(climber)
    while not attempt.has_arrived:
        if climber.halt:
            return HALTED
        if attempt.steps - climber.last_gain > climber.patience:
            return GAVE_UP
        _try_a_change(climber)
    return ARRIVED
