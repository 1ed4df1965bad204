"""What the names in a game's code mean: their declarations, their types, and the values that the options fix."""

from __future__ import annotations

import operator
from copy import copy
from functools import cache, cached_property

from rulespec.language.document import Entry, Mapping, is_code, scalar
from rulespec.language.fragments import defined_value, table_in
from rulespec.language.index import Category, Symbol
from rulespec.language.model import Rules
from rulespec.language.naming import folded
from rulespec.language.parser import parse_expression
from rulespec.language.switched_off import Reach, depends_on_players, fixed_value
from rulespec.language.syntax import Phrase, Syntax, figures_of
from rulespec.rulebook.markup import code
from rulespec.table.definitions import begins_within
from rulespec_interpreter.graph.expressions import Expr, Op
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Fact, Holder, Variable
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form, Kind, Type, thing, things

_CONDITIONS = (Syntax.AND, Syntax.OR, Syntax.NOT, Syntax.CAN, Syntax.COMPARE, Syntax.IN, Syntax.NOT_IN, Syntax.AGREES)
_LIKE_THEIR_ENDS = (Syntax.BRACKETS, Syntax.ARITHMETIC, Syntax.WITHIN, Syntax.OTHERWISE, Syntax.CONDITIONAL_VALUE)
_COMPARISONS = {"is": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SETS = (Syntax.BETWEEN, Syntax.BRACES, Syntax.COMPREHENSION)
_GIVING_CELLS = ("edge", "neighbours", "slide", "spread", "step")
_RANKING = ("<", "<=", ">", ">=", "max", "min", "most", "least", "position")


def _spellings(kind: Kind) -> dict[str, str]:
    return {folded(name): name for name in kind.names}


def _compared(operand: Phrase) -> list[Phrase]:
    """Of a comprehension, its figures and not its members."""
    if operand.form is not Syntax.COMPREHENSION:
        return [operand]
    first, later = figures_of(operand.parts[0])
    return [first, *(figure for figure, _ in later)]


class Lexicon:
    def __init__(self, rules: Rules, document: Mapping, texts: dict[str, str]) -> None:
        self.rules = rules
        self.mentioned: set[Span] = set()  # the declarations of all that has been worded
        self.options = {option.name: option.value for option in rules.options}
        self._texts = texts
        self._definitions = {entry.key.at: entry for entry in document.mapping("define")}
        self._rules = {entry.key.at: entry for entry in document.mapping("rules")}
        self._stores = {store.at: store for store in rules.tree.stores if store.at != rules.tree.active.at}
        self._kinds = {name: kind for kind in rules.tree.kinds for name in (kind.name, kind.plural)}
        self.proper_names = {name.split()[0] for kind in rules.tree.kinds for name in kind.names if name[:1].isupper()}
        self._typed: dict[Span, Expr] = {}
        self._locals: dict[Symbol, Type] = {}
        self._being_typed: set[Entry] = set()
        self._spellings = cache(_spellings)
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
        is_an_entry = symbol.category in (Category.STATE, Category.DEFINITION, Category.RULE)
        keys = (*self._definitions, *self._stores, *self._rules) if is_an_entry else ()
        return next((key for key in keys if begins_within(at, key)), at)

    def rule(self, call: Phrase) -> Entry | None:
        symbol = self.symbol(call)
        return self._rules.get(self._key_of(symbol)) if symbol else None

    def is_about_you(self, use: Phrase) -> bool:
        """Whether it is a definition whose code starts from the player whose turn it is."""
        symbol = self.symbol(use)
        entry = self._definitions.get(self._key_of(symbol)) if symbol else None
        value = defined_value(entry) if entry else None
        return value is not None and is_code(value) and scalar(value).words.startswith("active.")

    def parameters(self, owner: Symbol | None) -> list[Symbol]:
        """Of a rule or a definition, without its subject."""
        own = self.rules.index.parameters.get(owner, []) if owner else []
        return [one for one in own if one.category is Category.PARAMETER]

    def parameters_of(self, key: Span) -> list[Symbol]:
        owners = (one for one in self.rules.index.parameters if begins_within(one.at, key))
        return self.parameters(next(owners, None))

    def siblings(self, parameter: Symbol) -> list[Symbol]:
        """All the parameters of its rule or definition."""
        owners = (owner for owner, own in self.rules.index.parameters.items() if parameter in own)
        return self.parameters(next(owners, None))

    def type_of_local(self, local: Symbol) -> Type | None:
        """A definition is written out where it is used, so its parameters are known by what they were given."""
        given = self.rules.index.arguments.get((local.owner, local.name), [])
        return self._locals.get(local) or next(iter(given), None)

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

    @cached_property
    def ranked(self) -> set[Kind | None]:
        """The kinds of which the rules may take one thing to be higher than another."""
        phrases = (phrase for entry in self.rules.index.expressions.values() for phrase in entry)
        ranking = (one for one in phrases if (one.parts[0].word if one.form is Syntax.CALL else one.word) in _RANKING)
        compared = (part for one in ranking for operand in one.parts for part in _compared(operand))
        return {type.kind for part in compared if (type := self.type(part))}

    def spelling(self, phrase: Phrase) -> str:
        """Of a value as it was declared, as code may write `town_hall` for `Town Hall`. Empty for anything else."""
        is_a_word = phrase.form is Syntax.NAME and self.category(phrase) in (None, Category.VALUE, Category.KIND)
        if not is_a_word or self.is_kind(phrase):
            return ""
        type = self.type(phrase)
        own = [type.kind] if type and type.kind else []
        found = (self._spellings(kind).get(folded(phrase.word)) for kind in (*own, *self.rules.tree.kinds))
        return next(filter(None, found), "")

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
        return self._inferred_type(phrase) or next(iter(self.rules.index.types.get(phrase.at, ())), None)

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
        return self.type_of_local(symbol)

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
