"""What a seat has noticed, and *worlds*: guesses at the whole history, in which it would have noticed the same."""

from __future__ import annotations

from rulespec.bots.context import (
    HIDDEN,
    NO_ACTION,
    BotState,
    SearchContext,
    listen,
    look,
    secrecy_heard,
    stride_through,
)
from rulespec_interpreter.backends.native.advance import MOST_WORDS
from rulespec_interpreter.backends.native.intrinsics import below, by_address, copy, count_ones, row_size, rows_of
from rulespec_interpreter.backends.native.kernels import Shared, Words, kernel
from rulespec_interpreter.lowered import HASH_BITS, HEADING

FITS = 1 << 62  # as a world's score
NO_TICKET = -1
WITHHELD_ROOM = 1 << 16  # words; a world is held to the latest half of them

_PROBES = 256  # tickets that are tried blindly for a step, before a likely one is sought
_FEW_TICKETS = 8  # so many are tried sooner than one is sought
_SIGN = -(1 << 63)
_ALL_BITS = -1
_WORD_BITS = 64
_SCORE_A_WORD = 2 * _WORD_BITS  # more than the bits of the next word can add


class Observation:
    """What a seat noticed of one step. Its words follow."""

    length: int
    revealed: int
    own_ticket: int
    # How some world explained it
    action: int
    picked: int
    is_hidden: int


class WorldStep:
    """A position in a world, and the choice made there. On a replay, that choice is made again if it can be."""

    observation: int  # where the next that is to be explained begins
    digest: int
    withheld: int  # words that have been kept from the seat so far
    unreleased: int  # of those
    actor: int
    tickets: int
    split: int
    ticket: int
    action: int  # NO_ACTION until a choice has been made
    picked: int
    revealed: int
    is_hidden: int


class World(Shared):
    """Only the last `window` steps are kept."""

    steps: Words
    records: Words
    window: int
    length: int
    score: int  # how far it fits
    got: int  # the bits by which it first failed to
    wanted: int
    rewound: int  # the step from which a search replays it


OBSERVATION_SIZE, STEP_SIZE = row_size(Observation), row_size(WorldStep)
step_at = rows_of(WorldStep)
observation_at = rows_of(Observation)
world_at = by_address(World)


@kernel
def reset_worlds(context: SearchContext, bot: BotState, start: Words, actor: int, tickets: int, split: int) -> None:
    """Begins a game."""
    bot.length = bot.settled = bot.released = bot.unreleased = 0
    bot.updated_at = -1
    bot.digest = look(context, start, bot.seat)
    for number in range(bot.world_count):
        world = world_at(bot.worlds[number])
        world.length = 0
        copy(world.records, start, context.size)
        step = step_at(world.steps, 0)
        step.observation = step.withheld = step.unreleased = 0
        step.digest = bot.digest
        step.actor = actor
        step.tickets = tickets
        step.split = split


@kernel
def _add_view(context: SearchContext, record: Words, seat: int, old_digest: int) -> None:
    """Adds the view after a step to what was heard of it. A step that the seat cannot notice has no words."""
    run = context.run
    is_silent = run.length == 0
    if look(context, record, seat) == old_digest and is_silent and run.actor != seat:
        run.length = 0
        return
    digest = run.digest + (run.tickets if run.actor == seat else 0)
    run.length = min(run.length + 1, MOST_WORDS)
    run.words[run.length - 1] = HEADING << HASH_BITS | digest & (1 << HASH_BITS) - 1


@kernel
def _keep_withheld(context: SearchContext, bot: BotState) -> None:
    """Once words are released, each world goes back to where it began to guess them."""
    run = context.run
    before = bot.released
    withheld = bot.released + bot.unreleased
    for position in range(min(run.withheld_length, MOST_WORDS)):
        bot.withheld_words[(withheld + position) % WITHHELD_ROOM] = run.withheld_words[position]
    bot.unreleased = run.unreleased
    bot.released = withheld + run.withheld_length - run.unreleased
    if bot.released > before:
        for number in range(bot.world_count):
            world = world_at(bot.worlds[number])
            while world.length and step_at(world.steps, world.length).withheld > before:
                world.length -= 1


