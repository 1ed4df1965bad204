import base64
import io
import json
import random
from xml.etree import ElementTree

import pytest
from card_sheets import codes, write

import rulespec
from rulespec.cards.album import Album
from rulespec.cards.drawing import HEIGHT, WIDTH, as_markup, draw_face
from rulespec.cards.faces import Detail, Face
from rulespec.cards.lettering import width
from rulespec.cli.main import run
from rulespec.interface.game import load_texts
from rulespec.language import files
from rulespec.language.compile import check_rules, open_rules
from rulespec.language.model import Settings
from rulespec.rulebook.book import rulebook
from rulespec.rulebook.cards import catalogues
from rulespec.rulebook.pages import as_html
from rulespec.table.scene_builder import SceneBuilder
from rulespec.terminal.screen import position
from rulespec.web.faces import Drawings
from rulespec.web.pages import as_text

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SHEET = """\
Name,Copies,Cost,Gold,Points,Types,Text,Designer notes,Script,Art
Penny,3,0,1.0,0,Coin,Gain {Gold} gold. {T},dull,active.gold += 1,
Bridge,1,5,2,3,"Land, Attack",<b>Toll</b> & more,,draw(2),art/bridge.png
Secret,1,,,0,Land,Hush.,,,
"""
RULES = """\
players: 2
components:
  card: {from: cards.csv}
state:
  supply: bag of cards = cards
  player.hand: {holds: bag of cards, seen_by: player}
rules:
  setup: move secret to first(players).hand
  turn:
    pick: c in supply
    do: |
      move c to active.hand
      say "{c.text}"
end:
  over: {when: supply is empty, winner: most(sum(c.points for c in p.hand) for p in players)}
"""
WITH_ART = RULES + "look:\n  card: {face: {picture: art}}\n"
BY_TABLES = """\
players: 2
components:
  card: {name: [mine, mill], copies: {mine: 5, mill: 1}}
define:
  name.points: {mine: 1, mill: 7}
  card.worth: {value: card.name.points, seen_by: everyone}
  bonus(size): {about: More is better., value: {1: 0, 2: 4, otherwise: 9}}
state:
  row: bag of cards = cards
rules:
  turn:
    pick: c in row
    do: say "{bonus(count(row))}"
end:
  over: {when: row is empty, winner: players}
"""


def faces(game):
    (cards,) = catalogues(game).values()
    return {sort.face.name: sort.face for sort in cards.sorts.values()}


def load(folder, sheet=SHEET, rules=RULES, **settings):
    return rulespec.load(write(folder, sheet, rules=rules), **settings)


def warnings(path):
    source, report = open_rules(path)
    assert check_rules(source, Settings(), report, [])
    return [one.message for one in report.diagnostics()]


def test_a_face_has_the_cost_numbers_and_text_but_no_notes_or_statements(tmp_path):
    assert {name: face.summary for name, face in faces(load(tmp_path)).items()} == {
        "Penny": "Cost 0 · Coin · Gain 1 gold. {T}",
        "Bridge": "Cost 5 · Land, Attack · Gold 2 · Points 3 · <b>Toll</b> & more",
        "Secret": "Cost 0 · Land · Hush.",
    }


def test_of_code_a_face_has_only_the_plain_numbers(tmp_path):
    sheet = "name,points,effect,text\nSecret,,discard(),Worth {points}.\nPark,count(supply),,\nFarm,6,,\n"
    rules = RULES.replace("rules:", 'define: {card.points: 1}\nrules:\n  card.effect:\n  discard: say "Oh."')
    assert [face.summary for face in faces(load(tmp_path, sheet, rules)).values()] == [
        "Worth 1.",
        "Points *",
        "Points 6",
    ]


def test_a_zero_is_shown_where_it_is_unusual(tmp_path):
    sheet = "name,attack,points,text\nSecret,0,0,\nImp,1,0,\nOx,2,1,\nZap,,0,\nHex,,0,\n"
    assert [face.summary for face in faces(load(tmp_path, sheet)).values()][:2] == ["Attack 0", "Attack 1"]


def test_amounts_in_several_columns_are_one_cost(tmp_path):
    sheet = "name,cost red,cost blue,points,text\nSecret,2,1,4,Pay {cost(red)} less.\n"
    rules = RULES.replace("c in supply", "c in supply where c.cost(red) > 0") + "kinds: {gem: [red, blue]}"
    face = faces(load(tmp_path, sheet, rules))["Secret"]
    assert face.summary == "Cost 2 red, 1 blue · Points 4 · Pay 2 less."
    assert [fact.look.colour for fact in face.corner] == ["red", "blue"]


