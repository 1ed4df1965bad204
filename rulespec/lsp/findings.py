"""Puts each diagnostic where an editor can show it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from rulespec.errors import Diagnostic, UsageError
from rulespec.interface.game import Game
from rulespec.language.model import Settings
from rulespec.language.naming import counted
from rulespec.language.unsaved import identity, reading_unsaved
from rulespec.lsp.analysis import Analysis, covers
from rulespec.lsp.buffers import Buffers, is_workbook
from rulespec.lsp.navigation import extended_files
from rulespec.lsp.positions import Extent
from rulespec.lsp.quick_fixes import Fix, fix_for
from rulespec.verify.checkup import check_file

_ROW = re.compile(r'(?:"[^"]*+"|[^\r\n])*+(?:\r\n?|\n|\Z)')  # a line break in quotes does not end it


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
        if row := _unreadable_row(analysis, diagnostic):
            yield Finding(row, diagnostic)
        yield Finding(extent, diagnostic, fix_for(analysis, diagnostic, extent))
        if diagnostic.file != analysis.path and diagnostic.severity == "error":
            elsewhere.setdefault(diagnostic.file, []).append(diagnostic)
    for file, mistakes in elsewhere.items():
        if named_at := analysis.sheets[file][1] if file in analysis.sheets else extended_files(analysis).get(file):
            yield Finding(analysis.extent(named_at), _with_file(mistakes[0], len(mistakes)))


def _unreadable_row(analysis: Analysis, diagnostic: Diagnostic) -> Extent | None:
    """A sheet that cannot be cut into cells is reported where it is named, though it may be the file in hand."""
    if diagnostic.code not in ("sheet-quotes", "sheet-wide-row"):
        return None
    at = analysis.span_of(diagnostic)
    path = next((identity(sheet.path) for sheet in analysis.report.sheets if covers(sheet.at, at)), None)
    number = re.search("[Rr]ow ([0-9]+)", diagnostic.message)
    if path is None or number is None:
        return None
    text = analysis.buffers.text(path)
    row = next(islice(_ROW.finditer(text), int(number[1]) - 1, None), None)
    return Extent(path, row.start(), row.start() + len(re.split(r"[\r\n]", row[0])[0])) if row else None


def _with_file(first: Diagnostic, mistakes: int) -> Diagnostic:
    file = os.path.basename(first.file)
    opening = f"{file} has {counted(mistakes, 'mistake')}. The first" if mistakes > 1 else file
    return replace(first, message=f"{opening}: {first.message}")
