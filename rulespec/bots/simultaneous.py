"""Rewinds a bot's worlds past the choices that others have just made unseen, so that its search makes them again.

The engine asks for simultaneous choices one after another. In the worlds, those already made are random; in the tree,
those still to come are thought about. Without rewinding, the first to be asked would face thinking opponents and the
last would face dice. A choice counts as simultaneous if the seat would have noticed the same whatever it was, which
holds however the rules file spells it.
"""

from __future__ import annotations

from rulespec.bots.context import ANY_TICKET, NO_ACTION, BotState, SearchContext, is_unseen, pause_at
from rulespec.bots.worlds import (
    NO_TICKET,
    STEP_SIZE,
    World,
    WorldStep,
    fit,
    keep_step,
    step_at,
    take,
    world_at,
)
from rulespec_interpreter.backends.native.intrinsics import below, copy
from rulespec_interpreter.backends.native.kernels import kernel

# Where a replay stopped: at another's choice, at the bot's own decision, or nowhere that fits what the seat knows.
CHOOSING, ARRIVED, LOST = range(3)

_LONGEST_REWIND = 96  # steps
_TRIES = 16  # random replays, all of which must fit


@kernel
def _is_others_choice(bot: BotState, step: WorldStep) -> int:
    return step.actor >= 0 and step.actor != bot.seat and step.tickets > 1


@kernel
def _first_unsettled(bot: BotState, world: World) -> int:
    """The first choice of another that is not settled, or the world's length."""
    first = world.length
    for number in range(world.length - 1, -1, -1):
        step = step_at(world.steps, number)
        if step.observation < bot.settled:
            break
        if _is_others_choice(bot, step):
            first = number
    return first


@kernel
def replay(context: SearchContext, bot: BotState, number: int, ticket: int) -> int:
    """Starts to replay a world or, given a ticket, goes on with it. The position is left in `context.record`."""
    world, trial = world_at(bot.worlds[number]), world_at(bot.worlds[bot.world_count])
    if ticket == ANY_TICKET:
        first = trial.length = world.rewound
        if first == world.length:
            return LOST
        copy(trial.steps[first * STEP_SIZE :], world.steps[first * STEP_SIZE :], (world.length - first) * STEP_SIZE)
        pause_at(context, world.records[first * context.size :])
        copy(trial.records[first * context.size :], context.record, context.size)
        return CHOOSING
    if not take(context, bot, trial, ticket):
        return LOST
    while ticket != NO_TICKET and trial.length + 2 < trial.window:
        keep_step(context, trial, ticket)
        step = step_at(trial.steps, trial.length)
        has_arrived = step.observation == bot.length
        if has_arrived or _is_others_choice(bot, step):
            copy(context.record, trial.records[trial.length * context.size :], context.size)
            return ARRIVED if has_arrived else CHOOSING
        if trial.length >= world.length:
            step.action = NO_ACTION
        ticket = fit(context, bot, trial)
    return LOST


@kernel
def _replay_at_random(context: SearchContext, bot: BotState, number: int) -> int:
    """Makes a world's unsettled choices afresh. If they fit, its root becomes the position that they lead to."""
    world = world_at(bot.worlds[number])
    world.rewound = _first_unsettled(bot, world)
    if world.rewound == world.length:
        return True
    status = replay(context, bot, number, ANY_TICKET)
    while status == CHOOSING:
        status = replay(context, bot, number, below(bot.stream, context.run.tickets))
    if status == ARRIVED:
        copy(bot.roots[number * context.size :], context.record, context.size)
    return status == ARRIVED


@kernel
def _went_unnoticed(context: SearchContext, bot: BotState) -> int:
    """Whether the others could have made their unsettled choices in any way, for all that the seat has noticed."""
    fitted = 0
    while fitted < _TRIES and _replay_at_random(context, bot, fitted % bot.root_count):
        fitted += 1
    return fitted == _TRIES


@kernel
def _settle_open_choices(context: SearchContext, bot: BotState, world: World) -> None:
    """Nothing is rewound past a choice that was made openly."""
    for number in range(world.length - 1, -1, -1):
        step = step_at(world.steps, number)
        if step.observation < bot.settled:
            return
        is_open = _is_others_choice(bot, step) and not step.is_hidden
        if step.actor == bot.seat and step.tickets > 1:
            is_open = not is_unseen(context, world.records[number * context.size :], step.ticket, bot.seat)
        if is_open or world.length - number > _LONGEST_REWIND:
            bot.settled = step.observation + 1
            return


@kernel
def rewind(context: SearchContext, bot: BotState) -> None:
    """Finds out whether the bot's decision is simultaneous, and from which step each world is to be replayed."""
    world = world_at(bot.worlds[0])
    _settle_open_choices(context, bot, world)
    while _first_unsettled(bot, world) < world.length and not _went_unnoticed(context, bot):
        bot.settled = step_at(world.steps, _first_unsettled(bot, world)).observation + 1
    for number in range(bot.root_count):
        _replay_at_random(context, bot, number)
    bot.is_simultaneous = world.rewound < world.length or is_unseen(context, bot.roots, 0, bot.seat)
