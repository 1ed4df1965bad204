"""Random well-typed rules mean the same to the graph walker, the Python back end and native code."""

import random

import pytest
from both_back_ends import assert_back_ends_agree, attempt
from graph_walker import Broke, Walker, unpacked
from hypothesis import assume, given, note, settings
from random_rules import rules_texts

from interpreter.faults import Fault
from interpreter.graph import blanks
from interpreter.machine import ACTOR, OVER, WINNERS
from interpreter.stores import Holder
from interpreter.things import Form, members
from rulespec import RulesError
from rulespec.game import load_texts
from rulespec.language.model import Settings


def load(text):
    note(text)
    try:
        return load_texts({"random.yaml": text}, Settings())
    except RulesError as error:
        assume(not error.is_past_a_limit)
        raise


def walked(function, *arguments):
    try:
        return function(*arguments)
    except Broke as broke:
        return broke


def assert_same_position(game, record, walker):
    view = game.viewer.view(record, 0)
    assert walker.actor == (None if record[ACTOR] == OVER else record[ACTOR])
    assert walker.actor is not None or walker.winners == set(members(record[WINNERS]))
    for store in game.rules.graph.stores:
        for owner, seen in enumerate(view.seen(store)):
            if isinstance(store, Holder):
                loose, ordered = (
                    [store.kind.first_copies[one] for one in part]
                    for part in walker.places[store.kind, store.first_place + owner]
                )
                assert list(seen.components) == sorted(loose) + ordered, store.name
            else:
                floor = game.machine.program.floor if store.type.form is Form.NUMBERS else 0
                assert unpacked(store.type, seen, floor) == walker.values[store, owner], store.name


def chosen(game, record, ticket):
    machine = game.machine
    told = machine.label(record, ticket)
    action = next(action for action in machine.offer(record).actions if action.label is told.tell)
    return action, tuple(
        unpacked(blank.type, value) for blank, value in zip(blanks(told.tell.text), told.values, strict=True)
    )


def walk_beside(game, dice, steps):
    """Gives the number of steps before the game ended or broke."""
    machine, walker = game.machine, Walker(game.rules.graph, game.machine.program.floor)
    record = machine.start()
    for step in range(steps):
        assert_same_position(game, record, walker)
        if walker.actor is None:
            return step
        counted, expected = attempt(machine.tickets, record), walked(walker.choices)
        assert isinstance(counted, Fault) == isinstance(expected, Broke), counted
        if isinstance(counted, Fault):
            return step
        if not counted[1]:
            tickets = dice.sample(range(counted[0]), min(counted[0], 40))
            offered = {chosen(game, record, ticket) for ticket in tickets}
            assert counted[0] == len(expected)
            assert len(offered) == len(tickets)
            assert offered <= set(expected)
        ticket = dice.randrange(counted[0])
        after, broke = attempt(machine.after, record, ticket), walked(walker.take, *chosen(game, record, ticket))
        assert isinstance(after, Fault) == isinstance(broke, Broke), after
        if isinstance(after, Fault):
            return step
        record = after
    return steps


@settings(max_examples=120)
@given(rules_texts)
def test_lowering_keeps_the_meaning_of_the_graph(text):
    game = load(text)
    for seed in range(3):
        walk_beside(game, random.Random(seed), 12)


@pytest.mark.parametrize("portable", ["", "1"])
@settings(max_examples=15)
@given(text=rules_texts)
def test_the_back_ends_agree_step_for_step(portable, text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESPEC_PORTABLE", portable)
        assert_back_ends_agree(load(text), games=6, max_turns=15)
