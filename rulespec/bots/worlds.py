"""What a seat has noticed, and *worlds*: guesses at the whole history, in which it would have noticed the same."""

from __future__ import annotations

from interpreter.lowering.hearing import HEADING
from interpreter.native.advance import MOST_WORDS
from interpreter.native.intrinsics import below, by_address, copy, count_ones, row_size, rows_of
from interpreter.native.kernels import Shared, Words, kernel
from rulespec.bots.context import BotState, SearchContext, listen, look, stride_through

_PROBES = 256
_SIGN = -(1 << 63)
FITS = 1 << 62


class Observation:
    """What a seat noticed of one step. Its words follow. `action` and `picked` are how some world explained it."""

    length: int
    clue: int
    own_ticket: int
    action: int
    picked: int
    is_hidden: int


class WorldStep:
    """A position in a world, and the choice made there. On a replay, that choice is made again if it can be."""

    observation: int  # the next that is to be explained
    digest: int
    actor: int
    tickets: int
    split: int
    ticket: int
    action: int  # negative if no choice has been made
    picked: int
    clue: int
    is_hidden: int


OBSERVATION_SIZE, STEP_SIZE = row_size(Observation), row_size(WorldStep)


class World(Shared):
    """Only the last `window` steps are kept. `got` and `wanted` are the bits by which it first failed to fit."""

    steps: Words
    records: Words
    window: int
    length: int
    score: int
    got: int
    wanted: int


step_at = rows_of(WorldStep)
observation_at = rows_of(Observation)
world_at = by_address(World)


@kernel
def _finish_words(context: SearchContext, record: Words, seat: int, digest: int) -> int:
    """Adds the view after a step to what was heard of it. A step that the seat cannot notice has no words."""
    run = context.run
    is_silent = run.length == 0
    if look(context, record, seat) == digest and is_silent and run.actor != seat:
        run.length = 0
        return 0
    run.length = min(run.length, MOST_WORDS - 1) + 1
    run.words[run.length - 1] = HEADING << 48 | (run.digest + run.tickets * (run.actor == seat)) & (1 << 48) - 1
    return 0


@kernel
def reset_worlds(context: SearchContext, bot: BotState, start: Words, actor: int, tickets: int, split: int) -> int:
    """Begins a game."""
    bot.length, bot.updated_at, bot.digest = 0, -1, look(context, start, bot.seat)
    for number in range(bot.world_count):
        world = world_at(bot.worlds[number])
        copy(world.records, start, context.size)
        step, world.length = step_at(world.steps, 0), 0
        step.observation, step.digest, step.actor, step.tickets, step.split = 0, bot.digest, actor, tickets, split
    return 0


@kernel
def observe(context: SearchContext, bot: BotState, record: Words, actor: int, ticket: int) -> int:
    """Notes what the seat learns of a true step. This is the only way in which the game reaches its bot."""
    run = context.run
    if listen(context, record, context.scratch, ticket, bot.seat):
        return 0
    _finish_words(context, context.scratch, bot.seat, bot.digest)
    if run.length or actor == bot.seat:
        observation = observation_at(bot.observations[bot.length :], 0)
        observation.length, observation.clue, observation.action = run.length, run.revealed, -1
        observation.own_ticket = ticket if actor == bot.seat else -1
        copy(bot.observations[bot.length + OBSERVATION_SIZE :], run.words, run.length)
        bot.length, bot.digest = bot.length + OBSERVATION_SIZE + run.length, run.digest
    return 0


@kernel
def _agrees(context: SearchContext, bot: BotState, world: World, at: int, words: int) -> int:
    """Whether a step's first words are those observed. If not, the world's score is how near they came."""
    observations, length = bot.observations[at + OBSERVATION_SIZE :], observation_at(bot.observations[at:], 0).length
    for position in range(words):
        got, wanted = context.run.words[position], observations[position] if position < length else HEADING << 48
        if got != wanted:
            if got >> 48 == HEADING or wanted >> 48 == HEADING:
                got, wanted = -1, -1
            nearness = (at + position) * 128 + 64 - count_ones(got ^ wanted)
            if nearness > world.score:
                world.score, world.got, world.wanted = nearness, got & (wanted ^ -1), wanted & (got ^ -1)
            return 0
    return 1


