"""Times proofs and solving, through the commands that users run.

Run it on an idle machine: python benchmarks/proofs.py
With --long it also runs `check we_must_succeed --time 120`, which takes two minutes more.
"""

import json
import subprocess
import sys
import time

import rulespec
from rulespec_interpreter.search.moves import MoveGenerator
from rulespec_interpreter.search.space import Space

SOLVED = ["tic_tac_toe", "pig", "we_must_succeed", "connect_four --set columns=5 --set rows=4"]
REFUSED = ["connect_four", "hearts", "we_must_succeed --players 3"]


def command(line):
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "rulespec", *line.split(), "--json"], capture_output=True, text=True)
    return json.loads(done.stdout), time.perf_counter() - began


def states_a_second():
    game = rulespec.load("we_must_succeed", players=4)
    began = time.perf_counter()
    moves = MoveGenerator(game.machine, checking=True)
    space = Space(moves, moves.root, moves.opening)
    while not space.is_complete:
        space.explore(1)
    listed = time.perf_counter() - began
    assert space.first_trap() is None
    whole = time.perf_counter() - began
    print(f"{game.name}, 4 players, one core: {space.found:,} states listed in {listed:.1f} s, with compiling:")
    print(
        f"{space.found / listed:,.0f} a second, or {space.found / whole:,.0f} with the proof that it can always end.\n"
    )


def checks(lines):
    print("| Command | Seconds | Proved, with its states |\n|---|--:|---|")
    for line in lines:
        result, seconds = command(line)
        ways = {}
        for verdict in result["verdicts"]:
            ways.setdefault((verdict["variant"] or "plain", verdict["players"]), []).append(verdict)
        proved = [
            f"{variant} {players} ({verdicts[0]['states']:,})"
            for (variant, players), verdicts in ways.items()
            if all(verdict["verdict"] == "proved" for verdict in verdicts)
        ]
        print(f"| `{line}` | {seconds:.1f} | {'; '.join(proved) or 'none'} |", flush=True)


def solutions():
    print("\n| Command | Seconds | States | First mover | Error bound |\n|---|--:|--:|--:|--:|")
    for game in SOLVED + REFUSED:
        result, seconds = command(f"solve {game}")
        figures = "refused | | "
        if game in SOLVED:
            figures = f"{result['states']:,} | {result['value_by_turn_order'][0]:.6f} | {result['error_bound']:.0e}"
        print(f"| `solve {game}` | {seconds:.1f} | {figures} |", flush=True)


if __name__ == "__main__":
    states_a_second()
    games = ["we_must_succeed", "cascades", "as_written/we_must_succeed", "as_written/cascades"]
    checks([f"check {game}" for game in games + ["we_must_succeed --time 120"] * ("--long" in sys.argv)])
    solutions()
