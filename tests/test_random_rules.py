"""Random well-typed rules mean the same to the walker of the typed tree, the Python back end and native code.

Each run tries the same few games. `RULESPEC_FRESH_RULES=5000 pytest tests/test_random_rules.py` tries so many new ones.
"""

import os
import random
from contextlib import nullcontext

import pytest
from both_back_ends import assert_back_ends_agree
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from random_rules import rules_texts
from shared_rules import sharing_every_rule
from walking_beside import walk_beside

from rulespec import RulesError
from rulespec.interface.game import load_texts
from rulespec.language.model import Settings

FRESH = int(os.environ.get("RULESPEC_FRESH_RULES", "0"))


def trying(games, share_of_fresh=1):
    return (
        settings(max_examples=max(FRESH // share_of_fresh, 1), derandomize=False)
        if FRESH
        else settings(max_examples=games)
    )


def load(text):
    note(text)
    try:
        return load_texts({"random.yaml": text}, Settings())
    except RulesError as error:
        assume(not error.is_past_a_limit)
        raise


@trying(90)
@given(rules_texts, st.booleans())
def test_building_and_lowering_keep_the_meaning_of_the_tree(text, is_shared):
    with sharing_every_rule() if is_shared else nullcontext():
        game = load(text)
    for seed in range(3):
        walk_beside(game, random.Random(seed), 12)


@pytest.mark.parametrize("portable", ["", "1"])
@trying(15, share_of_fresh=8)
@given(text=rules_texts)
def test_the_back_ends_agree_step_for_step(portable, text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULESPEC_PORTABLE", portable)
        assert_back_ends_agree(load(text), games=6, max_turns=15)
