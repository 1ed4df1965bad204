"""What a seat has noticed, and *worlds*: guesses at the whole history, in which it would have noticed the same."""

from __future__ import annotations

from interpreter.lowering.hearing import HEADING
from interpreter.native.advance import MOST_WORDS
from interpreter.native.intrinsics import below, by_address, copy, row_size, rows_of
from interpreter.native.kernels import Shared, Words, kernel
from rulespec.bots.desk import Desk, Mind, listen, look, stride_through

_PROBES = 256
_SIGN = -(1 << 63)
FITS = 1 << 62


class Frame:
    """What a seat noticed of one step. Its words follow. `action` and `picked` are how some world explained it."""

    length: int
    clue: int
    own_ticket: int
    action: int
    picked: int
    is_hidden: int


class Step:
    """A position in a world, and the choice made there. On a replay, that choice is made again if it can be."""

    frame: int  # the next that is to be explained
    digest: int
    actor: int
    tickets: int
    split: int
    ticket: int
    action: int  # negative if no choice has been made
    picked: int
    clue: int
    is_hidden: int


FRAME, STEP = row_size(Frame), row_size(Step)


class World(Shared):
    """Only the last `window` steps are kept. `got` and `wanted` are the bits by which it first failed to fit."""

    steps: Words
    records: Words
    window: int
    length: int
    score: int
    got: int
    wanted: int


@rows_of(Step)
def step_at(steps: Words, index: int) -> Step:
    raise NotImplementedError


@rows_of(Frame)
def frame_at(words: Words, index: int) -> Frame:
    raise NotImplementedError


@by_address
def world_at(address: int) -> World:
    raise NotImplementedError


@kernel
def _finish_words(desk: Desk, record: Words, seat: int, digest: int) -> int:
    """Adds the view after a step to what was heard of it. A step that the seat cannot notice has no words."""
    run = desk.run
    is_silent = run.length == 0
    if look(desk, record, seat) == digest and is_silent and run.actor != seat:
        run.length = 0
        return 0
    run.length = min(run.length, MOST_WORDS - 1) + 1
    run.words[run.length - 1] = HEADING << 48 | (run.digest + run.tickets * (run.actor == seat)) & (1 << 48) - 1
    return 0


@kernel
def forget(desk: Desk, mind: Mind, start: Words, actor: int, tickets: int, split: int) -> int:
    """Begins a game."""
    mind.length, mind.believed, mind.digest = 0, -1, look(desk, start, mind.seat)
    for number in range(mind.world_count):
        world = world_at(mind.worlds[number])
        copy(world.records, start, desk.size)
        step, world.length = step_at(world.steps, 0), 0
        step.frame, step.digest, step.actor, step.tickets, step.split = 0, mind.digest, actor, tickets, split
    return 0


@kernel
def witness(desk: Desk, mind: Mind, record: Words, actor: int, ticket: int) -> int:
    """Notes what the seat learns of a true step. This is the only way in which the game reaches its bot."""
    run = desk.run
    if listen(desk, record, desk.spare, ticket, mind.seat):
        return 0
    _finish_words(desk, desk.spare, mind.seat, mind.digest)
    if run.length or actor == mind.seat:
        frame = frame_at(mind.heard[mind.length :], 0)
        frame.length, frame.clue, frame.action = run.length, run.clue, -1
        frame.own_ticket = ticket if actor == mind.seat else -1
        copy(mind.heard[mind.length + FRAME :], run.words, run.length)
        mind.length, mind.digest = mind.length + FRAME + run.length, run.digest
    return 0


@kernel
def _agrees(desk: Desk, mind: Mind, world: World, at: int, words: int) -> int:
    """Whether the first words of a step are those of a frame. If not, the world's score is how near they came."""
    heard, length = mind.heard[at + FRAME :], frame_at(mind.heard[at:], 0).length
    for position in range(words):
        got, wanted = desk.run.words[position], heard[position] if position < length else HEADING << 48
        if got != wanted:
            if got >> 48 == HEADING or wanted >> 48 == HEADING:
                got, wanted = -1, -1
            nearness = (at + position) * 128 + 64 - (got ^ wanted).bit_count()
            if nearness > world.score:
                world.score, world.got, world.wanted = nearness, got & (wanted ^ -1), wanted & (got ^ -1)
            return 0
    return 1


