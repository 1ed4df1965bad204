"""Games saved in format 1 replay to the same end, though some lines of their rules now mean something else."""

import json
from pathlib import Path

import pytest

from rulespec.errors import Error
from rulespec.interface.game import load_texts
from rulespec.language.model import Settings
from rulespec.table.match import Match
from rulespec.table.saves import decode, encode

# The release that wrote each file put the final position into its note.
SAVES = sorted(Path(__file__).parent.glob("released/*.json"))


def final_position(data):
    state = Match.resume(decode(data)).state
    view = state.view(0)
    return f"turn {state.turn}, {state.result}, {[view[title] for title in view if title != 'next player']}"


@pytest.mark.parametrize("path", SAVES, ids=lambda path: path.stem)
def test_it_replays_also_after_being_saved_again(path):
    saved = decode(path.read_bytes())
    assert final_position(path.read_bytes()) == final_position(encode(saved)) == saved.note
    assert decode(encode(saved)).texts == saved.texts


@pytest.mark.parametrize("path", SAVES, ids=lambda path: path.stem)
def test_it_needs_the_upgrade(path):
    as_if_new = json.dumps({**json.loads(path.read_bytes()), "rulespec_save": 2}).encode()
    with pytest.raises(Error):
        final_position(as_if_new)


def test_a_game_past_the_limit_on_bytes_still_opens():
    saved = decode((Path(__file__).parent / "large_state_format_1.json").read_bytes())
    assert Match.resume(decode(encode(saved))).state.result == (0, 1)
    with pytest.raises(Error, match="bytes in its state"):
        load_texts(saved.texts, Settings())
