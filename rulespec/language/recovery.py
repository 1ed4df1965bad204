"""Reads a file's outline. Bad indentation is reported and then repaired by a guess, so that the rest is checked too."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from rulespec.errors import RulesError
from rulespec.language.document import Item, Mapping
from rulespec.language.indentation import Reindented
from rulespec.language.outline import UNPRINTABLE, ParsedYaml, read_yaml
from rulespec.language.report import Problem, Report
from rulespec.language.shape import check_shape, fit
from rulespec_interpreter.graph.span import Span

_MOST_REPAIRS = 12
_FEW_TABS = 3
_MOST_CHARACTERS_TRIED = 1_500_000  # in all the guesses together, which keeps a large file quick

_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_FENCED = re.compile(r"```\w* *(\n.*\n)```\s*", re.DOTALL)
_LEADING_TAB = re.compile(r"^( *+)\t[ \t]*+(?=[^\s#])", re.MULTILINE)


class _Score(NamedTuple):
    """Of a guess. The lowest is the best."""

    lines_unread: int
    problems: int
    misfit: int


def read_outline(file: str, report: Report) -> Mapping | None:
    """The document, with stand-ins for what was reported; None if too little can be made of it."""
    text = _ODD_SPACES.sub(" ", report.texts[file])
    if fenced := _FENCED.fullmatch(text):  # as copied from a chat or a web page
        text = " " * fenced.start(1) + fenced[1] + " " * (len(text) - fenced.end(1))
    if text.startswith("{\\rtf"):
        report.add(Problem("rich-text", Span(file, 0, 0)))
        return None
    if found := UNPRINTABLE.search(text):
        report.add(Problem("unprintable", Span(file, *found.span()), number=ord(found[0])))
        return None
    top = _Recovery(file, report).read(text)
    if top is None or isinstance(top, Mapping):
        return top
    report.add(Problem("not-a-game", Span(file, top.at.start, top.at.start)))
    return None


class _Recovery:
    def __init__(self, file: str, report: Report) -> None:
        self._file, self._report = file, report
        self._characters_left = _MOST_CHARACTERS_TRIED

    def read(self, text: str) -> Item | None:
        layout = Reindented(text.split("\n"), {})
        if tabs := list(_LEADING_TAB.finditer(text)):
            self._report.add(Problem("tab", Span(self._file, tabs[0].end(1), tabs[0].end()), lines=len(tabs)))
            layout = self._without_tabs(layout)
        for _ in range(_MOST_REPAIRS):
            outline = read_yaml(self._file, layout.text, layout.changes_within)
            if outline.fatal is None:
                break
            if not layout.changes_within(outline.fatal.at):
                self._add(outline.fatal, layout)
            repaired = self._repaired(layout, outline.fatal)
            if repaired is None:
                break
            layout = repaired
        if outline.top or not layout.changes:
            for problem in outline.problems:
                self._add(problem, layout)
        return layout.typed_item(outline.top) if outline.top and layout.changes else outline.top

    def _add(self, problem: Problem, layout: Reindented) -> None:
        problem.at = layout.typed_span(problem.at)
        self._report.add(problem)

    def _repaired(self, layout: Reindented, fatal: Problem) -> Reindented | None:
        """The best guess that lets YAML read past the refused line."""
        refused = layout.line_at(fatal.at.start)
        if not _may_be_indentation(fatal, layout, refused):
            return None
        if fatal.code == "under-a-value" and layout.lines[refused].lstrip()[:1].isupper():  # a line of prose
            return layout.with_changes({refused: None})
        best = self._best(layout.repairs(refused))
        return best if best and self._score(best).lines_unread < len(layout.lines) - refused else None

    def _without_tabs(self, layout: Reindented) -> Reindented:
        layout = min(layout.without_tabs(), key=self._score)
        if len(layout.changes) <= _FEW_TABS:  # each may stand for any number of spaces
            for line in layout.changes:
                layout = self._best([layout, *layout.moves_of(line)]) or layout
        return layout

    def _best(self, guesses: Iterable[Reindented]) -> Reindented | None:
        return min(takewhile(self._can_afford, guesses), key=self._score, default=None)

    def _can_afford(self, guess: Reindented) -> bool:
        self._characters_left -= len(guess.text)
        return self._characters_left >= 0

    def _score(self, guess: Reindented) -> _Score:
        outline = read_yaml(self._file, guess.text, guess.changes_within)
        lines_unread = 0
        if outline.top is None:
            refused = guess.line_at(outline.fatal.at.start) if outline.fatal else 0
            lines_unread = len(guess.lines) - refused
            outline = read_yaml(self._file, guess.text_before(refused), guess.changes_within)
        return _Score(lines_unread, self._problems_in(outline, guess), -fit(outline.top))

    def _problems_in(self, outline: ParsedYaml, guess: Reindented) -> int:
        report = Report({self._file: guess.text})
        if isinstance(outline.top, Mapping):
            with suppress(RulesError):
                check_shape(outline.top, report)
        return len(outline.problems) + outline.doubtful_blocks + report.errors


def _may_be_indentation(fatal: Problem, layout: Reindented, refused: int) -> bool:
    line = layout.lines[refused].strip()
    match fatal.code:
        case "no-colon":
            return layout.follows_text_block(refused)
        case "outline":
            return not line.startswith("-")
    return fatal.code in ("indentation", "not-indented", "under-a-value")
