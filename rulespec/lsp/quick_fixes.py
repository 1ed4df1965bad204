"""Reads the fix for a mistake out of its hint."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from rulespec.errors import Diagnostic
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.positions import Extent

_SUGGESTION = re.compile(r"Did you mean (?:its )?`([^`]+)`\?|^Write `([^`]+)` instead\.")


class Fix(NamedTuple):
    title: str
    extent: Extent
    text: str


def fix_for(analysis: Analysis, diagnostic: Diagnostic, extent: Extent) -> Fix | None:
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
    if diagnostic.code in ("no-sheet-file", "no-base"):
        extent = extent._replace(start=max(extent.start, *(text.rfind(sign, 0, extent.end) + 1 for sign in "/\\")))
    return Fix(f"Change to `{meant}`", _misspelt_part(extent, text, diagnostic, meant), meant)


def _misspelt_part(extent: Extent, text: str, diagnostic: Diagnostic, meant: str) -> Extent:
    """A whole cell is marked for one of its words, which the message quotes. The rest must stay."""
    parts = [extent]
    for quoted in re.findall("`([^`]+)`", diagnostic.message):
        found = re.compile(rf"(?<![^\W\d]){re.escape(quoted)}(?!\w)").search(text, extent.start, extent.end)
        parts += [Extent(extent.path, *found.span())] if found else []
    return max(parts, key=lambda part: SequenceMatcher(None, text[part.start : part.end], meant).ratio())
