import pytest
from both_back_ends import assert_back_ends_agree

import rulespec
from rulespec.language.files import bundled_games


@pytest.mark.parametrize("name", bundled_games())
def test_every_bundled_game_plays_alike_on_both_back_ends(name):
    assert len(assert_back_ends_agree(rulespec.load(name), games=3)) == 3
