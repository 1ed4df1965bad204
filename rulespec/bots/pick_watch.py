"""Notes which things each seat is offered and takes, and runs the experiment that withholds or forces them.

In the experiment, lots are drawn for each seat and thing. One that is *withheld* is barred from the moment at which the
bot first wants it. One that is *forced* must be taken when it is first on offer. Until those moments, a game is the
same whichever lot was drawn, so seats that reached them can fairly be compared. One that is *urged* must be taken once
in every turn in which it can be.
"""

from __future__ import annotations

import numpy as np

from rulespec.bots.context import MOST_LISTED, SearchContext
from rulespec.bots.model import model_of
from rulespec.bots.pickables import LOTS, Lots, count_things, families_of, numbering
from rulespec.interface.game import Game, once_per_game
from rulespec_interpreter.backends.native.advance import MOST_WORDS, Question
from rulespec_interpreter.backends.native.compiler import Compiled
from rulespec_interpreter.backends.native.intrinsics import copy, mixed, row_size, rows_of
from rulespec_interpreter.backends.native.kernels import Entry, Shared, Words, compiled, kernel
from rulespec_interpreter.backends.streams import GOLDEN
from rulespec_interpreter.graph.things import NONE
from rulespec_interpreter.lowering.pick_listing import END_OF_CHOICE, pick_listing

FREE, WITHHELD, FORCED, URGED = range(4)
# What the game loop asks for
BEGIN, LIST, INTERVENE, NOTE_CHOICE = range(4)


class PickRecord:
    """One seat's dealings with one thing, in one game."""

    thing: int
    seat: int
    lot: int
    offers: int
    takes: int
    turns: int  # at which it was taken, added up
    last_offer: int  # the number of the decision
    last_turn: int  # in which it was taken
    was_wanted: int
    # The score that the bot expected when the thing was first on offer, and when it was first wanted, in `LOTS`
    expected_at_offer: int
    expected_at_want: int


class PickWatch(Shared):
    """`watch_picks` is an entry point of its own, so that a game that is not watched need not compile it."""

    watch_picks: Entry
    listing: Entry
    things: int
    withholding: Words  # by thing, its chances in `LOTS`
    forcing: Words
    urged_by: Words  # by thing, the one with whose forcing it is urged, or NONE
    seed: int
    records: Words
    record_count: int
    record_numbers: Words  # by seat and thing; they count from 1
    # The decision in hand
    decision: int
    seat: int
    turn: int
    tickets: int  # 0 once the choice is made
    listed: Words
    length: int  # of that; 0 if the decision picks no things, or has too many choices to list


_record_at = rows_of(PickRecord)


@once_per_game
def _listing_of(game: Game) -> Compiled:
    model = model_of(game)
    return Question(model.program, pick_listing(model.lowering, numbering(families_of(game)))).compile()


def new_watch(game: Game, lots: Lots) -> PickWatch:
    watch = PickWatch()
    watch.watch_picks = compiled(watch_picks)
    watch.listing = _listing_of(game)
    watch.things = count_things(families_of(game))
    watch.withholding = np.array(lots.withholding or [0] * watch.things, np.int64)
    watch.forcing = np.array(lots.forcing or [0] * watch.things, np.int64)
    urged_by = {use: taking for taking, use in lots.urging}
    watch.urged_by = np.array([urged_by.get(thing, NONE) for thing in range(watch.things)], np.int64)
    watch.records = np.zeros((game.players * watch.things, row_size(PickRecord)), np.int64)
    watch.record_numbers = np.zeros(game.players * watch.things, np.int64)
    watch.listed = np.zeros(MOST_WORDS, np.int64)
    return watch


@kernel
def _row_of(watch: PickWatch, thing: int) -> int:
    """Of the deciding seat's record; -1 if it has none yet."""
    return int(watch.record_numbers[watch.seat * watch.things + thing]) - 1


@kernel
def _begin(watch: PickWatch) -> None:
    for number in range(watch.record_count):
        record = _record_at(watch.records, number)
        watch.record_numbers[record.seat * watch.things + record.thing] = 0
    watch.record_count = watch.decision = watch.tickets = 0


@kernel
def _is_forced(watch: PickWatch, thing: int) -> int:
    if thing == NONE or _row_of(watch, thing) < 0:
        return False
    return _record_at(watch.records, _row_of(watch, thing)).lot == FORCED


