"""Parses the code inside a rules file. Each line is parsed alone, so one mistake does not hide the next."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.util import cache_from_source
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from rulespec.language.document import Scalar
from rulespec.language.report import Problem
from rulespec.language.syntax import HEADERS, ParsedStatement, Phrase, Syntax, broken_line
from rulespec.language.syntax_errors import syntax_problem
from rulespec.language.tokens import classify, raw_tokens, span_of
from rulespec_interpreter.graph.limits import TooLarge

DEEPEST_PHRASE = 60
DEEPEST_BLOCK = 20
LONGEST_PHRASE = 10_000

_NEEDS_BAR = "For several lines, write `|` after the key, and start the first on the line beneath it."
_KEPT_AS_WORD = {
    "NAME",
    "NUMBER",
    "CHANGE",
    "COMPARISON",
    "SIGN",
    "SCALE",
    "MOD",
    "IS",
    "CHOOSES",
    "DRAW_UP_TO",
    "THEN",
}
_CLOSERS = {"(": ")", "{": "}"}


class _Given(Lexer):
    """Hands over tokens that `tokens.py` has made."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    # One start, picked by a first token, lets lines and expressions share their tables, which are slow to build.
    starts = "\nstart: _AS_LINE line | _AS_EXPR expr | _AS_BLANK (expr | comprehension)\n"
    starts += "%declare _AS_LINE _AS_EXPR _AS_BLANK\n"
    # The tables are kept beside this module's bytecode. lark builds them again if they are stale, damaged or absent.
    tables = Path(cache_from_source(__file__)).with_suffix(".lark")
    with suppress(OSError):
        tables.parent.mkdir(exist_ok=True)
    return Lark(grammar + starts, parser="lalr", lexer=_Given, keep_all_tokens=True, cache=str(tables))


@lru_cache(maxsize=4096)
def parse_expression(code: Scalar) -> Phrase:
    return _parse(code, raw_tokens(code), "expr")


@lru_cache(maxsize=4096)
def parse_blank(code: Scalar) -> Phrase:
    """What stands between the braces in a text."""
    return _parse(code, raw_tokens(code), "blank")


@lru_cache(maxsize=4096)
def parse_statements(code: Scalar) -> tuple[list[ParsedStatement], list[Problem]]:
    top: list[ParsedStatement] = []
    problems: list[Problem] = []
    open_blocks: list[tuple[int, list[ParsedStatement]]] = []
    awaiting: ParsedStatement | None = None  # the line above, if lines may be indented under it

    def close_header() -> None:
        if awaiting and awaiting.line.form is not Syntax.BROKEN and not awaiting.body:
            problems.append(Problem("empty-block", awaiting.line.at))

    for indent, found in (part for line in _lines(code) for part in _between_semicolons(*line)):
        at = code.span(found[0].start(), found[-1].end())
        if not open_blocks:
            open_blocks.append((indent, top))
        if awaiting and indent > open_blocks[-1][0]:
            open_blocks.append((indent, awaiting.body))
            if len(open_blocks) > DEEPEST_BLOCK:
                raise TooLarge("levels of indentation in one rule", DEEPEST_BLOCK, at)
        else:
            close_header()
            while len(open_blocks) > 1 and indent <= open_blocks[-2][0]:
                open_blocks.pop()
            if indent != open_blocks[-1][0]:
                problems.append(Problem("indentation", at, _NEEDS_BAR if indent < code.margin else ""))
        try:
            line = _parse(code, found, "line")
        except Problem as problem:
            problems.append(problem)
            # The names that the line may have introduced must not be reported as unknown.
            line = broken_line([code.part(*match.span()) for match in found], at)
        nested = [ParsedStatement(one) for one in _outermost_first(line)]
        if len(open_blocks) + len(nested) > DEEPEST_BLOCK + 2:
            raise TooLarge("levels of indentation in one rule", DEEPEST_BLOCK, at)
        for outer, inner in pairwise(nested):
            outer.body.append(inner)
        open_blocks[-1][1].append(nested[0])
        awaiting = nested[-1] if nested[-1].line.form in (*HEADERS, Syntax.BROKEN) else None
    close_header()
    return top, problems


