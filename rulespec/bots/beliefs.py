"""Finds positions that fit all that a seat has seen and heard, from nothing but that.

Worlds are extended step by step. When one no longer fits (a card is played that it had in the deck), one of its hidden
steps is changed and the rest replayed, until it fits again. So whatever follows from the rules is respected, with no
knowledge of cards or suits: a player who failed to follow suit holds none in any world.
"""

from __future__ import annotations

from interpreter.native.intrinsics import below, copy, count_ones
from interpreter.native.kernels import Words, kernel
from rulespec.bots.context import BotState, SearchContext
from rulespec.bots.worlds import FITS, STEP_SIZE, World, WorldStep, extend, observation_at, step_at, world_at

_LENIENT_ATTEMPTS = 200
_EFFORT = 400  # the work that a search for worlds may take, for each simulation of the bot's budget
_MIXING_EFFORT = 60  # and the work of bringing them nearer to the right odds
_LEAST_EFFORT = 300_000
_MOST_EFFORT = 10_000_000
_LAST_EFFORT = 4_000_000  # more, while no world fits at all


@kernel
def _one_of(stream: Words, bits: int) -> int:
    if bits:
        for _skipped in range(below(stream, count_ones(bits))):
            bits &= bits - 1
    return bits & -bits


@kernel
def _suspect(bot: BotState, world: World, picked: int) -> int:
    """A hidden step to change, or -1: one that picked this or, for 0, something that has not come to light since."""
    manner, found, candidates, seen = below(bot.stream, 16), -1, 0, 0
    for back in range(world.length):
        number = world.length - 1 - back
        step = step_at(world.steps, number)
        unseen = step.picked & (seen ^ -1)
        seen |= step.clue * (manner > 2)
        if step.actor == bot.seat or step.tickets < 2 or (manner and not step.is_hidden):
            continue
        if (picked and step.picked & picked) or (not picked and (unseen or not step.picked)):
            candidates += 1
            if below(bot.stream, candidates) == 0:
                found = number
            if manner & 1 and below(bot.stream, 2):
                return number
    return found


@kernel
def _exchange(step: WorldStep, pair: int) -> int:
    if step.is_hidden and count_ones(step.picked & pair) == 1:
        step.picked ^= pair
        return 1
    return 0


@kernel
def _mutate(bot: BotState, world: World, trial: World) -> int:
    """Exchanges one hidden pick for another, in a trial that has the world's choices. Gives the first step changed."""
    stream, manner = bot.stream, below(bot.stream, 8)
    old, new = _one_of(stream, world.got) * (manner < 6), _one_of(stream, world.wanted)
    observation = step_at(world.steps, world.length).observation
    if not new and observation < bot.length:
        new = _one_of(stream, observation_at(bot.observations[observation:], 0).clue)
    number = _suspect(bot, world, old)
    if number < 0:
        number, old = _suspect(bot, world, 0), 0
    if number < 0:
        return -1
    if not old:
        old = _one_of(stream, step_at(world.steps, number).picked)
    if not new or manner == 4 or manner == 5 or manner == 7:
        other = _suspect(bot, world, 0)
        new = _one_of(stream, step_at(world.steps, max(other, 0)).picked) * (below(stream, 3) > 0)
    if not old or not new or old == new:
        step_at(trial.steps, number).action = -1
        return number
    # The new pick may have been made elsewhere too, and each may have been passed on since.
    reach, first = below(stream, 6), number
    partner = _suspect(bot, world, new)
    if reach == 0 or (reach == 1 and partner < 0):
        _exchange(step_at(trial.steps, number), old | new)
    elif reach == 1:
        _exchange(step_at(trial.steps, number), old | new)
        _exchange(step_at(trial.steps, partner), (old | new) * (partner != number))
        first = min(number, partner)
    else:
        start = 0 if reach == 5 else number
        if partner >= 0 and reach > 2:
            start = min(start, partner)
        for later in range(start, world.length):
            if _exchange(step_at(trial.steps, later), old | new):
                first = min(first, later)
    return first


@kernel
def _copy_world(context: SearchContext, world: World, source: World, first: int) -> int:
    count = source.length + 1 - first
    copy(world.steps[first * STEP_SIZE :], source.steps[first * STEP_SIZE :], count * STEP_SIZE)
    copy(world.records[first * context.size :], source.records[first * context.size :], count * context.size)
    world.length, world.score, world.got, world.wanted = source.length, source.score, source.got, source.wanted
    return 0


@kernel
def _is_likely_enough(bot: BotState, world: World, trial: World, first: int) -> int:
    """The Metropolis rule, which keeps worlds in proportion to their odds, taking others to choose at random."""
    ratio = 1.0
    for number in range(first, max(world.length, trial.length)):
        if number < world.length:
            step = step_at(world.steps, number)
            ratio *= _odds_against(step, bot.seat) / _chances(step)
        if number < trial.length:
            step = step_at(trial.steps, number)
            ratio /= _odds_against(step, bot.seat) / _chances(step)
    return int(below(bot.stream, 1 << 20) < ratio * (1 << 20))


