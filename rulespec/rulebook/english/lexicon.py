"""What the names in a game's code mean: their declarations, their types, and the values that the options fix."""

from __future__ import annotations

import operator
from copy import copy
from functools import cache

from rulespec.language.document import Entry, Mapping, is_code, scalar
from rulespec.language.fragments import defined_value, table_in
from rulespec.language.index import Category, Symbol
from rulespec.language.model import Rules
from rulespec.language.parser import parse_expression
from rulespec.language.switched_off import Reach, depends_on_players, fixed_value
from rulespec.language.syntax import Phrase, Syntax
from rulespec.rulebook.markup import code
from rulespec.table.definitions import begins_within
from rulespec_interpreter.graph.expressions import Expr, Op
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Fact, Holder, Variable
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form, Type, thing, things

_CONDITIONS = (Syntax.AND, Syntax.OR, Syntax.NOT, Syntax.CAN, Syntax.COMPARE, Syntax.IN, Syntax.NOT_IN, Syntax.AGREES)
_LIKE_THEIR_ENDS = (Syntax.BRACKETS, Syntax.ARITHMETIC, Syntax.WITHIN, Syntax.OTHERWISE, Syntax.CONDITIONAL_VALUE)
_COMPARISONS = {"is": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SETS = (Syntax.BETWEEN, Syntax.BRACES, Syntax.COMPREHENSION)
_GIVING_CELLS = ("edge", "neighbours", "slide", "spread", "step")


class Lexicon:
    def __init__(self, rules: Rules, document: Mapping, texts: dict[str, str]) -> None:
        self.rules = rules
        self.mentioned: set[Span] = set()  # the declarations of all that has been worded
        self.options = {option.name: option.value for option in rules.options}
        self._texts = texts
        self._definitions = {entry.key.at: entry for entry in document.mapping("define")}
        self._stores = {store.at: store for store in rules.tree.stores if store.at != rules.tree.active.at}
        self._kinds = {name: kind for kind in rules.tree.kinds for name in (kind.name, kind.plural)}
        self._typed: dict[Span, Expr] = {}
        self._locals: dict[Symbol, Type] = {}
        self._being_typed: set[Entry] = set()
        self._key_of = cache(self._find_key)
        self.type_of_definition = cache(self._type_of_definition)
        shown = [store.value.body for store in rules.tree.stores if isinstance(store, Fact)]
        for whole in (*Reach(rules.tree, lambda condition: None).expressions, *shown):
            for expr in whole.walk():
                if expr.op is not Op.SINGLE:
                    self._typed.setdefault(expr.at, expr)
                if expr.op is Op.LOCAL and (local := rules.index.local_at(expr.at)):
                    self._locals.setdefault(local, expr.type)

    def with_open_options(self) -> Lexicon:
        """One that names each option, whatever its value."""
        other = copy(self)
        other.options = {}
        return other

    def symbol(self, phrase: Phrase) -> Symbol | None:
        """What a name, a field or a call stands for."""
        if phrase.form in (Syntax.FIELD, Syntax.FIELD_CALL, Syntax.CALL):
            phrase = phrase.parts[0 if phrase.form is Syntax.CALL else 1]
        return self.rules.index.uses.get(phrase.at) if phrase.form is Syntax.NAME else None

    def _find_key(self, symbol: Symbol) -> Span:
        """A field is declared by a part of its entry's key."""
        at = symbol.at
        keys = (*self._definitions, *self._stores) if symbol.category in (Category.STATE, Category.DEFINITION) else ()
        return next((key for key in keys if begins_within(at, key)), at)

    def category(self, phrase: Phrase) -> Category | None:
        symbol = self.symbol(phrase)
        return symbol.category if symbol else None

    def mention(self, phrase: Phrase) -> None:
        if symbol := self.symbol(phrase):
            self.mentioned.add(self._key_of(symbol))

    def as_code(self, phrase: Phrase) -> str:
        for part in phrase.walk():
            self.mention(part)
        return code(" ".join(self._texts[phrase.at.file][phrase.at.start : phrase.at.end].split()))

    def is_kind(self, phrase: Phrase) -> bool:
        return (
            phrase.form is Syntax.NAME and phrase.word in self._kinds and self.category(phrase) in (Category.KIND, None)
        )

    def is_a_sort_in_a_set(self, phrase: Phrase) -> bool:
        """Such as the `Food in stalls` that is counted."""
        checked = self._typed.get(phrase.at) if phrase.form is Syntax.IN else None
        return checked is not None and (checked.op is Op.WITHIN or (checked.op is Op.FILTER and not checked.data.name))

    def type(self, phrase: Phrase) -> Type | None:
        """None where neither the typed rules nor the declarations tell."""
        symbol = self.symbol(phrase)
        if phrase.form in _CONDITIONS:
            return TRUTH
        if self.is_kind(phrase):
            return things(self._kinds[phrase.word])
        if symbol and (declared := self._declared_type(symbol)):
            return declared
        if phrase.at in self._typed:
            return self._typed[phrase.at].type
        return self._inferred_type(phrase)

    def _inferred_type(self, phrase: Phrase) -> Type | None:
        """For code that the checker has folded away."""
        if phrase.form is Syntax.AFTER:
            return self.type(phrase.parts[0])
        if phrase.form in _SETS and phrase.parts and (member := self.type(phrase.parts[0])):
            return member.many
        if phrase.form is Syntax.CALL and (name := phrase.parts[0].word) in self._kinds:
            return thing(self._kinds[name])
        if phrase.form is Syntax.CALL and phrase.parts[0].is_name(*_GIVING_CELLS):
            return next((things(kind) for kind in self.rules.tree.kinds if kind.board), None)
        if phrase.form is Syntax.WHERE and phrase.parts[0].form is Syntax.IN:
            return self.type(phrase.parts[0].parts[1])
        if phrase.form in _LIKE_THEIR_ENDS:
            return self.type(phrase.parts[0]) or self.type(phrase.parts[-1])
        if phrase.is_name("active", "others"):
            return (thing if phrase.word == "active" else things)(self.rules.tree.players)
        return NUMBER if phrase.form is Syntax.NUMBER else None

    def _declared_type(self, symbol: Symbol) -> Type | None:
        key = self._key_of(symbol)
        store = self._stores.get(key)
        if isinstance(store, Holder):
            return Type(Form.PLACE, store.kind, store.shape == "slot")
        if isinstance(store, Variable):
            return store.type
        if isinstance(store, Fact):
            return store.value.body.type
        if key in self._definitions:
            return self.type_of_definition(self._definitions[key])
        return self._locals.get(symbol)

    def _type_of_definition(self, entry: Entry) -> Type | None:
        if entry in self._being_typed:
            return None
        self._being_typed.add(entry)
        table = table_in(entry)
        values = [row.value for row in table] if table else [defined_value(entry)]
        types = (self.type(parse_expression(scalar(value))) for value in values if value and is_code(value))
        return next(filter(None, types), None)

    def fixed(self, phrase: Phrase, type: Type) -> int | None:
        """The number or truth that the options settle, whatever the number of players."""
        expr = self._typed.get(phrase.at)
        has_locals = any(self.rules.index.local_at(part.at) for part in phrase.walk())
        if expr is None or expr.type != type or has_locals or depends_on_players(expr):
            return None
        return fixed_value(expr)

    def _plain_number(self, phrase: Phrase) -> int | None:
        """Of a number or an option, even in code that only a `starts` uses."""
        option = self.options.get(phrase.word) if self.category(phrase) is Category.OPTION else None
        return int(phrase.word) if phrase.form is Syntax.NUMBER else option if isinstance(option, int) else None

    def truth(self, phrase: Phrase) -> bool | None:
        """None if it depends on the position."""
        match phrase.form:
            case Syntax.BRACKETS | Syntax.NOT:
                inner = self.truth(phrase.parts[0])
                return inner if inner is None or phrase.form is Syntax.BRACKETS else not inner
            case Syntax.AND | Syntax.OR:
                sides = [self.truth(side) for side in phrase.parts]
                decisive = phrase.form is Syntax.OR
                return decisive if decisive in sides else None if None in sides else not decisive
            case Syntax.COMPARE if phrase.word in _COMPARISONS:
                left, right = map(self._plain_number, phrase.parts)
                if left is not None and right is not None:
                    return bool(_COMPARISONS[phrase.word](left, right))
        if self.category(phrase) is Category.OPTION and isinstance(option := self.options.get(phrase.word), bool):
            return option
        if phrase.is_name("yes", "no"):
            return phrase.word == "yes"
        value = self.fixed(phrase, TRUTH)
        return None if value is None else bool(value)
