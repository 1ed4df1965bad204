"""Finds where a document names a sheet, and puts the sheet's rows in at that place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from rulespec.language.document import Broken, Entry, Mapping, Scalar, implied
from rulespec.language.report import Problem, Report, past_limit
from rulespec.language.rows import sheet_named
from rulespec.language.sheets.grid import rows_in
from rulespec_interpreter.graph.limits import TooLarge

MOST_SHEETS = 20


@dataclass(frozen=True)
class SheetReference:
    component: str
    file: Scalar
    sheet: str  # of a workbook; empty if none is chosen

    @property
    def path(self) -> str:
        return self.file.text.strip().replace("\\", "/")


Fetch = Callable[[SheetReference], tuple[str, str]]  # gives the name and the text


class SheetInserter:
    """Each reference adds one text to the report, always in the same order. So a saved game needs no paths."""

    def __init__(self, fetch: Fetch, report: Report) -> None:
        self._fetch, self._report = fetch, report
        self._count = 0

    def put_into(self, document: Mapping) -> Mapping:
        document = _with_each(document, "components", self._component)
        return _with_each(document, "variants", self._variant)

    def _variant(self, entry: Entry) -> Entry:
        if not isinstance(entry.value, Mapping):
            return entry
        return replace(entry, value=_with_each(entry.value, "components", self._component))

    def _component(self, entry: Entry) -> Entry:
        keys = entry.value
        if not isinstance(keys, Mapping) or not (file := sheet_named(keys)):
            return entry
        with self._report.catching():
            if typed := keys.entry("rows"):
                raise Problem("rows-and-sheet", typed.key.at)
            sheet = keys.scalar("sheet")
            rows = self._rows(SheetReference(entry.name, file, sheet.words if sheet else ""))
            return replace(entry, value=keys.with_entries([*keys, rows]))
        return replace(entry, value=Broken(keys.at))

    def _rows(self, reference: SheetReference) -> Entry:
        self._count += 1
        try:
            if self._count > MOST_SHEETS:
                raise TooLarge("sheets", MOST_SHEETS, None)
            name, text = self._fetch(reference)
            if name in self._report.texts:
                name = f"{name} ({self._count})"
            self._report.texts[name] = text
            return Entry(implied("rows", reference.file), rows_in(name, text, reference.component))
        except TooLarge as error:
            raise past_limit(error, reference.file.at) from None


def _with_each(document: Mapping, section: str, change: Callable[[Entry], Entry]) -> Mapping:
    entries = document.get(section)
    if not isinstance(entries, Mapping):
        return document
    changed = entries.with_entries([change(entry) for entry in entries])
    return document.with_entries([replace(one, value=changed) if one.name == section else one for one in document])
