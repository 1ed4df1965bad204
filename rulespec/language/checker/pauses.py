"""Checks the expressions that pause the game: a question to a player, and a roll."""

from __future__ import annotations

from collections.abc import Callable

from rulespec.language import tree
from rulespec.language.checker import texts
from rulespec.language.checker.coercion import as_truth, is_open, unify
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import Scope
from rulespec.language.naming import spaced
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Expr, Local, Op, choose, combine, const, test, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, TRUTH, thing
from rulespec_interpreter.lowering.function_steps import merged

Side = Callable[[Scope], Expr]


def may_pause(phrase: Phrase, scope: Scope) -> bool:
    return scope.pauses is not None and any(
        part.form is Syntax.AGREES or (part.form is Syntax.CALL and part.parts[0].is_name("random", "chance"))
        for part in phrase.walk()
    )


def inside(scope: Scope, pauses: tree.Block) -> Scope:
    """For the term of a search, which can ask or roll if the search can."""
    return scope if scope.pauses is None else scope.pausing_in(pauses)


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


def for_each(search: Expr, pauses: tree.Block, scope: Scope) -> Expr:
    """A search such as `sum(random(1..6) for die in 1..3)`, whose term has these pauses."""
    if not pauses:
        return search
    among, term = search.args
    found, highest = Local("", search.type), Local("", NUMBER)
    starts, updates = {}, {}
    if search.op is not Op.HIGHEST:
        starts[found] = const(0, search.type)
        updates[found] = merged(search, use(found), use(search.data), term, use(highest))
    if search.op in (Op.HIGHEST, Op.MOST):
        starts[highest] = const(-limits.LARGEST_NUMBER)
        updates[highest] = combine(Op.MAX, use(highest), term)
    if search.op is Op.HIGHEST:
        nothing = Expr(Op.FAIL, NUMBER, data=FaultSite(Trouble.EMPTY_SET, search.at))
        starts[highest] = choose(test(Op.ANY, among), starts[highest], nothing)
    return _added(tree.Repeated(next(iter(starts)), search.at, search.data, among, pauses, starts, updates), scope)


def agreement(context: Context, phrase: Phrase, scope: Scope) -> Expr:
    _pauses(scope, phrase.at)
    who, what = phrase.parts
    actor = context.expressions.expect(who, scope, thing(context.players))
    if what.quoted and what.quoted.words.endswith("?"):
        context.report.add(Problem("deed-as-question", what.at))
    deed = texts.text(context, what.quoted, scope) if what.quoted else (spaced(what.word),)
    return _added(tree.Agreement(Local("", TRUTH), phrase.at, actor, deed), scope)


def odds(chances: Expr, total: Expr, scope: Scope, at: Span) -> Expr:
    return _added(tree.Chance(Local("", TRUTH), at, chances, total), scope)


def random_member(among: Expr, scope: Scope, at: Span) -> Expr:
    if is_open(among.type):
        raise Problem("unknown-kind", at)
    return as_truth(_added(tree.Roll(Local("", among.type.member), at, among), scope))
