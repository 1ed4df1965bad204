"""Tiles, shapes and endless maps in the terminal, in the rulebook and on paper."""

import re

import pytest

import rulespec
from rulespec.cards.drawing import view_of
from rulespec.cards.tile_drawing import CELL, tile_parts
from rulespec.cards.tiles import tiles_of
from rulespec.printing.kit import printed_boards
from rulespec.printing.options import CARD_SIZES
from rulespec.printing.stacks import component_stacks, marker_stacks
from rulespec.rulebook.cards import gallery
from rulespec.table.menu import Menu
from rulespec.table.placing import placing
from rulespec.terminal.numbered_menu import NumberedMenu
from rulespec.terminal.screen import position

DOMINOES = """
players: 1
board: {spot: {hex: endless}}
components: {domino (dominoes): {one: {shape: 3 5}}}
state: {spot.pose: pose or none}
rules:
  turn: {pick: [spot in neighbours(centre), pose in one.turned], do: spot.pose = pose}
end: {never: {when: no, winner: nobody}}
"""
GARDEN = """
players: 1
board: {spot: {grid: endless}}
components:
  tile:
    corner: {sides: hedge hedge grass grass, flowers: 2}
    lawn: {sides: grass grass water ., flowers: 12}
state: {spot.pose: pose or none}
rules:
  turn: {pick: [spot in neighbours(centre), pose in corner.turned], do: spot.pose = pose}
end: {never: {when: centre.pose.flowers > 99, winner: nobody}}
"""


def garden_tiles(rules_file, look=""):
    rules = rulespec.load(rules_file(GARDEN + look)).rules
    return tiles_of(rules, next(kind for kind in rules.graph.kinds if kind.poses))


@pytest.mark.parametrize(
    ("look", "colours"),
    [
        ("", {"hedge": "orange", "grass": "green", "water": "blue"}),
        ("look: {grass: {colour: blue}}", {"hedge": "orange", "grass": "blue", "water": "white"}),
    ],
)
def test_a_word_has_its_natural_colour_unless_that_is_taken(rules_file, look, colours):
    paints = {part.paint for tile in garden_tiles(rules_file, look) for part in tile.parts}
    assert {paint.name: paint.colour for paint in paints} == colours


def test_the_commonest_area_is_the_ground_and_a_word_or_a_look_says_what_is_a_line(rules_file):
    def drawn(look):
        more = "    cross: {sides: path path path grass}\n    mead: {sides: grass grass grass grass}\nstate:"
        rules = rulespec.load(rules_file(GARDEN.replace("water .", "water grass").replace("state:", more) + look)).rules
        tiles = tiles_of(rules, next(kind for kind in rules.graph.kinds if kind.poses))
        assert {paint.colour for tile in tiles for _, paint in tile.squares} == {"green"}
        return {part.paint.name: part.paint.is_line for tile in tiles for part in tile.parts}

    assert drawn("") == {"hedge": True, "water": False, "path": True}
    assert drawn("look: {hedge: {shape: area}, water: {shape: line}}") == {"hedge": False, "water": True, "path": True}


FOUR_COLUMNS = """
players: 1
board: {plot: {grid: {column: 5, row: 2}}}
components:
  tile:
    fork: {North: road, East: road, South: road, West: , bee: yes}
    moat: {North: deep water, East: "-", South: , West: road, bee: no}
state: {plot.pose: pose or none}
rules:
  turn: {pick: [pose in fork.turned + moat.turned, plot in plots], do: plot.pose = pose}
end: {never: {when: no, winner: nobody}}
look: {bee: B}
"""


def test_each_side_can_have_a_column_and_a_fork_is_drawn_on_a_lettered_board(rules_file):
    state = after(rules_file(FOUR_COLUMNS), "fork at a1", "moat turned right at b1")
    lines = [line.rstrip() for line in position(state, 0).plain.splitlines()]
    assert lines[0].split() == list("abcde")
    assert lines[4:8] == ["    B·│····│··", "  1 ··├──··▪·▒ c1   d1   e1", "    ··│·······", "─ road   ▒ deep_water"]


def test_an_amount_lies_in_a_corner_of_its_tile_clear_of_any_line(rules_file):
    for tile in garden_tiles(rules_file):
        *_, ground, amount, heading = tile_parts(tile)
        distances = [abs(float(number)) for number in re.findall(r"-?[\d.]+", ground.attributes["d"])]
        assert CELL / 10 < min(distances) < max(distances) < CELL / 2 and ground.attributes["fill"] == "#ffffff"
        assert (heading.children[0], amount.children[0]) in (("flowers", "2"), ("flowers", "12"))


