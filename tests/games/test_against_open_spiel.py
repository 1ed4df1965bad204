"""Plays bundled games in lockstep with OpenSpiel: the same legal moves at every step, and the same result."""

import random
from itertools import combinations

import pyspiel
import pytest

import rulespec


def in_lockstep(game, theirs, translate, games):
    """`translate` gives our label for one of their actions. Yields the two final states of each game."""
    chooser = random.Random(1)
    for _ in range(games):
        state, twin = game.start(), theirs.new_initial_state()
        while not twin.is_terminal():
            assert state.actor == (rulespec.CHANCE if twin.is_chance_node() else twin.current_player())
            state = make_the_same_choice(state, twin, translate, chooser)
        assert state.actor is None
        yield state, twin


def make_the_same_choice(state, twin, translate, chooser):
    ours = {str(choice): choice for choice in state.choices()}
    actions = {translate(twin, action): action for action in twin.legal_actions()}
    assert sorted(ours) == sorted(actions)
    if twin.is_chance_node():
        odds = {translate(twin, action): chance for action, chance in twin.chance_outcomes()}
        assert {label: choice.probability for label, choice in ours.items()} == pytest.approx(odds)
    label = chooser.choice(list(ours))
    twin.apply_action(actions[label])
    return state.after(ours[label])


def result_of(twin):
    return tuple(1 if value > 0 else 0 if value < 0 else 0.5 for value in twin.returns())


def assert_same_results(game, theirs, translate, games):
    results = [
        (state.result, result_of(twin))
        for state, twin in in_lockstep(game, pyspiel.load_game(theirs), translate, games)
    ]
    assert all(ours == wanted for ours, wanted in results)
    assert len(set(results)) > 1


def test_tic_tac_toe():
    assert_same_results(
        rulespec.load("tic_tac_toe"), "tic_tac_toe", lambda _, action: f"{'abc'[action % 3]}{action // 3 + 1}", 200
    )


@pytest.mark.parametrize(("columns", "rows"), [(7, 6), (4, 4), (5, 8), (12, 9)])
def test_connect_four(columns, rows):
    game = rulespec.load("connect_four", options={"columns": columns, "rows": rows})
    assert_same_results(game, f"connect_four(columns={columns},rows={rows})", lambda _, action: str(action + 1), 60)


@pytest.mark.parametrize(("columns", "rows"), [(8, 8), (6, 6), (5, 5), (2, 4), (9, 9)])
def test_breakthrough(columns, rows):
    def translate(twin, action):
        # Their first player starts at the top, and ours at the bottom.
        words = twin.action_to_string(action)
        return "-".join(f"{words[at]}{rows + 1 - int(words[at + 1])}" for at in (0, 2))

    game = rulespec.load("breakthrough", options={"columns": columns, "rows": rows})
    assert_same_results(game, f"breakthrough(columns={columns},rows={rows})", translate, 15)


def test_reversi():
    passes = []

    def translate(twin, action):
        passes.append(twin.action_to_string(action) == "pass")
        return twin.action_to_string(action)

    assert_same_results(rulespec.load("reversi"), "othello", translate, 25)
    assert any(passes)


def test_kalah():
    game, theirs = rulespec.load("kalah"), pyspiel.load_game("mancala")
    results = set()
    for state, twin in in_lockstep(game, theirs, lambda _, action: str(action), 300):
        # Their pit 0 is our pit 14, North's store.
        north_store, *rest = map(int, twin.observation_tensor(0)[:14])
        seeds = state.view(0)["pit.seeds"]
        assert (sum(seeds[:7]), sum(seeds[7:])) == (sum(rest[:7]), sum(rest[7:]) + north_store)
        assert state.result == result_of(twin)
        results.add(state.result)
    assert len(results) == 3


@pytest.mark.parametrize(("size", "games"), [(2, 20), (3, 60), (8, 15), (11, 8)])
def test_hex(size, games):
    def translate(_, action):
        return f"{chr(ord('a') + action % size)}{action // size + 1}"

    assert_same_results(rulespec.load("hex", options={"size": size}), f"hex(board_size={size})", translate, games)


