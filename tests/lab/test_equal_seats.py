"""In a symmetric game every seat does as well, whichever bot plays. Each file in `symmetric/` is such a game."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from lab_runs import ask

import rulespec
from rulespec import bots
from rulespec.bots.runner import GameRunner

FOLDER = Path(__file__).parent / "symmetric"
PLAYERS = {
    "drafting": [2, 4],
    "lowest_unique": [3, 4],
    "face_down": [3],
    "never_shown": [3],
    "raise_or_hold": [2, 3],
    "standoff": [4],
}
CASES = [(path.stem, players) for path in sorted(FOLDER.glob("*.yaml")) for players in PLAYERS.get(path.stem, [2])]
CASES += [("goofspiel", 2), ("goofspiel", 3), ("goofspiel", 4), ("secretly_in_order", 3)]
ONE_ROUND = ("undercut", "lowest_unique", "raise_or_hold", "draw_then_bid")
FEWEST_GAMES = 60
MOST_STANDARD_ERRORS = 4.2  # so that chance alone fails one of all these tests for about one seed in 100

HOPEFUL = """
class Hopeful:
    def __init__(self, game, seat, rng):
        self.seat, self.rng = seat, rng

    def choose(self, samples):
        def worth(number):
            results = [sample.after(sample.choices()[number]).result for sample in samples[:6]]
            return sum(result[self.seat] if result else 0.5 for result in results), self.rng.random()

        return samples[0].choices()[max(range(len(samples[0].choices())), key=worth)]
"""


@cache
def load(name, players):
    if name == "goofspiel":
        return rulespec.load(name, players=players, options={"cards": 5})
    return rulespec.load(FOLDER / f"{name}.yaml", players=players)


def assert_equal_seats(game, spec, work):
    runner, results = GameRunner(game, [spec] * game.players, 1, 100), []
    while runner.context.work < work or len(results) < FEWEST_GAMES:
        runner.begin(len(results), range(game.players))
        assert runner.run() == 0
        results.append(rulespec.State(game, game.engine.to_record(runner.loop.record)).result)
    leads = results - np.mean(results, axis=1, keepdims=True)
    errors = leads.std(axis=0) / np.sqrt(len(results))
    assert (abs(leads.mean(axis=0)) <= MOST_STANDARD_ERRORS * errors).all(), (spec, np.mean(results, axis=0))


@pytest.mark.parametrize(("name", "players"), CASES)
def test_no_bot_is_favoured_by_its_place_in_the_order(name, players):
    for spec, work in (("greedy", 40e6), ("mcts:10", 4e6), ("mcts:200", 30e6)):
        assert_equal_seats(load(name, players), spec, work)


@pytest.mark.parametrize(("name", "players"), [case for case in CASES if case[0] in ONE_ROUND])
def test_nor_is_a_bot_of_ones_own(name, players, tmp_path):
    (path := tmp_path / "hopeful.py").write_text(HOPEFUL)
    assert_equal_seats(load(name, players), f"{path}:Hopeful", 12e6)


def test_a_playtest_finds_the_seats_equal():
    first, second = ask("playtest", FOLDER / "undercut.yaml", "--games", 1000, "--seed", 1)["wins_by_seat"]
    assert first == pytest.approx(second, abs=0.1)


@pytest.mark.parametrize("seat", [0, 1])
def test_each_seat_expects_the_other_to_think(rules_file, seat):
    """`bold` is best against dice. But nobody who thinks would `yield`, and two who are bold both lose."""
    game = rulespec.load(
        rules_file("""
        players: 2
        kinds: {plan: [bold, safe, yield_1, yield_2, yield_3, yield_4]}
        state: {player.chosen: plan or none}
        define:
          player.yields: player.chosen not in {bold, safe}
        rules:
          turn: |
            together for p in players:
              p chooses x in plans
              p.chosen = x
        end:
          over:
            when: yes
            winner: p in players where p.chosen is bold and p.next.yields
            draw: p in players where p.chosen is safe
        """)
    )
    history = [game.start().choice("safe")][:seat]
    state = game.start().after("safe") if seat else game.start()
    choices = {str(bots.create("mcts:3000", game, seat, seed).choose(history, state)) for seed in range(5)}
    assert choices == {"safe"}