@kernel
def _take(desk: Desk, mind: Mind, world: World, ticket: int) -> int:
    """Tries a ticket for the world's next step. If that fits, the position after it is written, but not yet kept."""
    run, step = desk.run, step_at(world.steps, world.length)
    source = world.records[world.length * desk.size :]
    if listen(desk, source, source[desk.size :], ticket, mind.seat):
        return 0
    if run.length < MOST_WORDS and not _agrees(desk, mind, world, step.frame, run.length):
        return 0
    _finish_words(desk, source[desk.size :], mind.seat, step.digest)
    return _agrees(desk, mind, world, step.frame, run.length - mind.is_lenient)


@kernel
def _seek(desk: Desk, world: World, action: int, picked: int) -> int:
    """The ticket of a choice, or one near it. Tickets run by action, then by the number and the order of the picks."""
    run, low, high = desk.run, 0, step_at(world.steps, world.length).tickets - 1
    while low < high:
        middle = (low + high) >> 1
        listen(desk, world.records[world.length * desk.size :], desk.spare, middle, 0)
        is_before = run.picked ^ _SIGN < picked ^ _SIGN
        if action >= 0 and run.action != action:
            is_before = run.action < action
        elif run.picked.bit_count() != picked.bit_count():
            is_before = run.picked.bit_count() < picked.bit_count()
        elif run.picked == picked:
            return middle
        low, high = middle + 1 if is_before else low, high if is_before else middle
    return low


@kernel
def _fit(desk: Desk, mind: Mind, world: World) -> int:
    """Takes a ticket that fits, and gives it, or -1."""
    run, step = desk.run, step_at(world.steps, world.length)
    frame = frame_at(mind.heard[step.frame :], 0)
    if step.actor == mind.seat:
        if frame.own_ticket >= 0 and frame.own_ticket < step.tickets and _take(desk, mind, world, frame.own_ticket):
            return frame.own_ticket
        return -1
    if step.tickets == 0:
        return -1
    if step.action >= 0:
        ticket = min(step.ticket, step.tickets - 1)
        if _take(desk, mind, world, ticket) and run.action == step.action and run.picked == step.picked:
            return ticket
        ticket = _seek(desk, world, step.action, step.picked)
        if _take(desk, mind, world, ticket):
            return ticket
    ticket, stride, probes = below(mind.stream, step.tickets), stride_through(mind.stream, step.tickets), step.tickets
    if step.split:
        probes = 2
    elif step.tickets > 8 and frame.action >= 0 and not frame.is_hidden:
        known = _seek(desk, world, frame.action, frame.picked)
        if _take(desk, mind, world, known):
            return known
    for probe in range(probes):
        if probe == _PROBES:
            known = _seek(desk, world, frame.action, frame.picked if frame.action >= 0 else frame.clue)
            if _take(desk, mind, world, known):
                return known
            if frame.action >= 0:
                break
        if _take(desk, mind, world, ticket):
            return ticket
        other_outcome = step.split if ticket < step.split else 0
        ticket = other_outcome if step.split else (ticket + stride) % step.tickets
    return -1


@kernel
def extend(desk: Desk, mind: Mind, world: World, remembered: int) -> int:
    """Plays on for as long as the world fits, repeating the choices of its first `remembered` steps."""
    run = desk.run
    while True:
        step = step_at(world.steps, world.length)
        if step.frame == mind.length:
            world.score = FITS
            return 1
        world.score, world.got, world.wanted = step.frame * 128 - 1, 0, 0
        if world.length >= remembered:
            step.action = -1
        if world.length + 1 == world.window or desk.halt:
            return 0
        ticket = _fit(desk, mind, world)
        if ticket < 0:
            return 0
        step.ticket, step.action, step.picked, step.clue = ticket, run.action, run.picked, run.clue
        step.is_hidden = run.veiled & ((run.picked == 0) | (run.picked & (run.clue ^ -1) != 0)) & (step.tickets > 1)
        world.length += 1
        after = step_at(world.steps, world.length)
        after.frame, after.digest = step.frame, run.digest
        after.actor, after.tickets, after.split = run.actor, run.tickets, run.split
        if run.length:
            frame = frame_at(mind.heard[step.frame :], 0)
            frame.action, frame.picked, frame.is_hidden = step.action, step.picked, step.is_hidden
            after.frame += FRAME + run.length
