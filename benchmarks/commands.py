"""Times every command and the Python interface, on a usual input of each sort and on one ten times as large.

Run it on an idle machine, for about five minutes:
python benchmarks/commands.py [generated] [bundled] [saved] [others] [python]
No bot learns here: learning.py times that.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from editor import Client  # noqa: E402
from large_games import board_game, card_game, card_sheet, party_game, tile_game, tile_sheet  # noqa: E402
from served import Server  # noqa: E402
from speed import row, table  # noqa: E402

import rulespec  # noqa: E402
from rulespec.pettingzoo import env  # noqa: E402
from rulespec.table.journal import Deliberation  # noqa: E402
from rulespec.table.match import Match  # noqa: E402
from rulespec.table.save_files import SaveFile, write_record  # noqa: E402

PATIENCE = 20  # seconds
SECONDS_FOR_A_RATE = 0.2
WARMING_STEPS = 20
GENERATED = {
    "20 actions, 100 cells": board_game(10, 20),
    "200 actions": board_game(10, 200),
    "1,024 cells": board_game(32, 20),
    "30 cards": card_game("cards_30.csv"),
    "300 cards": card_game("cards_300.csv"),
    "16 tiles": tile_game("tiles_16.csv"),
    "160 tiles": tile_game("tiles_160.csv"),
    "2 players": party_game(2),
    "16 players": party_game(16),
}
OTHER_FILES = {
    "1000_cards.yaml": card_game("cards_1000.csv"),
    **{f"cards_{size}.csv": card_sheet(size) for size in (30, 300, 1000)},
    **{f"tiles_{size}.csv": tile_sheet(size) for size in (16, 160)},
}
BUNDLED = {
    "Tic-tac-toe": "tic_tac_toe",
    "Cascades": "cascades",
    "Chess": "chess",
    "Deck-builder": "deck_builder",
    "Polyominoes": "polyominoes",
    "Roads and towns": "roads_and_towns",
}
COMMANDS = {
    "`check --static`": "check {} --static",
    "`check --time 2`": "check {} --time 2",
    "`play`, to the first prompt": "play {} --seats human --seed 1",
    "`playtest`, 1,000 random games": "playtest {} --bots random --games 1000 --seed 1",
    "`playtest`, 2 games of `greedy`": "playtest {} --bots greedy --games 2 --seed 1",
    "`solve`": "solve {}",
    "`rulebook --html`": "rulebook {} --html book.html",
    "`graph --format svg`": "graph {} --format svg",
    "`print --pdf`": "print {} --pdf kit.pdf",
}


def file_of(title):
    return Path(BUNDLED.get(title) or title.replace(",", "").replace(" ", "_")).with_suffix(".yaml").resolve()


def timed(work):
    began = time.perf_counter()
    work()
    return f"{time.perf_counter() - began:.2f}"


def seconds(command, typed=""):
    """Of a whole process, to which `quit` is typed last."""
    arguments = [sys.executable, "-m", "rulespec", *command.split()]
    began = time.perf_counter()
    try:
        done = subprocess.run(arguments, input=f"{typed}quit\n".encode(), capture_output=True, timeout=PATIENCE)
    except subprocess.TimeoutExpired:
        return f"over {PATIENCE}"
    status = {0: "", 2: ", refused"}.get(done.returncode, f", status {done.returncode}")
    return f"{time.perf_counter() - began:.2f}{status}"


def first_page(*arguments):
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, Server(folder, *arguments, quiet=True) as server:
        server.join(server.host).until(bool)
        return f"{time.perf_counter() - began:.2f}"


def keystroke(file):
    """From an edit to its diagnostics."""
    text, document = file.read_text(encoding="utf-8"), {"uri": file.as_uri(), "version": 0}
    with closing(Client()) as client:
        client.tell("textDocument/didOpen", {"textDocument": {**document, "languageId": "yaml", "text": text}})
        client.wait_for_diagnostics(file.as_uri())
        client.wait_until_idle()
        edit = {"textDocument": {**document, "version": 1}, "contentChanges": [{"text": f"{text}\n#"}]}
        client.tell("textDocument/didChange", edit)
        return timed(lambda: client.wait_for_diagnostics(file.as_uri()))


def every_command(titles):
    files = [file_of(title) for title in titles]
    table("Seconds", *titles)
    for title, command in COMMANDS.items():
        row(title, *(seconds(command.format(file.name)) for file in files))
    row("`serve`, to the first table", *(first_page(file, "--seats", "human") for file in files))
    row("`lsp`, from a key to diagnostics", *map(keystroke, files))


def generated():
    every_command(GENERATED)


def bundled():
    every_command(BUNDLED)


def walk(game):
    """States and choices of random games, one after another."""
    choose, state = random.Random(1).choice, game.start()
    while True:
        choice = choose(state.choices())
        yield state, choice
        state = state.after(choice)
        state = game.start() if state.actor is None else state


def save_matches(folder, game, count):
    """As if people had played them."""
    folder.mkdir()
    for seed in range(count):
        match, choose = Match(game, ["human"], seed), random.Random(seed).choice
        match.settle()
        while match.actor is not None:
            match.play(choose(match.state.choices()), deliberation=Deliberation(seconds=5))
            match.settle()
        SaveFile(folder / f"{seed}.save.json").write(match.saved())


def saved():
    # Over 30 squares, random climbers are still far from the end after so many moves.
    game = rulespec.load("we_must_succeed", options={"squares": 30})
    files = {moves: Path(f"{moves}.save.json").resolve() for moves in (1000, 10_000, 100_000)}
    for moves, file in files.items():
        write_record(file, game, [choice for _, choice in islice(walk(game), moves)])
    table("A saved game, seconds", *(f"{moves:,} moves" for moves in files))
    row("`play`, to its end", *(seconds(f"play {file.name}", "end\n") for file in files.values()))
    row("`serve`, to the first table", *map(first_page, files.values()))

    counts = (3, 30, 300)
    for count in counts:
        save_matches(Path(f"matches_{count}"), rulespec.load("hearts"), count)
    table("Saved games of Hearts, seconds", *map(str, counts))
    row("`playtest --matches`", *(seconds(f"playtest hearts --matches matches_{count} --seed 1") for count in counts))


def others():
    table("Other requests", "Seconds")
    for command in (
        "--help",
        "games",
        "new cascades mine.yaml",
        "schema",
        "print 30_cards.yaml --tabletop few",
        "print 300_cards.yaml --tabletop many",
        "playtest 1000_cards.yaml --bots random --games 1000",
        "compare 30_cards.yaml --set goal=9 --bots random --games 1000",
        "compare 300_cards.yaml --set goal=9 --bots random --games 1000",
        "tournament connect_four --bots random,greedy --games 100",
        "tournament connect_four --bots random,greedy,mcts:10,mcts:20,mcts:50 --games 100",
        "sweep pig --vary goal=10..19 --bots random --games 10000 --seed 1",
        "sweep pig --vary goal=10..109 --bots random --games 10000 --seed 1",
        "playtest connect_four --bots random --games 1000000 --csv games.csv",
        "playtest cascades --bots random --games 1000 --html report.html",
    ):
        row(f"`{command}`", seconds(command))


def rate(steps):
    """Rules are translated when they are first reached, so only a second stretch counts."""
    next(islice(steps, WARMING_STEPS, None))
    for _ in range(2):
        began, count = time.perf_counter(), 0
        while (taken := time.perf_counter() - began) < SECONDS_FOR_A_RATE:
            next(steps)
            count += 1
    return f"{count / taken:,.0f}"


def agent_steps(file):
    aec, choose = env(file), random.Random(1).choice
    aec.reset(seed=1)
    while True:
        observation, _, terminated, truncated, _ = aec.last()
        if terminated or truncated:
            aec.reset()
        else:
            yield aec.step(choose(observation["action_mask"].nonzero()[0]))


def python():
    table("Python, a second", "Steps", "With a view", "With a label", "PettingZoo steps")
    for title in GENERATED | BUNDLED:
        game = rulespec.load(file_of(title))
        views = (state.view(0) for state, _ in walk(game))
        labels = (str(choice) for _, choice in walk(game))
        row(title, *map(rate, (walk(game), views, labels, agent_steps(file_of(title)))))


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    parts = {part.__name__: part for part in (generated, bundled, saved, others, python)}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["RULESPEC_CACHE"] = str(Path(scratch, "cache"))
        shutil.copytree(ROOT / "games", scratch, dirs_exist_ok=True)
        for file, text in ({file_of(title): text for title, text in GENERATED.items()} | OTHER_FILES).items():
            Path(file).write_text(text, encoding="utf-8")
        for name in sys.argv[1:] or parts:
            parts[name]()


if __name__ == "__main__":
    main()
