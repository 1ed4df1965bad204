"""Runs a game between bots in native code. It alone holds the true position, and tells each bot what its seat sees."""

from __future__ import annotations

from interpreter.limits import STEPS_IN_A_TURN
from interpreter.lowered import OVER
from interpreter.native.advance import MOST_WORDS, PLENTY
from interpreter.native.intrinsics import below, by_address, copy, mixed, rows_of
from interpreter.native.kernels import Entry, Reals, Shared, Words, kernel
from interpreter.native.playouts import ENDLESS_TURN
from interpreter.streams import GOLDEN
from rulespec.bots.beliefs import believe
from rulespec.bots.desk import GREEDY, OUTSIDE, PERFECT, RANDOM, Desk, Mind, first_ticket, gauge, listen, play
from rulespec.bots.perfect import Chart, follow, perfect
from rulespec.bots.search import Tree, greedy, search
from rulespec.bots.worlds import FRAME, forget, witness

# Why the referee returned, besides 0 at the end of the game and the statuses of `playouts.py`.
ASKING, ADVISED, NEEDS_ROOM, HALTED = range(1, 5)
BEGIN, WITNESS, BELIEVE = range(3)


class Turn:
    """What is noted of each turn of a game that is watched. A real decision is one with several choices."""

    decisions: float
    choices: float
    out_of_turn: float
    weighed: float
    stakes: float
    leaders: float  # a set of seats


class Referee(Shared):
    tree: Tree
    chart: Chart
    is_charted: int
    keep_secrets: Entry
    gauges: Entry
    minds: Words
    keys: Words  # for chance, and then each seat
    streams: Words
    start: Words
    record: Words
    number: int
    max_turns: int
    is_new: int
    is_advising: int  # only says which ticket would be taken next
    script: Words  # tickets to take before anyone is asked
    cue: int
    script_length: int
    # The position
    actor: int
    tickets: int
    split: int
    turn: int
    steps: int  # in this turn
    ticket: int
    thoughts: int  # real decisions by bots that need positions to think from
    guesses: int  # those of them for which none was found
    # Watching
    is_watching: int
    turns: Reals
    turn_room: int
    active: int
    gauged: int
    measures: Reals
    offered: Words  # by action: at how many real decisions it was on offer beside another
    taken: Words


@by_address
def _mind(address: int) -> Mind:
    raise NotImplementedError


@rows_of(Turn)
def _turn(turns: Reals, index: int) -> Turn:
    raise NotImplementedError


@kernel
def keep_secrets(referee: Referee, mind: Mind, task: int) -> int:
    """An entry point of its own, so that a game without secrets need not compile it."""
    desk = referee.tree.desk
    if task == BEGIN:
        return forget(desk, mind, referee.record, referee.actor, referee.tickets, referee.split)
    if task == WITNESS:
        return witness(desk, mind, referee.record, referee.actor, referee.ticket)
    return believe(desk, mind)


@kernel
def _watch_turn(referee: Referee, desk: Desk) -> int:
    run = desk.run
    run.length = 0
    status = referee.gauges(referee.record, referee.record, run)
    referee.active, referee.gauged = run.words[0], referee.gauged + 1
    for measure in range(1, run.length):
        referee.measures[measure - 1] += run.words[measure]
    if gauge(desk, referee.record):
        best, leaders = -PLENTY, 0
        for seat in range(desk.players):
            if run.words[seat] > best:
                best, leaders = run.words[seat], 0
            leaders |= (run.words[seat] == best) << seat
        _turn(referee.turns, referee.turn).leaders = 1.0 * leaders
    return int(status)


@kernel
def _watch_decision(referee: Referee, desk: Desk) -> int:
    turn = _turn(referee.turns, referee.turn)
    turn.decisions += 1
    turn.choices += referee.tickets
    turn.out_of_turn += referee.actor != referee.active
    ticket = 0
    while ticket < referee.tickets:
        listen(desk, referee.record, desk.spare, ticket, 0)
        action = desk.run.action
        following = max(first_ticket(desk, referee.record, referee.tickets, action + 1), ticket + 1)
        if following - ticket < referee.tickets:
            referee.offered[action] += 1
            referee.taken[action] += (ticket <= referee.ticket) & (referee.ticket < following)
        ticket = following
    return 0


@kernel
def _move(referee: Referee, desk: Desk, source: Words, steps: int) -> int:
    if referee.is_charted and steps:
        follow(referee.chart, referee.ticket, referee.split)
    elif referee.is_charted:
        referee.chart.state = 0
    status = play(desk, source, referee.record, referee.ticket, steps, PLENTY, referee.max_turns)
    run = desk.run
    referee.steps = referee.steps + 1 if run.turns == referee.turn else 0
    referee.actor, referee.tickets, referee.split, referee.turn = run.actor, run.tickets, run.split, run.turns
    return status


