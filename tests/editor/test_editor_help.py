"""Diagnostics, fixes, completion, hover, navigation and colours, on one small game with a sheet."""

import unicodedata

import openpyxl
import pytest
from editing import CARDS, ORCHARD, Editor
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position

from rulespec.cli.main import run
from rulespec.language.files import GAMES
from rulespec.lsp.colours import colours
from rulespec.lsp.findings import full_check
from rulespec.lsp.outline import outline
from rulespec.lsp.positions import Lines, aligned
from rulespec.lsp.rename_checks import applied

HOUSE = "extends: game.yaml\nrules:\n  reward(who, amount): who.score += 2 * amount\n"


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)


def test_the_game_is_sound(editor):
    assert editor.findings() == []
    assert full_check(editor.path("game.yaml"), editor.snapshot.buffers)[0] == []


@pytest.mark.parametrize(
    ("file", "right", "wrong", "marked"),
    [
        ("game.yaml", "takes {card.worth}", "takes {card.wroth}", "game.yaml:29:wroth"),
        ("game.yaml", "to discards\n", "to discrads\n", "game.yaml:33:discrads"),
        ("game.yaml", "card.effect()", "card.efect()", "game.yaml:34:efect"),
        ("game.yaml", "starts: cards", "strats: cards", "game.yaml:13:strats"),
        ("game.yaml", "amount + goal", "amount + gaol", "game.yaml:44:gaol"),
        ("game.yaml", "Ann.score", "Ann.scroe", "game.yaml:60:scroe"),
        ("game.yaml", "- harvest Apple", "- harvets Apple", "game.yaml:48:harvets"),
        ("game.yaml", "from: cards.csv", "from: crads.csv", "game.yaml:10:crads.csv"),
        ("game.yaml", "colour: red", "colour: 'redd'", None),
        ("cards.csv", "  active.score", "  active.scor", "cards.csv:4:scor"),
        ("cards.csv", '"reward(', '"rewrad(', "cards.csv:5:rewrad"),
    ],
)
def test_a_slip_is_marked_and_its_fix_mends_it(editor, file, right, wrong, marked):
    editor.type(right, wrong, file)
    finding = editor.findings(file)[0]
    assert marked in (editor.shown(finding.extent), None)
    editor.hold(applied({finding.fix.extent: finding.fix.text}, editor.snapshot))
    assert editor.findings(file) == []
    assert editor.text(file).replace("'", "") in (ORCHARD, CARDS)


def test_a_half_written_line_hides_no_other_mistake(editor):
    editor.type("let crop = card.worth", "let crop = card.")
    editor.type("weather = autumn", "weather = autum")
    assert [one.diagnostic.code for one in editor.findings()] == ["unfinished", "unknown-name"]


def test_an_example_is_judged_under_its_own_options(tmp_path):
    game = "players: 1\noptions: {size: 2}\nboard: {cell: {grid: {x: size, y: 1}}}\nrules: {turn: stop}\n"
    example = "end: {over: {when: yes, winner: active}}\nexamples: {wide: {options: {size: 3}, expect: c1.x is 3}}\n"
    editor = Editor(tmp_path, game_yaml=game + example)
    assert editor.findings() == []
    editor.type("c1.x", "d1.x")
    assert [editor.shown(one.extent) for one in editor.findings()] == ["game.yaml:6:d1"]


def test_an_unsaved_file_counts_for_the_one_that_extends_it(tmp_path):
    editor = Editor(tmp_path, house_yaml=HOUSE)
    editor.type("player.score: 0", "player.points: 0")
    marked = [editor.shown(one.extent) for one in editor.findings("house.yaml")]
    assert {"house.yaml:3:score", "house.yaml:1:game.yaml", "cards.csv:4:score"} <= set(marked)


def test_a_mistake_in_a_workbook_is_shown_where_it_is_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Name", "Fruit", "Ripe", "Effect"], ["Apple", 1, "spring", "active.scor += 1"]):
        book.active.append(row)
    book.save(tmp_path / "cards.xlsx")
    editor = Editor(tmp_path, game_yaml=ORCHARD.replace(".csv", ".xlsx"))
    (finding,) = editor.findings()
    assert editor.shown(finding.extent) == "game.yaml:10:cards.xlsx"
    assert "Row 2, column D" in finding.diagnostic.message


