"""A call as one function sees it, and the table in which functions are looked up."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from rulespec.language.checker import pauses
from rulespec.language.checker.context import Context
from rulespec.language.checker.operands import Binder
from rulespec.language.checker.scope import Scope
from rulespec.language.naming import name_type
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph.expressions import Expr
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import Type, things


@dataclass(frozen=True)
class FunctionCall:
    context: Context
    name: str
    args: tuple[Phrase, ...]
    scope: Scope
    hint: Type | None
    at: Span
    usage: str = ""

    def misuse(self) -> Problem:
        return Problem("arguments", self.at, name=self.name, usage=self.usage)

    def value(self, index: int, hint: Type | None = None) -> Expr:
        return self.context.expressions.value(self.args[index], self.scope, hint)

    def expect(self, index: int, want: Type) -> Expr:
        return self.context.expressions.expect(self.args[index], self.scope, want)

    def set(self, index: int) -> Expr:
        return self.context.expressions.set(self.args[index], self.scope, self.hint)

    def cells(self, index: int) -> Expr:
        value = self.value(index)
        if value.type.kind is None or value.type.kind.board is None:
            raise Problem(
                "type", self.args[index].at, have=name_type(value.type), want="a space of a board, or a set of them"
            )
        return value

    def directions(self, index: int) -> Expr:
        return self.expect(index, things(self.context.directions))

    @property
    def is_comprehension(self) -> bool:
        return self.args[0].form is Syntax.COMPREHENSION

    def comprehension(self) -> tuple[list[Binder], Expr]:
        if not self.is_comprehension:
            raise self.misuse()
        return binders_and_term(self.context, self.args[0], self.scope)


def binders_and_term(context: Context, phrase: Phrase, scope: Scope) -> tuple[list[Binder], Expr]:
    binders = []
    for clause in phrase.parts[1:]:
        binders.append(context.expressions.binder(clause, scope))
        scope = pauses.inside(scope, binders[-1].pauses)
    return binders, context.expressions.value(phrase.parts[0], scope)


Check = Callable[[FunctionCall], Expr]


@dataclass(frozen=True)
class BuiltIn:
    usage: str
    arguments: range
    check: Check


class FunctionTable(dict[str, BuiltIn]):
    def add(self, usage: str, least: int = 1, most: int = 0) -> Callable[[Check], Check]:
        """A decorator. `least` and `most` count the arguments."""

        def register(check: Check) -> Check:
            self[usage.partition("(")[0]] = BuiltIn(usage, range(least, max(least, most) + 1), check)
            return check

        return register
