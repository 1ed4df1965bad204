"""Code in rows: statements and formulas that stand in for a rule or a definition of the component."""

import random

import pytest
from card_sheets import as_csv, as_ods, as_xlsx, write

import rulespec
from rulespec.cli.main import run
from rulespec.language.checker import own_code

RULES = """\
players: 2
components:
  card: {from: cards.csv}
define:
  card.points: 0
  card.discount(other): 0
state:
  deck: bag of cards = cards
  table: bag of cards
  coins: 0..9999
rules:
  card.effect: coins += 100
  card.on_gain(gained):
  turn:
    pick: c in deck
    do: table.on_gain(c); move c to table; c.effect()
end:
  over: {when: deck is empty, winner: active}
"""
ROWS = [
    ["Name", "Cost", "Effect", "On gain (gained)", "Points", "Discount"],
    ["Mine", 3, "coins += card.cost; coins += 1", "", 2, ""],
    ["Pit", 5, "coins += card.cost; coins += 1", "-", "3.0", ""],
    ["Toll", 2, "if coins > 0:\n  coins += 10\nelse:\n  coins += 20", "coins += 1000 * gained.cost", "", ""],
    ["Park", 1, "", "", "count(table) + 1", "2 if other is mine else 1"],
]


def coins_after(game, *labels):
    state = game.start()
    for label in labels:
        state = state.after(label)
    return state.view(None)["coins"]


def with_cell(row, column, text):
    rows = [list(one) for one in ROWS]
    rows[row][column] = text
    return as_csv(rows)


def errors(path):
    with pytest.raises(rulespec.RulesError) as raised:
        rulespec.load(path)
    return raised.value.diagnostics


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("cards.csv", lambda: as_csv(ROWS)),
        ("cards.csv", lambda: as_csv(ROWS, delimiter=";")),
        ("cards.xlsx", lambda: as_xlsx(Cards=ROWS)),
        ("cards.ods", lambda: as_ods(Cards=ROWS)),
    ],
)
def test_each_card_does_what_its_row_says(tmp_path, name, data):
    game = rulespec.load(write(tmp_path, data(), name, RULES))
    plays = {("Mine",): 4, ("Pit",): 6, ("Toll",): 20, ("Park",): 100, ("Park", "Toll"): 110, ("Toll", "Pit"): 5026}
    assert {labels: coins_after(game, *labels) for labels in plays} == plays


def test_a_cell_stands_in_for_a_definition(tmp_path):
    rules = RULES.replace("c.effect()", "coins = 10 * c.points + sum(one.discount(c) for one in table)")
    game = rulespec.load(write(tmp_path, as_csv(ROWS), rules=rules))
    plays = {("Mine",): 20, ("Pit",): 30, ("Toll",): 0, ("Park",): 21, ("Pit", "Park"): 31, ("Park", "Mine"): 22}
    assert {labels: coins_after(game, *labels) for labels in plays} == plays


def test_a_variant_or_a_setting_changes_one_card(tmp_path):
    rules = RULES.replace("c.effect()", "c.effect(); coins += c.points")
    rules += "variants: {rich: {components: {card: {Mine: {effect: coins += 50}}}}}"
    path = write(tmp_path, as_csv(ROWS), rules=rules)
    rich = rulespec.load(path, variants=["rich"], options={"Park.points": 7})
    assert [coins_after(rich, label) for label in ("Mine", "Pit", "Park")] == [52, 9, 107]
    with pytest.raises(rulespec.UsageError, match="in a variant"):
        rulespec.load(path, options={"Mine.effect": "coins += 9"})


def test_a_card_that_has_left_is_not_triggered(tmp_path):
    rows = [["name", "on gain"], ["A", "move B to deck"], ["B", "coins += 1"], ["C", "coins += 10"], ["D", ""]]
    game = rulespec.load(write(tmp_path, as_csv(rows), rules=RULES.replace("; c.effect()", "")))
    assert coins_after(game, "B", "A", "C", "D") == 11