@pytest.mark.parametrize(("players", "goal"), [(2, 100), (3, 30), (6, 20)])
def test_pig(players, goal):
    def translate(twin, action):
        return str(action + 1) if twin.is_chance_node() else ("roll", "hold")[action]

    game = rulespec.load("pig", players=players, options={"goal": goal})
    assert_same_results(game, f"pig(players={players},winscore={goal},horizon=100000)", translate, 20)


def test_kuhn_poker():
    def translate(twin, action):
        if twin.is_chance_node():
            return "JQK"[action]
        return (("fold", "call") if 1 in twin.history()[2:] else ("check", "bet"))[action]

    for state, twin in in_lockstep(rulespec.load("kuhn_poker"), pyspiel.load_game("kuhn_poker"), translate, 200):
        assert state.result == result_of(twin)
        assert state.view(0)["player.stake"][state.result.index(0)] == max(twin.returns())


@pytest.mark.parametrize(("players", "cards"), [(2, 13), (2, 4), (3, 6), (4, 5)])
def test_goofspiel(players, cards):
    game, chooser = rulespec.load("goofspiel", players=players, options={"cards": cards}), random.Random(1)
    theirs = pyspiel.load_game(f"goofspiel(players={players},num_cards={cards})")
    for _ in range(40):
        state, twin = game.start(), theirs.new_initial_state()
        while not twin.is_terminal():
            state = make_the_same_choice(state, twin, lambda _, action: str(action + 1), chooser)
            bids = [chooser.choice(twin.legal_actions(seat)) for seat in range(players)]
            for seat, bid in enumerate(bids):
                assert state.actor == seat
                assert list(map(str, state.choices())) == [f"bid {one + 1}" for one in twin.legal_actions(seat)]
                state = state.after(f"bid {bid + 1}")
            twin.apply_actions(bids)
        # OpenSpiel plays the last round, in which nobody has a choice, by itself.
        for _ in range(1 + players):
            (forced,) = state.choices()
            state = state.after(forced)
        points = next(line for line in str(twin).splitlines() if line.startswith("Points:"))
        assert state.view(0)["player.score"] == tuple(map(int, points.split()[1:]))
        assert [value > 0 for value in state.result] == [value >= 0 for value in twin.returns()]
        assert (1 in state.result) == (sum(value >= 0 for value in twin.returns()) == 1)


CARDS = [rank + suit for rank in [*map(str, range(2, 11)), *"JQKA"] for suit in "♣♦♥♠"]
LEFT, ACROSS, RIGHT, NO_PASS = 1, 2, 3, 0


def play_a_deal(state, passing, chooser):
    """Gives our state after the deal, and the points that OpenSpiel gave."""
    twin = pyspiel.load_game("hearts").new_initial_state()
    twin.apply_action(passing)
    while state.actor == rulespec.CHANCE:
        state = state.after(chooser.choice(state.choices()))
    for dealt in zip(*(state.view(seat)["player.hand"][seat] for seat in range(4)), strict=True):
        for card in dealt:
            twin.apply_action(CARDS.index(card))
    for seat in range(4 if passing else 0):
        assert state.actor == twin.current_player() == seat
        gifts = {
            frozenset(CARDS.index(word) for word in str(choice).replace(",", "").split() if word in CARDS): choice
            for choice in state.choices()
        }
        assert set(gifts) == set(map(frozenset, combinations(twin.legal_actions(), 3)))
        gift = chooser.choice(list(gifts))
        state = state.after(gifts[gift])
        for action in gift:
            twin.apply_action(action)
    while not twin.is_terminal():
        assert state.actor == twin.current_player()
        state = make_the_same_choice(state, twin, lambda _, action: CARDS[action], chooser)
    return state, [26 - value for value in twin.returns()]


def test_hearts():
    game, chooser, moons = rulespec.load("hearts", options={"deals": 4}), random.Random(3), 0
    for _ in range(15):
        state, totals = game.start(), [0] * 4
        for passing in (LEFT, RIGHT, ACROSS, NO_PASS):
            state, points = play_a_deal(state, passing, chooser)
            totals, moons = [one + other for one, other in zip(totals, points, strict=True)], moons + (sum(points) > 26)
            assert list(state.view(0)["player.score"]) == totals
        assert state.result == tuple(total == min(totals) for total in totals)
    assert moons
