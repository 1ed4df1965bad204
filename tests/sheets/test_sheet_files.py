"""Sheets as people save them, sheets that are damaged or too large, and files that must not be read."""

import builtins
import io
import os
import zipfile

import pytest
from card_sheets import CARDS, ROWS, RULES, as_csv, as_ods, as_xlsx, cards, codes, column, problems, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rulespec
from rulespec.interface.game import load_texts
from rulespec.language.model import Settings

HEADER, *BODY = ROWS
UNTIDY = [
    ["Name:", "My game, draft 3"],
    [],
    ["", *(f" {heading.upper()} " for heading in HEADER), "notes"],
    ["# Cheap ones"],
    ["", "Scout", "2.0", "+1", "RED: 2; Blue x1", "x", "north", "beast / spy", 'Look,\n"quietly".', "=1/0", "again"],
    [],
    ["", "Café Owl ", "", "−3,00", "-", "", "south", "BEAST", "Hoot; twice."],
    ["", *(f" {heading.upper()} " for heading in HEADER), "notes"],
    ["", "Academy", "1", "４", "blue", "No", "NORTH", "none"],
    ["", "", "", "", "", "", "", "", "", "ask Bo"],
    ["", "Total", "4"],
]


def repacked(data, part, change):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith(part) else old.read(name))
    return packed.getvalue()


def with_ods_rows(rows):
    return repacked(as_ods(), "content.xml", lambda xml: xml.replace(b"</table:table>", rows + b"</table:table>"))


def with_xlsx_rows(rows):
    return repacked(as_xlsx(), "sheet1.xml", lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))


def with_formula(value):
    formula = b'<c r="C4"><f>2+2</f>' + value + b"</c>"
    return repacked(as_xlsx(), "sheet1.xml", lambda xml: xml.replace(b'<c r="C4" t="n"><v>4</v></c>', formula))


