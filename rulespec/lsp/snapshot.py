"""All that the server knows between two changes, worked out when it is first asked for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from rulespec.language.files import SUFFIXES
from rulespec.language.unsaved import identity
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.buffers import Buffers, is_sheet
from rulespec.lsp.mentions import names_in
from rulespec.lsp.names import Name

_MOST_FOLDERS = 2_000  # that are searched for rules files


class Snapshot:
    """`folders` are those that the editor has open."""

    def __init__(self, buffers: Buffers, folders: list[str]) -> None:
        self.buffers = buffers
        self.folders = folders
        self.analyses: dict[str, Analysis] = {}
        self._names: dict[str, list[Name]] = {}

    def analysis(self, path: str) -> Analysis:
        if path not in self.analyses:
            analysis = Analysis(path, self.buffers)
            analysis.read_all_code()
            self.analyses[path] = analysis
        return self.analyses[path]

    def names(self, analysis: Analysis) -> list[Name]:
        if analysis.path not in self._names:
            self._names[analysis.path] = names_in(analysis)
        return self._names[analysis.path]

    def game_of(self, path: str) -> Analysis | None:
        """That of a rules file, or of one that names this sheet."""
        if not is_sheet(path):
            return self.analysis(path) if self.buffers.is_rules(path) else None
        name = os.path.basename(path).lower()
        near = [*self.buffers.texts, *(file for folder in Path(path).parents for file in _rules_files_in(str(folder)))]
        naming = (file for file in near if not is_sheet(file) and name in self.buffers.text(file).lower())
        return next((one for one in map(self.analysis, naming) if path in one.files), None)

    def family(self, analysis: Analysis) -> list[Analysis]:
        """This game, then each that shares a file with it or with another of these."""
        paths = set(analysis.paths.values())
        beside = (file for path in paths for file in _rules_files_in(os.path.dirname(path)))
        others = dict.fromkeys([*sorted(paths), *self.buffers.texts, *beside, *self._in_open_folders])
        family = {analysis.path: analysis}
        size = 0
        while len(family) > size:
            size = len(family)
            stems = {Path(path).stem.lower() for path in paths}
            for other in others:
                if other in family or is_sheet(other):
                    continue
                text = self.buffers.text(other).lower()
                may_share = other in paths or (any(stem in text for stem in stems) and self.buffers.is_rules(other))
                if may_share and not paths.isdisjoint(self.analysis(other).paths.values()):
                    family[other] = self.analysis(other)
                    paths.update(family[other].paths.values())
        return list(family.values())

    @cached_property
    def _in_open_folders(self) -> list[str]:
        folders = (inner for folder in self.folders for inner in islice(_folders_in(folder), _MOST_FOLDERS))
        return [file for folder in folders for file in _rules_files_in(folder)]


def _folders_in(top: str) -> Iterator[str]:
    for folder, inner, _ in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "node_modules")
        yield folder


def _rules_files_in(folder: str) -> list[str]:
    _, _, names = next(os.walk(folder), (folder, [], []))
    paths = (os.path.join(folder, name) for name in sorted(names) if name.lower().endswith(SUFFIXES))
    return [identity(path) for path in paths if os.path.isfile(path)]