def _outermost_first(line: Phrase) -> list[Phrase]:
    """The headers of a line, each of which holds the next, and any statement after them."""
    if line.form is not Syntax.OPENING:
        return [line]
    return [*line.parts[:-1], *_outermost_first(line.parts[-1])]


def _lines(code: Scalar) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """Each line's indentation and tokens. A line goes on while a bracket is open and the next is indented no less."""
    line: list[re.Match[str]] = []
    indent = depth = 0
    for match in raw_tokens(code):
        newline = code.text.rfind("\n", line[-1].end() if line else 0, match.start())
        if newline >= 0 or not line:
            column = match.start() - newline - 1 if newline >= 0 else match.start() + code.margin
            goes_on = depth > 0 and (column > indent or match[0] in ")}")
            if line and not goes_on:
                yield indent, line
            if not line or not goes_on:
                line = []
                indent = column
                depth = 0
        line.append(match)
        depth += (match[0] in _CLOSERS) - (match[0] in _CLOSERS.values())
    if line:
        yield indent, line


def _between_semicolons(indent: int, found: list[re.Match[str]]) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """Each statement of a line. None is cut off after a colon, where it could be meant to depend on that or not."""
    signs = [match[0] for match in takewhile(lambda match: match[0] != ":", found)]
    cuts = [position for position, sign in enumerate(signs) if sign == ";"]
    for start, end in pairwise([-1, *cuts, len(found)]):
        if start + 1 < end:
            yield indent, found[start + 1 : end]


def _parse(code: Scalar, found: list[re.Match[str]], start: str) -> Phrase:
    if not found:
        raise Problem("blank", code.at)
    if len(found) > LONGEST_PHRASE:
        raise TooLarge("words and signs in one line or expression", LONGEST_PHRASE, code.span(*found[0].span()))
    tokens = classify(code, found, start == "line")
    _match_brackets(code, tokens)
    try:
        tree = _lark().parse([Token(f"_AS_{start.upper()}", ""), *tokens]).children[1]
    except UnexpectedToken as error:
        raise syntax_problem(code, tokens, error, start == "line") from None
    assert isinstance(tree, Tree)
    return _phrase(code, tree, 0)


def _match_brackets(code: Scalar, tokens: list[Token]) -> None:
    opened: list[Token] = []
    for token in tokens:
        if token in _CLOSERS:
            opened.append(token)
            if len(opened) > DEEPEST_PHRASE:
                raise TooLarge("brackets inside one another", DEEPEST_PHRASE, span_of(code, token))
        elif token in _CLOSERS.values() and (not opened or _CLOSERS[opened.pop()] != token):
            raise Problem("unopened", span_of(code, token), sign=token)
    if opened:
        raise Problem("unclosed", span_of(code, opened[-1]), sign=opened[-1])


def _phrase(code: Scalar, tree: Tree[Token], depth: int) -> Phrase:
    if depth > DEEPEST_PHRASE:
        raise TooLarge("levels in one expression", DEEPEST_PHRASE, code.at)
    parts = []
    spans = []
    word = ""
    quoted = None
    for child in tree.children:
        if isinstance(child, Token):
            spans.append(span_of(code, child))
            if child.type in _KEPT_AS_WORD:
                word = str(child)
            elif child.type == "STRING":
                quoted = code.part((child.start_pos or 0) + 1, (child.end_pos or 0) - 1)
        else:
            parts.append(_phrase(code, child, depth + 1))
            spans.append(parts[-1].at)
    return Phrase(Syntax[tree.data.upper()], tuple(parts), spans[0].through(spans[-1]), word, quoted)
