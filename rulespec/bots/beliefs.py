"""Finds positions that fit all that a seat has seen and heard, from nothing but that.

A *world* is a guess at the whole history, in which the seat would have noticed exactly what it did. Worlds are
extended step by step. When one no longer fits (a card is played that it had in the deck), one of its hidden steps is
changed and the rest replayed, until it fits again. So whatever follows from the rules is respected, with no
knowledge of cards or suits: a player who failed to follow suit holds none in any world.
"""

from __future__ import annotations

from interpreter.lowering.hearing import HEADING
from interpreter.native.advance import MOST_WORDS, Run  # noqa: F401 (kernels look up a field's class by name)
from interpreter.native.intrinsics import below, by_address, copy, row_size, rows_of
from interpreter.native.kernels import Shared, Words, kernel
from rulespec.bots.desk import Desk, Mind, listen, look, stride_through

_PROBES = 256
_LENIENT_ATTEMPTS = 200
_SIGN = -(1 << 63)
_FITS = 1 << 62
_EFFORT = 400  # the work that a search for worlds may take, for each simulation of the bot's budget
_LEAST_EFFORT = 300_000
_MOST_EFFORT = 10_000_000
_LAST_EFFORT = 4_000_000  # more, while no world fits at all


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
def _step(steps: Words, index: int) -> Step:
    raise NotImplementedError


@rows_of(Frame)
def _frame(words: Words, index: int) -> Frame:
    raise NotImplementedError


@by_address
def _world(address: int) -> World:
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
        world = _world(mind.worlds[number])
        copy(world.records, start, desk.size)
        step, world.length = _step(world.steps, 0), 0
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
        frame = _frame(mind.heard[mind.length :], 0)
        frame.length, frame.clue, frame.action = run.length, run.clue, -1
        frame.own_ticket = ticket if actor == mind.seat else -1
        copy(mind.heard[mind.length + FRAME :], run.words, run.length)
        mind.length, mind.digest = mind.length + FRAME + run.length, run.digest
    return 0


@kernel
def _agrees(desk: Desk, mind: Mind, world: World, at: int, words: int) -> int:
    """Whether the first words of a step are those of a frame. If not, the world's score is how near they came."""
    heard, length = mind.heard[at + FRAME :], _frame(mind.heard[at:], 0).length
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
    run, step = desk.run, _step(world.steps, world.length)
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
    run, low, high = desk.run, 0, _step(world.steps, world.length).tickets - 1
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
    run, step = desk.run, _step(world.steps, world.length)
    frame = _frame(mind.heard[step.frame :], 0)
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
def _extend(desk: Desk, mind: Mind, world: World, remembered: int) -> int:
    """Plays on for as long as the world fits, repeating the choices of its first `remembered` steps."""
    run = desk.run
    while True:
        step = _step(world.steps, world.length)
        if step.frame == mind.length:
            world.score = _FITS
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
        after = _step(world.steps, world.length)
        after.frame, after.digest = step.frame, run.digest
        after.actor, after.tickets, after.split = run.actor, run.tickets, run.split
        if run.length:
            frame = _frame(mind.heard[step.frame :], 0)
            frame.action, frame.picked, frame.is_hidden = step.action, step.picked, step.is_hidden
            after.frame += FRAME + run.length


@kernel
def _one_of(stream: Words, bits: int) -> int:
    if bits:
        for _skipped in range(below(stream, bits.bit_count())):
            bits &= bits - 1
    return bits & -bits


@kernel
def _suspect(mind: Mind, world: World, picked: int) -> int:
    """A hidden step to change, or -1: one that picked this or, for 0, something that has not come to light since."""
    manner, found, candidates, seen = below(mind.stream, 16), -1, 0, 0
    for back in range(world.length):
        number = world.length - 1 - back
        step = _step(world.steps, number)
        unseen = step.picked & (seen ^ -1)
        seen |= step.clue * (manner > 2)
        if step.actor == mind.seat or step.tickets < 2 or (manner and not step.is_hidden):
            continue
        if (picked and step.picked & picked) or (not picked and (unseen or not step.picked)):
            candidates += 1
            if below(mind.stream, candidates) == 0:
                found = number
            if manner & 1 and below(mind.stream, 2):
                return number
    return found


@kernel
def _exchange(step: Step, pair: int) -> int:
    if step.is_hidden and (step.picked & pair).bit_count() == 1:
        step.picked ^= pair
        return 1
    return 0


