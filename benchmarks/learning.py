"""Holds the bot `learned` to its targets. It trains from nothing, in a cache of its own.

python benchmarks/learning.py [PART...]

The parts are deck_builder, cascades, solved, boards, bluff and default. Each takes from one to several minutes.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import rulespec
from rulespec.bots.learning import Training
from rulespec.bots.learning.learner import learn, odds_of_choices
from rulespec.bots.runner import GameRunner
from rulespec.playtest.experiments.default_bots import default_bot
from rulespec.playtest.running import contest
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.statistics.intervals import share
from rulespec.solve.equilibrium import exploitability
from rulespec_interpreter.running.machine import DRAWN, FIRST, WINNERS

USUAL = Training(1)
SEARCH = 200  # simulations of the learned bot; `mcts` gets as many as take as long
MAX_TURNS = 100_000
TURNS_OF_CHEAT = 2_000  # good players can keep it going for ever


def trained(name, training=USUAL, **settings):
    game = rulespec.load(name, **settings)
    began, used = time.perf_counter(), time.process_time()
    games = learn(game, training).games
    print(f"{name}: {games:,} games of training in {time.perf_counter() - began:.0f} s, ", end="")
    print(f"{time.process_time() - used:.0f} CPU seconds", flush=True)
    return game


def played(game, bot, rival, games, training=USUAL, max_turns=MAX_TURNS):
    """Yields the seat of the one bot, and the last record, of each game. Unfinished games have no winner."""
    runner = GameRunner(game, [bot, *[rival] * (game.players - 1)], 1, max_turns, training=training)
    for number in range(games):
        runner.begin(number, [(seat - number) % game.players for seat in range(game.players)])
        runner.run()
        yield number % game.players, game.engine.to_record(runner.loop.record)


def in_words(count, games):
    found = share(count, games)
    return f"{found.value:.1%} ({found.low:.1%} to {found.high:.1%}) in {games:,} games"


def against(game, bot, rival, games, target, training=USUAL):
    results = played(game, bot, rival, games, training)
    score = sum((record[WINNERS] >> seat & 1) + (record[DRAWN] >> seat & 1) / 2 for seat, record in results)
    print(f"  {bot} against {rival} scores {in_words(score, games)}; target {target}", flush=True)


def seconds_a_decision(game, bot, games):
    runner = GameRunner(game, [bot] * game.players, 1, MAX_TURNS, training=USUAL)
    began, decisions = time.process_time(), 0
    for number in range(games):
        runner.begin(number, range(game.players))
        runner.run()
        decisions += runner.loop.searches
    return (time.process_time() - began) / decisions


def deck_builder():
    training = Training(2)
    against(trained("deck_builder", training), "learned", "draw_money", 4_000, "60%", training)


def cascades():
    game = trained("cascades")
    against(game, "learned", "mcts:1000", 200, "60%")
    began = time.process_time()
    games = len(list(played(game, "learned", "learned", 2_000)))
    print(f"  {games / (time.process_time() - began):,.0f} games a second against itself; target 1,000")


def solved():
    against(trained("pig"), "learned", "perfect", 100_000, "48%")
    game = trained("we_must_succeed")
    results = played(game, "learned", "learned", 1_000)
    wins = sum(record[WINNERS] >> record[FIRST] & 1 for _, record in results)
    print(f"  against itself, the first mover wins {in_words(wins, 1_000)}; target 80%")
    against(game, "learned", "perfect", 1_000, "none")


def boards():
    for name, games in (("connect_four", 400), ("reversi", 200), ("hex", 60)):
        game, bot = trained(name), f"learned:{SEARCH}"
        ratio = seconds_a_decision(game, bot, games // 20) / seconds_a_decision(game, "mcts:1000", games // 20)
        against(game, bot, f"mcts:{round(1000 * ratio)}", games, "70%, in equal time")


def bluff():
    game = trained("leduc_poker")
    found = exploitability(game, lambda history, state: odds_of_choices(history, state, USUAL))
    print(f"  it can be exploited by {found:.3f} chips; target 0.2")
    results = played(trained("cheat"), "learned", "learned", 200, max_turns=TURNS_OF_CHEAT)
    print(f"  against itself, it finishes {sum(bool(record[WINNERS]) for _, record in results)} games of 200")
    game = trained("werewolf")
    for bot in ("learned", "random"):
        against(game, bot, "random", 100_000, "more than random")


def default():
    """Other games than the contest's, so that the winner is not flattered. This part takes about six minutes."""
    for path in sorted((Path(__file__).parents[1] / "games").glob("*.yaml")):
        game = rulespec.load(path)
        winner = default_bot([game], USUAL, Runner())[0].winner
        print(f"{path.stem}: {winner}", flush=True)
        for rival in ("greedy", "mcts:200"):
            match = contest.play_match(game, winner, rival, 400_000_000, USUAL, seed=1)
            scores = match and f"{match.score.value:.2f} to {match.fair_share:.2f} in {match.games} games"
            verdict = ": WEAKER" if match and match.trails_by(2) else ""
            print(f"  against {rival}: {scores or 'the rival is too slow'}{verdict}", flush=True)


def main():
    parts = {part.__name__: part for part in (deck_builder, cascades, solved, boards, bluff, default)}
    with tempfile.TemporaryDirectory() as cache:
        os.environ["RULESPEC_CACHE"] = cache
        for name in sys.argv[1:] or list(parts)[:-1]:
            parts[name]()


if __name__ == "__main__":
    main()
