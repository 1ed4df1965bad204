"""Plays a game with its equal copies merged beside the same game with every copy apart, which the walker can follow."""

from collections import Counter

from both_back_ends import attempt

from rulespec.interface.state import State
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.running.machine import ACTOR, CHANCE, OVER

MOST_TRIED = 150


def position(game, record):
    """Whichever copy lies where. What is kept for `before`, or on the stack, has the numbers that it was given."""
    values = iter(game.machine.canonical(record))
    kept = {*game.machine.lowering.storage.previous.values(), *game.machine.program.stack[2:]}
    entries = [(register, next(values)) for register in game.machine.program.record for _ in range(register.size)]
    return tuple(value for register, value in entries if register not in kept)


def outcome(merged, played_by, record, ticket):
    """The words of a choice, and where it leads."""
    after = attempt(played_by.machine.after, record, ticket)
    if isinstance(after, Fault):
        return "fault", after.site.trouble
    return State(played_by, record).choices().holding(ticket).words, position(merged, after)


def outcomes(merged, played_by, record):
    counted = attempt(played_by.machine.tickets, record)
    if isinstance(counted, Fault) or counted[0] > MOST_TRIED:
        return None
    return [outcome(merged, played_by, record, ticket) for ticket in range(counted[0])]


def sights(game, record):
    return [game.viewer.view(record, seat).stores for seat in range(game.players)]


def play_merged_beside(merged, apart, dice, steps):
    """Where copies are renumbered, the two have the same futures. Otherwise, the merged game has some of them."""
    machine, found = merged.machine, merged.machine.lowering.equal_copies
    is_renumbered = all(pick.local.type.kind in found.renumberings for pick in found.merges)
    ours, theirs = attempt(machine.start), attempt(apart.machine.start)
    for _ in range(steps):
        if isinstance(ours, Fault) or ours[ACTOR] == OVER:
            return
        assert sights(merged, ours) == sights(apart, theirs) == sights(merged, machine.canonical(ours))
        assert machine.canonical(machine.canonical(ours)) == machine.canonical(ours)
        offered, every = outcomes(merged, merged, ours), outcomes(merged, apart, theirs)
        if every is None:
            return
        assert offered == outcomes(merged, merged, machine.canonical(ours)), "a ticket means the same in equal states"
        if ours[ACTOR] == CHANCE:
            assert Counter(offered) == Counter(every)
            odds = Counter()
            for choice in State(merged, ours).choices():
                odds[offered[choice.ticket]] += round(choice.probability * len(offered))
            assert odds == Counter(every)
        assert set(offered) == set(every) if is_renumbered else set(offered) <= set(every)
        ticket = dice.randrange(len(offered))
        if offered[ticket][0] == "fault":
            return
        alike = [number for number, one in enumerate(every) if one == offered[ticket]]
        ours = machine.after(ours, ticket)
        theirs = apart.machine.after(theirs, dice.choice(alike)) if is_renumbered else ours
