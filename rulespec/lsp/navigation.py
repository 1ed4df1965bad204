"""Where a name is declared, and where it is used."""

from __future__ import annotations

from itertools import pairwise

from rulespec.lsp.analysis import Analysis, covers
from rulespec.lsp.buffers import is_workbook
from rulespec.lsp.names import Name, name_at, same_as
from rulespec.lsp.positions import Extent
from rulespec.lsp.snapshot import Snapshot
from rulespec_interpreter.graph.span import Span


def definitions(snapshot: Snapshot, analysis: Analysis, path: str, offset: int) -> list[Extent]:
    """From a use, the declaration in force. From that, those that it replaces or that replace it."""
    point = analysis.point(path, offset)
    if point and (file := _file_named_at(analysis, point)):
        return [Extent(file, 0, 0)]
    if found := name_at(snapshot.names(analysis), path, offset):
        name, here = found
        declared = [extent for extent in name.declarations or name.extents if not is_workbook(extent.path)]
        if here in name.declarations:
            return [extent for extent in declared if extent != here] or [here]
        if declared and declared[0] != here:
            return declared[:1]
    # Such as the cell `a1`, which its board declares.
    symbols = (
        variant.checked.index.symbol_at(point.file, point.start) for variant in analysis.checked_variants if point
    )
    extents = [analysis.extent(symbol.at) for symbol in symbols if symbol]
    return [extent for extent in extents if not is_workbook(extent.path)][:1]


def _file_named_at(analysis: Analysis, point: Span) -> str | None:
    for path, named_at in analysis.sheets.values():
        if covers(named_at, point):
            return path
    return next((analysis.paths[base] for base, at in extended_files(analysis).items() if covers(at, point)), None)


def extended_files(analysis: Analysis) -> dict[str, Span]:
    """Each with where it is named."""
    chain = [name for name in analysis.report.texts if name not in analysis.sheets]
    named = ((analysis.outlines.get(name), base) for name, base in pairwise(chain))
    return {base: extends.at for outline, base in named if outline and (extends := outline.get("extends"))}


def everywhere(snapshot: Snapshot, analysis: Analysis, name: Name) -> list[Name]:
    """The same name in each game that shares a file with this one."""
    return same_as(name, [other for game in snapshot.family(analysis) for other in snapshot.names(game)])


def references(snapshot: Snapshot, analysis: Analysis, path: str, offset: int, with_declarations: bool) -> list[Extent]:
    found = name_at(snapshot.names(analysis), path, offset)
    names = everywhere(snapshot, analysis, found[0]) if found else []
    extents = {extent for name in names for extent in name.extents if not is_workbook(extent.path)}
    if not with_declarations:
        extents -= {extent for name in names for extent in name.declarations}
    return sorted(extents)
