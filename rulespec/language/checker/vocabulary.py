"""Answers an editor's questions from the checker's own tables, and by checking scraps of code."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.errors import RulesError
from rulespec.language.checker import placing
from rulespec.language.checker.context import Context
from rulespec.language.checker.fields import field_names
from rulespec.language.checker.functions.calls import FUNCTIONS
from rulespec.language.checker.names import Declared
from rulespec.language.checker.past import PAST_NAMES
from rulespec.language.checker.preferences import Resolve
from rulespec.language.checker.scope import Scope, Undetermined
from rulespec.language.document import Scalar
from rulespec.language.index import Category, LocalNames, Symbol
from rulespec.language.naming import folded
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem
from rulespec.language.tokens import is_name
from rulespec.language.vocabulary import Word
from rulespec_interpreter.graph.expressions import Local, use
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.things import NUMBER, Form, Kind, Type, thing

_OWNER = "owner"
_MISTAKES = (Problem, AlreadyReported, Undetermined, TooLarge, RulesError, RecursionError)


class CheckersVocabulary:
    def __init__(self, context: Context, resolve: Resolve) -> None:
        self._context = context
        self._names = context.names
        self._resolve = resolve
        self._typed = 0  # characters of scraps so far, so that no two have a span in common

    def words(self) -> list[Word]:
        names = self._names
        values = [
            Word(name, Category.VALUE, value.type)
            for table in (names.values, names.labels, {name: [one] for name, one in names.relabelled.items()})
            for name, meanings in table.items()
            for value in meanings
        ]
        kinds = [
            Word(kind.name, Category.KIND, thing(kind), f"{kind.name}({', '.join(keys)})")
            for kind, keys in names.constructors.items()
        ]
        return [
            *(self._declared(name, declared, name, {}) for name, declared in names.globals.items()),
            *values,
            *kinds,
            *(Word(name, None, value.type) for name, value in names.standard.items() if is_name(name)),
            *(Word(name, None, NUMBER) for name in PAST_NAMES),
            *(Word(name, None, usage=function.usage.replace("`", "")) for name, function in FUNCTIONS.items()),
        ]

    def fields(self, owner: Type) -> list[Word]:
        return list({word.name: word for word in self._fields(owner)}.values())

    def _fields(self, owner: Type) -> Iterator[Word]:
        kind = owner.kind
        if kind is None:
            return
        if owner.form is Form.THING or owner.slot:
            yield from self._fields_of_one(kind)
        elif owner.form is Form.PLACE and any(holder.shape == "pile" for holder in kind.holders):
            yield Word("top", None, thing(kind))
        if owner.form is Form.PLACE and owner.has_rows and not owner.slot:
            yield Word("at", None, usage="at(NUMBER)")
        for name, rule in self._names.rules.items():
            if rule and rule.owner is kind:
                short = name.rpartition(".")[2]
                yield Word(short, Category.RULE, usage=f"{short}({', '.join(rule.parameters)})")

    def _fields_of_one(self, kind: Kind) -> Iterator[Word]:
        given = {_OWNER: thing(kind)}
        # A column has no type until the rules read it.
        yield from (
            Word(heading, Category.ATTRIBUTE) for heading in self._names.headings.get(kind, ()) if is_name(heading)
        )
        for name in placing.FIELDS if any(one.poses for one in self._context.kinds) else ():
            try:
                yield Word(name, None, self._checked(f"{_OWNER}.{name}", given))
            except _MISTAKES as mistake:
                if isinstance(mistake, Problem) and mistake.code == "arguments":
                    yield Word(name, None, usage=f"{name}(...)")
        for name in filter(is_name, field_names(self._context, kind)):
            code = f"{_OWNER}.{name}"
            if declared := self._names.fields[kind].get(name):
                yield self._declared(name, declared, code, given)
            else:
                is_own = kind.name in self._context.index.fields.get(folded(name), ())
                yield Word(name, Category.ATTRIBUTE if is_own else None, self.type_of(code, given))

    def _declared(self, name: str, declared: Declared, code: str, given: dict[str, Type]) -> Word:
        _, bracket, parameters = declared.key.words.partition("(")
        if bracket and declared.category is not Category.KIND:
            return Word(name, declared.category, usage=f"{name}({parameters}")
        return Word(name, declared.category, self.type_of(code, given))

    def kind_named(self, name: str) -> Kind | None:
        return self._names.kinds.get(name)

    def type_of(self, code: str, given: dict[str, Type]) -> Type | None:
        try:
            return self._checked(code, given)
        except _MISTAKES:
            return None

    def _checked(self, code: str, given: dict[str, Type]) -> Type:
        start = self._typed
        self._typed += len(code) + 1
        phrase = parse_expression(Scalar(code, Span(NOWHERE.file, start, self._typed), range(start, self._typed)))
        self._resolve(phrase, LocalNames().adding(*(Symbol(Category.SUBJECT, name, NOWHERE) for name in given)))
        scope = Scope({name: use(Local(name, type)) for name, type in given.items()}, pauses=[], may_look_back=True)
        self._context.phrases = 0
        return self._context.expressions.check(phrase, scope).type