@kernel
def _take(context: SearchContext, bot: BotState, world: World, ticket: int) -> int:
    """Tries a ticket for the world's next step. If that fits, the position after it is written, but not yet kept."""
    run, step = context.run, step_at(world.steps, world.length)
    source = world.records[world.length * context.size :]
    if listen(context, source, source[context.size :], ticket, bot.seat):
        return 0
    if run.length < MOST_WORDS and not _agrees(context, bot, world, step.observation, run.length):
        return 0
    _finish_words(context, source[context.size :], bot.seat, step.digest)
    return _agrees(context, bot, world, step.observation, run.length - bot.is_lenient)


@kernel
def _seek(context: SearchContext, world: World, action: int, picked: int) -> int:
    """The ticket of a choice, or one near it. Tickets run by action, then by the number and the order of the picks."""
    run, low, high = context.run, 0, step_at(world.steps, world.length).tickets - 1
    while low < high:
        middle = (low + high) >> 1
        listen(context, world.records[world.length * context.size :], context.scratch, middle, 0)
        is_before = run.picked ^ _SIGN < picked ^ _SIGN
        if action >= 0 and run.action != action:
            is_before = run.action < action
        elif count_ones(run.picked) != count_ones(picked):
            is_before = count_ones(run.picked) < count_ones(picked)
        elif run.picked == picked:
            return middle
        low, high = middle + 1 if is_before else low, high if is_before else middle
    return low


@kernel
def _fit(context: SearchContext, bot: BotState, world: World) -> int:
    """Takes a ticket that fits, and gives it, or -1."""
    run, step = context.run, step_at(world.steps, world.length)
    observation = observation_at(bot.observations[step.observation :], 0)
    if step.actor == bot.seat:
        if (
            observation.own_ticket >= 0
            and observation.own_ticket < step.tickets
            and _take(context, bot, world, observation.own_ticket)
        ):
            return observation.own_ticket
        return -1
    if step.tickets == 0:
        return -1
    if step.action >= 0:
        ticket = min(step.ticket, step.tickets - 1)
        if _take(context, bot, world, ticket) and run.action == step.action and run.picked == step.picked:
            return ticket
        ticket = _seek(context, world, step.action, step.picked)
        if _take(context, bot, world, ticket):
            return ticket
    ticket, stride, probes = below(bot.stream, step.tickets), stride_through(bot.stream, step.tickets), step.tickets
    if step.split:
        probes = 2
    elif step.tickets > 8 and observation.action >= 0 and not observation.is_hidden:
        known = _seek(context, world, observation.action, observation.picked)
        if _take(context, bot, world, known):
            return known
    for probe in range(probes):
        if probe == _PROBES:
            known = _seek(
                context, world, observation.action, observation.picked if observation.action >= 0 else observation.clue
            )
            if _take(context, bot, world, known):
                return known
            if observation.action >= 0:
                break
        if _take(context, bot, world, ticket):
            return ticket
        other_outcome = step.split if ticket < step.split else 0
        ticket = other_outcome if step.split else (ticket + stride) % step.tickets
    return -1


@kernel
def extend(context: SearchContext, bot: BotState, world: World, remembered: int) -> int:
    """Plays on for as long as the world fits, repeating the choices of its first `remembered` steps."""
    run = context.run
    while True:
        step = step_at(world.steps, world.length)
        if step.observation == bot.length:
            world.score = FITS
            return 1
        world.score, world.got, world.wanted = step.observation * 128 - 1, 0, 0
        if world.length >= remembered:
            step.action = -1
        if world.length + 1 == world.window or context.halt:
            return 0
        ticket = _fit(context, bot, world)
        if ticket < 0:
            return 0
        step.ticket, step.action, step.picked, step.clue = ticket, run.action, run.picked, run.revealed
        step.is_hidden = (
            run.was_hidden & ((run.picked == 0) | (run.picked & (run.revealed ^ -1) != 0)) & (step.tickets > 1)
        )
        world.length += 1
        after = step_at(world.steps, world.length)
        after.observation, after.digest = step.observation, run.digest
        after.actor, after.tickets, after.split = run.actor, run.tickets, run.split
        if run.length:
            observation = observation_at(bot.observations[step.observation :], 0)
            observation.action, observation.picked, observation.is_hidden = step.action, step.picked, step.is_hidden
            after.observation += OBSERVATION_SIZE + run.length
