"""Checks the keys of `rules`, and calls. A rule is typed once for each set of argument types and each situation."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import cache

from rulespec.language import tree
from rulespec.language.checker.arguments import arguments_for
from rulespec.language.checker.coercion import coerce, settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.functions import FUNCTIONS
from rulespec.language.checker.names import Rule
from rulespec.language.checker.scope import Scope, Situation
from rulespec.language.document import expanded
from rulespec.language.fragments import parameters_of
from rulespec.language.parser import parse_statements
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.syntax import Phrase, Statement, Syntax
from rulespec.language.tokens import is_name
from rulespec_interpreter.graph.expressions import Expr, Local, use
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import Form, Type

# For each statement, which of its parts are places.
_PLACE_PARTS = {Syntax.MOVE: [1], Syntax.MOVE_UNDER: [1], Syntax.DRAW: [1, 2], Syntax.SWAP: [0, 1], Syntax.SHUFFLE: [0]}


def declare_rules(context: Context) -> None:
    for entry in context.document.mapping("rules"):
        context.names.rules[entry.name] = None
        with context.report.catching():
            if not is_name(entry.name):
                raise Problem("bad-name", entry.key.at, name=entry.name)
            context.names.rules[entry.name] = Rule(entry, parameters_of(entry))


def rule_named(context: Context, callee: Phrase) -> Rule:
    name = callee.word
    names = context.names
    if name not in names.rules:
        hint = did_you_mean(name, names.rules)
        if name in FUNCTIONS or name in names.globals:
            hint = f"`{name}` gives a value. Use it in a statement, such as `let x = ...`."
        raise Problem("unknown-rule", callee.at, hint, name=name)
    rule = names.rules[name]
    if rule is None:
        raise AlreadyReported
    names.used.add(rule.entry.key.at)
    return rule


class Procedures:
    """Each is made at its first call, and its body waits to be checked."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.made: dict[tuple[Rule, Situation, tuple[Type, ...]], tree.Procedure] = {}
        self.called: set[Rule] = set()
        self.place_parameters = cache(self._place_parameters)
        self._waiting: deque[tuple[Rule, tree.Procedure, Scope]] = deque()
        self._situations: dict[tree.Procedure, Situation] = {}
        self._tracing: set[Rule] = set()

    def unchecked(self) -> Iterator[tuple[Rule, tree.Procedure, Scope]]:
        """Also those that are made along the way."""
        while self._waiting:
            yield self._waiting.popleft()

    def call_by_name(self, name: str, situation: Situation) -> tree.Call | None:
        """Of a rule that the language itself runs, such as `turn`."""
        with self.context.report.catching():
            if rule := self.context.names.rules.get(name):
                at = rule.entry.key.at
                return self.call(
                    Phrase(Syntax.CALL, (Phrase(Syntax.NAME, (), at, name),), at), Scope(situation=situation)
                )
        return None

    def call(self, phrase: Phrase, scope: Scope) -> tree.Call:
        rule = rule_named(self.context, phrase.parts[0])
        running = next((caller for caller in scope.callers if caller.name == rule.entry.name), None)
        arguments = []
        for position, (name, argument) in enumerate(arguments_for(rule.parameters, phrase).items()):
            parameter = running.parameters[position] if running else None
            value = self.context.expressions.check(argument, scope, parameter.type if parameter else None)
            if value.type.form is not Form.PLACE or name not in self.place_parameters(rule):
                value = settled(value)
            arguments.append(_fitted(parameter, value, argument.at) if parameter else value)
        types = tuple(one.type for one in running.parameters) if running else tuple(one.type for one in arguments)
        key = rule, scope.situation, types
        if running and self._situations[running] == scope.situation:
            return tree.Call(running, arguments, phrase.at)
        if key not in self.made:
            self.made[key] = self._procedure(rule, types, scope)
        return tree.Call(self.made[key], arguments, phrase.at)

    def _procedure(self, rule: Rule, types: tuple[Type, ...], caller: Scope) -> tree.Procedure:
        parameters = [Local(name, type) for name, type in zip(rule.parameters, types, strict=True)]
        procedure = tree.Procedure(rule.entry.name, rule.entry.key.at, parameters, caller.situation.is_together)
        given = {local.name: use(local) for local in parameters}
        scope = Scope(given, situation=caller.situation, callers=(procedure, *caller.callers))
        self.called.add(rule)
        self._situations[procedure] = caller.situation
        self._waiting.append((rule, procedure, scope))
        return procedure

    def _place_parameters(self, rule: Rule) -> set[str]:
        """The parameters that things move to or from. These stand for a place; any other, for what lay there."""
        if rule in self._tracing:
            return set()
        self._tracing.add(rule)
        lines = [inner.line for statement in _statements_of(rule) for inner in statement.walk()]
        places = [place for line in lines for place in self._places_in(line)]
        self._tracing.remove(rule)
        return {phrase.word for phrase in places if phrase.is_name(*rule.parameters)}

    def _places_in(self, line: Phrase) -> Iterator[Phrase]:
        yield from (line.parts[position] for position in _PLACE_PARTS.get(line.form, ()))
        yield from (part.parts[0] for part in line.walk() if part.form is Syntax.FIELD and part.parts[1].word == "top")
        call = line.parts[0] if line.form is Syntax.BARE else line
        callee = self.context.names.rules.get(call.parts[0].word) if call.form is Syntax.CALL else None
        if callee and len(call.parts) == len(callee.parameters) + 1:
            arguments = arguments_for(callee.parameters, call)
            yield from (argument for name, argument in arguments.items() if name in self.place_parameters(callee))


def _fitted(parameter: Local, value: Expr, at: Span) -> Expr:
    """For a rule that calls itself. If it was first given `none` or `{}`, this says of what kind."""
    if parameter.type.kind is None and value.type.form is parameter.type.form:
        parameter.type = value.type
    return coerce(value, parameter.type, at)


def _statements_of(rule: Rule) -> list[Statement]:
    keys = expanded(rule.entry, "do")
    bodies = [keys.scalar("do"), *(expanded(action, "do").scalar("do") for action in keys.mapping("actions"))]
    return [statement for body in bodies if body for statement in parse_statements(body)[0]]
