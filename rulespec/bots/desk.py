"""What a bot thinks with: the compiled game, scratch space, and its own knowledge. The true position is not here."""

from __future__ import annotations

from interpreter.lowered import OVER
from interpreter.lowering.hearing import NOBODY
from interpreter.native.advance import PLENTY, Run
from interpreter.native.intrinsics import below
from interpreter.native.kernels import Entry, Reals, Shared, Words, kernel
from interpreter.native.playouts import CAPPED

RANDOM, GREEDY, SEARCH, PERFECT, OUTSIDE = range(5)

_CALL_WORK = 3  # a call costs about as much as so many steps
_SUREST = 0.45  # a lead in `progress` is worth at most this much more than a draw


class Desk(Shared):
    """Shared by the bots of one game, who think one at a time."""

    advance: Entry
    view: Entry
    progress: Entry
    run: Run
    size: int  # of a record, in words
    players: int
    has_secrets: int
    has_progress: int
    horizon: int  # the turns after which a playout is cut off
    patience: int  # the steps after which it is, at the latest
    spread: float  # a typical lead in `progress`
    side_by_side: int  # everyone's progress is the same, so it is compared with `par`
    par: int
    work: int  # steps played so far, as a measure of time that repeats
    record: Words
    spare: Words
    scores: Reals  # by seat, after a playout


class Mind(Shared):
    """One seat's bot. `roots` are the positions that it thinks from, each of which fits all that the seat knows."""

    kind: int
    seat: int
    budget: int
    forbidden: int
    stream: Words
    roots: Words
    root_count: int
    decisions: int
    # In a game with secrets
    heard: Words  # a frame for each step that the seat noticed
    length: int
    room: int
    digest: int
    believed: int  # the length at which the roots were found
    is_lenient: int
    worlds: Words
    world_count: int


@kernel
def play(desk: Desk, source: Words, target: Words, ticket: int, steps: int, most: int, max_turns: int) -> int:
    """Makes a choice, and plays on at random."""
    run = desk.run
    run.ticket, run.steps, run.most, run.max_turns, run.listener = ticket, steps, most, max_turns, NOBODY
    status = desk.advance(source, target, run)
    desk.work += steps - run.steps + _CALL_WORK
    return int(status)


@kernel
def listen(desk: Desk, source: Words, target: Words, ticket: int, seat: int) -> int:
    """Makes one choice, and notes what a seat hears of it."""
    run = desk.run
    run.ticket, run.steps, run.most, run.max_turns, run.listener = ticket, 1, PLENTY, PLENTY, seat
    run.length, run.clue, run.picked, run.veiled = 0, 0, 0, 0
    desk.work += 2 * _CALL_WORK
    return int(desk.advance(source, target, run))


@kernel
def look(desk: Desk, record: Words, seat: int) -> int:
    """Adds what a seat sees to what it heard, and gives the digest of the view."""
    run = desk.run
    run.listener, run.digest = seat, 0
    desk.view(record, record, run)
    desk.work += 2 * _CALL_WORK
    return run.digest


@kernel
def first_ticket(desk: Desk, record: Words, tickets: int, action: int) -> int:
    """The first ticket of this action or a later one."""
    low, high = 0, tickets
    while low < high:
        middle = (low + high) >> 1
        listen(desk, record, desk.spare, middle, 0)
        if desk.run.action < action:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def stride_through(stream: Words, count: int) -> int:
    """A random stride that visits every number below `count` once, going round."""
    while True:
        stride = 1 + below(stream, count)
        one, other = stride, count
        while other:
            one, other = other, one % other
        if one == 1:
            return stride


@kernel
def gauge(desk: Desk, record: Words) -> int:
    """Lists each seat's `progress` in the run's words, if it can be worked out."""
    desk.run.length = 0
    desk.work += _CALL_WORK
    if desk.has_progress:
        return int(not desk.progress(record, record, desk.run))
    return 0


@kernel
def score_result(desk: Desk, winners: int, drawn: int) -> int:
    for seat in range(desk.players):
        desk.scores[seat] = (winners >> seat & 1) + 0.5 * (drawn >> seat & 1)
    return 0


@kernel
def score(desk: Desk, record: Words, status: int) -> int:
    """Scores the position at which play stopped. One that hit a hole in the rules counts as a draw."""
    run = desk.run
    is_over = (status == 0) & (run.actor == OVER)
    score_result(desk, run.winners * is_over, run.drawn if is_over else -1)
    if status < CAPPED or (is_over and not desk.side_by_side) or not gauge(desk, record):
        return 0
    for seat in range(desk.players):
        best, total = -PLENTY, 0
        for rival in range(desk.players):
            if rival != seat:
                best, total = max(best, run.words[rival]), total + run.words[rival]
        # Both the leader and the field matter.
        lead = run.words[seat] - 0.5 * best - 0.5 * total / max(desk.players - 1, 1)
        if desk.side_by_side:
            lead = 1.0 * (run.words[seat] - desk.par)
        standing = 0.5 + _SUREST * lead / (abs(lead) + desk.spread)
        # With nobody to beat, a better score counts even when the result is the same.
        desk.scores[seat] = 0.5 * (desk.scores[seat] + standing) if desk.side_by_side else standing
    return 0
