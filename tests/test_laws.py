"""Laws that hold for every file in games/, simply by its being there."""

import copy
import json
import math
import pickle
import random
from itertools import pairwise

import jsonschema
import pytest
import yaml
from hypothesis import given, settings

import rulespec
from rulespec import testing
from rulespec.cli.main import run
from rulespec.language.files import bundled_games
from rulespec.language.shape import SCHEMA


@pytest.fixture(scope="module", params=bundled_games())
def name(request):
    return request.param


@pytest.fixture(scope="module")
def states(name):
    """One random game, as far as it goes."""
    dice, visited = random.Random(1), [rulespec.load(name).start()]
    try:
        while visited[-1].choices() and len(visited) < 3000:
            visited.append(visited[-1].after(dice.choice(visited[-1].choices())))
    except rulespec.RulesError:
        if not name.startswith("as_written/"):
            raise
        visited.pop()
    return visited


def sample(states):
    return [*states[:: len(states) // 25 + 1], states[-1]]


def assert_choices_are_lawful(state):
    choices = state.choices()
    labels = [str(choice) for choice in choices]
    assert len(set(labels)) == len(labels)
    assert all(labels)
    assert bool(choices) == (state.actor is not None) == (state.result is None)
    if state.actor == rulespec.CHANCE:
        assert math.isclose(sum(choice.probability for choice in choices), 1)
        assert all(choice.probability > 0 for choice in choices)
    elif choices:
        assert state.actor in range(state.game.players)
        assert {choice.probability for choice in choices} == {None}
    else:
        assert len(state.result) == state.game.players
        assert set(state.result) <= {0, 0.5, 1}
        assert state.ending


def test_examples_pass_and_there_are_no_warnings(name, capsys):
    assert run(["check", "--static", "--json", name]) == 0
    assert json.loads(capsys.readouterr().out)["diagnostics"] == []


def test_an_editor_finds_the_file_valid_against_the_schema(name):
    as_an_editor_reads_it = json.loads(json.dumps(yaml.safe_load(bundled_games()[name].read_text(encoding="utf-8"))))
    jsonschema.validate(as_an_editor_reads_it, json.loads(SCHEMA.read_text(encoding="utf-8")))


def test_the_game_says_what_it_is(states):
    assert states[0].game.about
    assert states[0].game.credit


def test_labels_are_unique_probabilities_sum_to_one_and_results_are_scores(states):
    for state in sample(states):
        assert_choices_are_lawful(state)


def test_the_same_holds_for_every_variant_and_player_count(name, states):
    if name.startswith("as_written/"):
        pytest.skip("The files as written have holes on purpose.")

    @settings(max_examples=6)
    @given(testing.states(testing.games(name, options=states[0].game.options), max_choices=80))
    def lawful(state):
        assert_choices_are_lawful(state)

    lawful()


def test_turns_never_run_backward(states):
    assert all(one.turn <= other.turn for one, other in pairwise(states))


def test_a_choice_leaves_its_state_alone_and_equal_states_hash_alike(states):
    for state in sample(states[:-1]):
        before, choice = (hash(state), state.view(0), len(state.choices())), state.choices()[-1]
        one, other = state.after(choice), state.after(str(choice))
        assert (one, hash(one), one.view(0), hash(one.view(0))) == (
            other,
            hash(other),
            other.view(0),
            hash(other.view(0)),
        )
        assert (hash(state), state.view(0), len(state.choices())) == before


@pytest.mark.parametrize("attribute", ["actor", "result", "anything"])
def test_states_cannot_be_changed(states, attribute):
    with pytest.raises(AttributeError):
        setattr(states[0], attribute, 0)


def test_states_survive_pickling_and_copying(states):
    originals = sample(states)
    for copies in (pickle.loads(pickle.dumps(originals)), copy.deepcopy(originals)):
        assert copies == originals
        for one, other in zip(originals, copies, strict=True):
            assert (hash(one), one.turn, one.view(0)) == (hash(other), other.turn, other.view(0))
