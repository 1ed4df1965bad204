"""Checks expressions: names, literals, operators and sets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce

from interpreter import limits
from interpreter.expressions import NO, YES, Expr, Local, Op, as_set, choose, combine, const, contents, test, use
from interpreter.graph import Text
from interpreter.spot import Spot
from interpreter.things import NUMBER, NUMBERS, TRUTH, Form, Type, thing, things
from rulespec.language.checker import arguments, asking, comparisons, fields, functions, texts
from rulespec.language.checker.coercion import (
    as_members,
    coerce,
    common_type,
    copies_named,
    is_open,
    mismatch,
    settled,
    unify,
)
from rulespec.language.checker.context import Context
from rulespec.language.checker.numerals import as_number, is_numeral
from rulespec.language.checker.scope import UNNAMED, Scope
from rulespec.language.checker.unknown_names import cure_for_unknown
from rulespec.language.document import Scalar
from rulespec.language.naming import name_type
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem, did_you_mean, listed
from rulespec.language.syntax import Phrase

_ARITHMETIC = {"+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE, "mod": Op.REMAINDER}


@dataclass(frozen=True)
class Binder:
    """`name in SET where ...`: a local, and the set that it ranges over."""

    local: Local
    among: Expr
    scope: Scope


def bound_name(phrase: Phrase) -> str | None:
    """The name that a phrase of the form `name in SET ...` introduces."""
    while phrase.form in ("where", "otherwise", "conditional_value"):
        phrase = phrase.parts[0]
    return phrase.parts[0].word if phrase.form == "in" and phrase.parts[0].form == "name" else None


class Expressions:
    def __init__(self, context: Context) -> None:
        self.context, self.names = context, context.names

    # Ways in

    def read(self, code: Scalar, scope: Scope, want: Type | None = None) -> Expr:
        phrase = parse_expression(code)
        return self.expect(phrase, scope, want) if want else self.value(phrase, scope)

    def expect(self, phrase: Phrase, scope: Scope, want: Type) -> Expr:
        return coerce(self.check(phrase, scope, want), want, phrase.at)

    def value(self, phrase: Phrase, scope: Scope, hint: Type | None = None) -> Expr:
        return settled(self.check(phrase, scope, hint))

    def set(self, phrase: Phrase, scope: Scope, hint: Type | None = None) -> Expr:
        """A set of any kind. A single thing counts as a set of one, but a number does not."""
        value = self.check(phrase, scope, hint)
        value = contents(value) if value.type.form is Form.PLACE else value
        if value.type.form in (Form.NUMBER, Form.TRUTH):
            raise mismatch(value.type, things(None), phrase.at)
        return copies_named(value) or as_members(value)

    def text(self, text: Scalar, scope: Scope) -> Text:
        return texts.text(self.context, text, scope)

    def binder(self, phrase: Phrase, scope: Scope) -> Binder:
        name = bound_name(phrase)
        if name is None:
            raise Problem("wants-binder", phrase.at)
        among = self._range_of(phrase, scope)
        if is_open(among.type):
            raise Problem("unknown-kind", phrase.at)
        local = Local(name, among.type.member)
        return Binder(local, among, scope.with_local(local))

    def _range_of(self, phrase: Phrase, scope: Scope) -> Expr:
        if phrase.form == "in":
            return self.set(phrase.parts[1], scope)
        if phrase.form == "where":
            return self._where(phrase, scope, None)
        first = partial(self._range_of, phrase.parts[0], scope)
        return (self._otherwise if phrase.form == "otherwise" else self._conditional_value)(phrase, scope, None, first)

    def check(self, phrase: Phrase, scope: Scope, hint: Type | None = None) -> Expr:
        """The expression as it stands, which may be a place. `hint` only helps to tell what a word or number means."""
        self.context.spend(phrase.at)
        method: Callable[[Phrase, Scope, Type | None], Expr] | None = getattr(self, f"_{phrase.form}", None)
        if method is None:
            raise Problem("misplaced", phrase.at, what=_MISPLACED[phrase.form])
        return method(phrase, scope, hint)

    def pair(self, left: Phrase, right: Phrase, scope: Scope, hint: Type | None = None) -> tuple[Expr, Expr]:
        """Two values that are meant to be alike. The less doubtful one says what the other means."""
        if self.is_doubtful(left, scope) and not self.is_doubtful(right, scope):
            second = self.check(right, scope, hint)
            return self.check(left, scope, second.type), second
        first = self.check(left, scope, hint)
        return first, self.check(right, scope, hint if is_open(first.type) else first.type)

    def is_doubtful(self, phrase: Phrase, scope: Scope) -> bool:
        if phrase.form == "name":
            return phrase.word not in scope.names and phrase.word not in self.names.globals
        if phrase.form in ("braces", "sign", "brackets"):
            return all(self.is_doubtful(part, scope) for part in phrase.parts)
        return phrase.form in ("number", "string")

    # Names and literals

    def _name(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        name, names = phrase.word, self.names
        if name in scope.names:
            value = scope.names[name]
            if value is None:
                raise AlreadyReported
            return use(value.data, phrase.at) if value.op is Op.LOCAL else value
        of_hinted_kind = self._symbol_of(name, hint, phrase.at)
        declared = names.globals.get(name)
        if declared and not (of_hinted_kind and declared.is_unsettled):
            # Where a name is both the file's own and a value, it means whichever is of the kind that is needed.
            value = fields.meaning(self.context, declared, None, phrase.at)
            return of_hinted_kind if of_hinted_kind and value.type.kind is not of_hinted_kind.type.kind else value
        if of_hinted_kind:
            return of_hinted_kind
        if name in names.symbols:
            return self._symbol(name, phrase.at)
        if name in names.standard:
            self.context.mentions_active |= name in ("active", "others")
            standard = names.standard[name]
            return Expr(standard.op, standard.type, *standard.args, data=standard.data, at=phrase.at)
        if name in names.labels:
            return self._symbol(name, phrase.at)
        if name in names.broken or UNNAMED in scope.names:
            raise AlreadyReported
        raise Problem("unknown-name", phrase.at, cure_for_unknown(self.context, name, scope), name=name)

    def _symbol_of(self, name: str, hint: Type | None, at: Spot) -> Expr | None:
        kind = hint.kind if hint and not is_numeral(hint) else None
        return const(kind.names.index(name), thing(kind), at) if kind and name in kind.names else None

    def _symbol(self, name: str, at: Spot) -> Expr:
        first, *others = self.names.symbols.get(name) or self.names.labels[name]
        if others:
            raise Problem(
                "ambiguous",
                at,
                name=name,
                kinds=listed(one.type.of.name for one in (first, *others)),
                kind=first.type.of.name,
            )
        return const(first.data, first.type, at)

    def _string(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        name = phrase.quoted.words if phrase.quoted else ""
        if found := self._symbol_of(name, hint, phrase.at):
            return found
        if name in self.names.symbols or name in self.names.labels:
            return self._symbol(name, phrase.at)
        known = hint.kind.names if hint and hint.kind else [*self.names.symbols, *self.names.labels]
        raise Problem("unknown-value", phrase.at, did_you_mean(name, known), name=name)

    def _number(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        digits = phrase.word.lstrip("0") or "0"
        if len(digits) > len(str(limits.LARGEST_NUMBER)) or int(digits) > limits.LARGEST_NUMBER:
            raise Problem("number-too-large", phrase.at, largest=limits.LARGEST_NUMBER)
        return self._symbol_of(digits, hint, phrase.at) or const(int(digits), at=phrase.at)

    def _sign(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        (inner,) = phrase.parts
        if inner.form == "number" and (named := self._symbol_of(phrase.word + inner.word, hint, phrase.at)):
            return named
        value = self.value(inner, scope)
        if value.type.kind is self.context.directions:
            raise Problem("type", inner.at, "The other way is `.opposite`.", have="a direction", want="a number")
        value = coerce(value, NUMBER, inner.at)
        if phrase.word == "+":
            return value
        return (
            const(-value.data, at=phrase.at)
            if value.op is Op.CONST
            else combine(Op.SUBTRACT, const(0), value, phrase.at)
        )

    def _brackets(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return self.check(phrase.parts[0], scope, hint)

    def _field(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        subject, name = phrase.parts
        # In `thief.place`, the field says that the card is meant, and not the value that the card is named after.
        word = subject.quoted.words if subject.quoted else subject.word
        named = [*self.names.symbols.get(word, ()), *self.names.labels.get(word, ())]
        fitting = (one.type for one in named if name.word in fields.field_names(self.context, one.type.of))
        hint = next(fitting, None) if self.is_doubtful(subject, scope) else None
        return fields.field(self.context, self.check(subject, scope, hint), phrase)

    def _field_call(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return arguments.field_call(self.context, phrase, scope)

    def _call(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return functions.call(self.context, phrase, scope, hint)

    def _agrees(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return asking.agreement(self.context, phrase, scope)

    def _can(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        if self.context.is_declaring:
            raise Problem("misplaced", phrase.at, what="`can` cannot be used to declare things or state.")
        return self.context.rulebook.can(phrase.parts[0], scope)

    # Conditions

    def _either(
        self, condition: Expr, then: Callable[[], Expr], otherwise: Callable[[], Expr], phrase: Phrase, scope: Scope
    ) -> Expr:
        if scope.frame and asking.asks(phrase):
            return asking.branching(self.context.flow, condition, then, otherwise, phrase.at)
        return choose(condition, *unify(then(), otherwise(), phrase.parts[0].at, phrase.parts[-1].at), phrase.at)

    def _logic(self, op: Op, left: Expr, phrase: Phrase, scope: Scope) -> Expr:
        def right() -> Expr:
            return self.expect(phrase.parts[1], scope, TRUTH)

        if scope.frame and asking.asks(phrase.parts[1]):
            sides: list[Callable[[], Expr]] = [right, lambda: NO] if op is Op.AND else [lambda: YES, right]
            return asking.branching(self.context.flow, left, sides[0], sides[1], phrase.at)
        return test(op, left, right(), at=phrase.at)

    def _and(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        left = self.value(phrase.parts[0], scope)
        if left.type.is_set:
            cure = "`a within b` is what two sets share, and `any(a)` tests that a set has members."
            raise Problem("type", phrase.parts[0].at, cure, have=name_type(left.type), want=name_type(TRUTH))
        return self._logic(Op.AND, coerce(left, TRUTH, phrase.parts[0].at), phrase, scope)

    def _or(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        left, right = phrase.parts
        if (
            left.form == "compare"
            and right.form in ("name", "number")
            and self.is_doubtful(right, scope)
            and right.word not in ("yes", "no", "true", "false")
        ):
            raise Problem("or-value", right.at)
        return self._logic(Op.OR, self.expect(left, scope, TRUTH), phrase, scope)

    def _not(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return test(Op.NOT, self.expect(phrase.parts[0], scope, TRUTH), at=phrase.at)

    def _conditional_value(
        self, phrase: Phrase, scope: Scope, hint: Type | None, first: Callable[[], Expr] | None = None
    ) -> Expr:
        condition, seen = self.expect(phrase.parts[1], scope, TRUTH), [hint]

        def fitted(value: Expr, at: Spot) -> Expr:
            """In `bid = 3 if keen else none`, only the entry says what a number and none have in common."""
            return coerce(value, hint, at) if hint and is_numeral(hint) and _can_be_none(phrase) else value

        def then() -> Expr:
            value = fitted(first() if first else self.value(phrase.parts[0], scope, hint), phrase.parts[0].at)
            seen.append(hint if is_open(value.type) else value.type)
            return value

        def otherwise() -> Expr:
            return fitted(self.value(phrase.parts[2], scope, seen[-1]), phrase.parts[2].at)

        return self._either(condition, then, otherwise, phrase, scope)

    def _compare(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return comparisons.compare(*self.pair(phrase.parts[0], phrase.parts[1], scope), phrase)

    def _in(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return comparisons.is_in(*self.pair(phrase.parts[0], phrase.parts[1], scope), phrase)

    def _not_in(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        return test(Op.NOT, self._in(phrase, scope, hint), at=phrase.at)

    # Numbers and sets

    def _arithmetic(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        left, right = phrase.parts
        if phrase.word in "+-":
            return self.add(phrase.word, *self.pair(left, right, scope, hint), left.at, right.at)
        return combine(
            _ARITHMETIC[phrase.word], self.expect(left, scope, NUMBER), self.expect(right, scope, NUMBER), phrase.at
        )

    def add(self, sign: str, left: Expr, right: Expr, left_at: Spot, right_at: Spot) -> Expr:
        left, right, at = settled(left), settled(right), left_at.through(right_at)
        if not left.type.is_set and not right.type.is_set:
            return combine(_ARITHMETIC[sign], coerce(left, NUMBER, left_at), coerce(right, NUMBER, right_at), at)
        if left.type.form is Form.NUMBER and right.type.form is Form.SET:
            raise mismatch(right.type, NUMBER, right_at)
        return combine(Op.UNION if sign == "+" else Op.WITHOUT, *unify(left, right, left_at, right_at), at)

    def _within(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        left = self.set(phrase.parts[0], scope, hint)
        right = self.set(phrase.parts[1], scope, left.type)
        return combine(Op.WITHIN, *unify(left, right, phrase.parts[0].at, phrase.parts[1].at), phrase.at)

    def _between(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        if any(end.form == "within" for end in phrase.parts):
            raise Problem("range-brackets", phrase.at)
        lowest, highest = (
            as_number(settled(end), end.at) for end in self.pair(phrase.parts[0], phrase.parts[1], scope, hint)
        )
        if any(
            side.type.is_set and end.form == "arithmetic"
            for side, end in zip((lowest, highest), phrase.parts, strict=True)
        ):
            raise Problem("range-brackets", phrase.at)
        if lowest.type.form is not Form.THING or lowest.type.kind is None:
            ends = coerce(lowest, NUMBER, phrase.parts[0].at), coerce(highest, NUMBER, phrase.parts[1].at)
            return Expr(Op.RANGE, NUMBERS, *ends, at=phrase.at)
        local, highest = Local("", lowest.type), coerce(highest, lowest.type, phrase.parts[1].at)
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
        if phrase.parts[0].form == "comprehension":
            return functions.gathered(self.context, phrase.parts[0], scope)
        values = []
        for part in phrase.parts:
            values.append(self.value(part, scope, hint))
            hint = hint if is_open(values[-1].type) else values[-1].type
        type = reduce(common_type, (value.type for value in values), things(None))
        if type.form is Form.TRUTH:
            raise Problem("set-of-truths", phrase.at)
        return _union(
            [coerce(value, type, part.at) for value, part in zip(values, phrase.parts, strict=True)], phrase.at
        )

    def _where(self, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
        binder = self.binder(phrase.parts[0], scope)
        condition = self.expect(phrase.parts[1], binder.scope.still, TRUTH)
        return Expr(Op.FILTER, binder.among.type, binder.among, condition, data=binder.local, at=phrase.at)

    def _otherwise(
        self, phrase: Phrase, scope: Scope, hint: Type | None, first: Callable[[], Expr] | None = None
    ) -> Expr:
        wanted = first() if first else self.value(phrase.parts[0], scope, hint)
        if wanted.type.form in (Form.NUMBER, Form.TRUTH):
            raise mismatch(wanted.type, things(None), phrase.parts[0].at)
        exists = test(Op.ANY, as_set(wanted))
        return self._either(
            exists, lambda: wanted, lambda: self.value(phrase.parts[1], scope, wanted.type), phrase, scope
        )


_MISPLACED = {
    "of": "`3 of hand` picks several things. It belongs in a `pick` or after `chooses`, as `name in 3 of hand`.",
    "named": "To compare two things, write `is`. `name = value` in brackets is for calling a rule.",
    "comprehension": "`... for ... in ...` belongs in braces, or in a function such as `all`, `sum` or `max`.",
}


def _can_be_none(phrase: Phrase) -> bool:
    if phrase.form in ("conditional_value", "brackets"):
        return any(map(_can_be_none, phrase.parts[::2]))
    return phrase.is_name("none")


def _union(sets: list[Expr], at: Spot) -> Expr:
    if len(sets) == 1:
        return sets[0]
    return combine(Op.UNION, _union(sets[: len(sets) // 2], at), _union(sets[len(sets) // 2 :], at), at)
