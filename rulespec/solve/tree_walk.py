"""Walks through every history of a game in native code, depth first, and keeps a hash of what each seat remembers."""

from __future__ import annotations

from rulespec_interpreter.backends.native.advance import MOST_WORDS, AdvanceCall
from rulespec_interpreter.backends.native.intrinsics import copy, mixed, row_size, rows_of
from rulespec_interpreter.backends.native.kernels import Entry, Flags, Indices, Reals, Shared, Words, kernel
from rulespec_interpreter.backends.streams import GOLDEN
from rulespec_interpreter.lowered import CHANCE, OVER
from rulespec_interpreter.running.machine import ENDING, FIRST, PAYOFFS

LONGEST_HISTORY = 10_000  # steps
NO_STEP = -1  # the ticket that leads to the root
NEEDS_ROOM, TOO_LONG, TOO_MUCH_HEARD = range(1, 4)  # why a walk stopped, besides 0 and the statuses of `Advance`
LEAF_ENDING, LEAF_FIRST_MOVER, LEAF_PAYOFFS = range(3)  # the columns of `leaves`

_LABEL_MASK = (1 << 31) - 1


class SeatMemory:
    """What one seat has of the history in hand."""

    known: int  # a hash of all that it has seen, heard and chosen
    digest: int  # of its view
    withheld: int  # a hash of what a `together` has yet to tell it
    unreleased: int  # the number of those words


class WalkFrame:
    """A node on the way to the one in hand."""

    child: int  # the next to visit
    end: int
    steps: int  # from the start


class TreeWalk(Shared):
    """A node is an ending, or a step with several tickets. Its children are neighbours, and come after it."""

    advance: Entry
    view: Entry
    outcomes: Entry  # at a draw among equal copies, lists for each ticket whether it is the first of its outcome
    merges_draws: int
    run: AdvanceCall
    size: int  # of a record, in words
    players: int
    has_payoffs: int
    # The way to the node in hand, with a row for each depth
    depth: int
    depth_room: int  # in `records`
    frames: Words
    records: Words
    memories: Words
    before: Words
    # Nodes
    count: int
    room: int
    parents: Indices
    firsts: Indices  # the first child or, for an ending, the row of `leaves`
    widths: Indices
    actors: Flags
    tickets: Indices  # the first that leads here from the parent
    labels: Indices  # a hash of the action and the picks of that ticket
    odds: Reals  # that chance leads here
    keys: Words  # what the actor remembers
    leaf_count: int
    leaves: Indices
    # Steps with one ticket
    histories: int  # these and the nodes
    forced_count: int
    forced_room: int
    forced_keys: Words


MEMORY_SIZE = row_size(SeatMemory)
memory_at = rows_of(SeatMemory)
frame_at = rows_of(WalkFrame)


@kernel
def _folded(so_far: int, words: Words, start: int, stop: int) -> int:
    for position in range(start, stop):
        so_far = mixed(so_far + GOLDEN + words[position])
    return so_far


@kernel
def _hear(run: AdvanceCall, memory: SeatMemory) -> None:
    """Withheld words are remembered from the step that releases them, which tells nothing of when they were said."""
    memory.known = _folded(memory.known, run.words, 0, run.length)
    released = 0
    if run.unreleased < memory.unreleased + run.withheld_length:
        released = run.withheld_length - run.unreleased
        memory.known = mixed(memory.known + _folded(memory.withheld, run.withheld_words, 0, released))
        memory.withheld = 0
    memory.withheld = _folded(memory.withheld, run.withheld_words, released, run.withheld_length)
    memory.unreleased = run.unreleased


@kernel
def _take(walk: TreeWalk, record: Words, memories: Words, actor: int, ticket: int) -> int:
    """Takes one step, in place, for each seat to notice. One that a seat cannot notice leaves its memory as it was."""
    run = walk.run
    copy(walk.before, record, walk.size)
    for seat in range(walk.players):
        memory = memory_at(memories, seat)
        run.ticket = ticket
        run.listener = seat
        run.steps = ticket != NO_STEP
        run.unreleased = memory.unreleased
        run.length = run.withheld_length = run.picked = run.digest = 0
        status = walk.advance(walk.before, record, run)
        if status or run.actor == OVER:
            return int(status)
        if max(run.length, run.withheld_length) > MOST_WORDS:
            return TOO_MUCH_HEARD
        is_noticed = run.length > 0 or actor == seat or run.actor == seat
        _hear(run, memory)
        status = walk.view(record, record, run)
        if status:
            return int(status)
        if actor == seat:
            memory.known = mixed(memory.known + GOLDEN + ticket)
        if is_noticed or run.digest != memory.digest:
            memory.digest = run.digest
            memory.known = mixed(memory.known + run.digest + (run.tickets if run.actor == seat else 0))
    return 0


