"""Sets the `mcts` bot against OpenSpiel's C++ MCTSBot: simulations a second, and strength.

python benchmarks/bots.py [--games N]
"""

import argparse
import random
import re
import sys
import time
from pathlib import Path

import pyspiel

sys.path.insert(0, str(Path(__file__).parents[1]))

import rulespec
from rulespec import bots
from rulespec.bots.runner import GameRunner
from rulespec.playtest.statistics.intervals import share

SIMULATIONS = 1_000
TIMED_SIMULATIONS = 10_000


def connect_four_move(words):
    return int(re.search(r"\d+", words)[0])


# For each game: its name in OpenSpiel, and a name for each move that is the same on both sides.
GAMES = {
    "connect_four": ("connect_four", connect_four_move, lambda words: connect_four_move(words) + 1),
    "breakthrough": (
        "breakthrough",
        lambda words: re.findall(r"[a-h][1-8]", words),
        # OpenSpiel's first player starts at the top.
        lambda words: [f"{square[0]}{9 - int(square[1])}" for square in re.findall(r"[a-h][1-8]", words)],
    ),
}


def their_bot(game, simulations, seed):
    """With the settings of OpenSpiel's own example: one rollout, an exploration constant of 2, and the solver on."""
    return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, simulations, 1000, True, seed, False)


def rate(search):
    search()
    began, searches = time.process_time(), 0
    while time.process_time() - began < 1:
        search()
        searches += 1
    return searches * TIMED_SIMULATIONS / (time.process_time() - began)


def speeds(ours, theirs):
    runner = GameRunner(ours, [f"mcts:{TIMED_SIMULATIONS}", "random"], seed=1, max_turns=1000)
    bot = their_bot(theirs, TIMED_SIMULATIONS, 1)

    def search():
        runner.begin(0, range(2))
        runner.run(advising=True)

    return rate(search), rate(lambda: bot.mcts_search(theirs.new_initial_state()))


def match(name, ours, theirs, simulations, games):
    """Our score with so many simulations against their SIMULATIONS, and the time that each side took."""
    _, our_name, their_name = GAMES[name]
    score, seconds = 0, [0, 0]
    for number in range(games):
        seat, state, mirror, history = number % 2, ours.start(), theirs.new_initial_state(), []
        bot = bots.create(f"mcts:{simulations}", ours, seat, number)
        rival = their_bot(theirs, SIMULATIONS, random.Random(number).getrandbits(30))
        while state.actor is not None:
            actions = {str(their_name(mirror.action_to_string(one))): one for one in mirror.legal_actions()}
            choices = {actions[str(our_name(str(one)))]: one for one in state.choices()}
            began = time.process_time()
            choice = bot.choose(history, state) if state.actor == seat else choices[rival.step(mirror)]
            seconds[state.actor != seat] += time.process_time() - began
            mirror.apply_action(next(action for action, one in choices.items() if one == choice))
            history.append(choice)
            state = state.after(choice)
        assert mirror.is_terminal() and mirror.returns()[seat] == 2 * state.result[seat] - 1
        score += state.result[seat]
    found = share(score, games)
    return (
        f"{simulations:,} against {SIMULATIONS:,} simulations scores {found.value:.0%} "
        f"({found.low:.0%} to {found.high:.0%}) in {games} games, "
        f"thinking {seconds[0]:.1f} s against {seconds[1]:.1f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30, help="games a match at Breakthrough; 4 times at Connect Four")
    games = parser.parse_args().games
    for name, (their_name, _, _) in GAMES.items():
        ours, theirs = rulespec.load(name), pyspiel.load_game(their_name)
        our_speed, their_speed = speeds(ours, theirs)
        ratio, count = our_speed / their_speed, games * (4 if name == "connect_four" else 1)
        print(f"{name}: {our_speed:,.0f} simulations a second against {their_speed:,.0f}: {ratio:.1f} times")
        print("  equal simulations:", match(name, ours, theirs, SIMULATIONS, count), flush=True)
        print("  equal time:", match(name, ours, theirs, int(SIMULATIONS * ratio * 0.8), count), flush=True)


if __name__ == "__main__":
    main()
