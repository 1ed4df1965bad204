"""A damaged copy of our games and sheets plays or gets a clear message. RULESPEC_FUZZ=5000 tries that many."""

import csv
import io
import os
import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from reading_samples import saved

import rulespec
from rulespec.interface.game import load_texts
from rulespec.language.files import bundled_games
from rulespec.language.model import Settings
from rulespec.starters import starters

TEXTS = [path.read_text(encoding="utf-8") for name, path in bundled_games().items() if "/" not in name]
SHEETS = [sheet for game in (bundled_games() | starters()).values() if (sheet := game.with_suffix(".csv")).exists()]
TOKEN = re.compile(r"\w+|\s+|.")
ODDITIES = [
    *"{}[]()\"':,#|>-!&*?%@`\\.=\t\n\x00\x1b“”−é🎲",
    *[": ", "- ", " #", "..", "{}", "[]", "---", "  ", "0", "-1", "999999999", "none", "remove", "otherwise", "yes"],
    *["active", "players", "everyone", "before(active)", "random(players)", " where ", " in ", " of ", "not ", "can "],
]


def damage_a_line(text, dice):
    lines = text.split("\n")
    at, other = dice.randrange(len(lines)), dice.choice(lines)
    key, value = lines[at].partition(":")[0], other.partition(":")[2]
    changes = [[], [lines[at]] * 2, [other], [" " + lines[at]], [lines[at][2:]], [f"{key}:"], [f"{key}:{value}"]]
    lines[at : at + 1] = dice.choice([*changes, [f"{key}: {dice.choice(ODDITIES)}"]])
    return "\n".join(lines)


def damage_a_token(text, dice):
    tokens = TOKEN.findall(text)
    at, oddity = dice.randrange(len(tokens)), dice.choice(ODDITIES)
    tokens[at] = dice.choice(["", oddity, tokens[at] + oddity, dice.choice(tokens)])
    return "".join(tokens)


def swap_a_word(text, dice):
    """Most often this still parses, so it reaches the checker and the interpreter."""
    words = list(re.finditer(r"\b\w[\w.]*+(?!:)", text))
    old, new = dice.choice(words), dice.choice([dice.choice(words)[0], dice.choice(["none", "{}", "0", "-1", "yes"])])
    return text[: old.start()] + new + text[old.end() :]


def cut_short(text, dice):
    return text[: dice.randrange(20, len(text) + 20)]


def damaged(seed):
    dice = random.Random(seed)
    text = dice.choice(TEXTS)
    for damage in dice.choices(
        [damage_a_line, damage_a_token, swap_a_word, cut_short], [6, 6, 9, 1], k=dice.randint(1, 2)
    ):
        text = damage(text, dice)
    return text


def damage_a_cell(text, dice):
    """The sheet stays a table, so this reaches the columns' types and the code in the cells."""
    rows = [row for row in csv.reader(io.StringIO(text)) if row]
    row, other = dice.choice(rows), dice.choice(dice.choice(rows))
    at = dice.randrange(len(row))
    row[at] = dice.choice(
        ["", other, dice.choice(ODDITIES), f"{row[at]}, {other}", damage_a_token(row[at] + " ", dice)]
    )
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


def damage_a_column(text, dice):
    rows = [row for row in csv.reader(io.StringIO(text)) if row]
    at, filling = dice.randrange(len(rows[0])), dice.choice([[], [""], [dice.choice(ODDITIES)]])
    for row in rows[bool(filling) :]:
        row[at : at + 1] = filling
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


def assert_plays_or_explains(path):
    try:
        game = rulespec.load(path)
        assert len(game.source.texts) == 1 or load_texts(game.source.texts, Settings()).identity == game.identity
        state, dice = game.start(), random.Random(0)
        for _ in range(40):
            if state.view(0) and state.choices():
                state = state.after(choice := dice.choice(state.choices()))
                assert isinstance(str(choice), str)
    except rulespec.RulesError as error:
        lines = path.read_text(encoding="utf-8").split("\n")
        assert error.diagnostics
        for found in error.diagnostics:
            assert found.message in str(found)
            assert "\x1b" not in str(found)
            assert found.file.startswith(str(path.parent))
            assert found.file != str(path) or 1 <= found.column <= len(lines[found.line - 1]) + 1


@settings(max_examples=int(os.environ.get("RULESPEC_FUZZ", "150")))
@given(st.integers(0, 2**32).map(damaged))
def test_a_damaged_game_plays_or_gets_a_message(tmp_path, text):
    assert_plays_or_explains(saved(tmp_path, text))


@settings(max_examples=int(os.environ.get("RULESPEC_FUZZ", "20")))
@given(st.sampled_from(SHEETS), st.integers(0, 2**32))
def test_so_does_one_with_a_damaged_sheet(tmp_path, sheet, seed):
    dice = random.Random(seed)
    damages = [damage_a_cell, damage_a_column, damage_a_line, damage_a_token, swap_a_word, cut_short]
    (damage,) = dice.choices(damages, [8, 2, 1, 2, 3, 1])
    (tmp_path / sheet.name).write_bytes(damage(sheet.read_text(encoding="utf-8"), dice).encode())
    assert_plays_or_explains(saved(tmp_path, sheet.with_suffix(".yaml").read_text(encoding="utf-8")))


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*ODDITIES, "rules", "turn", "do", "extends", "variants", "a", "\n  ", "\n    "])))
def test_so_does_a_jumble_of_signs(tmp_path, signs):
    assert_plays_or_explains(saved(tmp_path, "".join(signs)))