def test_other_yaml_is_left_alone(tmp_path):
    editor = Editor(tmp_path, compose_yaml="services:\n  web: {image: x}\n", other_csv="a,b\n")
    assert editor.snapshot.game_of(editor.path("compose.yaml")) is None
    assert editor.snapshot.game_of(editor.path("other.csv")) is None


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: unicodedata.normalize("NFD", text.replace("🍏", "é한")).replace("takes", "ta\u200bkes"),
        lambda text: text if "rulespec" in text else "sep=;\n" + text.replace(",", ";").replace("next;", "next,"),
    ],
)
def test_places_hold_however_the_files_are_typed(tmp_path, retyped):
    editor = Editor(tmp_path)
    editor.hold({editor.path("game.yaml"): retyped(ORCHARD), editor.path("cards.csv"): retyped(CARDS)})
    editor.rename("{card.wo‸rth}", "value")
    editor.rename("player.sc‸ore: 0", "points")
    for file, text in (("game.yaml", ORCHARD), ("cards.csv", CARDS)):
        assert editor.text(file) == retyped(text.replace(".worth", ".value").replace(".score", ".points"))


@given(st.text("aé🍎\n\u2028\x0c", max_size=12), st.sampled_from(["utf-8", "utf-16", "utf-32"]))
def test_positions_lead_back_to_their_offsets(text, encoding):
    lines = Lines(text, encoding)
    assert [lines.offset(lines.position(offset)) for offset in range(len(text) + 1)] == list(range(len(text) + 1))


def test_a_mark_at_the_very_end_stays_inside_the_text():
    assert aligned("ab", "ab", is_sheet=False).typed(2, 3) == (2, 2)


def test_an_emoji_is_two_columns():
    assert Lines("x\r\né🍎a", "utf-16").position(5) == Position(1, 3)


LINE = "move card to discards"


@pytest.mark.parametrize(
    ("old", "new", "offered", "left_out"),
    [
        (LINE, "active.‸", "hand score prospects next", "worth deck fruit"),
        (LINE, "move card to active.next.ha‸", "hand", "worth"),
        (LINE, "if card.‸", "worth fruit ripe text place player effect under", "hand"),
        (LINE, "if first(discards).‸", "worth", "hand"),
        (LINE, "if discards.‸", "top", "worth"),
        (LINE, "if deck.‸", "effect", "top worth"),
        (LINE, "if crop.‸", "", "worth hand"),
        (LINE, "for p in others where p.‸", "hand", "worth"),
        (LINE, "let n = sum(p.‸ for p in players)", "hand", "worth"),
        (LINE, "let n = sum(x.‸", "hand worth", "deck"),
        (LINE, "‸", "move reward crop card deck active if", "who within"),
        (LINE, "let n = 1 + ‸", "crop goal count beats autumn Apple turn_number", "move reward who"),
        (LINE, "move card ‸", "to under", "deck"),
        (LINE, 'say "🍎 {active.‸', "hand", "worth"),
        (LINE, 'say "some ‸ words"', "", "deck crop"),
        (LINE, "# so ‸", "", "deck crop"),
        ("who.score += amount\n", "who.‸\n", "hand", "worth"),
        ("a.worth > b.worth", "a.‸", "worth", "hand"),
        ("amount + goal", "amount + who.‸", "score", "worth"),
        ("active.score >= goal or", "active.‸ or", "score", "worth"),
        ("Ann.score is 2", "Ann.‸", "score", "worth"),
        ("highest card.worth", "highest card.‸", "worth", "hand"),
        ("- harvest Apple if player.score < goal", "- ‸", "harvest rest", "deck"),
        ("takes {card.worth}", "takes {card.‸}", "worth", "hand"),
        ("        pick: card", "        ‸\n        pick: card", "when label about", "pick by deck"),
        ("starts: cards,", "‸, starts: cards,", "limit about", "holds"),
        ("kinds:", "inv‸\nkinds:", "invariants board", "rules"),
        ("colour: red", "colour: ‸", "red blue", "deck"),
        ("rulespec: 1", "extends: cas‸", "cascades", "deck"),
        ("look:", "measures: {lead: winner.‸}\nlook:", "score", "worth"),
        ("state:", "state:\n  player.owes(player): {holds: 0..9, seen_by: other.‸}", "next", "worth"),
        ("ending: full", "ending: ‸", "full", "deck"),
        ("options: {goal: 2}", "options: {‸}", "goal", "deck"),
        ("  act:\n", "  ‸\n  act:\n", "setup round", "turn deck move"),
        ("      rest: {", "      ‸\n      rest: {", "", "deck move"),
        ("  discards: pile of cards", "  discards:‸", "", "number deck"),
        ("pile of cards", "‸", "number season player", "deck count"),
        ("holds: bag of cards, starts", "holds: bag of ‸, starts", "cards seasons players", "deck card"),
        ("season = spring", "season = ‸", "spring", "season"),
    ],
)
def test_completion(editor, old, new, offered, left_out):
    offers = set(editor.offers(old, new))
    assert set(offered.split()) <= offers
    assert not offers.intersection(left_out.split())


