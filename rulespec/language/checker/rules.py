"""Checks the keys of `rules`, and calls. A rule is typed once for each set of argument types and each situation."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import cache

from rulespec.language import tree
from rulespec.language.checker import endless
from rulespec.language.checker.arguments import arguments_for
from rulespec.language.checker.coercion import coerce, settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.fields import field_names
from rulespec.language.checker.functions.calls import FUNCTIONS
from rulespec.language.checker.names import Rule
from rulespec.language.checker.own_code import is_blank_rule, with_own_code
from rulespec.language.checker.scope import Phase, Scope, Situation
from rulespec.language.document import Entry, expanded
from rulespec.language.fragments import parameters_of
from rulespec.language.naming import name_type
from rulespec.language.parser import parse_statements
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.syntax import ParsedStatement, Phrase, Syntax
from rulespec.language.tokens import is_name
from rulespec_interpreter.graph.expressions import Expr, Local, Op, combine, contents, test, use
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, Form, Kind, Type, thing

# For each statement, which of its parts are places.
_PLACE_PARTS = {Syntax.DRAW: [1, 2], Syntax.SWAP: [0, 1], Syntax.SHUFFLE: [0]}
_PLACE_PARTS |= {form: [1] for form in (Syntax.MOVE, Syntax.MOVE_AT, Syntax.MOVE_UNDER)}
_FIELDS_OF_PLACES = ((Syntax.FIELD, "top"), (Syntax.FIELD_CALL, "at"))


def declare_rules(context: Context) -> None:
    for entry in context.document.mapping("rules"):
        context.names.rules[entry.name] = None
        with context.report.catching():
            *owner, name = entry.name.split(".", 1)
            if not is_name(name) or not all(map(is_name, owner)):
                raise Problem("bad-name", entry.key.at, name=entry.name)
            kind = _owner(context, entry, owner[0], name) if owner else None
            context.names.rules[entry.name] = Rule(entry, parameters_of(entry), kind)


def _owner(context: Context, entry: Entry, owner: str, name: str) -> Kind:
    """Of a rule such as `card.effect`."""
    kind = context.names.kinds.get(owner)
    if owner in context.names.broken:
        raise AlreadyReported
    if kind is None or kind.name != owner:
        hint = did_you_mean(owner, (one.name for one in context.names.kinds.values()))
        raise Problem("rule-owner", entry.key.at, hint, owner=owner, name=name)
    if name in field_names(context, kind):
        raise Problem("name-taken", entry.key.at, name=name, what="field")
    if owner in parameters_of(entry):
        raise Problem("parameters", entry.key.at, f"`{owner}` is known already. Leave it out.", name=entry.name)
    return kind


def is_between_turns(context: Context, member: Local, scope: Scope) -> bool:
    """Whether a loop goes through players outside the turns of a `round`."""
    is_outside = "round" in context.names.rules and scope.situation.phase in (Phase.SETUP, Phase.ROUND)
    return is_outside and member.type.kind is context.players


def rule_named(context: Context, callee: Phrase) -> Rule:
    name = callee.word
    names = context.names
    if name not in names.rules:
        hint = did_you_mean(name, names.rules)
        if owned := next((one for one in names.rules if one.endswith(f".{name}")), None):
            hint = f"Say whose, as in `{owned}()`."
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
        return self._call(rule_named(self.context, phrase.parts[0]), [], phrase, scope)

    def of_any_kind(self, name: str) -> list[Rule | None]:
        return [rule for key, rule in self.context.names.rules.items() if key.endswith(f".{name}")]

    def call_for(self, phrase: Phrase, scope: Scope) -> tree.Statement:
        """`card.effect()` runs the rule of one thing, and `active.table.at_dawn()` that of each of several."""
        before_the_dot, callee = phrase.parts[:2]
        expressions = self.context.expressions
        owners = [rule.owner for rule in self.of_any_kind(callee.word) if rule]
        subject = expressions.check(before_the_dot, scope, thing(owners[0]) if len(owners) == 1 else None)
        subject = contents(subject) if subject.type.form is Form.PLACE else subject
        rule = self._rule_of(subject.type, callee)
        call = Phrase(Syntax.CALL, phrase.parts[1:], phrase.at)
        if not subject.type.is_set:
            _require_some(subject, callee.word, phrase.at, scope)
            return self._call(rule, [subject], call, scope)
        member = Local("", subject.type.member)
        return self._for_each(rule, subject, member, self._call(rule, [use(member)], call, scope), scope)

    def _rule_of(self, type: Type, callee: Phrase) -> Rule:
        names = self.context.names
        name = callee.word
        if rule := names.rule_of(type.kind, name):
            names.used.add(rule.entry.key.at)
            self.context.index.link(callee.at, self.context.index.rules[rule.entry.name])
            return rule
        if None in self.of_any_kind(name):
            raise AlreadyReported
        if type.kind is None:
            raise Problem("unknown-field", callee.at, owner=name_type(type).capitalize(), name=name)
        key = f"{type.kind.name}.{name}"
        hint = did_you_mean(key, (one for one in names.rules if one.startswith(f"{type.of.name}.")))
        if name in names.fields[type.kind]:
            hint = f"`{name}` gives a value. Use it in a statement, such as `let x = ...`."
        raise Problem("unknown-rule", callee.at, hint or f"Add `{key}:` under `rules`.", name=key)

    def _for_each(self, rule: Rule, among: Expr, member: Local, call: tree.Call, scope: Scope) -> tree.For:
        """All get the same arguments. One that has left the set before its turn is skipped."""
        assert scope.pauses is not None
        for position, argument in list(enumerate(call.arguments))[1:]:
            kept = tree.Let(Local("", argument.type), argument)
            scope.pauses.append(kept)
            call.arguments[position] = use(kept.local)
        is_still_there = tree.Deferred([], test(Op.MEMBER, use(member), among))
        body: tree.Block = [tree.If([tree.Arm(is_still_there, [call])]) if among.reads_state else call]
        if is_blank_rule(rule.entry):
            among = combine(Op.WITHIN, among, with_own_code(self.context, rule))
        among = endless.whole(among, call.at)
        return tree.For(body, call.at, member, among, is_between_turns=is_between_turns(self.context, member, scope))

    def _call(self, rule: Rule, subject: list[Expr], phrase: Phrase, scope: Scope) -> tree.Call:
        running = next((caller for caller in scope.callers if caller.name == rule.entry.name), None)
        arguments = list(subject)
        for position, (name, argument) in enumerate(arguments_for(rule.parameters, phrase).items(), len(subject)):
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
        names = [rule.owner.name, *rule.parameters] if rule.owner else rule.parameters
        parameters = [Local(name, type) for name, type in zip(names, types, strict=True)]
        for local in parameters:
            self.context.index.arguments[rule.entry.name, local.name].append(local.type)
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
        lines = [inner.line for statement in _statements_of(self.context, rule) for inner in statement.walk()]
        places = [place for line in lines for place in self._places_in(line)]
        self._tracing.remove(rule)
        return {phrase.word for phrase in places if phrase.is_name(*rule.parameters)}

    def _places_in(self, line: Phrase) -> Iterator[Phrase]:
        yield from (line.parts[position] for position in _PLACE_PARTS.get(line.form, ()))
        pairs = (part for part in line.walk() if part.parts[1:])
        yield from (part.parts[0] for part in pairs if (part.form, part.parts[1].word) in _FIELDS_OF_PLACES)
        call = line.parts[0] if line.form is Syntax.BARE else line
        callees = [self.context.names.rules.get(call.parts[0].word)] if call.form is Syntax.CALL else []
        if call.form is Syntax.FIELD_CALL:
            callees = self.of_any_kind(call.parts[1].word)
            call = Phrase(Syntax.CALL, call.parts[1:], call.at)
        for callee in callees:
            if callee and callee.parameters and len(call.parts) == len(callee.parameters) + 1:
                arguments = arguments_for(callee.parameters, call)
                yield from (argument for name, argument in arguments.items() if name in self.place_parameters(callee))


def _require_some(subject: Expr, name: str, at: Span, scope: Scope) -> None:
    """Reads a field of it, so that none is a fault at the call and not somewhere inside the rule."""
    assert scope.pauses is not None
    field = Expr(Op.LOOKUP, NUMBER, subject, data=(name, (0,) * subject.type.of.size), at=at)
    scope.pauses.append(tree.Let(Local("", NUMBER), field))


def _fitted(parameter: Local, value: Expr, at: Span) -> Expr:
    """For a rule that calls itself. If it was first given `none` or `{}`, this says of what kind."""
    if parameter.type.kind is None and value.type.form is parameter.type.form:
        parameter.type = value.type
    return coerce(value, parameter.type, at)


def _statements_of(context: Context, rule: Rule) -> list[ParsedStatement]:
    keys = expanded(rule.entry, "do")
    bodies = [keys.scalar("do"), *(expanded(action, "do").scalar("do") for action in keys.mapping("actions"))]
    if column := context.names.code.get(rule.entry):
        bodies += column.cells
    return [statement for body in bodies if body for statement in parse_statements(body)[0]]
