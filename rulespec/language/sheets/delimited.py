"""Reads CSV and TSV files, whichever sign parts their cells."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from rulespec.language.decoding import decoded
from rulespec.language.report import Problem
from rulespec.language.sheets.grid import ROWS_TO_THE_HEADER, Grid, bounded, header_of, is_comment, named_header
from rulespec_interpreter.graph.span import Span

_SEPARATORS = ",\t;|"


def read_delimited(data: bytes, component: str, name: str, at: Span) -> Grid:
    text = decoded(data)
    if text is None or "\0" in text:
        raise Problem("sheet-damaged", at, name=name)
    text = re.sub(r"\Asep=.(?=[\r\n])", "", text)  # a line that Excel understands
    separator = max(_SEPARATORS, key=lambda one: _fit(text, one, component))
    widths: list[int] = []

    def rows() -> Iterator[list[str]]:
        for row in _rows(text, separator):
            widths.append(len(row))
            yield row

    try:
        grid = bounded(rows())
    except csv.Error:
        raise Problem("sheet-quotes", at, name=name, row=len(widths) + 1) from None
    header = header_of(grid, component)
    for number, row in enumerate(grid):
        if number > header and len(row) > widths[header] and not is_comment(row[0]):
            raise Problem("sheet-wide-row", at, name=name, row=number + 1)
    return grid


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)


def _fit(text: str, separator: str, component: str) -> tuple[bool, int, int]:
    """The right separator finds a header, and rows of one width. `csv.Sniffer` is misled by titles and by prose."""
    top: Grid = []
    with suppress(csv.Error):
        top.extend(islice(_rows(text, separator), ROWS_TO_THE_HEADER))
    widths = Counter(len(row) for row in top if len(row) > 1)
    width, rows = max(widths.items(), key=lambda pair: pair[::-1], default=(0, 0))
    return named_header(top, component) is not None, rows, width
