from itertools import combinations

import pytest
from both_back_ends import assert_back_ends_agree

import rulespec
from rulespec.language.files import bundled_games
from rulespec_interpreter.graph.faults import Fault


@pytest.mark.parametrize("name", bundled_games())
def test_every_bundled_game_plays_alike_on_both_back_ends(name):
    stops = assert_back_ends_agree(rulespec.load(name), games=3)
    assert name.startswith("as_written") or not any(isinstance(stop, Fault) for stop in stops)


@pytest.mark.parametrize("cards", [6, 64, 65, 130])
def test_subsets_that_meet_a_condition_are_all_found_across_word_boundaries(rules_file, cards):
    held = sorted({1, 2, 5, cards // 2, cards - 1, cards})
    game = rulespec.load(
        rules_file(f"""
        players: 1
        components: {{card: {{pips: 1..{cards}}}}}
        state: {{total: 0..1000}}
        rules:
          turn:
            pick: some in 0..6 of (c in cards where c.pips in {set(held)}) where sum(c.pips for c in some) mod 3 > 0
            do: total = sum(c.pips for c in some)
        end: {{over: {{when: yes, winner: active}}}}
        """)
    )
    sums = [sum(some) for size in range(7) for some in combinations(held, size) if sum(some) % 3]
    start = game.start()
    assert sorted(start.after(choice).view(0)["total"] for choice in start.choices()) == sorted(sums)
    assert_back_ends_agree(game, games=40)