@kernel
def _odds_against(step: WorldStep, seat: int) -> int:
    return 1 if step.actor == seat else step.tickets


@kernel
def _chances(step: WorldStep) -> int:
    if step.split:
        return step.split if step.ticket < step.split else step.tickets - step.split
    return 1


@kernel
def _replay(context: SearchContext, bot: BotState, world: World, trial: World, first: int) -> int:
    trial.length = first
    copy(trial.records[first * context.size :], world.records[first * context.size :], context.size)
    return extend(context, bot, trial, world.length)


@kernel
def _metropolis_step(context: SearchContext, bot: BotState, world: World) -> int:
    """Redraws a hidden step, or exchanges two. Every step is as likely to be tried, so that no world is favoured."""
    context.work += 1
    one, other = below(bot.stream, max(world.length, 1)), below(bot.stream, max(world.length, 1))
    if not world.length or not step_at(world.steps, one).is_hidden:
        return 0
    trial = world_at(bot.worlds[bot.world_count])
    copy(trial.steps, world.steps, (world.length + 1) * STEP_SIZE)
    first, second = step_at(trial.steps, one), step_at(trial.steps, other)
    if one != other and second.is_hidden and second.action == first.action and below(bot.stream, 4):
        first.picked, second.picked, one = second.picked, first.picked, min(one, other)
    else:
        first.action = -1
    if _replay(context, bot, world, trial, one) and _is_likely_enough(bot, world, trial, one):
        _copy_world(context, world, trial, one)
    return 0


@kernel
def _try_mutation(context: SearchContext, bot: BotState, world: World, stuck: int) -> int:
    """Tries one change, and keeps it unless the world then fits less well. Gives the first step changed."""
    trial = world_at(bot.worlds[bot.world_count])
    copy(trial.steps, world.steps, (world.length + 1) * STEP_SIZE)
    first = _mutate(bot, world, trial)
    context.work += 16 + (world.length >> 2)
    if first >= 0:
        _replay(context, bot, world, trial, first)
        if trial.score >= world.score or ((stuck & 63) == 63 and trial.length + 8 >= world.length):
            _copy_world(context, world, trial, first)
            return first
    return world.length


@kernel
def _cross(context: SearchContext, bot: BotState, world: World) -> int:
    """Where a total is known, as of a hand, any one change breaks it. So digests are let pass, and then checked."""
    bot.is_lenient, earliest, observation = 1, world.length, step_at(world.steps, world.length).observation
    extend(context, bot, world, 0)
    for _attempt in range(_LENIENT_ATTEMPTS):
        if step_at(world.steps, world.length).observation == observation:
            earliest = min(earliest, _try_mutation(context, bot, world, 0))
    bot.is_lenient, remembered, world.length = 0, world.length, earliest
    return extend(context, bot, world, remembered)


@kernel
def _repair(context: SearchContext, bot: BotState, world: World, effort: int) -> int:
    limit, stuck = context.work + effort, 0
    extend(context, bot, world, 0)
    while world.score != FITS and context.work < limit and not context.halt:
        if world.length + 1 == world.window:
            dropped = world.window >> 2
            world.length -= dropped
            copy(world.steps, world.steps[dropped * STEP_SIZE :], (world.length + 1) * STEP_SIZE)
            copy(world.records, world.records[dropped * context.size :], (world.length + 1) * context.size)
            extend(context, bot, world, 0)
        else:
            before = world.score
            if (stuck & 127) == 40:
                _cross(context, bot, world)
            else:
                _try_mutation(context, bot, world, stuck)
            stuck = 0 if world.score > before else stuck + 1
    return int(world.score == FITS)


@kernel
def update_beliefs(context: SearchContext, bot: BotState) -> int:
    """Brings the worlds up to the seat's decision, and makes their positions its roots. There may be none."""
    effort = min(_LEAST_EFFORT + _EFFORT * bot.budget, _MOST_EFFORT)
    limit, fitting = context.work + effort, 0
    while not fitting and context.work < limit + _LAST_EFFORT and not context.halt:
        for number in range(bot.world_count):
            share = max(limit - context.work, 0) // (bot.world_count - number)
            if not fitting and context.work < limit + _LAST_EFFORT:
                share = max(share, _LEAST_EFFORT >> 1)
            if _repair(context, bot, world_at(bot.worlds[number]), share):
                bot.worlds[number], bot.worlds[fitting] = bot.worlds[fitting], bot.worlds[number]
                fitting += 1
    bot.root_count = bot.world_count if fitting else 0
    for number in range(bot.root_count):
        world = world_at(bot.worlds[number])
        if number >= fitting:
            _copy_world(context, world, world_at(bot.worlds[below(bot.stream, fitting)]), 0)
            for _attempt in range(8):
                _try_mutation(context, bot, world, 0)
        # A fixed number of moves: stopping by the work done would favour the worlds that are slow to stir.
        for _move in range(min(_MIXING_EFFORT * bot.budget, _MOST_EFFORT) // bot.root_count // (16 + world.length)):
            _metropolis_step(context, bot, world)
        copy(bot.roots[number * context.size :], world.records[world.length * context.size :], context.size)
    bot.updated_at = bot.length
    return 0
