"""The rules files offer exactly the decisions that the Python models do, all through random games."""

import random
from collections import Counter

import founding_models
import pytest

import rulespec


def play_alike(game, model, seed, max_choices=4000):
    """Gives how the game stopped."""
    dice, state, (who, labels) = random.Random(seed), game.start(), next(model)
    for _ in range(max_choices):
        assert state.actor == (rulespec.CHANCE if who == founding_models.CHANCE else who)
        offered = {str(choice): choice for choice in state.choices()}
        copies = Counter(label.removesuffix(" (2)") for label in labels)  # the model lists each copy
        assert sorted(offered) == sorted(copies)
        if who == founding_models.CHANCE:
            assert all(choice.probability == copies[label] / len(labels) for label, choice in offered.items())
        label = dice.choice(sorted(labels)).removesuffix(" (2)")
        try:
            who, labels = model.send(label)
        except StopIteration as over:
            state, (winner, turns) = state.after(offered[label]), over.value
            assert (state.result, state.turn) == (tuple(seat == winner for seat in range(game.players)), turns)
            return "won"
        if not labels:
            with pytest.raises(rulespec.RulesError):
                state.after(offered[label]).choices()
            return "hole"
        state = state.after(offered[label])
    return "unfinished"


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"squares": 5}, "won"),
        ({"squares": 1}, "won"),
        ({"ask_after_refusal": False}, "won"),
        ({"free_camp": False}, "hole"),
    ],
)
def test_we_must_succeed(players, options, expected):
    game = rulespec.load("we_must_succeed", players, options=options)
    stops = [play_alike(game, founding_models.we_must_succeed(players, **game.options), seed) for seed in range(5)]
    assert expected in stops


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "won"),
        ({"lanes": 4}, "won"),
        ({"ace": 11}, "won"),
        ({"keep_skill": True}, "won"),
        ({"reshuffle": False}, "hole"),
    ],
)
def test_cascades(options, expected):
    game = rulespec.load("cascades", options=options)
    assert {play_alike(game, founding_models.Cascades(**game.options).play(), seed) for seed in range(5)} == {expected}
