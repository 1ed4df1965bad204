"""Tries out a rename, to see that every game means and plays the same after it."""

from __future__ import annotations

import os
import random
from collections import Counter, defaultdict
from contextlib import suppress

from rulespec.errors import Diagnostic, RulesError, UsageError
from rulespec.interface.game import Game
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.buffers import is_sheet
from rulespec.lsp.findings import full_check
from rulespec.lsp.positions import Extent
from rulespec.lsp.snapshot import Snapshot

Edits = dict[Extent, str]

_GAMES_COMPARED = 3
_STEPS_COMPARED = 150


def first_that_is_safe(snapshot: Snapshot, games: list[Analysis], tries: list[Edits], old: str, new: str) -> Edits:
    before = [full_check(game.path, snapshot.buffers) for game in games]
    reasons = []
    for edits in tries:
        after = Snapshot(snapshot.buffers.changing(applied(edits, snapshot)), snapshot.folders)
        changes = (
            _change_of_meaning(snapshot, after, game, edits)
            or _change_of_play(*was, *full_check(game.path, after.buffers))
            for game, was in zip(games, before, strict=True)
        )
        reasons.append(next(filter(None, changes), ""))
        if not reasons[-1]:
            return edits
    raise UsageError(f"`{old}` cannot be renamed to `{new}`. {reasons[0]}")


def applied(edits: Edits, snapshot: Snapshot) -> dict[str, str]:
    """The new text of each file."""
    texts = {extent.path: snapshot.buffers.text(extent.path) for extent in edits}
    for (path, start, end), word in sorted(edits.items(), reverse=True):
        texts[path] = texts[path][:start] + word + texts[path][end:]
    return texts


def _change_of_meaning(before: Snapshot, after: Snapshot, game: Analysis, edits: Edits) -> str:
    """Each word must go with just the words that it went with, or else one name has come to hide another."""
    renamed = after.analysis(game.path)
    if mistake := next((one for one in renamed.diagnostics if one.severity == "error"), None):
        return located(mistake)
    growth = defaultdict(list)
    for extent, word in edits.items():
        growth[extent.path].append((extent.start, len(word) - (extent.end - extent.start)))

    def moved(extent: Extent) -> tuple[str, int]:
        return extent.path, extent.start + sum(more for start, more in growth[extent.path] if start < extent.start)

    was = {frozenset(map(moved, name.extents)) for name in before.names(game)}
    now = {frozenset(extent[:2] for extent in name.extents) for name in after.names(renamed)}
    return "" if was == now else "That name is taken, so some words would come to mean something else."


def _change_of_play(
    diagnostics: list[Diagnostic], games: list[Game], new_diagnostics: list[Diagnostic], new_games: list[Game]
) -> str:
    added = Counter(one.code for one in new_diagnostics) - Counter(one.code for one in diagnostics)
    if added:
        return located(next(one for one in new_diagnostics if one.code in added))
    if list(map(_course, games)) != list(map(_course, new_games)):
        return "The game would play differently, as the language gives one of these names a meaning."
    return ""


def _course(game: Game) -> list[object]:
    """What happens in some random games, with no name in it."""
    course: list[object] = []
    for seed in range(_GAMES_COMPARED):
        chooser = random.Random(seed)
        with suppress(RulesError):
            state = game.start()
            for _ in range(_STEPS_COMPARED):
                if state.actor is None:
                    course.append(state.payoffs)
                    break
                choices = state.choices()
                course.append((state.actor, len(choices)))
                state = state.after(chooser.choice(choices))
    return course


def located(diagnostic: Diagnostic) -> str:
    line = "" if is_sheet(diagnostic.file) else f", line {diagnostic.line}"  # a cell's message has its row
    return f"In `{os.path.basename(diagnostic.file)}`{line}: {diagnostic.message}"