@kernel
def observe(context: SearchContext, bot: BotState, record: Words, actor: int, ticket: int) -> None:
    """Notes what the seat learns of a true step. This is the only way in which the game reaches its bot."""
    run = context.run
    run.unreleased = bot.unreleased
    if listen(context, record, context.scratch, ticket, bot.seat):
        return
    _keep_withheld(context, bot)
    _add_view(context, context.scratch, bot.seat, bot.digest)
    if run.length or actor == bot.seat:
        observation = observation_at(bot.observations[bot.length :], 0)
        observation.length, observation.revealed = run.length, run.revealed
        observation.own_ticket = ticket if actor == bot.seat else NO_TICKET
        observation.action = NO_ACTION
        copy(bot.observations[bot.length + OBSERVATION_SIZE :], run.words, run.length)
        bot.length += OBSERVATION_SIZE + run.length
        bot.digest = run.digest


@kernel
def _explained(bot: BotState, step: WorldStep) -> int:
    """How many of the words that the seat knows come before a step."""
    return step.observation + min(step.withheld, bot.released)


@kernel
def _note_mismatch(world: World, explained: int, got: int, wanted: int) -> None:
    """A world's score is how near it came."""
    if got >> HASH_BITS == HEADING or wanted >> HASH_BITS == HEADING:
        got = wanted = _ALL_BITS  # the bits of a hash point to no pick
    nearness = explained * _SCORE_A_WORD + _WORD_BITS - count_ones(got ^ wanted)
    if nearness > world.score:
        world.score = nearness
        world.got, world.wanted = got & ~wanted, wanted & ~got


@kernel
def _agrees(context: SearchContext, bot: BotState, world: World, step: WorldStep, words: int) -> int:
    """Whether a step's first words are those observed, and what it withholds is what has since been released."""
    run = context.run
    explained = _explained(bot, step)
    listed = min(run.withheld_length, MOST_WORDS)
    for position in range(min(listed, bot.released - step.withheld)):
        number = step.withheld + position
        wanted = bot.withheld_words[number % WITHHELD_ROOM]
        is_kept = bot.released - number < WITHHELD_ROOM // 2
        if is_kept and run.withheld_words[position] != wanted:
            _note_mismatch(world, explained, run.withheld_words[position], wanted)
            return False
        explained += 1
    observed = bot.observations[step.observation + OBSERVATION_SIZE :]
    length = observation_at(bot.observations[step.observation :], 0).length
    for position in range(words):
        wanted = observed[position] if position < length else HEADING << HASH_BITS
        if run.words[position] != wanted:
            _note_mismatch(world, explained + position, run.words[position], wanted)
            return False
    return True


@kernel
def take(context: SearchContext, bot: BotState, world: World, ticket: int) -> int:
    """Tries a ticket for the world's next step. If that fits, the position after it is written, but not yet kept."""
    run = context.run
    step = step_at(world.steps, world.length)
    source = world.records[world.length * context.size :]
    target = source[context.size :]
    run.unreleased = step.unreleased
    if listen(context, source, target, ticket, bot.seat):
        return False
    if run.length < MOST_WORDS and not _agrees(context, bot, world, step, run.length):
        return False
    _add_view(context, target, bot.seat, step.digest)
    return _agrees(context, bot, world, step, run.length - 1 if bot.is_lenient else run.length)


