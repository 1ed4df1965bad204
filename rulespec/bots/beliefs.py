"""Finds positions that fit all that a seat has seen and heard, from nothing but that.

Worlds are extended step by step. When one no longer fits (a card is played that it had in the deck), one of its hidden
steps is changed and the rest replayed, until it fits again. So whatever follows from the rules is respected, with no
knowledge of cards or suits: a player who failed to follow suit holds none in any world.
"""

from __future__ import annotations

from rulespec.bots.context import NO_ACTION, BotState, SearchContext
from rulespec.bots.mutations import NO_STEP, mutate
from rulespec.bots.worlds import FITS, NO_TICKET, STEP_SIZE, World, WorldStep, extend, fit, keep_step, step_at, world_at
from rulespec_interpreter.backends.native.intrinsics import below, copy
from rulespec_interpreter.backends.native.kernels import kernel

# Work, as `SearchContext.work` counts it
_EFFORT = 400  # that a search for worlds may take, for each simulation of the bot's budget
_MIXING_EFFORT = 60  # and that of bringing them nearer to the right odds
_LEAST_EFFORT = 300_000
_MOST_EFFORT = 10_000_000
_LAST_EFFORT = 4_000_000  # more, while no world fits at all
_CHANGE_WORK = 16  # of trying a change, besides what grows with the world's length
_STEPS_SCANNED_FOR_ONE = 4

# A repair that is stuck, by the mutations since it last gained
_CROSS_AFTER, _CROSS_EVERY = 40, 128
_SLIP_EVERY = 64  # a mutation is kept though it fits less well
_LONGEST_SLIP = 8  # steps
_LENIENT_ATTEMPTS = 200

_MUTATIONS_OF_A_COPY = 8
_DROPPED_PART = 4  # a full window loses its oldest quarter
_REDRAW_ONE_IN = 4
_RESOLUTION = 1 << 20  # of a random fraction


@kernel
def _copy_world(context: SearchContext, world: World, source: World, first: int) -> None:
    """From one step on."""
    count = source.length + 1 - first
    copy(world.steps[first * STEP_SIZE :], source.steps[first * STEP_SIZE :], count * STEP_SIZE)
    copy(world.records[first * context.size :], source.records[first * context.size :], count * context.size)
    world.length, world.score = source.length, source.score
    world.got, world.wanted = source.got, source.wanted


@kernel
def _branch_at(context: SearchContext, world: World, trial: World, number: int) -> None:
    trial.length = number
    copy(trial.records[number * context.size :], world.records[number * context.size :], context.size)


@kernel
def _replay(context: SearchContext, bot: BotState, world: World, trial: World, first: int) -> int:
    """Plays the trial's choices from a position of the world, and says whether they fit."""
    _branch_at(context, world, trial, first)
    return extend(context, bot, trial, world.length)


@kernel
def _odds_against(step: WorldStep, seat: int) -> float:
    """One over the probability of a step, taking the others to choose at random."""
    chances = 1
    if step.split:
        chances = step.split if step.ticket < step.split else step.tickets - step.split
    return (1 if step.actor == seat else step.tickets) / chances


@kernel
def _is_likely_enough(bot: BotState, world: World, trial: World, first: int) -> int:
    """The Metropolis rule, which keeps worlds in proportion to their odds."""
    ratio = 1.0
    for number in range(first, max(world.length, trial.length)):
        if number < world.length:
            ratio *= _odds_against(step_at(world.steps, number), bot.seat)
        if number < trial.length:
            ratio /= _odds_against(step_at(trial.steps, number), bot.seat)
    return below(bot.stream, _RESOLUTION) < ratio * _RESOLUTION


@kernel
def _redraw(context: SearchContext, bot: BotState, world: World, trial: World, number: int) -> int:
    """Has the trial choose afresh at one step, and says whether that changed it. Often no other choice fits."""
    _branch_at(context, world, trial, number)
    step_at(trial.steps, number).action = NO_ACTION
    ticket = fit(context, bot, trial)
    if ticket == NO_TICKET:
        return False
    keep_step(context, trial, ticket)
    return ticket != step_at(world.steps, number).ticket


@kernel
def _metropolis_step(context: SearchContext, bot: BotState, world: World) -> None:
    """Redraws a hidden step, or exchanges two. Every step is as likely to be tried, so that no world is favoured."""
    context.work += 1
    first = below(bot.stream, max(world.length, 1))
    second = below(bot.stream, max(world.length, 1))
    if not world.length or not step_at(world.steps, first).is_hidden:
        return
    trial = world_at(bot.worlds[bot.world_count])
    copy(trial.steps, world.steps, (world.length + 1) * STEP_SIZE)
    one, other = step_at(trial.steps, first), step_at(trial.steps, second)
    are_alike = first != second and other.is_hidden and other.action == one.action
    if are_alike and below(bot.stream, _REDRAW_ONE_IN):
        one.picked, other.picked = other.picked, one.picked
        first = min(first, second)
    elif not _redraw(context, bot, world, trial, first):
        return
    if _replay(context, bot, world, trial, first) and _is_likely_enough(bot, world, trial, first):
        _copy_world(context, world, trial, first)