@pytest.mark.parametrize(
    ("row", "column", "text", "code", "where"),
    [
        (2, 2, "coins += 1; conis += 1", "unknown-name", "Row 3, column C (Effect)"),
        (4, 2, "Draw a card", "unexpected", "Row 5, column C (Effect)"),
        (1, 3, "if coins > 1: coins = 0; coins += 1", "odd-sign", "Row 2, column D (On gain (gained))"),
        (3, 4, "yes", "type", "Row 4, column E (Points)"),
        (1, 5, "other.cots", "no-such-field", "Row 2, column F (Discount)"),
    ],
)
def test_a_mistake_in_a_cell_names_its_row_and_column(tmp_path, row, column, text, code, where):
    (error,) = errors(write(tmp_path, with_cell(row, column, text), rules=RULES))
    assert (error.code, error.file.endswith("cards.csv"), error.line) == (code, True, row + 1)
    assert error.message.startswith(where)


@pytest.mark.parametrize(
    ("right", "wrong", "hint"),
    [
        ("  card.effect: coins += 100\n", "", "Add `card.effect:` under `rules`."),
        ("c.effect()", "c.effect", "write `c.effect()`"),
        ("c.effect()", "c.efect()", "Did you mean `card.effect`?"),
        ("c.effect()", "coins = c.effect()", "gives no value"),
        ("table.on_gain(c)", "table.on_gain()", "`on_gain(gained)`"),
        ("  turn:", "  Mine.effect: stop\n  turn:", "goes in its row"),
        ("  turn:", "  card.place: stop\n  turn:", "another name"),
    ],
)
def test_a_mistake_in_the_rules_says_what_to_write(tmp_path, right, wrong, hint):
    (error,) = errors(write(tmp_path, as_csv(ROWS), rules=RULES.replace(right, wrong)))
    assert hint in error.hint


def test_a_thousand_cards_each_have_their_own_lines(tmp_path):
    rows = [["name", "effect"], *([f"c{number}", f"coins += {number}"] for number in range(1000))]
    game = rulespec.load(write(tmp_path, as_csv(rows), rules=RULES))
    assert [coins_after(game, f"c{number}") for number in (0, 1, 499, 500, 999)] == [0, 1, 499, 500, 999]


def test_cells_that_differ_only_in_numbers_are_built_once_and_play_the_same(tmp_path, monkeypatch):
    shapes = [
        "coins += {0}",
        "coins = max(0, coins - {0})",
        "let extra = {0}; let base = {1}; coins += extra * 2 + base",
        "let extra = {0}; let base = {1}; coins += base * 2 + extra",
        "if coins mod 9 > {0}: coins += {1}",
        "if coins mod 9 < {1}: stop",
        "repeat {1} times: coins += random(1..{0})",
        "active chooses some in 0..{1} of (c in table where c.cost is {0}); coins += count(some)",
    ]
    dice = random.Random(1)
    mixes = ["\n".join(dice.choices(shapes, k=dice.randint(1, 3))) for _ in range(90)]
    cells = [mix.format(dice.randint(1, 9), dice.randint(1, 3)) for mix in mixes]
    rows = [["name", "cost", "effect"], *([f"c{number}", number % 30, cell] for number, cell in enumerate(cells))]
    path = write(tmp_path, as_csv(rows), rules=RULES)
    merged = rulespec.load(path)
    monkeypatch.setattr(own_code, "MOST_KEPT_APART", len(cells))
    apart = rulespec.load(path)
    assert 2 * len(merged.rules.graph.nodes()) < len(apart.rules.graph.nodes())
    one, other = merged.start(), apart.start()
    while one.actor is not None:
        labels = list(map(str, one.choices()))
        assert labels == list(map(str, other.choices()))
        label = dice.choice(labels)
        one, other = one.after(label), other.after(label)
        assert one.view(None)["coins"] == other.view(None)["coins"]


def test_a_misspelt_or_repeated_heading_is_reported(tmp_path, capsys):
    run(["check", str(write(tmp_path, with_cell(0, 3, "On gian"), rules=RULES)), "--time", "0.1"])
    assert "Should the column `On gian` be headed `on_gain`?" in capsys.readouterr().out
    repeated = errors(write(tmp_path, with_cell(0, 3, "effect"), rules=RULES))
    assert "repeated-column" in [error.code for error in repeated]
