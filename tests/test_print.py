"""`rulespec print`: the PDF, its geometry, and the files for virtual tables."""

import json
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
import typst
from PIL import Image
from pypdf import PdfReader

import rulespec
from rulespec.cards.drawing import CardShape, picture, view_of
from rulespec.cards.plain import draw_back, draw_named_card
from rulespec.cli.main import run
from rulespec.printing.imposition import board_pages, stack_pages
from rulespec.printing.options import CARD_SIZES, PAPERS, USUAL_BLEED, PrintOptions
from rulespec.table import saves

MILLIMETRES = 25.4 / 72
RULES = """
name: Wares
players: 2..3
components: {card: {from: cards.csv}}
state: {deck: {holds: bag of cards, starts: cards, seen_by: nobody}, player.hand: bag of cards, player.gold: 0..9 = 4}
rules: {turn: draw 1 from deck to active.hand}
end: {out: {when: deck is empty, winner: "most(sum(c.cost for c in p.hand) + p.gold for p in players)"}}
look: {Penny: {colour: red}}
"""
CARDS = ["Penny,3,1,Gain one.", "Orchard,1,4,Gain two."]


@pytest.fixture
def wares(tmp_path):
    def write(rows=CARDS, folder="new"):
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / "cards.csv").write_text("\n".join(["Name,Copies,Cost,Text", *rows]), encoding="utf-8")
        (tmp_path / folder / "wares.yaml").write_text(RULES, encoding="utf-8")
        return str(tmp_path / folder / "wares.yaml")

    return write


@pytest.fixture
def printed(tmp_path, capsys):
    def kit(*arguments):
        assert run(["print", *arguments, "--pdf", str(tmp_path / "kit.pdf"), "--json"]) == 0
        return json.loads(capsys.readouterr().out), PdfReader(tmp_path / "kit.pdf").pages

    return kit


def starts(page, words):
    """Where each line of just these words starts, in millimetres from the left."""
    found = []

    def note(text, matrix, text_matrix, font, size):
        if text.strip() == words:
            found.append((matrix[4] + text_matrix[4] * matrix[0]) * MILLIMETRES)

    page.extract_text(visitor_text=note)
    return found


@pytest.mark.parametrize("name", ["cascades", "engine_builder", "hex", "we_must_succeed", "yacht"])
def test_each_sort_of_game_prints_with_its_rules_and_no_warning(printed, name):
    result, pages = printed(name)
    assert result["warnings"] == [] and result["contents"][-1] == "The rules"
    assert rulespec.load(name).name.split()[0] in pages[0].extract_text()


def test_a_kit_has_every_copy_a_score_sheet_for_the_most_players_and_the_rules(wares, printed):
    _, pages = printed(wares(), "--paper", "letter")
    cover, cards, scores, rules = (page.extract_text() for page in pages[:4])
    assert (cards.count("Penny"), cards.count("Orchard")) == (3, 1)
    assert "Cards: 4" in cover and "Player 3" in scores and "Draw 1 card from the deck" in rules
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in pages} == {(612, 792)}


@pytest.mark.parametrize(("paper", "card", "bleed"), list(product(PAPERS, CARD_SIZES, (0, USUAL_BLEED))))
def test_each_back_lies_behind_its_front_and_each_cut_is_on_an_edge(paper, card, bleed):
    layout = PrintOptions(PAPERS[paper], CARD_SIZES[card], bleed, has_backs=True)
    scale = 250 / layout.card.width
    outline = CardShape(layout.card.height * scale, bleed * scale)
    fronts = [draw_named_card("A", "", outline)] * 29
    back = draw_back("B", "", outline._replace(bleed=max(outline.bleed, 8)))
    pages = list(stack_pages(fronts, back, layout.card, bleed, layout))
    assert sum(len(page.placed) for page in pages[::2]) == 29
    for front, behind in zip(pages[::2], pages[1::2], strict=True):
        cuts = [line.left for line in front.cut_lines if line.width == 0]
        for (_, one, _), (_, other, _) in zip(front.placed, behind.placed, strict=True):
            assert one.left + one.width / 2 == pytest.approx(
                layout.paper.width - other.left - other.width / 2, abs=0.01
            )
            assert one.top + one.height / 2 == pytest.approx(other.top + other.height / 2, abs=0.01)
            assert (one.width - 2 * bleed, one.height - 2 * bleed) == pytest.approx(layout.card, abs=0.01)
            assert min(one.left, one.top, layout.paper.height - one.top - one.height) >= 5.9
            assert any(cut == pytest.approx(one.left + bleed, abs=0.01) for cut in cuts)


