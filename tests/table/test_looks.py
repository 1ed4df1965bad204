"""Things that differ in the rules differ on the table, even without colour."""

import look_alikes
import pytest
from screens import screen_text

import rulespec
from rulespec.language.files import bundled_games
from rulespec.table.scene_builder import SceneBuilder
from rulespec.terminal.boards import draw_board


@pytest.mark.parametrize("source", [*bundled_games(), *range(20)])
def test_things_that_differ_are_drawn_differently(rules_file, source):
    game = rulespec.load(source if isinstance(source, str) else rules_file(look_alikes.rules(source)))
    builder = SceneBuilder(game)
    for kind in game.rules.graph.kinds:
        pieces = builder.looks.pieces(kind)
        for aspect in ("name", "mark", "figure"):
            assert len({getattr(piece, aspect) for piece in pieces}) == len(set(kind.first_copies)), (kind, aspect)
    if any(kind.board for kind in game.rules.graph.kinds):
        views = look_alikes.views(game, pairs=15)
        scenes = list(map(builder.scene, views))
        for width in (100, 44):
            drawings = [
                tuple(line.plain for board in scene.boards for line in draw_board(board, width)) for scene in scenes
            ]
            assert not look_alikes.confused(drawings, views.values())


def small_game(rules_file, declarations):
    rest = "rules: {turn: {label: wait}}\nend: {never: {when: no, winner: nobody}}"
    return rulespec.load(rules_file(f"players: 2\n{declarations}\n{rest}"))


def test_a_thing_keeps_its_own_colour_and_bears_its_owners_mark(rules_file):
    game = small_game(
        rules_file, "components: {flag: {owner: players, hue: [green, red]}}\nlook: {flag: {shape: pyramid}}"
    )
    flags = SceneBuilder(game).looks.pieces(next(kind for kind in game.rules.graph.kinds if kind.name == "flag"))
    assert [(flag.colour, flag.label) for flag in flags] == [
        ("green", "1g"),
        ("red", "1r"),
        ("green", "2g"),
        ("red", "2r"),
    ]


def test_dice_that_show_the_same_face_differ(rules_file):
    game = small_game(
        rules_file, "components: {die (dice): [red, white]}\nstate: {die.face: 1..6, tray: bag of dice = dice}"
    )
    assert "tray: 1 (red), 1 (white)" in screen_text(game.start(), 0)


def test_regions_of_one_colour_name_their_cells(rules_file):
    declarations = """board: {spot: {grid: {column: 2, row: 2}}}
define:
  player.home: {value: "{a1} if player is first(players) else {a2}", seen_by: everyone}
  player.goal: {value: "{b2} if player is first(players) else {b1}", seen_by: everyone}"""
    screen = screen_text(small_game(rules_file, declarations).start(), 0)
    assert "Player 1's home: a1" in screen and "Player 1's goal: b2" in screen