@kernel
def _try_mutation(context: SearchContext, bot: BotState, world: World, may_slip: int) -> int:
    """Tries one change, and keeps it unless the world then fits less well. Gives the first step changed."""
    trial = world_at(bot.worlds[bot.world_count])
    copy(trial.steps, world.steps, (world.length + 1) * STEP_SIZE)
    first = mutate(bot, world, trial)
    context.work += _CHANGE_WORK + world.length // _STEPS_SCANNED_FOR_ONE
    if first != NO_STEP:
        _replay(context, bot, world, trial, first)
        if trial.score >= world.score or (may_slip and trial.length + _LONGEST_SLIP >= world.length):
            _copy_world(context, world, trial, first)
            return first
    return world.length


@kernel
def _cross_known_totals(context: SearchContext, bot: BotState, world: World) -> None:
    """Where a total is known, as of a hand, any one change breaks it. So digests are let pass, and then checked."""
    earliest = world.length
    unexplained = step_at(world.steps, world.length).observation
    bot.is_lenient = True
    extend(context, bot, world, 0)
    for _attempt in range(_LENIENT_ATTEMPTS):
        if step_at(world.steps, world.length).observation == unexplained:
            earliest = min(earliest, _try_mutation(context, bot, world, False))
    bot.is_lenient = False
    remembered = world.length
    world.length = earliest
    extend(context, bot, world, remembered)


@kernel
def _drop_oldest_steps(context: SearchContext, world: World) -> None:
    dropped = world.window // _DROPPED_PART
    world.length -= dropped
    copy(world.steps, world.steps[dropped * STEP_SIZE :], (world.length + 1) * STEP_SIZE)
    copy(world.records, world.records[dropped * context.size :], (world.length + 1) * context.size)


@kernel
def _repair(context: SearchContext, bot: BotState, world: World, effort: int) -> int:
    """Says whether the world has come to fit."""
    limit = context.work + effort
    stuck = 0
    extend(context, bot, world, 0)
    while world.score != FITS and context.work < limit and not context.halt:
        if world.length + 1 == world.window:
            _drop_oldest_steps(context, world)
            extend(context, bot, world, 0)
            continue
        before = world.score
        if stuck % _CROSS_EVERY == _CROSS_AFTER:
            _cross_known_totals(context, bot, world)
        else:
            _try_mutation(context, bot, world, (stuck + 1) % _SLIP_EVERY == 0)
        stuck = 0 if world.score > before else stuck + 1
    return world.score == FITS


@kernel
def _repair_all(context: SearchContext, bot: BotState) -> int:
    """Puts the worlds that fit first, and gives their number."""
    limit = context.work + min(_LEAST_EFFORT + _EFFORT * bot.budget, _MOST_EFFORT)
    fitting = 0
    while not fitting and context.work < limit + _LAST_EFFORT and not context.halt:
        for number in range(bot.world_count):
            share = max(limit - context.work, 0) // (bot.world_count - number)
            if not fitting and context.work < limit + _LAST_EFFORT:
                share = max(share, _LEAST_EFFORT // 2)
            if _repair(context, bot, world_at(bot.worlds[number]), share):
                bot.worlds[number], bot.worlds[fitting] = bot.worlds[fitting], bot.worlds[number]
                fitting += 1
    return fitting


@kernel
def update_beliefs(context: SearchContext, bot: BotState) -> None:
    """Brings the worlds up to the seat's decision, and makes their positions its roots. There may be none."""
    fitting = _repair_all(context, bot)
    bot.root_count = bot.world_count if fitting else 0
    for number in range(bot.root_count):
        world = world_at(bot.worlds[number])
        if number >= fitting:
            _copy_world(context, world, world_at(bot.worlds[below(bot.stream, fitting)]), 0)
            for _attempt in range(_MUTATIONS_OF_A_COPY):
                _try_mutation(context, bot, world, False)
        # A fixed number of steps: stopping by the work done would favour the worlds that are slow to mix.
        effort = min(_MIXING_EFFORT * bot.budget, _MOST_EFFORT) // bot.root_count
        for _step in range(effort // (_CHANGE_WORK + world.length)):
            _metropolis_step(context, bot, world)
        copy(bot.roots[number * context.size :], world.records[world.length * context.size :], context.size)
    bot.updated_at = bot.length
