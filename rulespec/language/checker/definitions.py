"""Checks the use of a name from `options`, `state` or `define`. A definition stands for its expression."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from rulespec.language.checker import recursion
from rulespec.language.checker.coercion import settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.names import Declared, Definition, Stage
from rulespec.language.checker.own_code import own_value
from rulespec.language.checker.scope import Scope
from rulespec.language.checker.tables import code_or_table
from rulespec.language.fragments import defined_value, long_form, owner_and_name
from rulespec.language.report import AlreadyReported, Problem
from rulespec_interpreter.graph.expressions import Expr, Formula, Local, Op, const, use
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Holder, Variable
from rulespec_interpreter.graph.things import Form, Kind, thing, things
from rulespec_interpreter.secrecy.audiences import seen_by


def meaning(context: Context, declared: Declared, owner: Expr | None, at: Span) -> Expr:
    context.names.used.add(declared.key.at)
    if declared.pairs and (owner is None or owner.type.kind is not declared.pairs):
        raise Problem("arguments", at, name=declared.key.words.partition("(")[0], usage=declared.key.words)
    match declared.meaning:
        case Expr() as value:
            return const(value.data, value.type, at) if value.op is Op.CONST else value
        case Variable() | Holder() as store:
            return store.of(owner, at)
        case Definition() as definition if definition.parameters:
            name = definition.entry.name
            raise Problem("arguments", at, name=name, usage=f"{name}({', '.join(definition.parameters)})")
        case Definition() as definition:
            formula = formula_of(context, definition, owner.type.kind if owner else None, at)
            value = formula.of(owner)
            return (
                Expr(Op.LOOKUP, value.type, *value.args, data=value.data, at=at)
                if value.op is Op.LOOKUP and owner
                else value
            )
    if declared.broken:
        raise AlreadyReported
    raise Problem("not-fixed", at)


def formula_of(context: Context, definition: Definition, kind: Kind | None, at: Span) -> Formula:
    if definition.formula:
        return definition.formula
    subject = Local(kind.name, thing(kind)) if kind else None
    body = apply(context, definition, Scope.about(subject).given, at)
    formula = Formula(subject, _worked_out(context, body, subject, definition))
    if settled(body).reads_state and (seers := _declared_audience(context, definition, subject)):
        formula = Formula(subject, seen_by(settled(body), seers))
    definition.formula = formula if body.is_complete else None
    return formula


def _declared_audience(context: Context, definition: Definition, subject: Local | None) -> Expr | None:
    """A definition with a `seen_by` is known to just those players, whatever it is made from."""
    keys = long_form(definition.entry)
    code = keys.scalar("seen_by") if keys else None
    if code is None or (code.words == "everyone" and not context.with_audience):
        return None
    return context.expressions.read(code, Scope.about(subject), things(context.players))


def _worked_out(context: Context, body: Expr, subject: Local | None, definition: Definition) -> Expr:
    """A definition that reads no state becomes a number or a table. One that can fault is left to do so when used."""
    if not body.reads_state and body.type.form not in (Form.NUMBERS, Form.PLACE) and body.op is not Op.CONST:
        with suppress(Problem):
            values = context.fixed_for_each(body, subject, body.at)
            if subject is None:
                return const(values[0], body.type, body.at)
            return Expr(
                Op.LOOKUP, body.type, use(subject), data=(definition.entry.name.rpartition(".")[2], tuple(values))
            )
    return body


def apply(context: Context, definition: Definition, given: dict[str, Expr], at: Span) -> Expr:
    """The body of a definition, with its parameters or its subject standing for these values.

    One that calls itself cannot be written out, so for that it is a call.
    """
    for name, value in given.items():
        context.index.arguments[owner_and_name(definition.entry)[1], name].append(value.type)
    if definition.unfinished:
        return recursion.inner_call(definition.unfinished, list(given.values()), at)
    if definition.stage is Stage.CHECKING:
        raise recursion.CallsItself(definition) if given else Problem("circular", at, name=definition.entry.name)
    if definition.stage is Stage.BROKEN:
        raise AlreadyReported
    definition.stage = Stage.CHECKING
    stage_after = Stage.CHECKED
    try:
        return _body_or_call(context, definition, given, at)
    except (Problem, AlreadyReported):
        stage_after = Stage.CHECKED if definition.parameters or context.is_guessing else Stage.BROKEN
        raise
    finally:
        definition.stage = stage_after


def _body_or_call(context: Context, definition: Definition, given: dict[str, Expr], at: Span) -> Expr:
    body = partial(_body, context, definition)
    try:
        return body(given)
    except recursion.CallsItself as found:
        if found.definition is not definition:
            raise
    return recursion.outer_call(context, definition, given, body, at)


def _body(context: Context, definition: Definition, given: dict[str, Expr]) -> Expr:
    item = defined_value(definition.entry)
    if item is None:
        raise Problem("blank", definition.entry.key.at)
    subject = [*given.values()][-1] if given and len(definition.parameters) <= 1 else None
    usual = code_or_table(context, item, Scope(given), subject, definition.entry.name)
    column = context.names.code.get(definition.entry)
    return own_value(context, column, usual, Scope(given), item.at) if column else usual
