"""Finds a character of the checker's text in the text as typed, and that in an editor's lines and columns."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lsprotocol import types as lsp

_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}  # a codec, and its bytes
_MAY_COMBINE = re.compile(r"(?s:.?)[^\x00-\x7f]+|\r\n?|[^\r]")
_BAR = "│"  # parts the cells in the text of a sheet


class Extent(NamedTuple):
    """Some characters of a file as it is typed."""

    path: str
    start: int
    end: int


class Lines:
    """An editor counts columns in the units of an `encoding`, and only CR and LF end its lines."""

    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._codec, self._unit = _UNITS[encoding]
        breaks = list(re.finditer(r"\r\n?|\n", text))
        self._starts = [0, *(found.end() for found in breaks)]
        self._ends = [*(found.start() for found in breaks), len(text)]

    def position(self, offset: int) -> lsp.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self._text[self._starts[line] : min(offset, self._ends[line])]
        return lsp.Position(line, len(before.encode(self._codec)) // self._unit)

    def range(self, start: int, end: int) -> lsp.Range:
        return lsp.Range(self.position(start), self.position(end))

    def offset(self, position: lsp.Position) -> int:
        if position.line >= len(self._starts):
            return len(self._text)
        start = self._starts[position.line]
        encoded = self._text[start : self._ends[position.line]].encode(self._codec)
        return start + len(encoded[: position.character * self._unit].decode(self._codec, errors="ignore"))


class Alignment(NamedTuple):
    """For each character of the checker's text, and for its end: where that starts and ends as typed."""

    starts: Sequence[int]
    ends: Sequence[int]

    def typed(self, start: int, end: int) -> tuple[int, int]:
        length = len(self.starts) - 1
        first = self.starts[min(start, length)]
        return first, self.ends[min(end, length) - 1] if min(end, length) > start else first

    def checked(self, offset: int) -> int:
        return bisect_right(self.ends, offset)


@lru_cache(maxsize=32)
def aligned(checked: str, typed: str, is_sheet: bool) -> Alignment:
    """Reading joins accents to their letters, and otherwise only drops characters and changes a sheet's spacing."""
    if checked == typed:
        return Alignment(range(len(typed) + 1), range(1, len(typed) + 2))
    characters = list(_composed(typed))
    text = "".join(character for character, _, _ in characters)
    if is_sheet:
        text = text.replace(_BAR, "|")
    characters.append(("", len(typed), len(typed)))
    separator_line = re.match(r"\ufeff?sep=.\n", text) if is_sheet else None
    cursor = separator_line.end() if separator_line else 0
    starts, ends = [], []
    for character in checked:
        is_spacing = is_sheet and (character.isspace() or character == _BAR)
        found = -1 if is_spacing else text.find(character, cursor)
        _, start, end = characters[max(found, cursor)]
        starts.append(start)
        ends.append(start if found < 0 else end)
        cursor = max(found + 1, cursor)
    return Alignment([*starts, len(typed)], [*ends, len(typed)])


def _composed(typed: str) -> Iterator[tuple[str, int, int]]:
    """Each character once accents are joined and lines end in LF, with what it was typed as."""
    for run in _MAY_COMBINE.finditer(typed):
        start = run.start()
        if run[0] in ("\r", "\r\n"):
            yield "\n", start, run.end()
            continue
        for end in range(start + 1, run.end() + 1):
            cluster = _nfc(typed[start:end])
            following = typed[end : min(end + 1, run.end())]
            if not following or _nfc(cluster + following) == cluster + _nfc(following):
                yield from ((character.replace("\r", "\n"), start, end) for character in cluster)
                start = end


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)
