"""Checks the expressions that pause the game: a question to a player, and a roll."""

from __future__ import annotations

from collections.abc import Callable

from rulespec.language import tree
from rulespec.language.checker import texts
from rulespec.language.checker.coercion import is_open, unify
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import Scope
from rulespec.language.naming import spaced
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph.expressions import Expr, Local, use
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import TRUTH, thing

Side = Callable[[Scope], Expr]


def may_pause(phrase: Phrase, scope: Scope) -> bool:
    return scope.pauses is not None and any(
        part.form is Syntax.AGREES or (part.form is Syntax.CALL and part.parts[0].is_name("random", "chance"))
        for part in phrase.walk()
    )


def _pauses(scope: Scope, at: Span) -> tree.Block:
    if scope.pauses is None:
        raise Problem("cannot-pause", at)
    return scope.pauses


def _added(pause: tree.Pause, scope: Scope) -> Expr:
    _pauses(scope, pause.at).append(pause)
    return use(pause.result, pause.at)


def either(condition: Expr, then: Side, otherwise: Side, scope: Scope, at: Span) -> Expr:
    """One of two values, where only the one that is needed may ask or roll."""
    first: tree.Block = []
    second: tree.Block = []
    one, other = unify(then(scope.pausing_in(first)), otherwise(scope.pausing_in(second)), at, at)
    sides = tree.Deferred(first, one), tree.Deferred(second, other)
    return _added(tree.Either(Local("", one.type), at, condition, *sides), scope)


def agreement(context: Context, phrase: Phrase, scope: Scope) -> Expr:
    _pauses(scope, phrase.at)
    who, what = phrase.parts
    actor = context.expressions.expect(who, scope, thing(context.players))
    deed = texts.text(context, what.quoted, scope) if what.quoted else (spaced(what.word),)
    return _added(tree.Agreement(Local("", TRUTH), phrase.at, actor, deed), scope)


def odds(chances: Expr, total: Expr, scope: Scope, at: Span) -> Expr:
    return _added(tree.Chance(Local("", TRUTH), at, chances, total), scope)


def random_member(among: Expr, scope: Scope, at: Span) -> Expr:
    if is_open(among.type):
        raise Problem("unknown-kind", at)
    return _added(tree.Roll(Local("", among.type.member), at, among), scope)