@kernel
def _add_leaf(walk: TreeWalk, node: int, record: Words) -> None:
    run = walk.run
    leaf = walk.leaves[walk.leaf_count * (LEAF_PAYOFFS + walk.players) :]
    leaf[LEAF_ENDING] = record[ENDING]
    leaf[LEAF_FIRST_MOVER] = record[walk.size + FIRST]
    for seat in range(walk.players):
        by_result = 2 * (run.winners >> seat & 1) + (run.drawn >> seat & 1) - 1
        leaf[LEAF_PAYOFFS + seat] = record[PAYOFFS + seat] if walk.has_payoffs else by_result
    walk.firsts[node] = walk.leaf_count
    walk.widths[node] = 0
    walk.leaf_count += 1


@kernel
def _add_children(walk: TreeWalk, node: int, record: Words) -> None:
    """Tickets that are one outcome share a child."""
    run = walk.run
    run.length = 0
    if walk.merges_draws and run.actor == CHANCE:
        walk.outcomes(record, record, run)
    lists_outcomes = 0 < run.length <= MOST_WORDS
    share = walk.odds[node] / run.tickets if run.actor == CHANCE else walk.odds[node]
    walk.firsts[node] = walk.count
    ticket = 0
    while ticket < run.tickets:
        end = ticket + 1
        if run.split:
            end = run.tickets if ticket else run.split
        while lists_outcomes and end < run.tickets and not run.words[end]:
            end += 1
        walk.parents[walk.count] = node
        walk.tickets[walk.count] = ticket
        walk.odds[walk.count] = share * (end - ticket)
        walk.count += 1
        ticket = end
    walk.widths[node] = walk.count - walk.firsts[node]


@kernel
def _visit(walk: TreeWalk, frame: WalkFrame) -> int:
    """Plays to the frame's next child. If that needs room, it can be done again."""
    run = walk.run
    node = frame.child
    record = walk.records[(walk.depth + 1) * walk.size :]
    copy(record, walk.records[walk.depth * walk.size :], walk.size)
    memory_words = walk.players * MEMORY_SIZE
    memories = walk.memories[(walk.depth + 1) * memory_words :]
    copy(memories, walk.memories[walk.depth * memory_words :], memory_words)
    status = _take(walk, record, memories, walk.actors[walk.parents[node]], walk.tickets[node])
    walk.labels[node] = mixed(mixed(run.action + GOLDEN) + run.picked) & _LABEL_MASK
    steps = frame.steps + 1
    while not status and run.actor != OVER and run.tickets == 1 and steps < LONGEST_HISTORY:
        if run.actor != CHANCE:
            walk.forced_keys[walk.forced_count] = memory_at(memories, run.actor).known
            walk.forced_count += 1
        status = _take(walk, record, memories, run.actor, 0)
        steps += 1
    if status:
        return status
    if steps >= LONGEST_HISTORY:
        return TOO_LONG
    if run.actor != OVER and walk.count + (2 if run.split else run.tickets) > walk.room:
        return NEEDS_ROOM
    frame.child += 1
    walk.histories += steps - frame.steps
    walk.actors[node] = run.actor
    if run.actor == OVER:
        _add_leaf(walk, node, record)
        return 0
    if run.actor != CHANCE:
        walk.keys[node] = memory_at(memories, run.actor).known
    walk.depth += 1
    deeper = frame_at(walk.frames, walk.depth)
    deeper.child = walk.count
    _add_children(walk, node, record)
    deeper.end = walk.count
    deeper.steps = steps
    return 0


@kernel
def walk_on(walk: TreeWalk, histories: int) -> int:
    """Until so many histories are found, or the depth is -1 because all are."""
    while walk.depth >= 0 and walk.histories < histories:
        frame = frame_at(walk.frames, walk.depth)
        if frame.child == frame.end:
            walk.depth -= 1
        elif walk.depth + 1 >= walk.depth_room or walk.forced_count + LONGEST_HISTORY > walk.forced_room:
            return NEEDS_ROOM
        else:
            status = _visit(walk, frame)
            if status:
                return status
    return 0
