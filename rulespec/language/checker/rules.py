"""Checks the section `rules`. A rule is written out afresh wherever it is called, so the graph needs no stack."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from functools import cache

from interpreter.expressions import Expr, Local, use
from interpreter.graph import Node
from interpreter.spot import Spot
from interpreter.things import Form
from rulespec.language.checker import decisions
from rulespec.language.checker.arguments import arguments_for
from rulespec.language.checker.blocks import Blocks
from rulespec.language.checker.coercion import coerce, settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.functions import FUNCTIONS
from rulespec.language.checker.prose import parameters_of
from rulespec.language.checker.scope import Declared, Frame, Scope
from rulespec.language.checker.turns import Turns
from rulespec.language.document import Entry, Mapping, Scalar, expanded
from rulespec.language.parser import parse_statements
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.syntax import Phrase, Statement
from rulespec.language.tokens import is_name

# For each statement, which of its parts are places.
_PLACE_PARTS = {"move": [1], "move_under": [1], "draw": [1, 2], "swap": [0, 1], "shuffle": [0]}


@dataclass(eq=False)
class Rule:
    entry: Entry
    parameters: list[str]


@dataclass(eq=False)
class Instance:
    """A rule, written out for one thing that follows it."""

    start: Node
    parameters: list[Local]


class Rulebook:
    def __init__(self, context: Context) -> None:
        self.context, self.flow, self.report = context, context.flow, context.report
        self.rules: dict[str, Rule | None] = {}
        self.blocks = Blocks(context)
        self.turns = Turns(context)
        self._instances: dict[tuple[object, ...], Instance] = {}
        self._waiting: deque[tuple[Rule, Node, Scope]] = deque()
        self._asked: set[Rule] = set()  # by a `can` that is being checked
        self._places = cache(self._place_parameters)
        self._tracing: set[Rule] = set()
        for entry in context.document.mapping("rules"):
            self.rules[entry.name] = None
            with self.report.catching():
                if not is_name(entry.name):
                    raise Problem("bad-name", entry.key.at, name=entry.name)
                self.rules[entry.name] = Rule(entry, parameters_of(entry))

    @property
    def declarations(self) -> dict[str, Declared]:
        return {name: Declared("rule", rule.entry.key) for name, rule in self.rules.items() if rule}

    def _rule(self, callee: Phrase) -> Rule:
        name = callee.word
        if name not in self.rules:
            is_value = name in FUNCTIONS or name in self.context.names.globals
            hint = (
                f"`{name}` gives a value. Use it in a statement, such as `let x = ...`."
                if is_value
                else did_you_mean(name, self.rules)
            )
            raise Problem("unknown-rule", callee.at, hint, name=name)
        rule = self.rules[name]
        if rule is None:
            raise AlreadyReported
        self.context.names.used.add(rule.entry.key.at)
        return rule

    def cure_for_bare_name(self, name: str) -> str:
        if name in ("pass", "nothing") and name not in self.rules:
            return "To do nothing, leave this out: an action needs no statements. `stop` leaves the rule."
        return (
            f"To run the rule, write `{name}()`."
            if name in self.rules
            else did_you_mean(f"{name}()", [f"{rule}()" for rule in self.rules])
        )

    def call_by_name(self, name: str, at: Spot, frame: Frame, then: Node) -> None:
        with self.report.catching():
            rule = self.rules[name]
            at = rule.entry.key.at if rule else at
            self.call(Phrase("call", (Phrase("name", (), at, name),), at), Scope(frame=frame), then)

    def call(self, phrase: Phrase, scope: Scope, then: Node) -> None:
        rule, frame, flow = self._rule(phrase.parts[0]), scope.flow, self.flow
        name, arguments = rule.entry.name, arguments_for(rule.parameters, phrase)
        running = [follows for caller, follows in frame.callers if caller == name]
        key = (rule, then, frame.circle, frame.turn_end, frame.in_setup, frame.part)
        if running and (running[0] is not then or key not in self._instances):
            raise Problem("recursion", phrase.at, name=name)
        instance = self._instances.get(key) if running else None
        values = []
        for position, (parameter, argument) in enumerate(arguments.items()):
            value = self.context.expressions.check(
                argument, scope, instance.parameters[position].type if instance else None
            )
            values.append(
                value if value.type.form is Form.PLACE and parameter in self._places(rule) else settled(value)
            )
        if instance:
            instance.start.loop = phrase.at
            values = [self._fitted(*pair) for pair in zip(instance.parameters, values, arguments.values(), strict=True)]
            values = [
                flow.keep(value) if value.free & set(instance.parameters[:n]) else value
                for n, value in enumerate(values)
            ]
        else:
            instance = self._instances.get(key)
            if instance is None or [local.type for local in instance.parameters] != [value.type for value in values]:
                locals_ = [
                    Local(name, value.type, circle=frame.circle) for name, value in zip(arguments, values, strict=True)
                ]
                instance = self._instances[key] = Instance(flow.node(), locals_)
                inner = replace(frame, finish=then, callers=(*frame.callers, (name, then)))
                self._waiting.append(
                    (rule, instance.start, Scope({local.name: use(local) for local in locals_}, frame=inner))
                )
            else:
                instance.start.loop = phrase.at
        for local, value in zip(instance.parameters, values, strict=True):
            flow.keep(value, local)
        flow.jump(instance.start)

    @staticmethod
    def _fitted(parameter: Local, value: Expr, phrase: Phrase) -> Expr:
        if parameter.type.kind is None and value.type.form is parameter.type.form:
            parameter.type = value.type
        return coerce(value, parameter.type, phrase.at)

    def finish(self) -> None:
        """Writes out every rule that has been called."""
        while self._waiting:
            rule, self.flow.here, scope = self._waiting.popleft()
            with self.report.catching():
                keys = expanded(rule.entry, "do")
                if decisions.is_decision(keys):
                    decisions.decision(self.context, rule.entry, scope)
                else:
                    self.run(keys, scope)

    def run(self, keys: Mapping, scope: Scope) -> None:
        with self.report.catching():
            self.run_code(keys.scalar("do"), scope)

    def run_code(self, code: Scalar | None, scope: Scope) -> None:
        statements, problems = parse_statements(code) if code else ([], [])
        for problem in problems:
            self.report.add(problem)
        self.blocks.block(statements, scope, scope.flow.finish)

    def can(self, phrase: Phrase, scope: Scope) -> Expr:
        if phrase.form != "call":
            raise Problem("can", phrase.at)
        rule = self._rule(phrase.parts[0])
        if not decisions.is_decision(expanded(rule.entry, "do")):
            raise Problem("can", phrase.at)
        if rule in self._asked:
            raise Problem("circular", phrase.at, name=rule.entry.name)
        arguments = arguments_for(rule.parameters, phrase)
        inner = Scope({name: self.context.expressions.check(argument, scope) for name, argument in arguments.items()})
        self._asked.add(rule)
        try:
            return decisions.has_choices(self.context, rule.entry, inner, phrase)
        finally:
            self._asked.remove(rule)

    def _place_parameters(self, rule: Rule) -> set[str]:
        """The parameters that things move to or from. These stand for a place; any other, for what lay there."""
        if rule in self._tracing:
            return set()
        self._tracing.add(rule)
        places: list[Phrase] = []
        for line in (inner.line for statement in _statements_of(rule) for inner in statement.walk()):
            places += [line.parts[position] for position in _PLACE_PARTS.get(line.form, ())]
            places += [part.parts[0] for part in line.walk() if part.form == "field" and part.parts[1].word == "top"]
            call = line.parts[0] if line.form == "bare" else line
            callee = self.rules.get(call.parts[0].word) if call.form == "call" else None
            if callee and len(call.parts) == len(callee.parameters) + 1:
                places += [
                    phrase
                    for name, phrase in arguments_for(callee.parameters, call).items()
                    if name in self._places(callee)
                ]
        self._tracing.remove(rule)
        return {phrase.word for phrase in places if phrase.is_name(*rule.parameters)}


def _statements_of(rule: Rule) -> list[Statement]:
    keys = expanded(rule.entry, "do")
    bodies = [keys.scalar("do"), *(expanded(action, "do").scalar("do") for action in keys.mapping("actions"))]
    return [statement for body in bodies if body for statement in parse_statements(body)[0]]
