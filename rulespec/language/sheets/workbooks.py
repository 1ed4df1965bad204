"""Reads one sheet of an .xlsx or .ods workbook. The libraries are slow to import, so they wait until one is read."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from typing import Any

from rulespec.language.naming import folded, plural_of
from rulespec.language.report import Problem, did_you_mean
from rulespec.language.sheets.grid import MOST_COLUMNS, MOST_ROWS, Grid, bounded, named_header
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.span import Span

MOST_UNPACKED = 10_000_000
_MOST_ELEMENTS = 250_000
_MOST_PARTS = 5_000
_MOST_SHEETS = 200
_MOST_MERGED = 100_000
_NO_VALUE = "#NOT_CALCULATED"  # stands for a formula that was saved without its value
_NO_NUMBER = re.compile(r"#[A-Z]|Err:|TRUE|FALSE")  # results of formulas that may be stored as a number
_ODS_ROWS = "descendant::table:table-row"
_ODS_CELLS = "table:table-cell|table:covered-table-cell"
_ODS_PIECES = ".//text()|.//text:s|.//text:tab|.//text:line-break"

Sheets = dict[str, Callable[[], Grid]]  # by name, the hidden ones last
Merge = tuple[int, int, int]  # the column, and the first and last rows; all from 0


def read_workbook(data: bytes, sheet: str, component: str, name: str, at: Span) -> Grid:
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which are not read
            parts = _unpacked(data)
            sheets = _ods_sheets(parts) if "content.xml" in parts else _xlsx_sheets(parts)
            return _chosen(sheets, sheet, component, name, at)
    except (Problem, TooLarge):
        raise
    except Exception:  # the libraries raise errors of every sort for a damaged file
        raise Problem("sheet-damaged", at, name=name) from None


def _chosen(sheets: Sheets, wanted: str, component: str, name: str, at: Span) -> Grid:
    by_name = {folded(title): read for title, read in sheets.items()}
    if wanted and folded(wanted) not in by_name:
        titles = [title for title in sheets if title.isprintable()]
        raise Problem("no-such-sheet", at, did_you_mean(wanted, titles, True), name=name, sheet=wanted)
    for title in [wanted] if wanted else [plural_of(component), component]:
        if read := sheets.get(title) or by_name.get(folded(title)):
            return read()
    first: Grid = []
    for read in sheets.values():
        grid = read()
        if named_header(grid, component) is not None:
            return grid
        first = first or grid
    return first


def _unpacked(data: bytes) -> dict[str, bytes]:
    """All but the pictures. The sizes that a zip file states may be lies, so no read goes past the limit."""
    parts = {}
    room = MOST_UNPACKED
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if len(archive.infolist()) > _MOST_PARTS:
            raise TooLarge("parts in one workbook", _MOST_PARTS, None)
        for part in archive.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            if part.filename.endswith((".xml", ".rels", "mimetype")):
                with archive.open(part) as stream:
                    parts[part.filename] = stream.read(room + 1)
                room -= len(parts[part.filename])
                if room < 0:
                    raise TooLarge("bytes in one workbook, unpacked and without its pictures", MOST_UNPACKED, None)
                if b"<!ENTITY" in parts[part.filename].replace(b"\0", b""):
                    raise zipfile.BadZipFile
    if sum(xml.count(b"<") - xml.count(b"</") for xml in parts.values()) > _MOST_ELEMENTS:
        raise TooLarge("cells, values and styles in one workbook", _MOST_ELEMENTS, None)
    return parts


def _packed(parts: dict[str, bytes]) -> io.BytesIO:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    packed.seek(0)
    return packed


def _as_typed(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.15g}"  # as a spreadsheet shows it
    return "" if value is None else str(value)


def _unmerged(grid: Grid, merges: list[Merge]) -> Grid:
    """A cell that is merged down several rows counts in each."""
    if sum(min(last, len(grid)) - min(first, len(grid)) for _, first, last in merges if last > first) > _MOST_MERGED:
        raise TooLarge("merged cells in one sheet", _MOST_MERGED, None)
    for column, first, last in merges:
        if first < len(grid) and column < len(grid[first]):
            for row in filter(None, grid[first + 1 : last + 1]):
                row += [""] * (column + 1 - len(row))
                row[column] = grid[first][column]
    return bounded(grid)


def _xlsx_sheets(parts: dict[str, bytes]) -> Sheets:
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    if sum(len(re.findall(rb"<(?:\w+:)?sheet\s", xml)) for xml in parts.values()) > _MOST_SHEETS:
        raise TooLarge("sheets in one workbook", _MOST_SHEETS, None)

    def opened(data_only: bool) -> Any:
        return load_workbook(_packed(parts), read_only=True, data_only=data_only, keep_links=False)

    def read(sheet: Any) -> Grid:
        xml = parts[sheet._worksheet_path]  # a streamed sheet does not tell its merged cells
        has_formulas = re.search(rb"<(\w+:)?f[ >]", xml)
        rows = _xlsx_rows(sheet, opened(data_only=False)[sheet.title] if has_formulas else None)
        ranges = re.findall(rb'mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"', xml)
        corners = [range_boundaries(cells.decode()) for cells in ranges[:_MOST_MERGED]]
        return _unmerged(bounded(rows), [(left - 1, top - 1, bottom - 1) for left, top, _, bottom in corners])

    in_order = sorted(opened(data_only=True).worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    return {sheet.title: partial(read, sheet) for sheet in in_order}


def _xlsx_rows(values: Any, formulas: Any) -> Iterator[list[str]]:
    for sheet in filter(None, (values, formulas)):
        sheet.reset_dimensions()  # which some programs state wrongly
    for row, typed in zip(values.rows, formulas.rows if formulas else repeat(()), strict=False):
        cells = [_as_typed(cell.value) for cell in row]
        for column, cell in enumerate(typed):
            if cell.data_type == "f" and row[column].value is None and row[column].data_type != "str":
                cells[column] = _NO_VALUE
        yield cells


def _ods_sheets(parts: dict[str, bytes]) -> Sheets:
    from odfdo import Document

    def read(table: Any) -> Grid:
        merges: list[Merge] = []
        return _unmerged(bounded(_ods_rows(table, merges)), merges)

    return {table.name or "": partial(read, table) for table in Document(_packed(parts)).body.tables}


def _ods_rows(table: Any, merges: list[Merge]) -> Iterator[list[str]]:
    """A row or cell says how often it repeats: an empty one, often to the end of the sheet."""
    number = 0
    for row in table.get_elements(_ODS_ROWS):
        cells: list[str] = []
        for cell in row.get_elements(_ODS_CELLS):
            if spanned := cell.get_attribute_string("table:number-rows-spanned"):
                merges.append((len(cells), number, number + int(spanned) - 1))
            room = max(MOST_COLUMNS + 1 - len(cells), 1)
            cells += [_ods_text(cell)] * min(_repeats(cell, "columns"), room)
        repeats = min(_repeats(row, "rows"), max(MOST_ROWS + 1 - number, 1))
        yield from repeat(cells if any(cells) else [], repeats)
        number += repeats


def _repeats(element: Any, of: str) -> int:
    return max(int(element.get_attribute_string(f"table:number-{of}-repeated") or 1), 1)


def _ods_text(cell: Any) -> str:
    paragraphs = (child for child in cell.children if child.tag == "text:p")  # and not its comment
    shown = "\n".join("".join(map(_ods_piece, one.xpath(_ODS_PIECES))) for one in paragraphs)
    match cell.get_attribute_string("office:value-type"):
        case "float" | "currency" | "percentage" if not _NO_NUMBER.match(shown):
            return _as_typed(float(cell.get_attribute_string("office:value")))
        case "boolean":
            return _as_typed(cell.get_attribute_string("office:boolean-value") == "true")
        case None if cell.get_attribute_string("table:formula") and not cell.children:
            return _NO_VALUE
    return shown or cell.get_attribute_string("office:string-value") or ""


def _ods_piece(piece: Any) -> str:
    """A run of spaces is one, whatever length it claims."""
    if isinstance(piece, str):
        return str(piece)
    return "\n" if piece.tag == "text:line-break" else " "
