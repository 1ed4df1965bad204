"""Holds the native search to a plain search through the Python interpreter."""

import random
from contextlib import suppress

import pytest
from random_rules import RulesWriter

import rulespec
from rulespec.interface.game import load_texts
from rulespec.language.files import bundled_games
from rulespec.language.model import Settings
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.running.machine import TURNS
from rulespec_interpreter.search.moves import BY_THE_ODDS, EVENLY, GAME_OVER, MoveGenerator
from rulespec_interpreter.search.space import Space
from rulespec_interpreter.search.walks import Sampler


def depths_in_python(game):
    depths, waiting = {game.start(): 0}, [game.start()]
    for state in waiting:
        for following in map(state.after, state.choices()):
            if following not in depths:
                depths[following] = depths[state] + 1
                waiting.append(following)
    return depths


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tic_tac_toe", {}),
        ("kuhn_poker", {}),
        ("we_must_succeed", {"squares": 2}),
        ("pig", {"goal": 12}),
        ("goofspiel", {"cards": 3}),
        ("breakthrough", {"columns": 2, "rows": 4}),
    ],
)
def test_the_same_states_in_the_same_order_by_shortest_ways(name, options):
    game = rulespec.load(name, options=options)
    moves, depths = MoveGenerator(game.machine, checking=True), depths_in_python(game)
    space = Space(moves, moves.root, moves.opening)
    while not space.is_complete:
        space.explore(60, space.found + 500)  # stops and goes on many times
    assert space.found == len(depths)
    for number, (state, depth) in list(enumerate(depths.items()))[::7]:
        assert space.rows[number].tolist() == moves.layout.key(state.record).tolist()
        assert len(space.way_to(number)) == depth


def assert_keys_lose_nothing(game, steps):
    moves, state, dice = MoveGenerator(game.machine, checking=True), game.start(), random.Random(1)
    key, report = moves.root, moves.new_report()
    for _ in range(steps):
        packed, values = int.from_bytes(key.tobytes(), "little"), []
        for register, fields in moves.layout.fields.items():
            values += [(packed >> field.start & (1 << field.bits) - 1) + min(register.lo, 0) for field in fields]
        record = game.machine.canonical(state.record)
        assert tuple(values) == record[:TURNS]
        assert key.tolist() == moves.layout.key(record).tolist()
        if state.actor is None:
            break
        tickets, split = game.machine.tickets(state.record)
        number = dice.randrange(len(state.choices()) if split else tickets)
        following, actor = moves.after(key, number, report)
        if actor >= GAME_OVER:  # a choice that faults is passed over
            state, key = state.after(state.choices().searched(number)), following


@pytest.mark.parametrize("name", [name for name in bundled_games() if "/" not in name])
def test_native_keys_hold_the_python_states_of_the_bundled_games(name):
    assert_keys_lose_nothing(rulespec.load(name), 200)


@pytest.mark.parametrize("seed", range(12))
def test_native_keys_hold_the_python_states_of_random_rules(seed):
    with suppress(rulespec.RulesError, Fault):  # some cannot even offer their choices
        assert_keys_lose_nothing(load_texts({"random.yaml": RulesWriter(random.Random(seed)).text()}, Settings()), 60)


@pytest.mark.parametrize(("how", "hits"), [(BY_THE_ODDS, 10), (EVENLY, 50)])
def test_weighted_chance_is_drawn_by_its_odds_or_evenly(rules_file, how, hits):
    path = rules_file("""
        rulespec: 1
        players: 1
        state: {hit: yes or no}
        rules: {turn: hit = chance(1 in 10)}
        end: {done: {when: hit, winner: active}}
    """)
    moves = MoveGenerator(rulespec.load(path).machine, checking=True)
    fractions = [int((n + 0.5) / 100 * 2**32) for n in range(100)]
    assert sum(moves.after(moves.root, how + one, moves.new_report())[1] == GAME_OVER for one in fractions) == hits


def test_sampling_depends_on_the_seed_and_not_on_the_clock():
    moves = MoveGenerator(rulespec.load("as_written/we_must_succeed").machine, checking=True)

    def first_way(seed, seconds):
        sampler = Sampler(moves, seed)
        while True:
            for _ in sampler.sample(seconds):
                return sampler.steps, sampler.way()

    assert first_way(1, 1e-6) == first_way(1, 5) != first_way(2, 5)
