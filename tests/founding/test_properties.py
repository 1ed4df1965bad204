"""The invariants of the founding games, asserted in Python, and shown to fail when the rules are damaged."""

import random
import re
from collections import Counter
from itertools import chain, pairwise

import pytest
from founding_models import CARDS, SIZES, TEAMS
from hypothesis import Phase, given, settings

import rulespec
from rulespec import testing
from rulespec.cli.main import run
from rulespec.language.files import bundled_games

CLIMBERS = [f"{team} {size}" for team in TEAMS for size in SIZES]


def assert_we_must_succeed_invariants(play):
    end, asked = play.game.options["squares"] + 1, Counter()
    for state in play.states:
        heights = state.view(None)["player.height"]
        assert min(heights) >= 0, "never below Start"
        assert max(heights) <= end, "never past End"
        winners = state.result or (0,) * len(heights)
        assert tuple(height == end for height in heights) == winners, "only the winner is on End"
        assert state.result or state.choices(), "someone has a choice"
    asked.update((state.turn, str(choice)) for state, choice, _ in play.steps() if str(choice).endswith("for rope"))
    assert max(asked.values(), default=0) <= 1, "nobody is asked for rope twice in a turn"


def assert_cascades_invariants(play):
    home = ((), ())
    for state in play.states:
        view = state.view(0)
        camps, hands = view["space.camp"], (view["player.hand"][0], state.view(1)["player.hand"][1])
        cards = [*chain(*hands, *view["player.skill"]), *view["hindrance"], *view["discards"]]
        assert len(set(cards) & set(CARDS)) == len(cards) == 48 - len(view["deck"]), "each card is in exactly one place"
        climbers = chain(*camps, *view["player.ground"], *view["player.home"])
        assert sorted(climbers) == sorted(CLIMBERS), "each climber is in exactly one place"
        for (team, size), (team_above, size_above) in chain(*(pairwise(map(str.split, camp)) for camp in camps)):
            assert team == team_above, "no space holds both teams"
            assert SIZES.index(size) > SIZES.index(size_above), "each camp gets smaller toward its top"
        terrain = chain(*view["space.terrain"], () if state.turn else view["supply"])
        assert sorted(terrain) == sorted(CLIMBERS + SIZES * 2), "the terrain is always the same 12 pyramids"
        assert set(chain(*home)) <= set(chain(*view["player.home"])), "no climber that is home ever leaves"
        home = view["player.home"]


@settings(max_examples=60)
@given(testing.plays(testing.games("we_must_succeed", options={"free_camp": True})))
def test_we_must_succeed_keeps_its_invariants(play):
    assert_we_must_succeed_invariants(play)


@settings(max_examples=20)
@given(testing.plays(testing.games("cascades", options={"reshuffle": True}), max_choices=600))
def test_cascades_keeps_its_invariants(play):
    assert_cascades_invariants(play)


FLOOR = ("we_must_succeed", "max(Start, active.height + piece.steps)", "active.height + piece.steps")
DAMAGE = {
    "never below Start": FLOOR,
    "never past End": ("we_must_succeed", "End - 1 if target > End else target", "target"),
    "only the winner is on End": ("we_must_succeed", "when: active.height is End", "when: active.height > End"),
    "nobody is asked for rope twice in a turn": ("we_must_succeed", "helper.asked is 0", "helper.asked < 2"),
    "each card is in exactly one place": ("cascades", "starts: cards,", "starts: cards - first(cards),"),
    "each climber is in exactly one place": ("cascades", "= player.team", "= first(player.team)"),
    "no space holds both teams": ("cascades", "space.camp.top.owner is climber.owner and ", ""),
    "each camp gets smaller toward its top": ("cascades", " and space.camp.top.size > climber.size", ""),
    "the terrain is always the same 12 pyramids": (
        "cascades",
        "swap first(pair).terrain with last(pair).terrain",
        "move first(pair).terrain to supply",
    ),
    "no climber that is home ever leaves": (
        "cascades",
        "      act()",
        "      move active.home to active.ground\n      act()",
    ),
}


def damaged(folder, name, old, new, keep_invariants):
    text = bundled_games()[name].read_text(encoding="utf-8")
    assert text.count(old) == 1
    text = text.replace(old, new)
    (folder / "damaged.yaml").write_text(text if keep_invariants else text[: text.index("invariants:")], "utf-8")
    return folder / "damaged.yaml"


def play_at_random(game):
    dice = random.Random(1)
    for _ in range(30):
        state = game.start()
        while state.result is None and state.turn < 300:
            state = state.after(dice.choice(state.choices()))


@pytest.mark.parametrize("invariant", DAMAGE)
def test_each_invariant_of_the_files_can_fail(tmp_path, invariant):
    options = {"squares": 4} if DAMAGE[invariant][0] == "we_must_succeed" else {}
    game = rulespec.load(damaged(tmp_path, *DAMAGE[invariant], keep_invariants=True), options=options)
    with pytest.raises(rulespec.RulesError, match=invariant):
        play_at_random(game)


def test_every_invariant_of_the_files_is_shown_to_fail():
    games = [rulespec.load(name) for name in ("we_must_succeed", "cascades")]
    assert {invariant.name for game in games for invariant in game.rules.graph.invariants} == set(DAMAGE)


@pytest.mark.parametrize(("keep_invariants", "failure"), [(True, rulespec.RulesError), (False, AssertionError)])
def test_the_property_test_fails_without_the_floor_at_start(tmp_path, keep_invariants, failure):
    # Short plays, so that nobody sinks out of the range of `height` before Python has looked.
    @settings(phases=[Phase.generate], report_multiple_bugs=False)
    @given(testing.plays(testing.games(damaged(tmp_path, *FLOOR, keep_invariants)), max_choices=6))
    def holds(play):
        assert_we_must_succeed_invariants(play)

    with pytest.raises(failure, match="never below Start"):
        holds()


@pytest.mark.parametrize(
    ("name", "defaults"),
    [
        ("we_must_succeed", ["1", "no", "no"]),
        ("we_must_succeed", ["30", "yes", "no"]),
        ("cascades", ["4", "11", "yes", "no"]),
    ],
)
def test_the_examples_still_pass_when_a_designer_edits_the_defaults(tmp_path, name, defaults):
    values, text = iter(defaults), bundled_games()[name].read_text(encoding="utf-8")
    (tmp_path / "edited.yaml").write_text(re.sub(r"(?<=default: )\w+", lambda _: next(values), text), "utf-8")
    assert next(values, None) is None
    assert run(["check", "--static", str(tmp_path / "edited.yaml")]) == 0
