import json
import random
import re
from pathlib import Path

import pytest
from screens import screen_text
from test_match import after

import rulespec
from rulespec.table.menu import Menu
from rulespec.table.scene_builder import SceneBuilder


@pytest.mark.parametrize("name", ["cascades", "we_must_succeed --set squares=3"])
def test_a_whole_game_by_typing_numbers(play, name):
    status, printed = play(f"{name} --seed 4 --seats human,greedy", *["1", "2", "1"] * 600)
    assert status == 0 and re.search(r"(?m)^[\w ]+ wins\.$", printed)
    assert "\x1b" not in printed and max(map(len, printed.splitlines())) <= 80


def test_mistakes_ask_again_and_commands_answer(play):
    typed = ["", "99", "z9", "hepl", "help", "rules", "why", "b2", "why b2", "undo", "undo", "story", "look", "quit"]
    status, printed = play("tic_tac_toe --seats human", *typed)
    assert status == 0
    for words in ("`z9` is not one of", "Did you mean `help`?", "Three of your marks", "b2 cannot be picked"):
        assert words in printed
    assert "taken back" in printed and "no move of yours" in printed


def test_a_hint_finds_the_win(play):
    assert "would choose: a3" in play("tic_tac_toe --seats human", "a1", "b1", "a2", "c3", "hint")[1]


def test_a_miracle_is_asked_in_steps(play):
    match = after("cascades", *[0] * 8, seed=3)
    assert "miracle" in map(str, match.state.choices())
    setup = [move.label for move in match.moves if move.by >= 0]
    typed = [line for label in setup for line in ("", label, "")]
    printed = play("cascades --seed 3 --seats human", *typed, "", "miracle", "a1", "c4")[1]
    assert "Pick 2 spaces" in printed and "a1: now pick 1 more space." in printed
    assert "a1 and c4 change places." in printed


def test_a_shared_keyboard_shows_one_hand_at_a_time(play):
    printed = play("kuhn_poker --seats human --seed 2", "", "bet", "", "", "quit")[1]
    hands = after("kuhn_poker", seed=2).state
    public, first, second = printed.split("Pass the keyboard")
    for seat, part in enumerate((first, second)):
        mine, theirs = (hands.view(one)["player.hand"][one][0] for one in (seat, 1 - seat))
        assert re.search(rf"\b{mine}\b", part) and not re.search(rf"\b{theirs}\b", part + public)


def test_a_shared_keyboard_goes_to_everyone_at_night(play):
    typed = ["", "", "1", "2"] * 40
    printed = play("werewolf --seats human --seed 1", *typed)[1]
    assert re.findall(r"Pass the keyboard to Player (\d)", printed)[:10] == list("1234512345")


def test_a_hole_in_the_rules_is_reported_and_the_match_kept(play, rules_file):
    rules = "players: 1\nstate: {n: 0..1}\nrules: {turn: {when: n is 0, do: n = 1}}\n"
    rules += "end: {e: {when: n < 0, winner: active}}"
    status, printed = play([rules_file(rules)], "1")
    assert status == 1 and "game.yaml:3" in printed and Path("game.save.json").exists()


def test_text_from_a_file_stays_text(play):
    Path("m.yaml").write_text("extends: tic_tac_toe\nname: '[red]A[/red] :smile:'\n")
    play("m.yaml --seats human --save m.json", "a1")
    Path("m.json").write_text(json.dumps(json.loads(Path("m.json").read_text()) | {"note": "\x1b]0;x\x07\x9b2J"}))
    printed = play("m.json")[1]
    assert "[red]A[/red] :smile:" in printed and not set("\x1b\x07\x9b") & set(printed)


@pytest.mark.parametrize("seats", ["human,human,human", "human,mtcs"])
def test_bad_seats_are_refused(play, seats):
    assert play(f"cascades --seats {seats}")[0] == 2


def test_a_pipe_that_never_fits_is_stopped(play):
    assert play("tic_tac_toe --seats human", *["nonsense"] * 300)[0] == 2


def test_seats_differ_without_colour(rules_file):
    game = rules_file("extends: connect_four\nlook: {Red: {symbol: ●, colour: red}, Yellow: {symbol: ●, colour: blue}}")
    assert re.search(r" 1  ● +○", screen_text(after(game, "1", "2").state, None))