@pytest.mark.parametrize("shape", ["XX", "wheat forest", "3 5"])
@pytest.mark.parametrize("numbers", [1, 2, 3])
def test_what_is_written_on_a_printed_shape_stays_apart_and_on_one_square(rules_file, shape, numbers):
    headings = ("cost", "flowers", "bees")[:numbers]
    cells, total = ", ".join(f"{one}: 4" for one in headings), " + ".join(f"Bed.{one}" for one in headings)
    text = f"""
        players: 2
        board: {{plot: {{grid: {{column: 3, row: 3}}}}}}
        components: {{tile: {{Bed: {{shape: {shape}, {cells}}}}}}}
        state: {{plot.pose: pose or none}}
        rules: {{turn: a1.pose = first(Bed.turned)}}
        end: {{over: {{when: {total} > 1, winner: active}}}}
    """
    rules = rulespec.load(rules_file(text)).rules
    parts = tile_parts(tiles_of(rules, next(kind for kind in rules.graph.kinds if kind.poses))[0], is_named=True)
    writing = [part for part in parts[2:] if part.tag == "path" and "50" not in part.attributes["d"]]
    grounds = [part.attributes["d"] for part in writing if part.attributes["fill"] == "#ffffff"]
    heights = sorted(sorted({float(y) for y in re.findall(r" (-?[\d.]+)", ground)}) for ground in grounds)
    edges = [-CELL / 2, *(edge for top_and_bottom in heights for edge in top_and_bottom), CELL / 2]
    assert len(grounds) == numbers + 1 and edges == sorted(edges)


def test_the_terminal_gives_an_amount_and_looks_up_a_tile(rules_file, play):
    _, shown = play([rules_file(GARDEN.replace("centre.pose", "corner"))], "n1, corner", "look lawn", "quit")
    assert "f2" in shown.partition("f flowers")[0].rpartition("> n1, corner")[2]
    assert "f flowers" in shown and "flowers 12" in shown.partition("look lawn")[2]


def after(name, *labels):
    state = rulespec.load(name).start()
    for label in labels:
        state = state.after(label)
    return state


def test_the_terminal_draws_the_part_of_a_map_that_is_in_use():
    state = after("roads_and_towns", "proud gate", "proud gate turned right at e1", "town up")
    lines = position(state, 0).plain.splitlines()
    assert lines[0].split() == ["w1", "0", "e1", "e2"]
    assert lines[4:7] == ["         ★▒▒▒··▒●▒▒", "  0  w1  ───────⚑▒▒ e2", "         ······▒▒▒▒"]


def test_a_wide_map_is_drawn_in_strips():
    laid = [f"straight turned right at e{column}" for column in range(1, 9)]
    state = after("roads_and_towns", *(label for one in laid for label in ("straight", one, "no follower")))
    lines = position(state, 0, width=40).plain.splitlines()
    assert max(map(len, lines)) <= 40
    assert sum(line.count("─") for line in lines if re.match(" +0 ", line)) == 5 * 9


def test_a_shape_is_picked_from_pictures_and_a_whole_label_can_be_typed():
    question = NumberedMenu(Menu.of(after("polyominoes")))
    shown = [line.plain for line in NumberedMenu(question.answer("T4")).lines(80)]
    assert shown[:3] == ["  T4 turned round   T4 turned left", "    ■               ■", "  ■ ◆ ■             ◆ ■"]
    for label in ("P5 at a2", "L5 flipped and turned right at a2"):
        assert str(question.answer(label.lower()).choice) == label


def test_each_square_of_a_piece_lies_on_its_own_cell(tmp_path):
    (tmp_path / "game.yaml").write_text(DOMINOES)
    state = rulespec.load(tmp_path / "game.yaml").start()
    assert len(placing(Menu.of(state)).placements) == len(state.choices()) == 36
    state = state.after("e1, one turned left")
    assert re.search(r"(?m)^ n1 .*5.*\n  0 .*3", position(state, 0).plain)


@pytest.mark.parametrize(
    ("name", "count", "markers", "boards"), [("polyominoes", 42, 0, 1), ("roads_and_towns", 72, 1, 0)]
)
def test_every_piece_is_printed_and_the_rulebook_draws_each_sort(name, count, markers, boards):
    game = rulespec.load(name)
    (stack,) = component_stacks(game, CARD_SIZES["poker"])
    assert (stack.count, len(list(marker_stacks(game))), len(printed_boards(game))) == (count, markers, boards)
    assert gallery(game).count("<svg") == len({design.name for design in stack.copies})
    for design in stack.copies:
        lines = [part.children[0] for part in stack.front(design, str).children if part.tag == "text"]
        assert " ".join(lines).endswith(design.name)


def test_printed_squares_are_of_one_size():
    (stack,) = component_stacks(rulespec.load("polyominoes"), CARD_SIZES["poker"])
    for design in stack.copies:
        front = stack.front(design, str)
        left, _, right = map(float, re.findall(r"[\d.]+", front.children[0].attributes["d"])[:3])
        assert (right - left) * stack.size.width / view_of(front)[2] == pytest.approx(stack.cell, abs=0.1)
