"""A choice is named, and a decision narrowed, without listing the other choices."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulespec
from rulespec.interface.game import load_texts
from rulespec.interface.narrowing import runs_of
from rulespec.language.files import bundled_games
from rulespec.language.model import Settings
from rulespec.table.saves import label_of
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.things import members
from rulespec_interpreter.lowered import nth
from rulespec_interpreter.running.machine import Machine

NAMES = st.lists(st.sampled_from(["a", "aa", "a a", "b", "a and b", "a, b", "1", "11"]), min_size=3, unique=True)
LABELS = st.lists(
    st.sampled_from(["{x}", "{y}", "{n}", "{some}", " ", ", ", " and ", "a", "1", "b "]), min_size=1, max_size=7
)


def assert_labels_differ(state):
    # Each from a state of its own, which has named no other choice.
    labels = [str(rulespec.State(state.game, state.record).choices()[n]) for n in range(len(state.choices()))]
    assert len(set(labels)) == len(labels)


@given(NAMES, st.permutations(["{x}", "{y}"]), st.sampled_from(["", " ", ", ", "a", " a", "1"]), LABELS, LABELS)
def test_labels_differ_however_names_and_words_run_together(names, order, joint, one, other):
    one = "".join(part for part in one if part not in ("{y}", "{some}"))
    other = "".join(part for part in other if part not in ("{x}", "{y}", "{n}"))
    text = f"""
        players: 1
        kinds: {{word: {names}}}
        rules:
          turn:
            actions:
              pair: {{pick: [x in words, y in words], label: "={joint.join(order)}"}}
              one: {{pick: [x in words, n in 9..11], label: "{one}."}}
              other: {{pick: [some in 0..2 of words], label: "{other}."}}
        end: {{over: {{when: yes, winner: active}}}}
    """
    assert_labels_differ(load_texts({"game.yaml": text}, Settings()).start())


@pytest.mark.parametrize("name", [name for name in bundled_games() if "/" not in name and name != "cheat"])
def test_labels_differ_in_every_bundled_game(name):
    state, dice = rulespec.load(name).start(), random.Random(1)
    for _ in range(70):
        if state.actor is not None:
            assert_labels_differ(state)
            state = state.after(dice.choice(state.choices()))


VAST = """
    players: 2
    components: {card: {pips: 1..40}}
    state:
      code: {holds: 0..9, starts: 7, seen_by: nobody}
    rules:
      turn:
        actions:
          lay: {pick: some in 1..4 of cards, label: "lay {some} for {code}"}
          lift: {pick: [one in cards, another in cards], label: "lift {one} over {another}"}
    end: {over: {when: yes, winner: active}}
"""


def test_a_vast_decision_is_named_and_narrowed_from_a_few_of_its_choices(rules_file, monkeypatch):
    state, looked_at, label = rulespec.load(rules_file(VAST)).start(), [], Machine.label
    monkeypatch.setattr(Machine, "label", lambda *given: looked_at.append(1) or label(*given))
    assert str(state.choices()[-1]) == "lift 40 over 40"
    laying, lifting = runs_of(state)
    assert len(laying.values()) == 40
    assert laying.picking(8).picking(2).closed().choices()[0].picks == (1 << 8 | 1 << 2,)
    assert str(*lifting.picking(4).picking(6).choices()) == "lift 5 over 7"
    assert len(looked_at) < 200 < len(state.choices())


def test_a_label_keeps_its_secret_in_a_vast_decision_too(rules_file):
    assert label_of(rulespec.load(rules_file(VAST)).start().choices()[0]) == "lay 1 for (secret)"


def test_questions_do_not_use_up_the_limit_on_a_games_size(monkeypatch):
    game = rulespec.load("tic_tac_toe")
    monkeypatch.setattr(limits, "LOWERED_OPERATIONS", 100)
    state = game.start()
    (pick,) = game.machine.offer(state.record).actions[0].picks
    assert {game.machine.query([pick.among])(state.record) for _ in range(200)} == {(0b111_111_111,)}


@given(st.integers(1, 2**1024), st.data())
def test_the_nth_member_of_a_wide_set(bits, data):
    position = data.draw(st.integers(0, bits.bit_count() - 1))
    assert nth(bits, position) == list(members(bits))[position]
