"""Collects the problems found in rules files, and turns each into a diagnostic with its line and column."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from rulespec.errors import Diagnostic, RulesError
from rulespec.language.messages import MESSAGES, WARNINGS, reading
from rulespec.language.messages.sheets import HOLDS_CODE
from rulespec.language.naming import joined
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.span import Span

MOST_PROBLEMS = 100
_MOST_LISTED = 20
_MOST_COMPARED = 500
_LONGEST_NAME = 100
_ACCENTS = re.compile("[\u0300-\u036f]")
_CODE_SIGNS = re.compile(r"=|\w\(|\w\.[^\W\d]")


class Problem(Exception):
    """Something wrong at a span. `code` picks the wording in `messages/`, and `details` fill it in."""

    def __init__(self, code: str, at: Span, hint: str = "", /, **details: object) -> None:
        self.code, self.at = code, at
        message, usual_hint = MESSAGES[code]
        self.message = message.format(**details)
        self.hint = hint or usual_hint.format(**details)


class Insertion(NamedTuple):
    """Text to put into a file."""

    file: str
    position: int
    text: str


class SheetFile(NamedTuple):
    path: str
    at: Span  # where the rules name it


class AlreadyReported(Exception):
    """Something depends on a part whose own problem has been reported."""


def past_limit(error: TooLarge, fallback: Span) -> Problem:
    return Problem("past-limit", error.at if error.at and error.at.file else fallback, what=error)


def _unaccented(word: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word.casefold()))


def nearest(name: str, known: Iterable[str]) -> str | None:
    by_folded = {_unaccented(candidate): candidate for candidate in known}
    # Comparing is slow, so among very many only those that start alike are tried.
    folded = _unaccented(name[:_LONGEST_NAME])
    if len(by_folded) > _MOST_COMPARED:
        near = bisect(ordered := sorted(by_folded), folded)
        by_folded = {one: by_folded[one] for one in ordered[max(near - _MOST_COMPARED // 2, 0) :][:_MOST_COMPARED]}
    close = get_close_matches(folded, by_folded, n=1, cutoff=0.7)
    return by_folded[close[0]] if close else None


def did_you_mean(name: str, known: Iterable[str], list_them: bool = False) -> str:
    known = list(known)
    if close := nearest(name, known):
        return f"Did you mean `{close}`?"
    return f"It can be {listed(known, 'or')}." if list_them and 0 < len(known) <= _MOST_LISTED else ""


def listed(names: Iterable[object], joint: str = "and") -> str:
    return joined((f"`{name}`" for name in names), joint)


def diagnose(problem: Problem, texts: dict[str, str], circumstances: str = "") -> Diagnostic:
    at = problem.at
    text = texts.get(at.file, "")
    start = text.rfind("\n", 0, at.start) + 1
    quote = text[start:].partition("\n")[0]
    return Diagnostic(
        severity="warning" if problem.code in WARNINGS else "error",
        code=problem.code,
        message=f"{problem.message} ({circumstances})" if circumstances else problem.message,
        file=at.file,
        line=text.count("\n", 0, start) + 1,
        column=at.start - start + 1,
        hint=problem.hint,
        quote="".join(character if character.isprintable() else " " for character in quote),
        length=max(1, min(at.end, start + len(quote)) - at.start),
    )


def _is_prose(cell: str, problem: Problem) -> bool:
    is_unreadable = problem.code in reading.MESSAGES or problem.code == "does-nothing"
    is_stray_word = cell.isalpha() and problem.code == "unknown-name"
    return (is_unreadable or is_stray_word) and not _CODE_SIGNS.search(cell)


class Report:
    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self.sheets: list[SheetFile] = []  # those that were looked for on disk
        self.errors = 0  # counts repeats too, so that a caller can tell whether its own work had any
        self.circumstances = ""  # the variant and player count in hand, where they may matter
        self.upgrades: set[Insertion] = set()  # what makes the rules of a saved game in format 1 mean what they did
        self.cells: dict[Span, str] = {}  # those of a sheet that hold code, such as "Row 4, column C (Effect)"
        self._circumstances: dict[Problem, str] = {}
        self._problems: dict[tuple[str, Span], Problem] = {}

    def add(self, problem: Problem) -> None:
        self.errors += problem.code not in WARNINGS
        if (problem.code, problem.at) not in self._problems:
            self._problems[problem.code, problem.at] = problem
            self._circumstances[problem] = self.circumstances
            if problem.code == "past-limit" or (self.errors and len(self._problems) >= MOST_PROBLEMS):
                raise RulesError(self.diagnostics())

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Notes a problem in one part of a file, so that the other parts are still checked."""
        try:
            yield
        except Problem as problem:
            self.add(problem)
        except AlreadyReported:
            self.errors += 1

    def diagnostics(self) -> list[Diagnostic]:
        problems = sorted(self._problems.values(), key=lambda problem: problem.at)
        assert not self.errors or any(one.code not in WARNINGS for one in problems), "an error was never explained"
        return [self._diagnosed(problem) for problem in problems]

    def _diagnosed(self, problem: Problem) -> Diagnostic:
        found = diagnose(problem, self.texts, self._circumstances[problem])
        cell = self.cell_at(problem.at)
        if cell is None:
            return found
        if _is_prose(self.text_at(cell), problem):
            found = replace(found, hint=f"{found.hint}\n{HOLDS_CODE}".strip())
        return replace(found, message=f"{self.cells[cell]}: {found.message}")

    def cell_at(self, at: Span) -> Span | None:
        return next((cell for cell in self.cells if cell.file == at.file and cell.start <= at.start < cell.end), None)

    def text_at(self, at: Span) -> str:
        return self.texts.get(at.file, "")[at.start : at.end]

    def stop_on_errors(self) -> None:
        if self.errors:
            raise RulesError(self.diagnostics())