def test_a_number_is_drawn_as_a_track():
    match = after("we_must_succeed")
    top, pawns, *_ = screen_text(match.state, 0).splitlines()
    assert re.findall(r"\d+", top) == [str(n) for n in range(11)] and pawns.split("│")[1].strip() == "○●"


def test_graphs_and_rings_are_drawn(sample):
    screen = screen_text(after(sample("realms"), "muster isle", "run").state, 0)
    assert re.search(r"isle +armies: 1 +lord: Player 1 +— east", screen) and "┌1" in screen and "9─" in screen


def test_private_boards_dice_stocks_and_maps(sample):
    state = after(sample("harbour"), "tug, a1, b1", "yawl, c3, c4").state
    screen = screen_text(state, 1)
    assert "Player 2's hull" in screen and "Player 1's hull" not in screen
    assert re.search(r" 4  · +· +y +·", screen) and not re.search(r" 1  t", screen)
    assert re.search(r"Player 1 .*stock: rope=0, tar=1 +cup: \?", screen) and re.search(r"\(you\) .*cup: 4", screen)
    assert re.search(r"e1─+g1 ○", screen)


def test_a_score_sheet_is_a_grid_unless_that_is_too_wide():
    state = rulespec.load("yacht").start()
    for label in [*"22333", "score 13 for full house", *"12345"]:
        state = state.after(label)
    assert re.search(r"sheet +Player 1 +Player 2\nones +- +-\n(.*\n)+full house +13 +-\n", screen_text(state, 0))
    assert "house=13" in screen_text(state, 0, width=30)


def test_a_layout_and_holes_place_the_cells():
    assert re.search(r"┌13─+┬12.*\n.*\n┌14─.*┼7─.*\n.*\n└─+┼1─+┬2", screen_text(after("kalah").state, 0))
    cross = rulespec.load(Path(__file__).parents[1] / "language/rules/holes.yaml")
    assert [line.count("·") for line in screen_text(cross.start(), 0).splitlines()[:7]] == [3, 3, 7, 6, 7, 3, 3]


def test_a_fixed_set_of_cells_is_a_region_and_no_piece():
    game = rulespec.load("hex", options={"size": 3})
    cells = {cell.name: cell for cell in SceneBuilder(game).scene(game.start().view(0)).boards[0].cells}
    colours = {name: [region.colour for region in cells[name].regions] for name in ("a1", "b1", "a2", "b2")}
    assert colours == {"a1": ["red", "blue"], "b1": ["red"], "a2": ["blue"], "b2": []}
    assert not any(cell.heaps for cell in cells.values())


def test_a_perfect_bot_is_refused_before_the_deal(play, tmp_path):
    status, printed = play("goofspiel --seats human,perfect")
    assert (status, "Turn 1" in printed, list(tmp_path.iterdir())) == (2, False, [])


def test_a_saved_game_is_not_taken_for_rules(play):
    play("pig --save mine.json")
    with pytest.raises(rulespec.UsageError, match="is a saved game"):
        rulespec.load("mine.json")


def test_a_menu_names_what_each_action_picks():
    assert Menu.of(after("yacht").state).wanted == "a box or 1 to 5 dice"


def test_bots_do_not_play_on_for_ever(play, rules_file, monkeypatch):
    monkeypatch.setattr("rulespec.terminal.keyboard_match.MOST_UNATTENDED", 50)
    endless = rules_file("players: 2\nrules: {turn: {label: wait}}\nend: {never: {when: no, winner: nobody}}")
    _, printed = play([endless, "--seats", "random"])
    assert "unfinished after" in printed and "The match is saved" in printed


@pytest.mark.parametrize("seed", range(5))
def test_kalahs_stores_hold_what_its_story_says(seed):
    match, picker = after("kalah"), random.Random(seed)
    while match.actor is not None:
        match.play(picker.choice(match.state.choices()))
    north, south = re.search(r"┌14.*\n│ *(\d*) *│ +│ *(\d*) *│", screen_text(match.state, 0)).groups()
    assert match.story(0)[-1].text == f"South has {south}, and North has {north}."
