"""On small random games, every verdict must be what a plain search in Python finds."""

import random

import pytest

from rulespec.interface.game import load_texts
from rulespec.language.model import Settings
from rulespec.verify.case import Case
from rulespec.verify.properties import CAN_END, property_at
from rulespec.verify.verdicts import Budget
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.running.machine import ACTOR, OVER, TURNS


def random_game(seed):
    dice = random.Random(seed)

    def value():
        return dice.choice(["a", "b", "active.c", "active.next.c", str(dice.randint(-1, 3))])

    def test():
        return f"{value()} {dice.choice(['<', 'is', 'is not', 'is not', '>='])} {value()}"

    def action():
        roll = dice.choice([value(), "1", "random(0..2)", "(1 if chance(1 in 9) else 0)"])
        total = f"{value()} {dice.choice('+-')} {roll}"
        stored = total if dice.random() < 0.1 else f"({total}) mod 4"
        return f"{{when: {test()}, do: {dice.choice(['a', 'b', 'active.c'])} = {stored}}}"

    text = f"""
rulespec: 1
players: 2
state: {{a: -1..4, b: 0..3, player.c: -2..3}}
rules:
  turn:
    actions: {{one: {action()}, two: {action()}, three: {action()}, four: {action()}}}
end:
  won: {{when: a is 3 and {test()}, winner: active}}
invariants:
  calm: not (b is 3 and {test()} and before(a) is 2)
"""
    return load_texts({"random.yaml": text}, Settings())


def plain_search(machine):
    """The number of states, and the length of the shortest way to break each property."""
    start = machine.start()
    depths, waiting, following, shortest = {start[:TURNS]: 0}, [start], {}, {}
    is_free = set()
    for record in waiting:
        state, depth = record[:TURNS], depths[record[:TURNS]]
        following[state] = []

        def attempt(run, *arguments):
            try:
                return run(record, *arguments)
            except Fault as fault:
                name, length = property_at(fault.site), depth + len(arguments)
                shortest[name] = min(shortest.get(name, length), length)
                is_free.add(state)

        if record[ACTOR] == OVER:
            is_free.add(state)
            continue
        for ticket in range((attempt(machine.tickets) or [0])[0]):
            if after := attempt(machine.after, ticket):
                following[state].append(after[:TURNS])
                if after[:TURNS] not in depths:
                    depths[after[:TURNS]] = depth + 1
                    waiting.append(after)
    while more := {state for state in depths.keys() - is_free if not is_free.isdisjoint(following[state])}:
        is_free |= more
    if trapped := depths.keys() - is_free:
        shortest[CAN_END] = min(map(depths.get, trapped))
    return len(depths), shortest


@pytest.mark.parametrize("batch", range(3))
def test_verdicts_and_shortest_ways_agree_with_a_plain_search(batch):
    kinds = set()
    for seed in range(20 * batch, 20 * batch + 20):
        game = random_game(seed)
        case = Case(game, Budget(seconds=1, memory=0))
        case.explore(60, 10**6)
        findings = case.conclude()
        found = {one.property: len(one.hole.way) for one in findings.verdicts if one.hole}
        assert (findings.effort.states, found) == plain_search(game.machine), seed
        assert all(hole.is_shortest for hole in findings.holes)
        kinds |= {(one.property, one.verdict) for one in findings.verdicts}
    assert len(kinds) >= 8  # the games are varied enough to mean something
