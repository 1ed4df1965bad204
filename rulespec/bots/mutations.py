"""Guesses which hidden choices of a world to change, so that it may fit what the seat has noticed."""

from __future__ import annotations

from rulespec.bots.context import NO_ACTION, BotState
from rulespec.bots.worlds import World, WorldStep, observation_at, step_at
from rulespec_interpreter.backends.native.intrinsics import below, count_ones
from rulespec_interpreter.backends.native.kernels import Words, kernel

NO_STEP = -1
_ANY_PICK = 0

# Each list shares out a random draw: a name stands for the numbers from its own up to the next.
# Which steps are suspects.
_EVEN_IF_OPEN = 0
_EVEN_IF_SEEN_SINCE = 1
_UNSEEN_ONLY = 3
_SUSPICIONS = 16
# Which pick gives way to which. The *wrong* and the *wanted* ones are those by which the world failed to fit.
_WRONG_FOR_WANTED = 0
_WRONG_FOR_ANY = 4
_ANY_FOR_WANTED = 6
_ANY_FOR_ANY = 7
_EXCHANGES = 8
# Where the two are exchanged. The *partner* is a step that made the new pick; each may have been passed on since.
_HERE = 0
_HERE_AND_PARTNER = 1
_FROM_HERE = 2
_FROM_EITHER = 3
_EVERYWHERE = 5
_REACHES = 6

_REDRAW_ONE_IN = 3


@kernel
def _one_of(stream: Words, bits: int) -> int:
    if bits:
        for _skipped in range(below(stream, count_ones(bits))):
            bits &= bits - 1
    return bits & -bits


@kernel
def _suspect(bot: BotState, world: World, picked: int) -> int:
    """A step to change: one that picked this or, for any pick, something that has not come to light since."""
    suspicion = below(bot.stream, _SUSPICIONS)
    favours_recent = suspicion % 2
    found = NO_STEP
    candidates = seen = 0
    for number in range(world.length - 1, -1, -1):
        step = step_at(world.steps, number)
        matches = step.picked & picked
        if picked == _ANY_PICK:
            matches = step.picked & ~seen or not step.picked
        if suspicion >= _UNSEEN_ONLY:
            seen |= step.revealed
        can_change = step.actor != bot.seat and step.tickets > 1 and (step.is_hidden or suspicion == _EVEN_IF_OPEN)
        if can_change and matches:
            candidates += 1
            if below(bot.stream, candidates) == 0:
                found = number
            if favours_recent and below(bot.stream, 2):
                return number
    return found


@kernel
def _exchange_at(step: WorldStep, pair: int) -> int:
    """Has a hidden step pick the other of two things, if it picked just one of them."""
    if step.is_hidden and count_ones(step.picked & pair) == 1:
        step.picked ^= pair
        return True
    return False


@kernel
def _exchange(bot: BotState, world: World, trial: World, number: int, old: int, new: int) -> int:
    """Gives the first step changed."""
    reach = below(bot.stream, _REACHES)
    partner = _suspect(bot, world, new)
    if partner == NO_STEP:
        partner = number
    if reach < _FROM_HERE:
        _exchange_at(step_at(trial.steps, number), old | new)
        if reach == _HERE or partner == number:
            return number
        _exchange_at(step_at(trial.steps, partner), old | new)
        return min(number, partner)
    start = number if reach == _FROM_HERE else 0 if reach == _EVERYWHERE else min(number, partner)
    first = number
    for later in range(start, world.length):
        if _exchange_at(step_at(trial.steps, later), old | new):
            first = min(first, later)
    return first


@kernel
def mutate(bot: BotState, world: World, trial: World) -> int:
    """Changes a hidden pick in a trial that has the world's choices. Gives the first step changed."""
    stream = bot.stream
    exchange = below(stream, _EXCHANGES)
    wrong = _one_of(stream, world.got)
    wanted = _one_of(stream, world.wanted)
    unexplained = step_at(world.steps, world.length).observation
    if not wanted and unexplained < bot.length:
        wanted = _one_of(stream, observation_at(bot.observations[unexplained:], 0).revealed)

    old = wrong if exchange < _ANY_FOR_WANTED else _ANY_PICK
    number = _suspect(bot, world, old)
    if number == NO_STEP:
        old = _ANY_PICK
        number = _suspect(bot, world, old)
    if number == NO_STEP:
        return NO_STEP
    if old == _ANY_PICK:
        old = _one_of(stream, step_at(world.steps, number).picked)

    new = wanted if exchange < _WRONG_FOR_ANY or exchange == _ANY_FOR_WANTED else _ANY_PICK
    if new == _ANY_PICK:
        other = max(_suspect(bot, world, _ANY_PICK), 0)
        new = _one_of(stream, step_at(world.steps, other).picked)
        if below(stream, _REDRAW_ONE_IN) == 0:
            new = _ANY_PICK

    if not old or not new or old == new:
        step_at(trial.steps, number).action = NO_ACTION
        return number
    return _exchange(bot, world, trial, number, old, new)