@kernel
def _seek(context: SearchContext, world: World, action: int, picked: int) -> int:
    """The ticket of a choice, or one near it. Tickets run by action, then by the number and the order of the picks."""
    run = context.run
    record = world.records[world.length * context.size :]
    low = 0
    high = step_at(world.steps, world.length).tickets - 1
    while low < high:
        middle = (low + high) // 2
        listen(context, record, context.scratch, middle, 0)
        if action != NO_ACTION and run.action != action:
            is_before = run.action < action
        elif count_ones(run.picked) != count_ones(picked):
            is_before = count_ones(run.picked) < count_ones(picked)
        elif run.picked != picked:
            is_before = run.picked ^ _SIGN < picked ^ _SIGN
        else:
            return middle
        if is_before:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _fit_afresh(context: SearchContext, bot: BotState, world: World) -> int:
    """Tries the tickets in a random order, with a short cut to the choice that explained this step in another world."""
    step = step_at(world.steps, world.length)
    observation = observation_at(bot.observations[step.observation :], 0)
    is_explained = observation.action != NO_ACTION
    ticket = below(bot.stream, step.tickets)
    stride = stride_through(bot.stream, step.tickets)
    if not step.split and step.tickets > _FEW_TICKETS and is_explained and not observation.is_hidden:
        likely = _seek(context, world, observation.action, observation.picked)
        if take(context, bot, world, likely):
            return likely
    for probe in range(2 if step.split else step.tickets):
        if probe == _PROBES:
            likely = _seek(
                context, world, observation.action, observation.picked if is_explained else observation.revealed
            )
            if take(context, bot, world, likely):
                return likely
            if is_explained:
                break
        if take(context, bot, world, ticket):
            return ticket
        other_outcome = step.split if ticket < step.split else 0
        ticket = other_outcome if step.split else (ticket + stride) % step.tickets
    return NO_TICKET


@kernel
def fit(context: SearchContext, bot: BotState, world: World) -> int:
    """Takes a ticket that fits, if there is one, and gives it. The step's former choice comes first."""
    run = context.run
    step = step_at(world.steps, world.length)
    if step.actor == bot.seat:
        ticket = observation_at(bot.observations[step.observation :], 0).own_ticket
        return ticket if 0 <= ticket < step.tickets and take(context, bot, world, ticket) else NO_TICKET
    if step.tickets == 0:
        return NO_TICKET
    if step.action != NO_ACTION:
        ticket = min(step.ticket, step.tickets - 1)
        if take(context, bot, world, ticket) and run.action == step.action and run.picked == step.picked:
            return ticket
        ticket = _seek(context, world, step.action, step.picked)
        if take(context, bot, world, ticket):
            return ticket
    return _fit_afresh(context, bot, world)


@kernel
def keep_step(context: SearchContext, world: World, ticket: int) -> None:
    """Makes the step that was last taken a part of the world."""
    run = context.run
    step = step_at(world.steps, world.length)
    step.ticket = ticket
    step.action = run.action
    step.picked, step.revealed = run.picked, run.revealed
    step.is_hidden = step.tickets > 1 and secrecy_heard(run) == HIDDEN
    world.length += 1
    after = step_at(world.steps, world.length)
    after.observation = step.observation + (OBSERVATION_SIZE + run.length if run.length else 0)
    after.digest = run.digest
    after.withheld = step.withheld + run.withheld_length
    after.unreleased = run.unreleased
    after.actor = run.actor
    after.tickets = run.tickets
    after.split = run.split


@kernel
def extend(context: SearchContext, bot: BotState, world: World, remembered: int) -> int:
    """Plays on for as long as the world fits, repeating the choices of its first `remembered` steps."""
    while True:
        step = step_at(world.steps, world.length)
        if step.observation == bot.length:
            world.score = FITS
            return True
        world.score = _explained(bot, step) * _SCORE_A_WORD - 1
        world.got = world.wanted = 0
        if world.length >= remembered:
            step.action = NO_ACTION
        if world.length + 1 == world.window or context.halt:
            return False
        ticket = fit(context, bot, world)
        if ticket == NO_TICKET:
            return False
        keep_step(context, world, ticket)
        if context.run.length:
            observation = observation_at(bot.observations[step.observation :], 0)
            observation.action, observation.picked = step.action, step.picked
            observation.is_hidden = step.is_hidden
