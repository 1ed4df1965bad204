"""One rules file as the checker sees it, with the editor's buffers in place of the files on disk."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rulespec.errors import Diagnostic, RulesError, UsageError
from rulespec.language.compile import analyse, example_settings, with_variants
from rulespec.language.document import Entry, Mapping, Scalar
from rulespec.language.files import Source, read_source
from rulespec.language.model import CheckedRules, Settings
from rulespec.language.recovery import read_outline
from rulespec.language.report import AlreadyReported, Problem, Report
from rulespec.language.unsaved import identity, reading_unsaved
from rulespec.lsp.buffers import Buffers, is_workbook
from rulespec.lsp.positions import Alignment, Extent, aligned
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.span import Span

_WITHOUT_CODE = ("about", "options", "players")  # a variant of only these has no words that the plain game lacks


@dataclass
class CheckedVariant:
    """The game with some variants, or with none."""

    document: Mapping
    checked: CheckedRules

    @cached_property
    def _equal_cells(self) -> dict[tuple[str, int], tuple[int, list[Scalar]]]:
        """By a position in a cell of code: how far in that is, and the cells with this text, the checked one first."""
        found: dict[tuple[str, int], tuple[int, list[Scalar]]] = {}
        for rows in self.checked.rows.values():
            for column, checked in rows.code.items():
                alike = {text: [cell] for text, cell in checked.items()}
                for cell in filter(None, (row.cells.get(column) for row in rows.rows)):
                    if cell is not alike[cell.text][0]:
                        alike[cell.text].append(cell)
                for cells in (cells for cells in alike.values() if cells[1:]):
                    found |= {(one.at.file, at): (n, cells) for one in cells for n, at in enumerate(one.positions)}
        return found

    def in_equal_cells(self, at: Span) -> list[Span]:
        """Of the cells that have the same code, the index has only one. That comes first."""
        start, cells = self._equal_cells.get((at.file, at.start), (0, []))
        end, _ = self._equal_cells.get((at.file, at.end), (start, []))
        return [cell.span(start, end) for cell in cells] or [at]


@dataclass
class Analysis:
    """`source` is None if too little can be made of the file. The first of the `checked_variants` is the plain game."""

    path: str
    buffers: Buffers
    report: Report = field(default_factory=lambda: Report({}))
    source: Source | None = None
    checked_variants: list[CheckedVariant] = field(default_factory=list)
    refusal: list[Diagnostic] = field(default_factory=list)  # what stopped the reading

    def __post_init__(self) -> None:
        try:
            with reading_unsaved(self.buffers.texts):
                self.source = read_source(Path(self.path), self.report)
        except RulesError as error:
            self.refusal = error.diagnostics
        except UsageError as error:
            self.refusal = [Diagnostic("error", "unreadable", str(error), self.path, 1, 1)]

    def read(self, settings: Settings, examples: list[Entry], source: Source | None = None) -> None:
        """Adds a reading. `source` is a part of the file's own."""
        source = source or self.source
        if source is None or self.refusal:
            return
        self.report.circumstances = ", ".join(f"with variant {name}" for name in settings.variants)
        try:
            # Only an example can ask for what the game does not have, and the full check reports that.
            with suppress(UsageError):
                if checked := analyse(source, settings, self.report, examples):
                    self.checked_variants.append(
                        CheckedVariant(with_variants(source, settings.variants, self.report), checked)
                    )
        except RulesError as error:
            self.refusal = error.diagnostics

    def read_all_code(self) -> None:
        """Examples share a reading whatever their options and players, which spares most of the time."""
        variants = self.source.document.mapping("variants") if self.source else ()
        ways: dict[tuple[str, ...], list[Entry]] = defaultdict(list, {(): []})
        for variant in variants:
            if isinstance(variant.value, Mapping) and any(one.name not in _WITHOUT_CODE for one in variant.value):
                ways[variant.name,] = []
        for example, settings in self._examples():
            ways[settings.variants].append(example)
        for names, examples in ways.items():
            self.read(Settings(variants=names), examples)

    def _examples(self) -> Iterator[tuple[Entry, Settings]]:
        for example in self.source.document.mapping("examples") if self.source else ():
            with suppress(Problem, AlreadyReported):
                yield example, example_settings(example)

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """What seems wrong in an example is put to the test under that example's own settings."""
        found = self.refusal or self.report.diagnostics()
        for position, (example, settings) in enumerate(self._examples()):
            within = self._within(example, found)
            if within and (settings.options or settings.players) and not self.refusal:
                alone = Analysis(self.path, self.buffers)
                alone.read(settings, [entry for entry, _ in alone._examples()][position : position + 1])
                found = [one for one in found if one not in within]
                found += self._within(example, alone.refusal or alone.report.diagnostics())
        return found

    def _within(self, entry: Entry, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
        return [one for one in diagnostics if holds(entry, self.span_of(one))]

    # Its files

    @cached_property
    def sheets(self) -> dict[str, tuple[str, Span]]:
        """By the name of each sheet's text: its path, and where the rules name it."""
        return {
            name: (identity(sheet.path), sheet.at)
            for sheet in self.report.sheets
            for name in self.report.texts
            if name == sheet.path or name.startswith(f"{sheet.path} (")
        }

    @cached_property
    def paths(self) -> dict[str, str]:
        """By the name of each text."""
        names = (self.path, *self.report.texts)
        return {name: self.sheets[name][0] if name in self.sheets else identity(name) for name in names}

    @cached_property
    def files(self) -> set[str]:
        """With any sheet that is missing."""
        return {*self.paths.values(), *(identity(sheet.path) for sheet in self.report.sheets)}

    @cached_property
    def outlines(self) -> dict[str, Mapping]:
        """Each rules file as it stands, with none laid over another."""
        found = {name: outline_of(name, text) for name, text in self.report.texts.items() if name not in self.sheets}
        return {name: outline for name, outline in found.items() if outline}

    def span_of(self, diagnostic: Diagnostic) -> Span:
        lines = self.report.texts.get(diagnostic.file, "").split("\n", diagnostic.line - 1)[: diagnostic.line - 1]
        start = sum(map(len, lines)) + len(lines) + diagnostic.column - 1
        return Span(diagnostic.file, start, start + diagnostic.length)

    def extent(self, at: Span) -> Extent:
        return Extent(self.paths[at.file], *self._alignment(at.file).typed(at.start, at.end))

    def point(self, path: str, offset: int) -> Span | None:
        """Where the cursor is in the checker's texts."""
        name = next((name for name, its_path in self.paths.items() if its_path == path), None)
        if name is None:
            return None
        position = self._alignment(name).checked(offset)
        return Span(name, position, position)

    def _alignment(self, name: str) -> Alignment:
        checked, path = self.report.texts.get(name, ""), self.paths[name]
        return aligned(checked, checked if is_workbook(path) else self.buffers.text(path), name in self.sheets)


def outline_of(name: str, text: str) -> Mapping | None:
    try:
        return read_outline(name, Report({name: text}))
    except (RulesError, TooLarge):
        return None


def covers(outer: Span, inner: Span) -> bool:
    return outer.file == inner.file and outer.start <= inner.start <= outer.end


def holds(entry: Entry, at: Span) -> bool:
    return covers(entry.key.at.through(entry.value.at), at)


def keys_to(outline: Mapping, at: Span) -> list[Entry]:
    """The entries that lead down to a point, from the section."""
    entry = next((entry for entry in reversed(outline.entries) if holds(entry, at)), None)
    if entry is None:
        return []
    return [entry, *(keys_to(entry.value, at) if isinstance(entry.value, Mapping) else ())]
