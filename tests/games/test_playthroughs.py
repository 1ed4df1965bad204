"""A recorded game of each bundled game, to read and to notice changes by. Record with --snapshot-update."""

import random
from pathlib import Path

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

import rulespec
from rulespec.interface.narration import Listener, opening, step, story, view_for
from rulespec.language.files import bundled_games

RECORDINGS = Path(__file__).with_name("playthroughs")
MOST_DECISIONS = 70
MOST_SORTED = 300


class Recording(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT

    @classmethod
    def dirname(cls, *, test_location):
        return str(RECORDINGS)

    @classmethod
    def get_snapshot_name(cls, *, test_location, index):
        return test_location.testname.partition("[")[2].rstrip("]")


def play(game):
    """Choices are taken in the order of their labels, so that a recording outlasts a change in how they are listed."""
    dice, steps, decisions = random.Random(1), [opening(game)], 0
    while (state := steps[-1].state).actor is not None and decisions < MOST_DECISIONS:
        choices = state.choices()
        decisions += state.actor != rulespec.CHANCE
        steps.append(step(state, dice.choice(sorted(choices, key=str) if len(choices) <= MOST_SORTED else choices)))
    return steps


def plain(value):
    if isinstance(value, tuple | frozenset):
        return f"[{' '.join(map(plain, sorted(value) if isinstance(value, frozenset) else value))}]"
    return "?" if value is ... else "-" if value is None else str(value)


def recording(game):
    steps = play(game)
    last, lines = steps[-1].state, [game.name]
    listeners = {"the designer": Listener.DESIGNER}
    if game.rules.graph.has_secrets:
        listeners |= {game.seats[seat]: seat for seat in (0, 1)}
    for name, listener in listeners.items():
        lines += ["", f"As {name} hears it:", *(f"  {line.text}" for line in story(game, steps, listener))]
        view = view_for(last, listener)
        lines += ["", f"What {name} then sees:"]
        lines += [f"  {store.title}: {plain(view[store.title])}" for store in game.rules.graph.stores]
    return "\n".join([*lines, "", f"Result: {last.result or 'not over yet'}", ""])


@pytest.mark.filterwarnings("ignore:\\s*Can not relate snapshot")
@pytest.mark.parametrize("name", [name for name in bundled_games() if "/" not in name])
def test_playthrough(name, snapshot, pytestconfig):
    if not (RECORDINGS / f"{name}.txt").exists() and not pytestconfig.getoption("--snapshot-update"):
        pytest.skip("This game has no recording yet.")
    assert recording(rulespec.load(name)) == snapshot(extension_class=Recording)
