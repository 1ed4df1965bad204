"""Checks calls: the language's own functions, definitions with parameters, and `card(Q, spades)`."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from rulespec.language.checker import definitions, endless, fields
from rulespec.language.checker.arguments import arguments_for
from rulespec.language.checker.coercion import BY_ATTRIBUTES
from rulespec.language.checker.context import Context
from rulespec.language.checker.functions import boards, order, play, sets
from rulespec.language.checker.functions.table import FunctionCall
from rulespec.language.checker.names import Definition
from rulespec.language.checker.scope import Scope
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.syntax import Phrase
from rulespec_interpreter.graph.expressions import Expr, Local, Op, const, test, use
from rulespec_interpreter.graph.things import NONE, Kind, Type, thing, things

FUNCTIONS = sets.FUNCTIONS | order.FUNCTIONS | boards.FUNCTIONS | play.FUNCTIONS
_FOREIGN = {
    "len": "count",
    "size": "count",
    "roll": "random",
    "one": "first",
    "neighbors": "neighbours",
    "highest": "most",
    "lowest": "least",
    "fewest": "least",
    "total": "sum",
}


def check_call(context: Context, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
    names = context.names
    (callee, *args) = phrase.parts
    this = FunctionCall(context, callee.word, tuple(args), scope, hint, phrase.at)
    declared = names.globals.get(this.name)
    if declared and isinstance(definition := declared.meaning, Definition) and (definition.parameters or not args):
        names.used.add(declared.key.at)
        if not definition.parameters:
            return definitions.meaning(context, declared, None, phrase.at)
        ordered = arguments_for(definition.parameters, phrase)
        values = {name: context.expressions.check(arg, scope) for name, arg in ordered.items()}
        return definitions.apply(context, definition, values, phrase.at)
    if this.name in FUNCTIONS:
        function = FUNCTIONS[this.name]
        this = replace(this, usage=function.usage)
        if len(args) not in function.arguments:
            raise this.misuse()
        return function.check(this)
    if this.name in names.kinds:
        return endless.reached(None, _construct(this, names.kinds[this.name]), phrase.at)
    if this.name in context.document.mapping("rules"):
        raise Problem("rule-as-value", callee.at, name=this.name)
    if this.name == "repetitions":
        return context.past.repetitions_of(this.args, scope, phrase.at) if args else context.past.named(callee)
    if this.name in names.broken or (declared and declared.broken and declared.meaning is None):
        raise AlreadyReported
    callable_names = [name for name, one in names.globals.items() if isinstance(one.meaning, Definition)]
    meant = did_you_mean(_FOREIGN.get(this.name, this.name), [*FUNCTIONS, *callable_names])
    raise Problem("unknown-function", callee.at, meant, name=this.name)


def _construct(call: FunctionCall, kind: Kind) -> Expr:
    """The first thing of the kind with these attributes, or none."""
    keys = call.context.names.constructors.get(kind, [])
    if len(call.args) != (len(keys) or 1):
        raise Problem("arguments", call.at, name=call.name, usage=f"{kind.name}({', '.join(keys) or 'VALUE'})")
    if not keys:
        return call.expect(0, thing(kind))
    wanted = [call.expect(index, kind.attributes[key].type) for index, key in enumerate(keys)]
    odd_ones = call.context.names.odd_ones.get(kind, 0)
    if all(value.op is Op.CONST for value in wanted):
        rows = list(zip(*(kind.attributes[key].values for key in keys), strict=True))[: kind.size - odd_ones]
        row = tuple(value.data for value in wanted)
        return const(rows.index(row) if row in rows else NONE, thing(kind), call.at)
    local = Local(BY_ATTRIBUTES, thing(kind))
    matches = [
        test(Op.EQUAL, fields.attribute(use(local), key, call.at), value)
        for key, value in zip(keys, wanted, strict=True)
    ]
    condition = reduce(lambda one, other: test(Op.AND, one, other), matches)
    found = Expr(Op.FILTER, things(kind), const(kind.everything >> odd_ones, things(kind)), condition, data=local)
    return Expr(Op.FIRST, thing(kind), found, at=call.at)
