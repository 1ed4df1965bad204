"""Every request gets an answer in a bundled game that is cut or mangled at a seeded place."""

import os
import random

import pytest

from rulespec.language.files import GAMES
from rulespec.language.unsaved import identity
from rulespec.lsp import navigation
from rulespec.lsp.buffers import Buffers
from rulespec.lsp.colours import colours
from rulespec.lsp.completion import complete
from rulespec.lsp.findings import findings
from rulespec.lsp.hover import hover
from rulespec.lsp.outline import outline
from rulespec.lsp.positions import Lines
from rulespec.lsp.snapshot import Snapshot

ROUNDS = int(os.environ.get("RULESPEC_MANGLINGS", 2))
SCRAPS = [*":.,(){}[]\"'|>-#&*\t\n\r ", ": ", "\n  ", "🍎", "e\u0301", "\u200b", "\u2028", "\x00", "remove", " in "]


def mangled(text, chooser):
    """And where."""
    at = chooser.randrange(len(text))
    line_end = text.find("\n", at)
    endings = ["", text[line_end:], text[at + chooser.randrange(40) :], chooser.choice(SCRAPS) + text[at:]]
    return text[:at] + chooser.choice(endings), at


@pytest.mark.parametrize("file", sorted(path.name for path in GAMES.iterdir() if path.is_file()))
def test_no_request_fails(file):
    path = identity(GAMES / file)
    for seed in range(ROUNDS):
        chooser = random.Random(f"{file} {seed}")
        text, at = mangled(Buffers({}).text(path), chooser)
        snapshot = Snapshot(Buffers({path: text}), [])
        game = snapshot.game_of(path)
        if game is None:
            continue
        extents = [one.extent for one in findings(game, game.diagnostics)]
        extents += [extent for extent, _ in colours(game, path)]
        outline(game, Lines(snapshot.buffers.text(game.path), "utf-16"))
        assert complete(snapshot.buffers, game.path, path, at, game).start <= at
        for offset in (at, *(chooser.randrange(len(text) + 1) for _ in range(5))):
            hover(snapshot, game, path, offset)
            extents += navigation.definitions(snapshot, game, path, offset)
        assert all(0 <= start <= end <= len(snapshot.buffers.text(file)) for file, start, end in extents), seed
