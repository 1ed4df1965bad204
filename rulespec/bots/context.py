"""What a bot thinks with: the compiled game, scratch space, and its own knowledge. The true position is not here."""

from __future__ import annotations

from interpreter.lowered import OVER
from interpreter.lowering.hearing import NO_LISTENER
from interpreter.native.advance import UNLIMITED, AdvanceCall
from interpreter.native.intrinsics import below
from interpreter.native.kernels import Entry, Reals, Shared, Words, kernel
from interpreter.native.playouts import CAPPED

RANDOM, GREEDY, SEARCH, PERFECT, OWN = range(5)

_CALL_WORK = 3  # a call costs about as much as so many steps
_LARGEST_EDGE = 0.45  # a lead in `progress` is worth at most this much more than a draw


class SearchContext(Shared):
    """Shared by the bots of one game, who think one at a time."""

    advance: Entry
    view: Entry
    progress: Entry
    run: AdvanceCall
    size: int  # of a record, in words
    players: int
    has_secrets: int
    has_progress: int
    horizon: int  # the turns after which a playout is cut off
    playout_steps: int  # the steps after which it is, at the latest
    spread: float  # a typical lead in `progress`
    is_cooperative: int  # everyone's progress is the same, so it is compared with `baseline`
    baseline: int
    work: int  # steps played so far, as a measure of time that repeats
    record: Words
    scratch: Words
    scores: Reals  # by seat, after a playout


class BotState(Shared):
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
    observations: Words  # one for each step that the seat noticed
    length: int
    room: int
    digest: int
    updated_at: int  # the length at which the roots were found
    is_lenient: int
    worlds: Words
    world_count: int


@kernel
def play(
    context: SearchContext, source: Words, target: Words, ticket: int, steps: int, most: int, max_turns: int
) -> int:
    """Makes a choice, and plays on at random."""
    run = context.run
    run.ticket, run.steps, run.max_tickets, run.max_turns, run.listener = ticket, steps, most, max_turns, NO_LISTENER
    status = context.advance(source, target, run)
    context.work += steps - run.steps + _CALL_WORK
    return int(status)


@kernel
def listen(context: SearchContext, source: Words, target: Words, ticket: int, seat: int) -> int:
    """Makes one choice, and notes what a seat hears of it."""
    run = context.run
    run.ticket, run.steps, run.max_tickets, run.max_turns, run.listener = ticket, 1, UNLIMITED, UNLIMITED, seat
    run.length, run.revealed, run.picked, run.was_hidden = 0, 0, 0, 0
    context.work += 2 * _CALL_WORK
    return int(context.advance(source, target, run))


@kernel
def look(context: SearchContext, record: Words, seat: int) -> int:
    """Adds what a seat sees to what it heard, and gives the digest of the view."""
    run = context.run
    run.listener, run.digest = seat, 0
    context.view(record, record, run)
    context.work += 2 * _CALL_WORK
    return run.digest


@kernel
def first_ticket(context: SearchContext, record: Words, tickets: int, action: int) -> int:
    """The first ticket of this action or a later one."""
    low, high = 0, tickets
    while low < high:
        middle = (low + high) >> 1
        listen(context, record, context.scratch, middle, 0)
        if context.run.action < action:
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
def read_progress(context: SearchContext, record: Words) -> int:
    """Lists each seat's `progress` in the run's words, if it can be worked out."""
    context.run.length = 0
    context.work += _CALL_WORK
    if context.has_progress:
        return int(not context.progress(record, record, context.run))
    return 0


@kernel
def score_result(context: SearchContext, winners: int, drawn: int) -> int:
    for seat in range(context.players):
        context.scores[seat] = (winners >> seat & 1) + 0.5 * (drawn >> seat & 1)
    return 0


@kernel
def score(context: SearchContext, record: Words, status: int) -> int:
    """Scores the position at which play stopped. One that hit a hole in the rules counts as a draw."""
    run = context.run
    is_over = (status == 0) & (run.actor == OVER)
    score_result(context, run.winners * is_over, run.drawn if is_over else -1)
    if status < CAPPED or (is_over and not context.is_cooperative) or not read_progress(context, record):
        return 0
    for seat in range(context.players):
        best, total = -UNLIMITED, 0
        for rival in range(context.players):
            if rival != seat:
                best, total = max(best, run.words[rival]), total + run.words[rival]
        # Both the leader and the field matter.
        lead = run.words[seat] - 0.5 * best - 0.5 * total / max(context.players - 1, 1)
        if context.is_cooperative:
            lead = 1.0 * (run.words[seat] - context.baseline)
        standing = 0.5 + _LARGEST_EDGE * lead / (abs(lead) + context.spread)
        # With nobody to beat, a better score counts even when the result is the same.
        context.scores[seat] = 0.5 * (context.scores[seat] + standing) if context.is_cooperative else standing
    return 0
