"""Finds the entry of the rules file from which a piece of code comes."""

from __future__ import annotations

from rulespec.interface.game import Game, once_per_game
from rulespec.language.compile import with_variants
from rulespec.language.document import Mapping, is_code, scalar
from rulespec.language.fragments import defined_value, owner_and_name, parameters_of
from rulespec.language.naming import spaced
from rulespec.language.report import Report
from rulespec_interpreter.graph.expressions import Expr
from rulespec_interpreter.graph.span import Span

_BRACKETS = "(){} "


@once_per_game
def document_of(game: Game) -> Mapping:
    """The rules file, with the game's variants laid over it."""
    return with_variants(game.source, game.variants, Report(game.source.texts))


def begins_within(inner: Span, outer: Span) -> bool:
    return inner.file == outer.file and outer.start <= inner.start < outer.end


@once_per_game
def _bodies(game: Game) -> list[tuple[Span, str, str]]:
    """Where the code of each definition without parameters stands, its words, and its name."""
    values = ((entry, defined_value(entry)) for entry in document_of(game).mapping("define"))
    return [
        (value.at, scalar(value).words.strip(_BRACKETS), spaced(owner_and_name(entry)[1]))
        for entry, value in values
        if value and is_code(value) and not parameters_of(entry)
    ]


def defined_name(game: Game, expr: Expr) -> str:
    """Definitions are written out where they are used, so one is known by its place in the file."""
    for at, words, name in _bodies(game):
        if begins_within(expr.at, at) and game.quote(expr.at).strip(_BRACKETS) == words:
            return name
    return ""
