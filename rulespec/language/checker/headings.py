"""Warns of a column that the rules never read, and that was likely meant to be read under another heading."""

from __future__ import annotations

import re

from rulespec.language import cells
from rulespec.language.checker.columns import amount_columns
from rulespec.language.checker.context import Context
from rulespec.language.checker.own_code import is_blank_rule
from rulespec.language.document import Entry
from rulespec.language.fragments import parameters_of
from rulespec.language.naming import folded
from rulespec.language.report import Problem, nearest
from rulespec.language.rows import Rows

_MAY_BE_COPIES = re.compile(r"number|amount|num|#|how_many|((number|no)_)?of_cards|card_count|(.*_)?(copies|qty)(_.*)?")
_FEWEST_SERIAL_NUMBERS = 3
_WORDS = re.compile(r"[^\W\d]{3}[\w ]*")  # and not a symbol, such as `{T}` or `{2}`
_SIGNS_OF_CODE = re.compile(r"=|\w\.\w|\bsay \"")


def check_headings(context: Context, rows: Rows, wanted: set[str]) -> None:
    """`wanted` has the columns that the rules speak of."""
    amounts = {part for column in wanted for part in amount_columns(rows, column).values()}
    read = {*wanted, *amounts, *rows.code, rows.name_column, rows.copies_column}
    rows.unread = unread = [column for column in rows.headings if column not in read]
    for cell, quote in rows.misquoted():
        near = nearest(folded(quote.partition("(")[0]), rows.headings)
        if cell.at.file and (near or (_WORDS.fullmatch(quote) and not _SIGNS_OF_CODE.search(cell.text))):
            hint = f"Did you mean `{{{rows.headings[near].words}}}`?" if near else ""
            context.report.add(Problem("misquoted", cell.at, hint, quote=quote))
    for column, entry in rows.code_entries.items():
        if again := rows.repeated.get(column):
            context.report.add(Problem("repeated-column", again.at, name=again.words))
        if column not in rows.headings:
            _warn_of_missing_code(context, rows, column, entry, unread)
    if rows.copies_column is None and "copies" not in rows.keys:
        for column in unread:
            if _may_be_copies(rows, column):
                heading = rows.headings[column]
                context.report.add(Problem("no-copies-column", heading.at, heading=heading.words))


def _warn_of_missing_code(context: Context, rows: Rows, column: str, entry: Entry, unread: list[str]) -> None:
    """With a misspelt heading, every card would do the usual."""
    near = nearest(column, unread) or next((one for one in unread if _uses_a_parameter(rows, one, entry)), None)
    hint = f"Should the column `{rows.headings[near].words}` be headed `{column}`?" if near else ""
    if entry in context.document.mapping("rules").entries and is_blank_rule(entry):
        context.report.add(Problem("no-code-column", entry.key.at, hint, name=column, component=rows.component))
    elif near:
        context.report.add(Problem("same-for-all", entry.key.at, hint, name=column, component=rows.component))


def _filled(rows: Rows, column: str) -> list[str]:
    words = (row.cells[column].words for row in rows.rows if column in row.cells)
    return [one for one in words if not cells.is_nothing(one)]


def _uses_a_parameter(rows: Rows, column: str, entry: Entry) -> bool:
    """As `spell.school` does, for `card.boost(spell)`."""
    uses = (re.compile(rf"\b{re.escape(name)}\.\w") for name in parameters_of(entry))
    return any(use.search(words) for use in uses for words in _filled(rows, column))


def _may_be_copies(rows: Rows, column: str) -> bool:
    """Numbers that go up by one in each row are those of the cards."""
    if not _MAY_BE_COPIES.fullmatch(column):
        return False
    numbers = [cells.number_in(words) for words in _filled(rows, column)]
    if not numbers or None in numbers:
        return False
    first = numbers[0] or 0
    return len(numbers) < _FEWEST_SERIAL_NUMBERS or numbers != list(range(first, first + len(numbers)))
