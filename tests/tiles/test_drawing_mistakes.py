"""What is said of mistakes with tiles, shapes and endless maps."""

import pytest

import rulespec
from rulespec.language.messages.poses import MESSAGES
from rulespec.language.model import Settings
from rulespec.verify.survey import survey

SOUND = """\
players: 2
kinds: {ground: [road, town]}
board:
  spot: {grid: endless, reach: 3}
components:
  tile:
    bend: {sides: road road - -}
    gate: {sides: town - road -}
state:
  spot.pose: pose or none
define:
  laid: s in spots where s.pose is not none
rules:
  setup: centre.pose = bend
  turn:
    pick: [tile in tiles, pose in tile.turned, spot in neighbours(laid) - laid where pose.matches(spot)]
    do: spot.pose = pose
end:
  closed: {when: centre.feature(up).is_closed or count(laid) is 3, winner: active}
"""
ROWS = "{sides: road road - -}\n    gate: {sides: town - road -}"
MISTAKES = [
    ("sides", "road road - -", "road road -"),
    ("sides", "grid: endless", "hex: endless"),
    ("unknown-value", "town - road", "town - raod"),
    ("no-drawing", "{sides: town - road -}", "{copies: 2}"),
    ("no-drawing", ROWS, "{shape: ../..}"),
    ("not-drawn", ROWS, "{edges: road road - -}"),
    ("shape-and-sides", "{sides: town - road -}", "{shape: XX}"),
    ("shape", ROWS, "{shape: XX./.XY}"),
    ("wide-shape", ROWS, "{shape: XXXXXXXXXX}"),
    ("no-lattice", "grid: endless, reach: 3", "track: 9"),
    ("nowhere-laid", "spot.pose: pose or none", "spot.pose: pose or none\n  spot.under: pose or none"),
    ("not-a-pose", "pose.matches", "tile.matches"),
    ("arguments", "pose.matches(spot)", "pose.matches"),
    ("type", "pose.matches(spot)", "pose.matches(laid)"),
    ("type", "do: spot.pose = pose", "do: spot.pose = tile"),
    ("type", "do: spot.pose = pose", "do: move tile to spot"),
    ("unknown-field", "pose.matches(spot)", "pose.maches(spot)"),
    ("unknown-field", ".is_closed", ".closed"),
    ("grid", "grid: endless", "grid: infinite"),
    ("misplaced", "reach: 3", "reach: 99"),
    ("misplaced", "grid: endless", "grid: {column: 3, row: 3}"),
    ("misplaced", "count(laid) is 3", "any(laid within edge(up))"),
]


def diagnose(text, rules_file):
    path = rules_file(text)
    return survey(path, Settings()).report.diagnostics(), str(path)


def test_the_file_is_sound(rules_file):
    assert diagnose(SOUND, rules_file)[0] == []


def test_every_message_of_the_checker_has_a_mistake():
    assert {code for code, *_ in MISTAKES} >= set(MESSAGES) - {"overhang", "map-edge", "past-reach"}


@pytest.mark.parametrize(("code", "right", "wrong"), MISTAKES, ids=[code for code, *_ in MISTAKES])
def test_a_mistake_is_named(code, right, wrong, rules_file, snapshot):
    found, path = diagnose(SOUND.replace(right, wrong), rules_file)
    assert found[0].code == code
    assert "\n".join(map(str, found)).replace(path, "game.yaml") == snapshot


def test_a_column_of_that_name_is_no_drawing_unless_the_rules_turn_things(rules_file):
    text = """\
players: 1
components:
  gem: {ruby: {shape: oval, sides: 6, turned: yes}}
rules: {turn: {pick: gem in gems where gem.turned}}
end: {over: {when: yes, winner: active}}
"""
    assert diagnose(text, rules_file)[0] == []


@pytest.mark.parametrize(
    ("column", "meant", "saved"),
    [
        ("sides", "- road - -", "=- road - -"),
        ("sides", "- road - -", "'- road - -"),
        ("sides", "- road - -", ". road . ."),
        ("shape", "X.../XXXX", "X…/XXXX"),
        ("shape", "XX/X.", "■■/■□"),
    ],
)
def test_a_drawing_survives_a_spreadsheet(column, meant, saved, rules_file):
    def poses(cell):
        rules_file(f"name,{column}\nbend,{cell}", "tiles.csv")
        text = """
            players: 1
            board: {cell: {grid: {column: 5, row: 5}}}
            components: {tile: {from: tiles.csv}}
            rules: {turn: {pick: pose in bend.turned}}
            end: {over: {when: yes, winner: active}}
        """
        kinds = rulespec.load(rules_file(text)).rules.graph.kinds
        return [(kind.names, kind.poses and [(one.squares, one.sides) for one in kind.poses.each]) for kind in kinds]

    assert poses(saved) == poses(meant)
