"""Times proofs and solving, through the commands that users run.

Run it on an idle machine: python benchmarks/proofs.py
With --long it also gives `check` a minute for each released game and ten seconds for each planted hole's proof.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from rulespec_interpreter.search.exits import first_trap

sys.path[:0] = [str(Path(__file__).parents[1]), str(Path(__file__).parents[1] / "tests" / "verify")]

from planting import HOLES, plant  # noqa: E402

import rulespec  # noqa: E402
from rulespec.language.files import bundled_games  # noqa: E402
from rulespec.verify.properties import CAN_END, properties  # noqa: E402
from rulespec.verify.prover_process import ProverProcess  # noqa: E402
from rulespec.verify.verdicts import proved_by  # noqa: E402
from rulespec_interpreter.search.moves import MoveGenerator  # noqa: E402
from rulespec_interpreter.search.space import Space  # noqa: E402

SOLVED = ["tic_tac_toe", "pig", "we_must_succeed", "connect_four --set columns=5 --set rows=4"]
REFUSED = ["connect_four", "hearts", "we_must_succeed --players 3"]
BY_DEFAULT = ["we_must_succeed", "connect_four", "breakthrough"]
RELEASED = [
    *BY_DEFAULT,
    *("cascades", "hearts", "yacht", "reversi", "cheat", "crazy_eights", "goofspiel", "hex", "kalah", "kuhn_poker"),
    *("pig", "snakes_and_ladders", "tic_tac_toe", "werewolf"),
]
CARD_GAMES = ["deck_builder", "engine_builder", "duel"]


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
    assert first_trap(space) is None
    whole = time.perf_counter() - began
    print(f"{game.name}, 4 players, one core: {space.found:,} states listed in {listed:.1f} s, with compiling:")
    print(
        f"{space.found / listed:,.0f} a second, or {space.found / whole:,.0f} with the proof that it can always end.\n"
    )


def checks(lines):
    """Safety is every property but that the game can end."""
    print("\n| Command | Seconds | Ways to play with all safety proved | The first is | Must end within |")
    print("|---|--:|--:|---|--:|")
    for line in lines:
        result, seconds = command(line)
        ways = {}
        for verdict in result["verdicts"]:
            ways.setdefault((verdict["variant"], verdict["players"]), {})[verdict["property"]] = verdict
        endings = [verdicts.pop(CAN_END) for verdicts in ways.values()]
        safe = [all(one["verdict"] == "proved" for one in verdicts.values()) for verdicts in ways.values()]
        figures = f"{sum(safe)} of {len(safe)} | {'safe' if safe[0] else 'open'} | {endings[0].get('most_turns') or ''}"
        print(f"| `{line}` | {seconds:.1f} | {figures} |", flush=True)


def induction(prover, game, seconds):
    """What induction alone proves in so long, and when it had proved that much of safety."""
    began = time.perf_counter()
    best, taken = None, None
    for best in prover.proofs(game, lambda: time.perf_counter() - began < seconds):
        taken = taken or (best.is_checked and time.perf_counter() - began)
    return best, taken or time.perf_counter() - began


def inductions(prover):
    print("\n| Game, by induction alone | Seconds | Open | Must end within |\n|---|--:|---|--:|")
    for name in RELEASED + CARD_GAMES * ("--long" in sys.argv):
        game = rulespec.load(name)
        proof, seconds = induction(prover, game, 58)
        left = [one for one in properties(game) if one not in {CAN_END, *proved_by(proof, game)}]
        print(f"| {name} | {seconds:.1f} | {'; '.join(left)} | {(proof and proof.most_turns) or ''} |", flush=True)


def after_an_edit(folder):
    path = Path(folder) / "cascades.yaml"
    text = bundled_games()["cascades"].read_text(encoding="utf-8").partition("\nexamples:")[0]
    path.write_text(text, encoding="utf-8")
    yield f"check {path} --time 60"
    assert "far_ground_bonus: 1" in text
    path.write_text(text.replace("far_ground_bonus: 1", "far_ground_bonus: 2"), encoding="utf-8")
    yield f"check {path} --time 10"


def planted_holes(prover, folder):
    wrongly_proved = []
    for name, hole in HOLES.items():
        game = rulespec.load(plant(hole, folder), hole.get("players"), hole.get("variant", ()))
        wrongly_proved += [name] * (hole["breaks"] in proved_by(induction(prover, game, 10)[0], game))
    print(f"\nOf {len(HOLES)} planted holes, induction proved {wrongly_proved or 'none'}.")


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
    with tempfile.TemporaryDirectory() as folder, closing(ProverProcess()) as prover:

        def forget_lemmas():
            os.environ["RULESPEC_CACHE"] = tempfile.mkdtemp(dir=folder)

        forget_lemmas()
        checks(f"check {game}" for game in [*BY_DEFAULT, "as_written/we_must_succeed", "as_written/cascades"])
        checks(after_an_edit(folder))
        forget_lemmas()
        inductions(prover)
        if "--long" in sys.argv:
            planted_holes(prover, folder)
            forget_lemmas()
            checks(f"check {game} --time 60" for game in RELEASED)
    solutions()