def test_in_the_pdf_itself_a_back_follows_each_odd_page_and_can_be_shifted(wares, printed):
    path = wares(["Penny,2,1,"])
    _, pages = printed(path, "--backs")
    fronts, backs = starts(pages[2], "Penny"), starts(pages[3], "Cards")
    assert fronts[1] - fronts[0] == pytest.approx(63, abs=0.01) == backs[0] - backs[1]
    assert 10.5 < fronts[0] < 73.5 and 136.5 < backs[0] < 199.5
    assert starts(printed(path, "--back-shift", "1.5,0")[1][3], "Cards")[0] == pytest.approx(backs[0] + 1.5, abs=0.01)


@pytest.mark.parametrize(("columns", "rows"), [(3, 3), (8, 8), (10, 11), (19, 19), (32, 1)])
def test_the_pages_of_a_board_cover_it_once_at_one_scale(columns, rows):
    board = picture([], (-54, -54, 100 * columns + 8, 100 * rows + 8), "")
    parts = [page.placed[0] for page in board_pages(board, "", 22, PrintOptions())]
    assert sum(one.view.width * one.view.height for one in parts) == pytest.approx(
        view_of(board)[2] * view_of(board)[3]
    )
    (cell,) = {round(100 * one.frame.width / one.view.width, 6) for one in parts}
    assert cell > 21.5 and all(one.frame.width <= 190 and one.frame.height <= 277 for one in parts)
    assert all(one.view.left == -54 or one.view.left % 100 == 50 for one in parts)


def test_only_what_changed_is_printed_since_a_rules_file_or_a_saved_game(wares, printed, tmp_path):
    old = wares(folder="old")
    (tmp_path / "old.json").write_bytes(saves.encode(saves.record(rulespec.load(old), [])))
    new = wares(["Penny,4,1,Gain one.", "Orchard,1,5,Gain two.", "Mill,2,2,"])
    for earlier in (old, str(tmp_path / "old.json")):
        cover, cards = (page.extract_text() for page in printed(new, "--changed-since", earlier)[1])
        assert [cards.count(name) for name in ("Penny", "Orchard", "Mill")] == [1, 1, 2]
        assert "1 × Orchard" in cover.partition("Take out")[2]
    result, pages = printed(new, "--changed-since", new)
    assert (result["contents"], len(pages)) == ([], 1)


def test_a_card_with_code_and_no_text_says_what_it_does(printed):
    _, pages = printed(str(Path(__file__).parent / "rulebooks/orchard_war.yaml"))
    assert " ".join(pages[1].extract_text().split()).count("Effect: Add 1 to your coins.") == 6


def test_words_print_as_typed_with_no_font_installed_and_what_cannot_print_is_named(wares, printed, monkeypatch):
    monkeypatch.setattr(typst, "Fonts", partial(typst.Fonts, include_system_fonts=False))
    rows = [
        "Жар Ωμέγα,1,1,#panic() $x$ <b>",
        f"Saga,1,1,{'Draw a card and think. ' * 200}",
        "Odd 竜,1,1,",
        "تنين דרקון,1,1,",
        "Penny,1,1,",
    ]
    result, pages = printed(wares(rows))
    text = pages[1].extract_text()
    assert all(words in text for words in ("Ωμέγα", "Жар", "#panic()", "$x$", "<b>"))
    cut, glyph = result["warnings"]
    assert "“Saga” do not fit" in cut and glyph.count("U+") == 1 and "竜 (U+7ADC)" in glyph


def test_a_picture_is_printed_unless_ink_is_low_and_a_damaged_one_is_named(wares, printed, tmp_path):
    path = Path(wares())
    path.write_text(RULES.replace("{colour: red}", "{picture: good.png}, Orchard: {picture: bad.png}"))
    Image.new("RGB", (40, 30), "red").save(path.with_name("good.png"))
    path.with_name("bad.png").write_bytes(b"\x89PNG\r\n\x1a\nand no more")
    result, pages = printed(str(path))
    assert len(pages[1].images) == 1 and "`bad.png`" in result["warnings"][0]
    assert len(printed(str(path), "--low-ink")[1][1].images) == 0