@kernel
def _begin(referee: Referee, desk: Desk) -> int:
    referee.is_new, referee.turn, referee.thoughts, referee.guesses, referee.gauged = 0, -1, 0, 0, 0
    status = _move(referee, desk, referee.start, 0)
    for stream in range(desk.players + 1):
        referee.streams[stream] = mixed(referee.keys[stream] + referee.number * GOLDEN)
    for seat in range(desk.players):
        mind = _mind(referee.minds[seat])
        mind.decisions = 0
        if mind.world_count and not status:
            referee.keep_secrets(referee, mind, BEGIN)
    return status


@kernel
def _ready(referee: Referee, desk: Desk, mind: Mind) -> int:
    """Gives a bot its roots, and a stream that depends only on how many real decisions it has made."""
    desk.run.stream = mind.stream
    seed = referee.streams[mind.seat + 1] + mind.decisions * GOLDEN
    if not desk.has_secrets:
        mind.root_count = 1
        copy(mind.roots, referee.record, desk.size)
    elif mind.world_count and mind.believed != mind.length:
        mind.stream[0] = mixed(seed + 1)
        referee.keep_secrets(referee, mind, BELIEVE)
    mind.stream[0] = mixed(seed)
    return 0


@kernel
def _weigh(referee: Referee, stakes: float) -> int:
    if referee.is_watching:
        _turn(referee.turns, referee.turn).weighed += 1
        _turn(referee.turns, referee.turn).stakes += stakes
    return 0


@kernel
def _think(referee: Referee, tree: Tree, mind: Mind) -> int:
    desk = tree.desk
    if mind.kind == PERFECT:
        ticket = perfect(referee.chart, desk, mind, referee.record, referee.tickets)
        _weigh(referee, referee.chart.stakes)
        return ticket
    if not mind.root_count:
        return below(mind.stream, referee.tickets)
    play(desk, mind.roots, desk.spare, -1, 0, PLENTY, PLENTY)
    tree.turn = desk.run.turns
    if desk.side_by_side and gauge(desk, mind.roots):
        desk.par = desk.run.words[mind.seat]
    if mind.kind == GREEDY:
        return greedy(tree, mind, referee.tickets)
    ticket = search(tree, mind, referee.tickets, referee.is_watching)
    _weigh(referee, tree.stakes)
    return ticket


@kernel
def run_game(referee: Referee) -> int:
    """Plays on until the game ends or something is needed from outside."""
    desk = referee.tree.desk
    status = 0
    if referee.is_new:
        status = _begin(referee, desk)
    while not status and referee.actor != OVER:
        if referee.steps >= STEPS_IN_A_TURN:
            return ENDLESS_TURN
        if referee.is_watching and referee.turn >= referee.turn_room:
            return NEEDS_ROOM
        for seat in range(desk.players):
            mind = _mind(referee.minds[seat])
            if mind.world_count and mind.length + FRAME + MOST_WORDS > mind.room:
                return NEEDS_ROOM
        mind = _mind(referee.minds[max(referee.actor, 0)])
        is_real = (referee.actor >= 0) & (referee.tickets > 1)
        if is_real and mind.kind != RANDOM:
            _ready(referee, desk, mind)
        if referee.cue < referee.script_length:
            referee.ticket = referee.script[referee.cue]
            referee.cue += 1
        else:
            if not is_real or mind.kind == RANDOM:
                referee.ticket = 0
                if referee.actor < 0 or mind.kind == RANDOM:
                    referee.ticket = below(referee.streams[referee.actor + 1 :], referee.tickets)
            else:
                referee.thoughts += 1
                referee.guesses += (mind.root_count == 0) & (mind.world_count > 0)
                if mind.kind == OUTSIDE and mind.root_count:
                    return ASKING
                referee.ticket = _think(referee, referee.tree, mind)
            if referee.is_advising:
                return ADVISED
        if desk.halt:
            return HALTED
        mind.decisions += is_real
        if referee.is_watching and referee.turn and not referee.steps:
            status = _watch_turn(referee, desk)
        if referee.is_watching and is_real:
            _watch_decision(referee, desk)
        for seat in range(desk.players):
            if _mind(referee.minds[seat]).world_count:
                referee.keep_secrets(referee, _mind(referee.minds[seat]), WITNESS)
        if not status:
            status = _move(referee, desk, referee.record, 1)
    return status
