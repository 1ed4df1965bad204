"""Games, states, choices and environments work after a deep copy or a pickle, also in another process."""

import copy
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import rulespec
from rulespec.pettingzoo import env

COPIERS = {
    "deepcopy": copy.deepcopy,
    "pickle": lambda thing: pickle.loads(pickle.dumps(thing)),
    "oldest pickle": lambda thing: pickle.loads(pickle.dumps(thing, 0)),
}


def some_way_in(game, steps=30):
    state, dice = game.start(), random.Random(1)
    for _ in range(steps):
        following = state.after(dice.choice(state.choices()))
        if following.actor is None:
            break
        state = following
    return state


def play_on(environment, steps):
    """All that the agents get, when each takes the action in the middle of its mask."""
    seen = []
    for agent in environment.agent_iter(steps):
        observation, reward, terminated, truncated, _ = environment.last()
        allowed = np.flatnonzero(observation["action_mask"])
        seen.append((agent, observation["observation"].tolist(), allowed.tolist(), reward))
        environment.step(None if terminated or truncated else allowed[len(allowed) // 2])
    return seen


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("name", ["goofspiel", "pig"])
def test_copies_of_a_state_and_its_choices_are_equal(name, copier):
    state = some_way_in(rulespec.load(name))
    originals = state.game, state, state.choices(), state.choices()[-1]
    game, other, choices, choice = map(COPIERS[copier], originals)
    assert (other, choices, choice) == originals[1:]
    assert (str(choice), other.view(0)) == (str(originals[3]), state.view(0))
    assert other.after(choice) == state.after(choice) == other.after(originals[3])
    assert some_way_in(game) == state


def test_a_copy_of_an_outcome_keeps_its_odds(rules_file):
    text = "players: 1\nrules: {turn: 'if chance(3 in 10): say \"a\"'}\nend: {e: {when: yes, winner: active}}"
    outcomes = list(rulespec.load(rules_file(text)).start().choices())
    assert [one.probability for one in COPIERS["pickle"](outcomes)] == [0.3, 0.7]


@pytest.mark.parametrize("copier", ["deepcopy", "pickle"])
@pytest.mark.parametrize("name", ["breakthrough", "kuhn_poker"])
def test_a_copy_of_an_environment_plays_on_alike(name, copier):
    environment, copied = env(name), COPIERS[copier](env(name))
    for seed in (1, 2):
        environment.reset(seed=seed)
        copied.reset(seed=seed)
        for _ in range(5):  # some of these are halfway through a choice, and some past the end
            copied = COPIERS[copier](copied)
            assert play_on(copied, 1) == play_on(environment, 1)
        assert play_on(copied, 25) == play_on(environment, 25)


def what_follows(environment, choice):
    state = choice.state.after(choice)
    return play_on(environment, 10), str(choice), dict(state.view(0)), [str(one) for one in state.choices()[:9]]


def test_pickles_work_in_another_process(tmp_path):
    sent = []
    for name in ("cascades", "cheat", "yacht"):
        environment = env(name)
        environment.reset(seed=1)
        play_on(environment, 1)
        sent.append((environment, some_way_in(environment.game, 10).choices()[-1]))
    program = (
        "import pickle, sys; from test_copies import what_follows;"
        "pickle.dump([what_follows(*one) for one in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)"
    )
    here = Path(__file__).parent
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(here), *sys.path])}
    done = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps(sent), stdout=subprocess.PIPE, cwd=tmp_path, env=variables
    )
    assert pickle.loads(done.stdout) == [what_follows(*one) for one in sent]