def test_low_ink_leaves_a_card_almost_white(wares, tmp_path):
    def darkness(folder, *arguments):
        assert run(["print", wares(), "--tabletop", str(tmp_path / folder), *arguments]) == 0
        grey = Image.open(tmp_path / folder / "cards/1-cards/001-penny.png").convert("L")
        return 255 - grey.resize((1, 1), Image.Resampling.BOX).getpixel((0, 0))

    assert darkness("low", "--low-ink") < 0.65 * darkness("full")


def test_the_saved_object_names_each_copy_in_a_sheet_that_exists(wares, tmp_path):
    rows = ["Penny,3,1,", *(f"Ware {number},1,2," for number in range(71))]
    assert run(["print", wares(rows), "--tabletop", str(tmp_path / "out"), "--card-size", "mini"]) == 0
    (deck,) = json.loads((tmp_path / "out/wares.tabletop.json").read_text())["ObjectStates"]
    assert deck["DeckIDs"] == [card["CardID"] for card in deck["ContainedObjects"]]
    assert Counter(deck["DeckIDs"]) == {100: 3} | dict.fromkeys([*range(101, 170), 200, 201], 1)
    for sheet in deck["CustomDeck"].values():
        image = Image.open(url2pathname(urlparse(sheet["FaceURL"]).path))
        assert image.mode == "RGB" and max(image.size) <= 4096 and sheet["BackIsHidden"]
        assert image.width % sheet["NumWidth"] == image.height % sheet["NumHeight"] == 0
        assert 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7
    assert len(list((tmp_path / "out/cards/1-cards").iterdir())) == 73
    assert (tmp_path / "out/screentop/1-cards-1-10x7.png").exists()


def test_a_second_export_replaces_only_its_own_files(wares, tmp_path, capsys):
    out = tmp_path / "out"
    assert run(["print", wares(), "--tabletop", str(out)]) == 0
    (out / "cards/notes.txt").write_text("mine")
    assert run(["print", wares(["Penny,3,2,"]), "--tabletop", str(out)]) == 0
    assert sorted(one.name for one in (out / "cards").rglob("*.*")) == ["001-penny.png", "back.png", "notes.txt"]
    (out / "cards/1-cards/001-penny.png").write_text("my own art")
    before = {one: one.read_bytes() for one in out.rglob("*") if one.is_file()}
    assert run(["print", wares(), "--tabletop", str(out)]) == 2
    assert "would be lost" in capsys.readouterr().err
    assert {one: one.read_bytes() for one in out.rglob("*") if one.is_file()} == before


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--pdf", "pig.yaml"],
        ["--pdf", "absent/kit.pdf"],
        ["--pdf", "kit.pdf", "--back-shift", "nan,1"],
        ["--pdf", "kit.pdf", "--changed-since", "absent.yaml"],
        ["--tabletop", "kit.pdf"],
        ["--tabletop", "out", "--changed-since", "pig"],
    ],
)
def test_wrong_usage_is_refused_and_loses_nothing(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("kit.pdf").write_text("earlier")
    assert run(["print", "pig", *arguments]) == 2
    assert [(one.name, one.read_text()) for one in tmp_path.iterdir()] == [("kit.pdf", "earlier")]


def test_pieces_that_are_only_sorts_are_printed_once_as_markers_and_dice_not_at_all(printed, rules_file):
    path = rules_file("""
        players: 2
        board: {square: {grid: {column: 4, row: 4}}}
        components: {piece: {side: players, role: [man, king]}, cube: {copies: 2}}
        state:
          square.piece: {holds: piece or none, starts: first(pieces) if square.row is 1 else none}
          cube.pips: 1..8
        rules: {turn: "for c in cubes: c.pips = random(1..8)"}
        end: {over: {when: all(c.pips is 8 for c in cubes) and a1.piece is not none, winner: active}}
    """)
    result, pages = printed(str(path))
    assert result["contents"] == ["Markers: 16, each 20 by 20 mm", "The board, on 1 page", "The rules"]
    assert "2 cubes" in pages[0].extract_text() and "A die" not in pages[0].extract_text()