@kernel
def _change(mind: Mind, world: World, trial: World) -> int:
    """Exchanges one hidden pick for another, in a trial that has the world's choices. Gives the first step changed."""
    stream, manner = mind.stream, below(mind.stream, 8)
    old, new = _one_of(stream, world.got) * (manner < 6), _one_of(stream, world.wanted)
    frame = _step(world.steps, world.length).frame
    if not new and frame < mind.length:
        new = _one_of(stream, _frame(mind.heard[frame:], 0).clue)
    number = _suspect(mind, world, old)
    if number < 0:
        number, old = _suspect(mind, world, 0), 0
    if number < 0:
        return -1
    if not old:
        old = _one_of(stream, _step(world.steps, number).picked)
    if not new or manner == 4 or manner == 5 or manner == 7:
        other = _suspect(mind, world, 0)
        new = _one_of(stream, _step(world.steps, max(other, 0)).picked) * (below(stream, 3) > 0)
    if not old or not new or old == new:
        _step(trial.steps, number).action = -1
        return number
    # The new pick may have been made elsewhere too, and each may have been passed on since.
    reach, first = below(stream, 6), number
    partner = _suspect(mind, world, new)
    if reach == 0 or (reach == 1 and partner < 0):
        _exchange(_step(trial.steps, number), old | new)
    elif reach == 1:
        _exchange(_step(trial.steps, number), old | new)
        _exchange(_step(trial.steps, partner), (old | new) * (partner != number))
        first = min(number, partner)
    else:
        start = 0 if reach == 5 else number
        if partner >= 0 and reach > 2:
            start = min(start, partner)
        for later in range(start, world.length):
            if _exchange(_step(trial.steps, later), old | new):
                first = min(first, later)
    return first


@kernel
def _adopt(desk: Desk, world: World, source: World, first: int) -> int:
    count = source.length + 1 - first
    copy(world.steps[first * STEP :], source.steps[first * STEP :], count * STEP)
    copy(world.records[first * desk.size :], source.records[first * desk.size :], count * desk.size)
    world.length, world.score, world.got, world.wanted = source.length, source.score, source.got, source.wanted
    return 0


@kernel
def _vary(desk: Desk, mind: Mind, world: World, stuck: int) -> int:
    """Tries one change, and keeps it unless the world then fits less well. Gives the first step changed."""
    trial = _world(mind.worlds[mind.world_count])
    copy(trial.steps, world.steps, (world.length + 1) * STEP)
    first = _change(mind, world, trial)
    desk.work += 16 + (world.length >> 2)
    if first >= 0:
        trial.length = first
        copy(trial.records[first * desk.size :], world.records[first * desk.size :], desk.size)
        _extend(desk, mind, trial, world.length)
        if trial.score >= world.score or ((stuck & 63) == 63 and trial.length + 8 >= world.length):
            _adopt(desk, world, trial, first)
            return first
    return world.length


@kernel
def _cross(desk: Desk, mind: Mind, world: World) -> int:
    """Where a total is known, as of a hand, any one change breaks it. So digests are let pass, and then checked."""
    mind.is_lenient, earliest, frame = 1, world.length, _step(world.steps, world.length).frame
    _extend(desk, mind, world, 0)
    for _attempt in range(_LENIENT_ATTEMPTS):
        if _step(world.steps, world.length).frame == frame:
            earliest = min(earliest, _vary(desk, mind, world, 0))
    mind.is_lenient, remembered, world.length = 0, world.length, earliest
    return _extend(desk, mind, world, remembered)


@kernel
def _repair(desk: Desk, mind: Mind, world: World, effort: int) -> int:
    limit, stuck = desk.work + effort, 0
    _extend(desk, mind, world, 0)
    while world.score != _FITS and desk.work < limit and not desk.halt:
        if world.length + 1 == world.window:
            dropped = world.window >> 2
            world.length -= dropped
            copy(world.steps, world.steps[dropped * STEP :], (world.length + 1) * STEP)
            copy(world.records, world.records[dropped * desk.size :], (world.length + 1) * desk.size)
            _extend(desk, mind, world, 0)
        else:
            before = world.score
            if (stuck & 127) == 40:
                _cross(desk, mind, world)
            else:
                _vary(desk, mind, world, stuck)
            stuck = 0 if world.score > before else stuck + 1
    return int(world.score == _FITS)


@kernel
def believe(desk: Desk, mind: Mind) -> int:
    """Brings the worlds up to the seat's decision, and makes their positions its roots. There may be none."""
    effort = min(_LEAST_EFFORT + _EFFORT * mind.budget, _MOST_EFFORT)
    limit, fitting = desk.work + effort, 0
    while not fitting and desk.work < limit + _LAST_EFFORT and not desk.halt:
        for number in range(mind.world_count):
            share = max(limit - desk.work, 0) // (mind.world_count - number)
            if not fitting and desk.work < limit + _LAST_EFFORT:
                share = max(share, _LEAST_EFFORT >> 1)
            if _repair(desk, mind, _world(mind.worlds[number]), share):
                mind.worlds[number], mind.worlds[fitting] = mind.worlds[fitting], mind.worlds[number]
                fitting += 1
    mind.root_count = mind.world_count if fitting else 0
    for number in range(mind.root_count):
        world = _world(mind.worlds[number])
        if number >= fitting:
            _adopt(desk, world, _world(mind.worlds[below(mind.stream, fitting)]), 0)
            for _attempt in range(8):
                _vary(desk, mind, world, 0)
        copy(mind.roots[number * desk.size :], world.records[world.length * desk.size :], desk.size)
    mind.believed = mind.length
    return 0