def test_values_of_the_kind_that_is_compared_come_first(editor):
    assert editor.offers(LINE, "if card.ripe is ‸")[:4] == ["autumn", "seasons", "spring", "weather"]


def test_a_pose_offers_its_own_fields(tmp_path):
    game = (GAMES / "polyominoes.yaml").read_text(encoding="utf-8")
    offers = Editor(tmp_path, game_yaml=game).offers(
        "define:", "define:\n  x: first(first(pieces).turned_or_flipped).‸"
    )
    assert "covers" in offers
    assert "is_closed" not in offers


def test_a_row_offers_its_positions(editor):
    editor.type("pile of cards", "row of cards")
    assert "at" in editor.offers(LINE, "if discards.‸")


def test_completion_in_a_cell(editor):
    assert "score" in editor.offers("  active.score += 1", "  card.player.‸", "cards.csv")


def test_an_empty_file_is_offered_the_sections(tmp_path):
    assert Editor(tmp_path, new_yaml="").offers("", "‸", "new.yaml")[:2] == ["rulespec", "name"]


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        (
            "to active.ha‸nd",
            "player.hand (state): a bag of cards\n\nThe cards that you hold.\n\n"
            "Seen by its owner. How much it holds is seen by everyone.",
        ),
        ("Ann.sc‸ore", "player.score (state): a number\n\nSeen by everyone."),
        (">= go‸al", "goal (option): a number\n\nFirst to 6 wins."),
        (
            "player.pros‸pects",
            "player.prospects (definition): a number\n\nMade from `player.hand`, which not everyone sees.",
        ),
        ("let cr‸op", "crop (name): a number"),
        ("reward(w‸ho", "who (parameter): a player"),
        ("card.eff‸ect()", "card.effect (rule)\n\nWhat the card does."),
        ("from deck to act‸ive", "active: a player"),
        ("mo‸st(", "most(NUMBER for x in SET): a set of players"),
        ("sta‸rts:", "The value at the start of the game."),
        ("draw u‸p to", None),
    ],
)
def test_hover(editor, marked, words):
    assert editor.hover(marked) == words


def test_hover_shows_a_cards_row(editor):
    assert "Fruit: 2\nRipe: autumn" in editor.hover("within app‸le")


@pytest.mark.parametrize(
    ("file", "marked", "declared"),
    [
        ("game.yaml", "amount = cr‸op", "game.yaml:31:crop"),
        ("game.yaml", "amo‸unt = crop", "game.yaml:36:amount"),
        ("game.yaml", "card.fr‸uit", "cards.csv:1:Fruit"),
        ("game.yaml", "within app‸le", "cards.csv:2:Apple"),
        ("game.yaml", "highest ca‸rd", "game.yaml:28:card"),
        ("game.yaml", "cards.c‸sv", "cards.csv:1:"),
        ("game.yaml", "ending: fu‸ll", "game.yaml:39:full"),
        ("cards.csv", "if wea‸ther", "game.yaml:12:weather"),
        ("cards.csv", "1,spr‸ing", "game.yaml:8:spring"),
        ("house.yaml", "who.sc‸ore", "game.yaml:16:score"),
        ("house.yaml", "game.ya‸ml", "game.yaml:1:"),
    ],
)
def test_definition(tmp_path, file, marked, declared):
    assert Editor(tmp_path, house_yaml=HOUSE).definitions(marked, file) == [declared]


def test_references_reach_cells_variants_and_the_files_that_extend(tmp_path):
    editor = Editor(tmp_path, house_yaml=HOUSE, unrelated_yaml=ORCHARD.replace("{from: cards.csv}", "{fruit: 1..2}"))
    found = ["cards.csv:5", "game.yaml:32", "game.yaml:36", "game.yaml:44", "house.yaml:3"]
    assert editor.references("rew‸ard(active") == [f"{extent}:reward" for extent in found]


def test_outline(editor):
    game = editor.snapshot.game_of(editor.path("game.yaml"))
    sections = {one.name: one.children for one in outline(game, Lines(ORCHARD, "utf-16"))}
    assert [one.name for one in sections["rules"]] == ["turn", "act", "reward(who, amount)", "card.effect"]
    harvest, _ = sections["rules"][1].children
    assert (harvest.name, harvest.range.start.line, harvest.range.end.line) == ("harvest", 26, 33)


def test_colours(editor):
    def line(file, number):
        found = colours(editor.snapshot.game_of(editor.path(file)), editor.path(file))
        words = ((editor.shown(extent).split(":", 2), colour) for extent, colour in found if colour != "operator")
        return " ".join(f"{word}={colour}" for (_, at, word), colour in words if int(at) == number)

    assert line("game.yaml", 33) == "move=keyword card=variable to=keyword discards=property"
    assert line("game.yaml", 29) == "active=enumMember card=variable worth=function"
    assert line("game.yaml", 48).startswith("Apple=enumMember if=keyword player=parameter")
    assert line("cards.csv", 3) == "if=keyword weather=property is=keyword spring=enumMember"


