"""Checks expressions: names, literals, operators and sets."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

from rulespec.language.checker import comparisons, decisions, definitions, fields, pauses, placing, trials
from rulespec.language.checker.coercion import (
    add_or_subtract,
    any_copy,
    coerce,
    common_type,
    existence,
    is_open,
    settled,
    unify,
)
from rulespec.language.checker.context import Context
from rulespec.language.checker.functions.calls import check_call
from rulespec.language.checker.functions.sets import gathered
from rulespec.language.checker.numerals import as_number, is_numeral
from rulespec.language.checker.operands import Operands
from rulespec.language.checker.past import PAST_NAMES
from rulespec.language.checker.pauses import Side
from rulespec.language.checker.scope import Scope, Undetermined
from rulespec.language.checker.unknown_names import hint_for_unknown
from rulespec.language.naming import ANSWERS, name_type
from rulespec.language.plain_english import NEIGHBOURS
from rulespec.language.report import AlreadyReported, Problem, did_you_mean, listed
from rulespec.language.shorthands import negated
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import NO, YES, Expr, Local, Op, choose, combine, const, test, use
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, NUMBERS, TRUTH, Form, Kind, Type, set_of, thing, things

_PRODUCTS = {"*": Op.MULTIPLY, "/": Op.DIVIDE, "mod": Op.REMAINDER}


class ExpressionChecker(Operands):
    def __init__(self, context: Context) -> None:
        super().__init__(context.names)
        self.context = context
        self._forms: dict[Syntax, Callable[[Phrase, Scope, Type | None], Expr]] = {
            Syntax.NAME: self._name,
            Syntax.STRING: self._string,
            Syntax.NUMBER: self._number,
            Syntax.SIGN: self._sign,
            Syntax.BRACKETS: self._brackets,
            Syntax.FIELD: self._field,
            Syntax.FIELD_CALL: self._field_call,
            Syntax.CALL: self._call,
            Syntax.AGREES: self._agrees,
            Syntax.CAN: self._can,
            Syntax.AFTER: partial(trials.trial, context),
            Syntax.AND: self._and,
            Syntax.OR: self._or,
            Syntax.NOT: self._not,
            Syntax.CONDITIONAL_VALUE: self._conditional_value,
            Syntax.COMPARE: self._compare,
            Syntax.IN: self._in,
            Syntax.NOT_IN: self._not_in,
            Syntax.ARITHMETIC: self._arithmetic,
            Syntax.WITHIN: self._within,
            Syntax.BETWEEN: self._between,
            Syntax.BRACES: self._braces,
            Syntax.WHERE: self._where,
            Syntax.OTHERWISE: self._otherwise,
        }

    def check(self, phrase: Phrase, scope: Scope, hint: Type | None = None) -> Expr:
        self.context.spend(phrase.at)
        method = self._forms.get(phrase.form)
        if method is None:
            raise _misplaced(phrase)
        value = method(phrase, scope, hint)
        if not self.context.is_guessing:
            self.index.types[phrase.at].append(value.type)
        return value

    def range_of(self, binder: Phrase, scope: Scope) -> Expr:
        first = partial(self.range_of, binder.parts[0])
        match binder.form:
            case Syntax.IN:
                return self.set(binder.parts[1], scope)
            case Syntax.WHERE:
                return self._where(binder, scope, None)
            case Syntax.OTHERWISE:
                return self._otherwise(binder, scope, None, first)
        return self._conditional_value(binder, scope, None, first)

    # Names and literals

    def _name(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        name = phrase.word
        names = self.names
        at = phrase.at
        if symbol := self.index.local_at(at):
            value = scope.value_of(symbol)
            return use(value.data, at) if value.op is Op.LOCAL else value
        name = names.as_spelt(name, hint.kind if hint else None)
        hinted = _kind_having(name, hint)
        declared = names.globals.get(name)
        if declared and not (hinted and declared.is_unsettled):
            # Where a name is both the file's own and a value, it means whichever is of the kind that is needed.
            value = definitions.meaning(self.context, declared, None, at)
            if hinted is None or value.type.kind is hinted:
                return value
        if hinted:
            return self._value_of(hinted, name, at)
        if name in names.standard and name not in names.values:
            self.context.mentions_active |= name in ("active", "others")
            standard = names.standard[name]
            return Expr(standard.op, standard.type, *standard.args, data=standard.data, at=at)
        if copies := names.copies_of_row(name, hint):
            return any_copy(copies, at)
        if name in names.values or name in names.labels:
            return self._sole_value(name, at)
        if name in PAST_NAMES and name not in names.broken:
            return self.context.past.named(phrase)
        if name in names.broken or self.index.local_names[at].excuses(name):
            raise Undetermined if scope.is_partial else AlreadyReported
        raise Problem("unknown-name", at, hint_for_unknown(self.context, phrase, scope), name=name)

    def _value_of(self, kind: Kind, name: str, at: Span) -> Expr:
        self.index.link_value(at, kind.name, name)
        return const(kind.names.index(name), thing(kind), at)

    def _sole_value(self, name: str, at: Span) -> Expr:
        kinds = [value.type.of for value in self.names.values.get(name) or self.names.labels[name]]
        if kinds[1:]:
            raise Problem("ambiguous", at, name=name, kinds=listed(kind.name for kind in kinds), kind=kinds[0].name)
        return self._value_of(kinds[0], name, at)

    def _string(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        name = self.names.as_spelt(phrase.quoted.words if phrase.quoted else "", hint.kind if hint else None)
        if hinted := _kind_having(name, hint):
            return self._value_of(hinted, name, phrase.at)
        if copies := self.names.copies_of_row(name, hint):
            return any_copy(copies, phrase.at)
        if name in self.names.values or name in self.names.labels:
            return self._sole_value(name, phrase.at)
        if name in self.names.broken:
            raise AlreadyReported
        known = hint.kind.names if hint and hint.kind else [*self.names.values, *self.names.labels]
        raise Problem("unknown-value", phrase.at, did_you_mean(name, known), name=name)

    def _number(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        digits = phrase.word.lstrip("0") or "0"
        if len(digits) > len(str(limits.LARGEST_NUMBER)) or int(digits) > limits.LARGEST_NUMBER:
            raise Problem("number-too-large", phrase.at, largest=limits.LARGEST_NUMBER)
        hinted = _kind_having(digits, hint)
        return self._value_of(hinted, digits, phrase.at) if hinted else const(int(digits), at=phrase.at)

    def _sign(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        (inner,) = phrase.parts
        if inner.form is Syntax.NUMBER and (hinted := _kind_having(phrase.word + inner.word, hint)):
            return self._value_of(hinted, phrase.word + inner.word, phrase.at)
        value = self.value(inner, scope)
        if value.type.kind is self.context.directions:
            raise Problem("type", inner.at, "The other way is `.opposite`.", have="a direction", want="a number")
        value = coerce(value, NUMBER, inner.at)
        if phrase.word == "+":
            return value
        return const(-value.data, at=phrase.at) if value.op is Op.CONST else negated(value, phrase.at)

    def _brackets(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return self.check(phrase.parts[0], scope, hint)

    def _field(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        subject, name = phrase.parts
        # In `thief.place`, the field says that the card is meant, and not the value that the card is named after.
        word = self.names.as_spelt(subject.quoted.words if subject.quoted else subject.word, None)
        named = [*self.names.values.get(word, ()), *self.names.labels.get(word, ())]
        fitting = (one.type for one in named if name.word in fields.field_names(self.context, one.type.of))
        hint = next(fitting, None) if self.is_doubtful(subject) else None
        owner = self.check(subject, scope, hint)
        return placing.field(self.context, owner, phrase, scope) or fields.field(self.context, owner, phrase)

    def _field_call(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        owner = self.check(phrase.parts[0], scope)
        found = placing.field(self.context, owner, phrase, scope)
        return found or fields.field_call(self.context, owner, phrase, scope)

    def _call(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return check_call(self.context, phrase, scope, hint)

    def _agrees(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return pauses.agreement(self.context, phrase, scope)

    def _can(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        if self.context.is_declaring:
            raise Problem("misplaced", phrase.at, what="`can` cannot be used to declare things or state.")
        return decisions.can(self.context, phrase.parts[0], scope)

    # Conditions

    def _either(self, condition: Expr, then: Side, otherwise: Side, phrase: Phrase, scope: Scope) -> Expr:
        if pauses.may_pause(phrase, scope):
            return pauses.either(condition, then, otherwise, scope, phrase.at)
        sides = unify(then(scope), otherwise(scope), phrase.parts[0].at, phrase.parts[-1].at)
        return choose(condition, *sides, phrase.at)

    def _logic(self, op: Op, left: Expr, phrase: Phrase, scope: Scope) -> Expr:
        def right(scope: Scope) -> Expr:
            return self.expect(phrase.parts[1], scope, TRUTH)

        if not pauses.may_pause(phrase.parts[1], scope):
            joined = test(op, left, right(scope), at=phrase.at)
            trials.require_one_reading(phrase, joined)
            return joined
        if op is Op.AND:
            return pauses.either(left, right, lambda _: NO, scope, phrase.at)
        return pauses.either(left, lambda _: YES, right, scope, phrase.at)

    def _and(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        left = self.value(phrase.parts[0], scope)
        if left.type.is_set:
            advice = "`a within b` is what two sets share, and `any(a)` tests that a set has members."
            raise Problem("type", phrase.parts[0].at, advice, have=name_type(left.type), want=name_type(TRUTH))
        return self._logic(Op.AND, coerce(left, TRUTH, phrase.parts[0].at), phrase, scope)

    def _or(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        left, right = phrase.parts
        is_a_bare_value = right.form in (Syntax.NAME, Syntax.NUMBER) and self.is_doubtful(right)
        if left.form is Syntax.COMPARE and is_a_bare_value and right.word not in ("yes", "no", "true", "false"):
            raise Problem("or-value", right.at)
        return self._logic(Op.OR, self.expect(left, scope, TRUTH), phrase, scope)

    def _not(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return test(Op.NOT, self.expect(phrase.parts[0], scope, TRUTH), at=phrase.at)

    def _conditional_value(self, phrase: Phrase, scope: Scope, hint: Type | None, first: Side | None = None) -> Expr:
        condition = self.expect(phrase.parts[1], scope, TRUTH)
        seen = [hint]

        def fitted(value: Expr, at: Span) -> Expr:
            """In `bid = 3 if keen else none`, only the entry says what a number and none have in common."""
            return coerce(value, hint, at) if hint and is_numeral(hint) and _can_be_none(phrase) else value

        def then(scope: Scope) -> Expr:
            value = fitted(first(scope) if first else self.value(phrase.parts[0], scope, hint), phrase.parts[0].at)
            seen.append(hint if is_open(value.type) else value.type)
            return value

        def otherwise(scope: Scope) -> Expr:
            return fitted(self.value(phrase.parts[2], scope, seen[-1]), phrase.parts[2].at)

        return self._either(condition, then, otherwise, phrase, scope)

    def _compare(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        sides = self.pair(phrase.parts[0], phrase.parts[1], scope)
        self.context.past.note_comparison(phrase.parts, sides)
        return comparisons.compare(*sides, phrase)

    def _in(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return comparisons.is_in(*self.pair(phrase.parts[0], phrase.parts[1], scope), phrase)

    def _not_in(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return test(Op.NOT, self._in(phrase, scope, hint), at=phrase.at)

    # Numbers and sets

    def _arithmetic(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        left, right = phrase.parts
        if phrase.word in "+-":
            return add_or_subtract(phrase.word, *self.pair(left, right, scope, hint), left.at, right.at)
        return combine(
            _PRODUCTS[phrase.word], self.expect(left, scope, NUMBER), self.expect(right, scope, NUMBER), phrase.at
        )

    def _within(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        left = self.set(phrase.parts[0], scope, hint)
        right = self.set(phrase.parts[1], scope, left.type)
        return combine(Op.WITHIN, *unify(left, right, phrase.parts[0].at, phrase.parts[1].at), phrase.at)

    def _between(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        if any(end.form is Syntax.WITHIN for end in phrase.parts):
            raise Problem("range-brackets", phrase.at)
        lowest, highest = (
            as_number(settled(end), end.at) for end in self.pair(phrase.parts[0], phrase.parts[1], scope, hint)
        )
        if any(
            side.type.is_set and end.form is Syntax.ARITHMETIC
            for side, end in zip((lowest, highest), phrase.parts, strict=True)
        ):
            raise Problem("range-brackets", phrase.at)
        if lowest.type.form is not Form.THING or lowest.type.kind is None:
            ends = coerce(lowest, NUMBER, phrase.parts[0].at), coerce(highest, NUMBER, phrase.parts[1].at)
            return Expr(Op.RANGE, NUMBERS, *ends, at=phrase.at)
        local = Local("", lowest.type)
        highest = coerce(highest, lowest.type, phrase.parts[1].at)
        everything = const(lowest.type.of.everything, lowest.type.many)
        return Expr(
            Op.FILTER,
            everything.type,
            everything,
            comparisons.between(use(local), lowest, highest),
            data=local,
            at=phrase.at,
        )

    def _braces(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        if not phrase.parts:
            return const(0, things(None), phrase.at)
        if phrase.parts[0].form is Syntax.COMPREHENSION:
            return gathered(self.context, phrase.parts[0], scope)
        values = []
        for part in phrase.parts:
            values.append(self.value(part, scope, hint))
            hint = hint if is_open(values[-1].type) else values[-1].type
        if all(value.op is Op.CONST and value.type == TRUTH for value in values) and values[1:]:
            return const(set_of(not value.data for value in values), things(ANSWERS), phrase.at)
        type = reduce(common_type, (value.type for value in values), things(None))
        if type.form is Form.TRUTH:
            raise Problem("set-of-truths", phrase.at)
        return _union(
            [coerce(value, type, part.at) for value, part in zip(values, phrase.parts, strict=True)], phrase.at
        )

    def _where(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        binder = self.binder(phrase.parts[0], scope)
        condition = self.expect(phrase.parts[1], pauses.inside(scope, binder.pauses), TRUTH)
        passing = placing.search(binder.among, binder.local, condition, phrase.at)
        return pauses.for_each(passing, binder.pauses, scope)

    def _otherwise(self, phrase: Phrase, scope: Scope, hint: Type | None, first: Side | None = None) -> Expr:
        wanted = first(scope) if first else self.value(phrase.parts[0], scope, hint)
        exists = existence(wanted, phrase.parts[0].at)
        return self._either(
            exists, lambda _: wanted, lambda inner: self.value(phrase.parts[1], inner, wanted.type), phrase, scope
        )


_MISPLACED = {
    Syntax.OF: "`3 of hand` picks several things. It belongs in a `pick` or after `chooses`, as `name in 3 of hand`.",
    Syntax.THEN: "Only `most` and `least` have ties to break.",
    Syntax.NAMED: "To compare two things, write `is`. `name = value` in brackets is for calling a rule.",
    Syntax.COMPREHENSION: "`... for ... in ...` belongs in braces, or in a function such as `all`, `sum` or `max`.",
}
_IN_PLACE_OF = {
    "top": "The top of a pile is `deck.top`. To take it, write `draw 1 from deck to PLACE`.",
    **dict.fromkeys(["number", "count", "size"], "To count, write `count(SET)`."),
    **dict.fromkeys(["sum", "total"], "To add up, write `sum(c.cost for c in SET)`."),
    **dict.fromkeys(["neighbours", "neighbors"], NEIGHBOURS),
}


def _misplaced(phrase: Phrase) -> Problem:
    if phrase.form is Syntax.OF and (word := phrase.parts[0]).form is Syntax.NAME:
        hint = _IN_PLACE_OF.get(word.word, f"A field comes after a dot, as in `card.{word.word}`.")
        return Problem("misplaced", phrase.at, hint, what="`of` is only for picking several things, as in `3 of hand`.")
    return Problem("misplaced", phrase.at, what=_MISPLACED[phrase.form])


def _kind_having(name: str, hint: Type | None) -> Kind | None:
    """The kind that is hinted at, if it has a value of this name."""
    return hint.kind if hint and hint.kind and not is_numeral(hint) and name in hint.kind.names else None


def _can_be_none(phrase: Phrase) -> bool:
    if phrase.form in (Syntax.CONDITIONAL_VALUE, Syntax.BRACKETS):
        return any(map(_can_be_none, phrase.parts[::2]))
    return phrase.is_name("none")


def _union(sets: list[Expr], at: Span) -> Expr:
    if len(sets) == 1:
        return sets[0]
    return combine(Op.UNION, _union(sets[: len(sets) // 2], at), _union(sets[len(sets) // 2 :], at), at)
