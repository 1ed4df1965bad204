"""A damaged copy of a bundled game either plays or gets a clear message. RULESPEC_FUZZ=5000 tries that many."""

import os
import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from reading_samples import saved

import rulespec
from rulespec.language.files import bundled_games

TEXTS = [path.read_text(encoding="utf-8") for name, path in bundled_games().items() if "/" not in name]
TOKEN = re.compile(r"\w+|\s+|.")
ODDITIES = [
    *"{}[]()\"':,#|>-!&*?%@`\\.=\t\n\x00“”−é🎲",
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


def assert_plays_or_explains(path):
    try:
        state, dice = rulespec.load(path).start(), random.Random(0)
        for _ in range(40):
            if state.view(0) and state.choices():
                state = state.after(choice := dice.choice(state.choices()))
                assert isinstance(str(choice), str)
    except rulespec.RulesError as error:
        lines = path.read_text(encoding="utf-8").split("\n")
        assert error.diagnostics
        for found in error.diagnostics:
            assert found.message in str(found)
            assert found.file == str(path)
            assert 1 <= found.column <= len(lines[found.line - 1]) + 1


@settings(max_examples=int(os.environ.get("RULESPEC_FUZZ", "150")))
@given(st.integers(0, 2**32).map(damaged))
def test_a_damaged_game_plays_or_gets_a_message(tmp_path, text):
    assert_plays_or_explains(saved(tmp_path, text))


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*ODDITIES, "rules", "turn", "do", "extends", "variants", "a", "\n  ", "\n    "])))
def test_so_does_a_jumble_of_signs(tmp_path, signs):
    assert_plays_or_explains(saved(tmp_path, "".join(signs)))
