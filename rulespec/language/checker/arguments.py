"""Matches the arguments of a call with its parameters, and checks fields that take some."""

from __future__ import annotations

from interpreter.expressions import Expr, Op, combine, const
from interpreter.things import thing
from rulespec.language.checker import fields
from rulespec.language.checker.comparisons import position
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import Definition, Scope
from rulespec.language.report import AlreadyReported, Problem
from rulespec.language.syntax import Phrase


def field_call(context: Context, phrase: Phrase, scope: Scope) -> Expr:
    """`active.stock(wood)`: a field that is about further things too."""
    subject, callee, *args = phrase.parts
    owner = fields.owner_of(context, context.expressions.check(subject, scope), phrase)
    declared = context.names.fields[owner.type.of].get(callee.word)
    if declared and isinstance(definition := declared.meaning, Definition) and definition.parameters:
        context.names.used.add(declared.key.at)
        ordered = arguments_for(definition.parameters, Phrase("call", (callee, *args), phrase.at))
        values = {name: context.expressions.check(arg, scope) for name, arg in ordered.items()}
        return fields.apply(context, definition, {owner.type.of.name: owner, **values}, phrase.at)
    if declared and declared.meaning is None:
        raise AlreadyReported if declared.broken else Problem("not-fixed", phrase.at)
    if not declared or not declared.pairs:
        raise Problem("arguments", phrase.at, name=callee.word, usage=f"{owner.type.of.name}.{callee.word}")
    _, second = declared.pairs.attributes.values()
    (arg,) = arguments_for([second.type.of.name], Phrase("call", (callee, *args), phrase.at)).values()
    row, column = (
        position(one, callee.word, phrase.at) for one in (owner, context.expressions.expect(arg, scope, second.type))
    )
    number = combine(Op.ADD, combine(Op.MULTIPLY, row, const(second.type.of.size)), column)
    pair = Expr(Op.CAST, thing(declared.pairs), number, data=(0, declared.pairs.size - 1), at=phrase.at)
    return fields.meaning(context, declared, pair, phrase.at)


def arguments_for(parameters: list[str], phrase: Phrase) -> dict[str, Phrase]:
    """Matches the arguments of a call, given in order or as `name = value`, with the parameters."""
    callee, *args = phrase.parts
    given = {}
    for parameter, arg in zip(parameters, args, strict=False):
        name, value = (arg.parts[0].word, arg.parts[1]) if arg.form == "named" else (parameter, arg)
        given[name] = value
    if len(args) != len(parameters) or set(given) != set(parameters):
        raise Problem("arguments", phrase.at, name=callee.word, usage=f"{callee.word}({', '.join(parameters)})")
    return {parameter: given[parameter] for parameter in parameters}