@kernel
def _add_record(watch: PickWatch, thing: int) -> None:
    slot = watch.seat * watch.things + thing
    record = _record_at(watch.records, watch.record_count)
    watch.record_count += 1
    watch.record_numbers[slot] = watch.record_count
    record.thing = thing
    record.seat = watch.seat
    record.offers = record.takes = record.turns = record.last_offer = 0
    record.was_wanted = record.expected_at_offer = record.expected_at_want = 0
    record.last_turn = -1
    drawn = mixed(watch.seed + slot * GOLDEN) & LOTS - 1
    record.lot = FREE
    if _is_forced(watch, watch.urged_by[thing]):
        record.lot = URGED
    elif drawn < watch.withholding[thing]:
        record.lot = WITHHELD
    elif drawn >= LOTS - watch.forcing[thing]:
        record.lot = FORCED


@kernel
def _bar(watch: PickWatch, context: SearchContext, forced: int) -> None:
    """Bars the choices that lack the forced thing or, without one, those with a withheld one; but never all."""
    ticket = context.barred = 0
    has_forced = has_withheld = False
    for position in range(watch.length):
        thing = watch.listed[position]
        if thing == END_OF_CHOICE:
            is_barred = has_withheld if forced == NONE else not has_forced
            context.is_barred[ticket] = is_barred
            context.barred += is_barred
            ticket += 1
            has_forced = has_withheld = False
        else:
            record = _record_at(watch.records, _row_of(watch, thing))
            has_forced = has_forced or thing == forced
            has_withheld = has_withheld or (record.lot == WITHHELD and record.was_wanted == 1)
    if context.barred == watch.tickets:
        context.barred = 0


@kernel
def _list(watch: PickWatch, context: SearchContext, position: Words) -> None:
    run = context.run
    run.length = watch.length = context.barred = 0
    watch.decision += 1
    if watch.tickets > MOST_LISTED or watch.listing(position, position, run) or run.length > MOST_WORDS:
        return
    context.work += watch.tickets
    watch.length = run.length
    copy(watch.listed, run.words, run.length)
    for place in range(watch.length):
        thing = watch.listed[place]
        if thing != END_OF_CHOICE:
            if _row_of(watch, thing) < 0:
                _add_record(watch, thing)
            record = _record_at(watch.records, _row_of(watch, thing))
            record.offers += record.last_offer != watch.decision
            record.last_offer = watch.decision
    _bar(watch, context, NONE)


@kernel
def _start_of(watch: PickWatch, ticket: int) -> int:
    """Where a choice's things are listed."""
    position = 0
    while ticket:
        ticket -= watch.listed[position] == END_OF_CHOICE
        position += 1
    return position


@kernel
def _intervene(watch: PickWatch, context: SearchContext, ticket: int) -> None:
    """Given what the bot would choose, bars what the lots say. If that choice is barred, the bot must think again."""
    expected = int(context.expected * LOTS)
    forced = NONE
    for position in range(watch.length):
        thing = watch.listed[position]
        if thing != END_OF_CHOICE:
            record = _record_at(watch.records, _row_of(watch, thing))
            if record.offers == 1 and not record.expected_at_offer:
                record.expected_at_offer = expected
            if (record.lot == FORCED and not record.takes) or (record.lot == URGED and record.last_turn != watch.turn):
                forced = thing
    position = _start_of(watch, ticket)
    while forced == NONE and watch.listed[position] != END_OF_CHOICE:
        record = _record_at(watch.records, _row_of(watch, watch.listed[position]))
        if not record.was_wanted:
            record.was_wanted = True
            record.expected_at_want = expected
        position += 1
    _bar(watch, context, forced)


@kernel
def _note_choice(watch: PickWatch, ticket: int) -> None:
    position = _start_of(watch, ticket)
    while watch.listed[position] != END_OF_CHOICE:
        record = _record_at(watch.records, _row_of(watch, watch.listed[position]))
        record.takes += 1
        record.turns += watch.turn
        record.last_turn = watch.turn
        position += 1


@kernel
def watch_picks(watch: PickWatch, context: SearchContext, position: Words, task: int, ticket: int) -> None:
    if task == BEGIN:
        _begin(watch)
    elif task == LIST:
        _list(watch, context, position)
    elif task == INTERVENE and watch.length:
        _intervene(watch, context, ticket)
    elif task == NOTE_CHOICE:
        watch.tickets = 0
        if watch.length:
            _note_choice(watch, ticket)
