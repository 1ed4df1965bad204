"""Finds the types of a definition that calls itself, by trying each result that it could have."""

from __future__ import annotations

from collections.abc import Callable

from rulespec.language.checker.coercion import coerce, common_type, settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.names import Definition
from rulespec.language.report import AlreadyReported, Problem, Report
from rulespec_interpreter.graph.expressions import BINDERS, Expr, Function, Local, Op, use
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, NUMBERS, TRUTH, Form, Type, thing, things

Body = Callable[[dict[str, Expr]], Expr]  # from the values of the subject and the parameters


class CallsItself(Exception):
    """A definition was met inside itself while it was being written out."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition


class _NeedsWiderTypes(Exception):
    """An inner call gives more than the first did, such as a set where that gave one thing."""

    def __init__(self, function: Function, types: list[Type]) -> None:
        self.function, self.types = function, types


def inner_call(function: Function, arguments: list[Expr], at: Span) -> Expr:
    had = [parameter.type for parameter in function.parameters]
    types = [
        _wide_enough(parameter, argument) for parameter, argument in zip(function.parameters, arguments, strict=True)
    ]
    if types != had:
        raise _NeedsWiderTypes(function, types)
    return _call(function, arguments, at)


def _wide_enough(parameter: Local, argument: Expr) -> Type:
    if parameter.type.form is Form.PLACE and argument.type.form is Form.PLACE:
        return parameter.type
    return common_type(settled(use(parameter)).type, settled(argument).type)


def _call(function: Function, arguments: list[Expr], at: Span) -> Expr:
    fitted = (coerce(value, local.type, at) for local, value in zip(function.parameters, arguments, strict=True))
    return Expr(Op.CALL, function.result, *fitted, data=function, at=at)


def outer_call(context: Context, definition: Definition, given: dict[str, Expr], body: Body, at: Span) -> Expr:
    types = {name: value.type for name, value in given.items()}
    function = definition.functions.get(key := tuple(types.values()))
    if function is None:
        function = _function(definition, types, _result(context, definition, types, body), body)
        if again := _always_called(function, function.body):
            raise Problem(
                "circular",
                again.at,
                "Give it a case that needs no call, as in `0 if n is 0 else ...`.",
                name=function.name,
            )
        if function.body.is_complete:
            definition.functions[key] = function
    return _call(function, list(given.values()), at)


def _function(definition: Definition, types: dict[str, Type], result: Type, body: Body) -> Function:
    while True:
        function = Function(definition.entry.name, [Local(name, type) for name, type in types.items()], result)
        definition.unfinished = function
        try:
            value = body({local.name: use(local) for local in function.parameters})
            function.complete(coerce(value, result, definition.entry.value.at))
            # The body can tell the kind of a parameter that was given `none` or `{}`. Then it is read again.
            had = types
            types = {local.name: local.type for local in function.parameters}
            if types == had:
                return function
        except _NeedsWiderTypes as wider:
            if wider.function is not function:
                raise
            types = dict(zip(types, wider.types, strict=True))
        finally:
            definition.unfinished = None


def _result(context: Context, definition: Definition, types: dict[str, Type], body: Body) -> Type:
    """The first type that works or, if none does, the one with which most of the definition is right."""
    candidates = [NUMBER, TRUTH, *map(thing, context.kinds), NUMBERS, *map(things, context.kinds)]
    report, was_guessing = context.report, context.is_guessing
    first_mistakes: dict[Type, int] = {}
    try:
        for result in candidates:
            context.report = Report(report.texts)
            context.is_guessing = True
            try:
                _function(definition, types, result, body)
                return result
            except Problem as problem:
                first_mistakes[result] = problem.at.start
            except AlreadyReported:
                first_mistakes[result] = -context.report.errors  # in the rows of a table
    finally:
        context.report, context.is_guessing = report, was_guessing
    return max(first_mistakes, key=first_mistakes.__getitem__)


def _always_called(function: Function, expr: Expr) -> Expr | None:
    """A call of the function that no condition guards."""
    if expr.op is Op.CALL and expr.data is function:
        return expr
    unguarded = expr.args[:1] if expr.op in (Op.IF, Op.AND, Op.OR, *BINDERS) else expr.args
    return next(filter(None, (_always_called(function, arg) for arg in unguarded)), None)