def test_quoted_numbers_follow_a_setting_on_the_face_and_in_the_story(tmp_path, monkeypatch, capsys):
    path = write(tmp_path, SHEET, rules=RULES)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("Penny\nlook brid\nlook Pennny\nquit\n"))
    run(["play", str(path), "--seats", "human,random", "--set", "Penny.gold=7"])
    printed = capsys.readouterr().out
    assert printed.count("Coin · Gain 7 gold.") == 1
    assert "\n  Gain 7 gold." in printed
    assert printed.count("Cost 5 · Land, Attack") == 2
    assert "Did you mean `Penny`?" in printed


def test_a_seat_gets_no_face_that_is_hidden_from_it(tmp_path):
    game = load(tmp_path)
    scenes, drawings = SceneBuilder(game), Drawings(game.source)
    for seat in (0, 1, None):
        scene = scenes.scene_of(game.start(), None, seat)
        sent = as_text({"scene": scene, "faces": drawings.of(scene, game)})
        assert "Toll" in sent
        assert ("Hush" in sent) == (seat == 0)


def test_state_lies_on_a_card_that_is_in_sight_and_numbered_copies_share_a_face(tmp_path):
    setup = "setup: |\n    move first(cards) to first(players).hand\n    for c in cards where c.gold > 0: c.damage = 2"
    rules = RULES.replace("state:", "state:\n  card.damage: 0..9")
    game = load(tmp_path, rules=rules.replace("setup: move secret to first(players).hand", setup))
    owner, other = (position(game.start(), seat, 200).plain for seat in (0, 1))
    assert "hand: Penny 1 (damage 2)" in owner
    assert "damage:" not in owner
    assert "supply: Penny 2 (damage 2), Penny 3 (damage 2), Bridge (damage 2), Secret" in other
    assert other.endswith("damage: Penny\N{NO-BREAK SPACE}1=2")
    assert "| Penny | 3 |" in rulebook(game)


def test_playing_cards_have_no_faces(tmp_path):
    rules = (
        RULES.replace("cards.csv", 'cards.csv, label: "{rank}{suit}"').replace("secret", "cards").replace("c.text", "c")
    )
    (cards,) = catalogues(load(tmp_path, "rank,suit,points\nQ,♠,13\nK,♥,1\n", rules)).values()
    assert not cards.has_faces
    assert cards.headings == ("Points",)


def test_hints_place_colour_and_mark(tmp_path):
    look = "look:\n  card: {face: {corner: points, hidden: [Types], footer: Designer notes}}\n  gold: ★\n"
    bridge = faces(load(tmp_path, rules=RULES + look))["Bridge"]
    assert bridge.summary == "Points 3 · Cost 5 · Gold 2 · <b>Toll</b> & more"
    assert ">2 ★<" in as_markup(draw_face(bridge, str))
    coloured = faces(load(tmp_path, rules=RULES + "look: {land: {colour: green}, Attack: {colour: red}}"))
    assert [face.colour for face in coloured.values()] == ["", "red", "green"]
    assert codes(write(tmp_path, SHEET, rules=RULES + "look: {card: {face: {corner: pints}}}")) == ["no-such-column"]


def test_without_hints_each_type_has_a_colour(tmp_path):
    def colours(sheet, rules=RULES):
        return [face.colour for face in faces(load(tmp_path, sheet, rules)).values()]

    one_type_each = SHEET.replace('"Land, Attack"', "Land")
    assert colours(one_type_each) == ["orange", "blue", "blue"]
    assert colours(one_type_each, RULES + "look: {Coin: {colour: red}}") == ["red", "", ""]
    assert colours(SHEET) == ["", "", ""]


def test_any_words_stay_inside_the_card():
    chance = random.Random(1)
    words = ["a", "Donaudampfschifffahrtsgesellschaft", "城の守り手" * 4, "👩‍👩‍👧", "<&>", "Дракон", "WWW", "x\ny"]
    for _ in range(40):
        name, text, unit = (" ".join(chance.choices(words, k=chance.randint(1, most))) for most in (8, 300, 3))
        face = Face(name, (Detail("12", is_whole_column=True),), (), (Detail(text),), (Detail("3", unit),))
        for line in ElementTree.fromstring(as_markup(draw_face(face, str))).iter("text"):
            half = width(line.text, float(line.get("font-size"))) / 2
            assert half <= float(line.get("x")) <= WIDTH - half
            assert 0 < float(line.get("y")) < HEIGHT


