"""Plants underpriced and dead cards one at a time, and counts how many the default report names. Then counts how many
reports name a card in a deck of equals, where none should be named.

python benchmarks/planted_cards.py [--only WORD] [--plants N] [--equals N] [OPTIONS FOR PLAYTEST]

A report takes about a minute of processor time, so all 20 and 21 decks of equals take twenty minutes on two cores.
"""

import argparse
import csv
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

GAMES = Path(__file__).parents[1] / "games"
STRONG, DEAD = {"too strong"}, {"dead", "too weak", "out of reach"}
# The game, the card, its changed cells, what it should be called, and any option that puts it on sale.
PLANTS = [
    ("deck_builder", "Arcade", {"cost": 2}, STRONG),
    ("engine_builder", "Madder Market", {"cost": "1 yellow, 1 green"}, STRONG),
    ("duel", "Slag Giant", {"cost": 2}, STRONG),
    ("deck_builder", "Printer", {"draws": 0}, DEAD),
    ("engine_builder", "Saffron Basket", {"cost": "3 red, 3 green, 3 blue"}, DEAD),
    ("duel", "Old Turtle", {"power": 0, "health": 1}, DEAD),
    ("deck_builder", "Academy", {"cost": 2}, STRONG, "market=second"),
    ("engine_builder", "Nettle Patch", {"points": 4}, STRONG),
    ("duel", "Deep Mother", {"cost": 3}, STRONG),
    ("deck_builder", "Bailiff", {"cost": 8}, DEAD),
    ("engine_builder", "Woad Loom", {"points": 0}, DEAD),
    ("duel", "Flint Rider", {"cost": 8}, DEAD),
    ("deck_builder", "Sawyer", {"coins": 4}, STRONG),
    ("engine_builder", "Woad Exchange", {"cost": "1 red, 3 yellow, 1 green"}, STRONG),
    ("duel", "Storm Petrel", {"power": 5, "health": 5}, STRONG),
    ("deck_builder", "Hexer", {"cost": 9}, DEAD, "market=second"),
    ("engine_builder", "Orchil Field", {"cost": "6 red, 7 yellow, 6 blue"}, DEAD),
    ("duel", "Kiln Guard", {"cost": 9}, DEAD),
    ("deck_builder", "Assembly", {"cost": 2}, STRONG, "market=third"),
    ("engine_builder", "Orchil Mill", {"points": 5}, STRONG),
]


def equal_to(rows, model, is_changed, kept):
    """Every row that `is_changed` takes the cells of the one that `model` gives for it, but for those `kept`."""
    by_name = {row["Name"]: row for row in rows}
    return [by_name[model(row)] | {key: row[key] for key in kept} if is_changed(row) else row for row in rows]


def deck_of_equals(game, folder):
    with open(GAMES / f"{game}.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    if game == "deck_builder":
        rows = equal_to(rows, lambda row: "Printer", lambda row: row["Sold in"], ["Name", "Sold in", "Type"])
    elif game == "duel":
        rows = equal_to(rows, lambda row: "Flint Rider", lambda row: row["Type"] == "unit", ["Name", "Owner"])
        rows = [row for row in rows if row["Type"] == "unit"]
    else:
        # The colours go round, so each card is as good as any other of its tier.
        models = {"village": "Shed", "town": "Barge", "city": "Fleet"}
        rows = equal_to(rows, lambda row: f"{row['Name'].split()[0]} {models[row['Tier']]}", bool, ["Name"])
    with open(Path(folder, f"{game}.csv"), "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    rules = Path(folder, "equals.yaml")
    rules.write_text(f"extends: {game}\ncomponents: {{card: {{from: {game}.csv}}}}\n", "utf-8")
    return rules


def named_cards(game, settings, seed, options):
    """Each card that the report's findings name, with its verdict."""
    sets = [word for setting in settings for word in ("--set", setting)]
    command = [sys.executable, "-m", "rulespec", "playtest", str(game), *sets, "--seed", str(seed), "--json", *options]
    # The report's progress bar and errors go to this terminal.
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    cards = (thing for family in report["picks"] if family["cost"] for thing in family["things"])
    return {card["name"]: card["verdict"] for card in cards if f"`{card['name']}`" in " ".join(report["findings"])}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="just the games or cards with this in their name")
    parser.add_argument("--plants", type=int, default=len(PLANTS))
    parser.add_argument("--equals", type=int, default=21, help="reports on decks of equals")
    parser.add_argument("--seed", type=int, default=1)
    asked, options = parser.parse_known_args()

    plants = [plant for plant in PLANTS if asked.only in plant[0] or asked.only in plant[1]][: asked.plants]
    found = 0
    print("| Game | Plant | Called | Other cards named | Named so far |\n|---|---|---|--:|--:|", flush=True)
    for done, (game, card, cells, verdicts, *more) in enumerate(plants):
        changes = [f"{card}.{heading}={cell}" for heading, cell in cells.items()]
        named = named_cards(game, [*changes, *more], asked.seed + done, options)
        verdict = named.pop(card, None)
        found += verdict in verdicts
        score = f"{found} of {done + 1}"
        print(f"| {game} | {'; '.join(changes)} | {verdict or 'nothing'} | {len(named)} | {score} |", flush=True)
    print(f"\nNamed {found} of {len(plants)}; the target is 18 of 20.\n")

    games = [game for game in dict.fromkeys(plant[0] for plant in PLANTS) if asked.only in game]
    reports = list(itertools.islice(itertools.cycle(games), asked.equals))
    alarms = 0
    print("| Equals | Seed | Cards named |\n|---|--:|---|", flush=True)
    for seed, game in enumerate(reports, asked.seed):
        with tempfile.TemporaryDirectory() as folder:
            named = named_cards(deck_of_equals(game, folder), [], seed, options)
        alarms += bool(named)
        print(f"| {game} | {seed} | {named or 'none'} |", flush=True)
    print(f"\n{alarms} of {len(reports)} reports named a card; the target is under 5%.")
    return found < 0.9 * len(plants) or alarms > 0.05 * len(reports)


if __name__ == "__main__":
    sys.exit(main())
