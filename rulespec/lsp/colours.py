"""Says what each word inside code is, so that an editor can colour it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from rulespec.language.document import Scalar
from rulespec.language.index import Category
from rulespec.language.tokens import KEYWORDS, is_name, raw_tokens
from rulespec.lsp.analysis import Analysis, CheckedVariant
from rulespec.lsp.positions import Extent
from rulespec_interpreter.graph.span import Span

_BY_CATEGORY = {
    Category.OPTION: "macro",
    Category.KIND: "type",
    Category.VALUE: "enumMember",
    Category.ATTRIBUTE: "property",
    Category.STATE: "property",
    Category.DEFINITION: "function",
    Category.RULE: "method",
    Category.PARAMETER: "parameter",
    Category.SUBJECT: "parameter",
    Category.LET: "variable",
    Category.MEMBER: "variable",
}
_BY_GROUP = {"NUMBER": "number", "decimal": "number", "STRING": "string", "unclosed": "string", "sign": "operator"}
COLOURS = list(dict.fromkeys([*_BY_CATEGORY.values(), *_BY_GROUP.values(), "keyword"]))


def colours(analysis: Analysis, path: str) -> list[tuple[Extent, str]]:
    """In order, and with none over another: a blank takes its place out of the text around it."""
    tokens: dict[Span, str] = {}
    for variant in analysis.checked_variants:
        for code in (*variant.checked.index.code.values(), *_lines_of_strategies(analysis, variant)):
            if any(analysis.paths.get(one.file) == path for one in variant.in_equal_cells(code.at)):
                for token, colour in _tokens(variant, code):
                    for one in variant.in_equal_cells(token):
                        tokens.setdefault(one, colour)
    name = next((at.file for at in tokens if analysis.paths.get(at.file) == path), "")
    painted: dict[int, tuple[Span, str]] = {}
    for at, colour in sorted(tokens.items(), key=lambda token: token[0].start - token[0].end):
        painted |= dict.fromkeys(range(at.start, at.end) if at.file == name else (), (at, colour))
    runs: list[tuple[Span, str]] = []
    for before, position in pairwise([-1, *sorted(painted)]):
        start = position
        if painted.get(before) == painted[position] and before == position - 1:
            start = runs.pop()[0].start
        runs.append((Span(name, start, position + 1), painted[position][1]))
    return [(analysis.extent(at), colour) for at, colour in runs]


def _lines_of_strategies(analysis: Analysis, variant: CheckedVariant) -> Iterator[Scalar]:
    """The index has their clauses, but not the words between."""
    for at in (line.at for strategy in variant.checked.strategies.values() for line in strategy.lines):
        text = analysis.report.text_at(at)
        if is_name(text[:1]):  # and not in quotes
            yield Scalar(text, at, range(at.start, at.end + 1))


def _tokens(variant: CheckedVariant, code: Scalar) -> Iterator[tuple[Span, str]]:
    index = variant.checked.index
    tokens = raw_tokens(code)
    words = ["", *(token[0] for token in tokens), ""]
    for before, token, after in zip(words, tokens, words[2:], strict=False):
        at = code.span(*token.span())
        symbol = index.uses.get(at)
        if token.lastgroup in _BY_GROUP:
            yield at, _BY_GROUP[token.lastgroup]
        elif symbol and (symbol.category is not Category.KIND or token[0] in index.kinds):
            yield at, _BY_CATEGORY[symbol.category]
        elif before == ".":
            yield at, _BY_CATEGORY[Category.ATTRIBUTE]
        elif at in index.types:
            yield at, _BY_CATEGORY[Category.VALUE]
        elif after == "(" and code.text[token.end()] == "(":
            yield at, _BY_CATEGORY[Category.DEFINITION]
        elif token[0] in KEYWORDS:
            yield at, "keyword"
