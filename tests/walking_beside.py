"""Plays a game on the Python interpreter beside the literal walker, and requires that they agree."""

from contextlib import suppress
from dataclasses import replace

from both_back_ends import attempt
from merged_copies import play_merged_beside
from tree_walker import Broke, TooSlow, Walker, unpacked

from rulespec.interface.game import Game
from rulespec_interpreter.backends.python import lay_out
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.stores import Holder, Variable
from rulespec_interpreter.graph.things import Form, members
from rulespec_interpreter.lowering.equal_copies import EqualCopies
from rulespec_interpreter.running.machine import ACTOR, OVER, WINNERS, Machine


def walked(function, *arguments):
    try:
        return function(*arguments)
    except Broke as broke:
        return broke


def assert_same_position(game, record, walker):
    view = game.viewer.view(record, 0)
    assert walker.actor == (None if record[ACTOR] == OVER else record[ACTOR])
    assert walker.actor is not None or walker.winners == set(members(record[WINNERS]))
    for store in game.rules.tree.stores:
        for owner, seen in enumerate(view.seen(store)):
            if isinstance(store, Holder):
                buried, loose, ordered = (
                    [store.kind.first_copies[one] for one in part]
                    for part in walker.places[store.kind, store.first_place + owner]
                )
                assert list(seen.components) == buried + sorted(loose) + ordered, store.name
                assert seen.buried == len(buried), store.name
            elif isinstance(store, Variable) and store.type.is_component and not store.owner:
                held = game.machine.value(store.of(None), record)  # a view would not say which copy
                assert unpacked(store.type, held) == walker.values[store, owner], store.name
            elif isinstance(store, Variable):
                floor = game.machine.program.floor if store.type.form is Form.NUMBERS else 0
                assert unpacked(store.type, seen, floor) == walker.values[store, owner], store.name


def assert_nothing_stale(machine, record):
    """Equal positions are equal states only if the dead locals, and the frames above the top one, are zero."""
    program, lowering = machine.program, machine.lowering
    slots, _ = lay_out(program)
    dead = set(lowering.liveness.kept) - set(lowering.liveness.live.get(machine.node(record), ()))
    assert not any(record[slots[lowering.values.register(local)]] for local in dead)
    if program.stack:
        depth = record[slots[program.stack[0]]]
        assert depth == 0 or record[ACTOR] != OVER
        assert not any(any(record[slots[one] + depth : slots[one] + one.size]) for one in program.stack[1:])


def chosen(game, record, ticket):
    machine = game.machine
    told = machine.label(record, ticket)
    action = machine.offer(record).action_of(told.tell)
    picks = zip(action.picks, told.picks, strict=True)
    floor = machine.program.floor
    return action.name, tuple(unpacked(pick.local.type, value, pick.local.type.lowest(floor)) for pick, value in picks)


def walk_beside(game, dice, steps):
    """Gives the number of steps before the game ended or broke, or all of them if the walker grew too slow.

    The walker keeps every copy apart, so a game that merges them is held to one that does not, and that to the walker.
    """
    if game.machine.lowering.equal_copies != EqualCopies():
        merged, graph = game, replace(game.rules.graph, merges_copies=False)
        game = Game(game.source, game.settings, replace(game.rules, graph=graph), Machine(graph))
        play_merged_beside(merged, game, dice, steps)
    with suppress(TooSlow):
        return _walk(game, dice, steps)
    return steps


def _walk(game, dice, steps):
    machine, walker = game.machine, Walker(game.rules.tree, game.machine.program.floor)
    record = machine.start()
    for step in range(steps):
        assert_same_position(game, record, walker)
        assert_nothing_stale(machine, record)
        if walker.actor is None:
            return step
        counted, expected = attempt(machine.tickets, record), walked(walker.choices)
        assert isinstance(counted, Fault) == isinstance(expected, Broke), counted
        if isinstance(counted, Fault):
            return step
        if not machine.offer(record).odds:
            tickets = dice.sample(range(counted[0]), min(counted[0], 40))
            offered = {chosen(game, record, ticket) for ticket in tickets}
            assert counted[0] == len(expected)
            assert len(offered) == len(tickets)
            assert offered <= set(expected)
        ticket = dice.randrange(counted[0])
        after, broke = attempt(machine.after, record, ticket), walked(walker.take, chosen(game, record, ticket))
        assert isinstance(after, Fault) == isinstance(broke, Broke), after
        if isinstance(after, Fault):
            return step
        record = after
    return steps