def test_the_rulebook_lists_cards_and_tables_and_a_definition_is_shown_once_for_each_sort(tmp_path):
    game = load(tmp_path, rules=BY_TABLES)
    book = rulebook(game)
    assert "| Name | Copies | Points |\n| --- | --- | --- |\n| mine | 5 | 1 |\n| mill | 1 | 7 |" in book
    assert "| Size | Bonus |\n| --- | --- |\n| 1 | 0 |\n| 2 | 4 |\n| otherwise | 9 |" in book
    assert "row: mine (worth 1) ×5, mill (worth 7)" in position(game.start(), 0).plain
    unseen = load(tmp_path, rules=BY_TABLES + "look: {row: {shape: hidden}}")
    assert "worth: mine=1, mill=7" in position(unseen.start(), 0).plain


def test_the_page_has_faces_and_pictures_but_a_saved_game_reads_none(tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art/bridge.png").write_bytes(PNG)
    game = load(tmp_path, rules=WITH_ART)
    page = as_html(game)
    assert page.count("<figure>") == 3
    assert "<b>" not in page
    assert page.count(base64.b64encode(PNG).decode()) == 1
    assert "data:image" not in as_html(load_texts(game.source.texts, game.settings))


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("../out.png", "outside the folder"),
        ("link.png", "outside the folder"),
        ("https://example.com/a.png", "outside the folder"),
        ("missing.png", "no such file"),
        ("script.png", "not a PNG"),
        ("large.png", "larger than 5 MB"),
    ],
)
def test_a_picture_that_may_not_be_read_is_left_off_with_a_warning(tmp_path, name, why):
    (folder := tmp_path / "game").mkdir()
    (tmp_path / "out.png").write_bytes(PNG)
    (folder / "link.png").symlink_to(tmp_path / "out.png")
    (folder / "script.png").write_text("<svg onload='alert(1)'/>")
    (folder / "large.png").write_bytes(PNG.ljust(5_000_001))
    game = load(folder, SHEET.replace("art/bridge.png", name), WITH_ART)
    assert not Album(game.source).key(faces(game)["Bridge"].picture)
    (warning,) = warnings(folder / "game.yaml")
    assert why in warning


def test_new_copies_the_pictures_and_overwrites_none(tmp_path, monkeypatch, capsys):
    (tmp_path / "games/art").mkdir(parents=True)
    (tmp_path / "games/art/bridge.png").write_bytes(PNG)
    write(tmp_path / "games", SHEET, rules=WITH_ART)
    monkeypatch.setattr(files, "GAMES", tmp_path / "games")
    monkeypatch.chdir(tmp_path)
    assert run(["new", "game", "mine", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["pictures"]) == 1
    assert not warnings(tmp_path / "mine.yaml")
    assert run(["new", "game", "again"]) == 0
    (tmp_path / "art/bridge.png").write_bytes(b"my own")
    assert run(["new", "game", "third"]) != 0
    assert (tmp_path / "art/bridge.png").read_bytes() == b"my own"


def test_an_odd_card_shows_nothing_of_the_others(rules_file):
    text = """
players: 1
components: {card: {name: [scout, guard], side: [north], label: "{name}", plus: {joker: 1}}}
define: {name.power: {scout: 1, guard: 2}}
rules: {turn: {pick: c in cards - joker where c.name.power > 0}}
end: {over: {when: yes, winner: active}}
"""
    drawn = faces(rulespec.load(rules_file(text)))
    assert [name for name, face in drawn.items() if not face.summary] == ["joker"]


def test_a_card_with_code_and_no_text_says_what_it_does_on_every_screen(rules_file, tmp_path, monkeypatch, capsys):
    path = rules_file("""
        players: 1
        components: {card: {Owl: {cost: 1, effect: coins += 2}, Urn: {cost: 2}}}
        state: {row: bag of cards = cards, coins: 0..9}
        rules:
          card.effect:
          turn: {pick: card in row, do: card.effect()}
        end: {over: {when: coins > 0, winner: active}}
    """)
    game = rulespec.load(path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("look owl\nquit\n"))
    run(["play", str(path)])
    assert capsys.readouterr().out.count("Effect: Add 2 to the coins.") == 2
    sent = as_text(Drawings(game.source).of(SceneBuilder(game).scene_of(game.start(), None, 0), game))
    assert "Effect: Add 2 to the coins." in sent
    assert "Effect: Add 2 to the coins." in as_html(game)