SAVED = {
    "plain.csv": as_csv,
    "semicolons.csv": lambda: as_csv(delimiter=";", encoding="cp1252"),
    "marked.CSV": lambda: as_csv(encoding="utf-8-sig", lineterminator="\r"),
    "sep.csv": lambda: b"sep=;\r\n" + as_csv(delimiter=";"),
    "tabs.tsv": lambda: as_csv(delimiter="\t", encoding="utf-16"),
    "untidy.csv": lambda: as_csv(UNTIDY, delimiter=";"),
    "plain.xlsx": as_xlsx,
    "untidy.xlsx": lambda: as_xlsx(Readme=[["Hello", "there"]], Draft=UNTIDY),
    "named.xlsx": lambda: as_xlsx(Old=[HEADER, BODY[0]], Cards=ROWS),
    "formula.xlsx": lambda: with_formula(b"<v>3.9999999999999996</v>"),
    "plain.ods": as_ods,
    "untidy.ods": lambda: as_ods(Readme=[["Hello", "there"]], Draft=UNTIDY),
    "padded.ods": lambda: with_ods_rows(
        b'<table:table-row table:number-rows-repeated="1048570">'
        b'<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_sheet_gives_the_same_cards_however_it_is_saved(name, tmp_path):
    assert cards(rulespec.load(write(tmp_path, SAVED[name](), name))) == CARDS


@pytest.mark.parametrize(("name", "save"), [("c.xlsx", as_xlsx), ("c.ods", as_ods)])
def test_a_sheet_is_chosen_by_name_and_merged_cells_count_in_each_row(name, save, tmp_path):
    data = save(merged=["F2:F3"], Cards=[HEADER, BODY[2]], Heroes=ROWS)
    path = write(tmp_path, data, name, RULES.replace("cards.csv", "cards.csv, sheet: heroes"))
    assert column(rulespec.load(path), "side") == ["north"] * 4
    (problem,) = problems(write(tmp_path, data, name, RULES.replace("cards.csv", "cards.csv, sheet: heros")))
    assert (problem.code, problem.hint) == ("no-such-sheet", "Did you mean `Heroes`?")


def test_a_name_keeps_its_signs_but_nothing_that_a_terminal_would_obey(tmp_path):
    rows = [HEADER, ['"Big" Al,\n🐉 {x} │\x1b[2J', *BODY[0][1:]]]
    assert column(rulespec.load(write(tmp_path, as_csv(rows)))) == ['"Big" Al, 🐉 {x} |[2J'] * 2


FAR_CELL = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
ODS_FLOOD = (
    b'<table:table-row table:number-rows-repeated="999999999"><table:table-cell office:value-type="float" '
    b'office:value="1" table:number-columns-repeated="999999999"/></table:table-row>'
)
REFUSED = {
    "empty.csv": ("no-rows", lambda: b""),
    "header.csv": ("no-rows", lambda: as_csv([HEADER])),
    "quote.csv": ("sheet-quotes", lambda: as_csv() + b'"Open,1\nNext,2\n'),
    "commas.csv": ("sheet-wide-row", lambda: as_csv() + b"Ox,1,1,2 red, 1 blue,no,north,beast,Moo.,note\n"),
    "workbook.csv": ("sheet-damaged", as_xlsx),
    "text.xlsx": ("sheet-damaged", as_csv),
    "cut.ods": ("sheet-damaged", lambda: as_ods()[:900]),
    "entity.ods": ("sheet-damaged", lambda: with_ods_rows(b"<!-- <!ENTITY a SYSTEM 'game.yaml'> -->")),
    "old.xls": ("sheet-format", as_csv),
    "uncalculated.xlsx": ("bad-cell", lambda: with_formula(b"")),
    "error.ods": ("bad-cell", lambda: repacked(as_ods(), "content.xml", lambda xml: xml.replace(b">4<", b">#REF!<"))),
    "long.csv": ("past-limit", lambda: as_csv([HEADER] + [["x"]] * 5000)),
    "wide.csv": ("past-limit", lambda: as_csv([HEADER * 30, *BODY])),
    "many.csv": ("past-limit", lambda: as_csv([HEADER, ["Ox", 1025, *BODY[0][2:]]])),
    "bomb.xlsx": ("past-limit", lambda: with_xlsx_rows(b" " * 11_000_000)),
    "crowded.xlsx": ("past-limit", lambda: with_xlsx_rows(b"<row/>" * 250_000)),
    "far.xlsx": ("past-limit", lambda: with_xlsx_rows(FAR_CELL)),
    "flood.ods": ("past-limit", lambda: with_ods_rows(ODS_FLOOD)),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_sheet_that_cannot_be_read_gets_one_error(name, tmp_path):
    code, save = REFUSED[name]
    assert codes(write(tmp_path, save(), name)) == [code]


def test_only_tables_in_the_folder_or_below_are_read(tmp_path):
    home = tmp_path / "home"
    (home / "below").mkdir(parents=True)
    for file in (tmp_path / "secret.csv", home / "below" / "cards.csv", home / "diary.txt"):
        file.write_bytes(as_csv())

    def naming(name):
        return write(home, rules=RULES.replace("cards.csv", f"'{name}'"))

    assert cards(rulespec.load(naming("below\\.\\cards.csv"))) == CARDS
    for name in ("../secret.csv", "below/../../secret.csv", tmp_path / "secret.csv", "C:\\a.csv", "\\\\a\\b\\c.csv"):
        assert codes(naming(name)) == ["sheet-outside"]
    assert codes(naming("diary.txt")) == ["sheet-format"]
    assert [one.hint for one in problems(naming("crads.csv"))] == ["Did you mean `cards.csv`?"]
    if os.name == "posix":
        (home / "link.csv").symlink_to(tmp_path / "secret.csv")
        (home / "up").symlink_to(tmp_path)
        (home / "diary.csv").symlink_to(home / "diary.txt")
        os.mkfifo(home / "pipe.csv")
        found = [codes(naming(name)) for name in ("link.csv", "up/secret.csv", "diary.csv", "pipe.csv")]
        assert found == [["sheet-outside"], ["sheet-outside"], ["sheet-format"], ["no-sheet-file"]]


def test_texts_that_lack_their_sheet_touch_no_file(tmp_path, monkeypatch):
    texts = rulespec.load(write(tmp_path)).source.texts
    texts = {"house.yaml": "extends: game.yaml", **texts}
    with monkeypatch.context() as patch:
        for module, name in ((builtins, "open"), (io, "open"), (os, "stat"), (os, "lstat")):
            patch.setattr(module, name, None)
        assert cards(load_texts(texts, Settings())) == CARDS
        with pytest.raises(rulespec.RulesError) as refusal:
            load_texts(dict(list(texts.items())[:2]), Settings())
    assert [one.code for one in refusal.value.diagnostics] == ["sheet-not-saved"]


def damaged(data, edits):
    for share, length, inserted in edits:
        start = int(share * len(data))
        data = data[:start] + inserted + data[start + length :]
    return data


SIGNS = [sign.encode() for sign in ('"', ",", ";", "\n", "\t", "9", "-", "# ", "name", " │ ", "<", "\x1b", "red ", "")]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(SIGNS) | st.binary(max_size=3)), max_size=4
)


@pytest.mark.parametrize(
    ("name", "part"), [("plain.csv", ""), ("plain.xlsx", "sheet1.xml"), ("plain.ods", "content.xml")]
)
@settings(max_examples=30, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck))
@given(edits=EDITS)
def test_a_damaged_sheet_is_refused_or_gives_a_game_that_can_be_saved(name, part, edits, tmp_path):
    data = SAVED[name]()
    path = write(
        tmp_path, repacked(data, part, lambda xml: damaged(xml, edits)) if part else damaged(data, edits), name
    )
    if found := problems(path):
        assert "\x1b" not in "".join(map(str, found))
    else:
        game = rulespec.load(path)
        assert column(load_texts(game.source.texts, Settings()), "points") == column(game, "points")
