"""Puts each diagnostic where an editor can show it, and reads the fix out of its hint."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulespec.errors import Diagnostic, UsageError
from rulespec.interface.game import Game
from rulespec.language.model import Settings
from rulespec.language.naming import counted
from rulespec.language.unsaved import reading_unsaved
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.buffers import Buffers, is_workbook
from rulespec.lsp.navigation import extended_files
from rulespec.lsp.positions import Extent
from rulespec.verify.checkup import check_file

_SUGGESTION = re.compile(r"Did you mean (?:its )?`([^`]+)`\?|^Write `([^`]+)` instead\.")


class Fix(NamedTuple):
    title: str
    extent: Extent
    text: str


class Finding(NamedTuple):
    extent: Extent
    diagnostic: Diagnostic
    fix: Fix | None = None


def full_check(path: str, buffers: Buffers) -> tuple[list[Diagnostic], list[Game]]:
    """As `rulespec check --static` does it: every variant and player count, the examples, and leaks."""
    try:
        with reading_unsaved(buffers.texts):
            checkup = check_file(path, Settings(), None)
    except UsageError:
        return [], []
    return checkup.diagnostics, checkup.games


def findings(analysis: Analysis, diagnostics: list[Diagnostic]) -> Iterator[Finding]:
    """The line that names another file says that it has mistakes, as that file may not be open."""
    elsewhere: dict[str, list[Diagnostic]] = {}
    for diagnostic in (one for one in diagnostics if one.file in analysis.paths):
        extent = analysis.extent(analysis.span_of(diagnostic))
        if is_workbook(extent.path):
            yield Finding(analysis.extent(analysis.sheets[diagnostic.file][1]), _with_file(diagnostic, 1))
            continue
        yield Finding(extent, diagnostic, _fix(analysis, diagnostic, extent))
        if diagnostic.file != analysis.path and diagnostic.severity == "error":
            elsewhere.setdefault(diagnostic.file, []).append(diagnostic)
    for file, mistakes in elsewhere.items():
        if named_at := analysis.sheets[file][1] if file in analysis.sheets else extended_files(analysis).get(file):
            yield Finding(analysis.extent(named_at), _with_file(mistakes[0], len(mistakes)))


def _with_file(first: Diagnostic, mistakes: int) -> Diagnostic:
    file = os.path.basename(first.file)
    opening = f"{file} has {counted(mistakes, 'mistake')}. The first" if mistakes > 1 else file
    return replace(first, message=f"{opening}: {first.message}")


def _fix(analysis: Analysis, diagnostic: Diagnostic, extent: Extent) -> Fix | None:
    suggestion = _SUGGESTION.search(diagnostic.hint)
    if suggestion is None:
        return None
    meant = suggestion[1] or suggestion[2]
    text = analysis.buffers.text(extent.path)
    written = text[extent.start : extent.end]
    if meant.startswith("."):
        whole = f"{written}{meant}" if re.fullmatch(r"[\w.]+(\(.*\))?", written) else f"({written}){meant}"
        return Fix(f"Add `{meant}`", extent, whole)
    if diagnostic.code == "unknown-rule" and text[: extent.start].endswith("."):
        meant = meant.rpartition(".")[2]
    if diagnostic.code == "unknown-action":  # only the first of its words is marked
        words = re.compile(rf"\S+( \w+){{0,{meant.count(' ')}}}").match(text, extent.start)
        extent = extent._replace(end=words.end() if words else extent.end)
    if quoted := re.fullmatch(r"""["'“‘]+(.*?)["'”’]+""", written):
        extent = Extent(extent.path, extent.start + quoted.start(1), extent.start + quoted.end(1))
    if diagnostic.code == "no-sheet-file":
        extent = extent._replace(start=max(extent.start, *(text.rfind(sign, 0, extent.end) + 1 for sign in "/\\")))
    return Fix(f"Change to `{meant}`", extent, meant)
