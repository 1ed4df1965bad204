"""Plays a game on the Python interpreter and on native code, and requires that they agree."""

import numpy as np

from interpreter.faults import Fault
from interpreter.machine import ACTOR, DRAWN, ENDING, FIRST, OVER, TURNS, WINNERS
from interpreter.native.engine import Engine
from interpreter.native.entries import CAPPED, FAULTED
from interpreter.streams import Stream


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except Fault as fault:
        return fault


def same(one, other):
    if isinstance(one, Fault) and isinstance(other, Fault):
        return (one.site, one.value) == (other.site, other.value)
    return one == other


def play_in_lockstep(machine, engine, seed, number, max_turns, record=None):
    """Gives the last record, or the fault."""
    streams = {actor: Stream(seed, number, actor) for actor in range(-1, machine.graph.players.size)}
    record = record or machine.start()
    while record[ACTOR] != OVER and record[TURNS] <= max_turns:
        counted = attempt(machine.tickets, record)
        assert same(counted, attempt(engine.tickets, record))
        if isinstance(counted, Fault):
            return counted
        ticket = streams[record[ACTOR]].below(counted[0])
        after = attempt(machine.after, record, ticket)
        assert same(after, attempt(engine.after, record, ticket))
        if isinstance(after, Fault):
            return after
        record = after
    return record


def assert_back_ends_agree(game, games=5, seed=1, max_turns=300):
    """Step for step, and then as whole native playouts from the same seed. Gives how each game stopped."""
    machine = game.machine
    engine = Engine(machine, invariants=True)
    outcomes = np.concatenate(list(engine.random_games.batches(seed, range(games), max_turns)))
    stops = [play_in_lockstep(machine, engine, seed, number, max_turns) for number in range(games)]
    for last, outcome in zip(stops, outcomes, strict=True):
        if outcome["ending"] == CAPPED:
            assert isinstance(last, Fault) or last[TURNS] > max_turns
        elif isinstance(last, Fault):
            assert machine.program.faults[FAULTED - outcome["ending"]] == last.site
        else:
            assert outcome.tolist() == tuple(last[at] for at in (TURNS, ENDING, WINNERS, DRAWN, FIRST))
    return stops