def test_without_pygls_the_command_says_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setattr("rulespec.extras.find_spec", lambda name: None)
    assert run(["lsp"]) == 2
    assert "rulespec[editor]" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("right", "wrong", "mended"),
    [
        ("Gain {fruit},", "Gain {frut},", "Gain {Fruit},"),
        ("Plum,2,3,autumn", 'Plum,2,3,"spring, autmun"', 'Plum,2,3,"spring, autumn"'),
    ],
)
def test_a_fix_keeps_the_rest_of_a_cell(tmp_path, right, wrong, mended):
    rules = ORCHARD.replace("card.ripe is weather", "weather in card.ripe")
    editor = Editor(tmp_path, game_yaml=rules, cards_csv=CARDS.replace(right, wrong))
    fix = editor.findings("cards.csv")[0].fix
    assert applied({fix.extent: fix.text}, editor.snapshot) == {fix.extent.path: CARDS.replace(right, mended)}


def test_a_row_that_cannot_be_read_is_marked_and_upsets_no_house_rule(tmp_path):
    editor = Editor(tmp_path, house_yaml="extends: game.yaml\ncomponents: {card: {Plum: {fruit: 1}}}")
    editor.type('next, 1)"', "next, 1)", "cards.csv")
    found = editor.findings("house.yaml")
    assert {one.diagnostic.code for one in found} == {"sheet-quotes"}
    assert editor.shown(found[0].extent) == 'cards.csv:5:Plum,2,3,autumn,,"reward(active.next, 1)'
    assert editor.findings("cards.csv")


def test_a_misspelt_base_is_mended_whatever_its_accents(tmp_path):
    editor = Editor(tmp_path, été_yaml=ORCHARD, house_yaml="extends: ./ete.yaml")
    fix = editor.findings("house.yaml")[0].fix
    assert [*applied({fix.extent: fix.text}, editor.snapshot).values()] == ["extends: ./été.yaml"]


@pytest.mark.parametrize(
    ("file", "old", "new", "first"),
    [
        ("game.yaml", "from: cards.csv", "from: cards.‸", ["cards.csv"]),
        ("game.yaml", "card to discards", "card to ‸", ["deck", "discards"]),
        ("game.yaml", "card in active.hand", "card in ‸", ["cards", "deck", "discards"]),
        ("game.yaml", "seen_by: nobody", "seen_by: ‸", ["Ann", "Bob", "active", "everyone", "nobody"]),
        ("game.yaml", "pile of cards", "season ‸", ["or none"]),
        ("game.yaml", "      reward(who, amount): who.score += amount + goal", "      ‸", ["turn", "act"]),
        ("house.yaml", "game.yaml", "‸", ["game.yaml", "as_written/cascades"]),
        ("house.yaml", "{fruit: 1}", "{‸}", ["copies", "fruit", "ripe"]),
        ("house.yaml", "  turn: act()", "  turn: act()\n  ‸", ["setup", "round", "act", "reward(who, amount)"]),
        ("cards.csv", '"reward(active.next, 1)"', '"active.‸', ["hand", "prospects", "score"]),
    ],
)
def test_what_fits_comes_first(tmp_path, file, old, new, first):
    house = "extends: game.yaml\ncomponents:\n  card:\n    Plum: {fruit: 1}\nrules:\n  turn: act()\n"
    assert Editor(tmp_path, house_yaml=house).offers(old, new, file)[: len(first)] == first


def test_a_new_file_counts_before_it_is_first_saved(tmp_path):
    editor = Editor(tmp_path, house_yaml="extends: new.yaml")
    editor.hold({editor.path("new.yaml"): ORCHARD.replace("cards.csv", "new.csv"), editor.path("new.csv"): CARDS})
    assert editor.findings("house.yaml") == []
    assert "score" in editor.offers("  active.score += 1", "  active.‸", "new.csv")


@pytest.mark.parametrize("begun", ["components:\n  card:", "rules:\n  act:\n    actions:"])
def test_a_change_that_is_only_begun_changes_nothing(tmp_path, begun):
    assert Editor(tmp_path, house_yaml=f"extends: game.yaml\n{begun}").findings("house.yaml") == []


def test_an_accented_vowel_takes_an(editor):
    editor.hold({editor.path("game.yaml"): ORCHARD.replace("season", "époque")})
    assert editor.hover("wea‸ther: ").startswith("weather (state): an époque")
