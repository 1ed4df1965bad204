"""Checks `is`, `in` and the comparisons of order."""

from __future__ import annotations

from rulespec.language.checker.coercion import coerce, common_type, copies_named, is_open, settled, unify
from rulespec.language.checker.mismatches import mismatch
from rulespec.language.checker.numerals import is_numeral, unless_none
from rulespec.language.naming import name_type
from rulespec.language.report import Problem
from rulespec.language.shorthands import is_none
from rulespec.language.syntax import Phrase
from rulespec_interpreter.graph.expressions import NO, Expr, Op, combine, contents, test
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NONE, NUMBER, Form, thing


def position(value: Expr, purpose: str, at: Span) -> Expr:
    """A thing's place in its kind, from 0. None has no place."""
    return Expr(Op.LOOKUP, NUMBER, value, data=(purpose, tuple(range(value.type.of.size))), at=at)


def compare(left: Expr, right: Expr, phrase: Phrase) -> Expr:
    word = phrase.word
    at = phrase.at
    (left_phrase, right_phrase) = phrase.parts
    if word in ("is", "is not", "==", "!="):
        same = _same(left, right, phrase)
        return same if word in ("is", "==") else test(Op.NOT, same, at=at)
    for side, side_phrase in zip(map(settled, (left, right)), phrase.parts, strict=True):
        if side.type.is_set:
            raise mismatch(side.type, NUMBER, side_phrase.at)
    left, right = unify(left, right, left_phrase.at, right_phrase.at)
    if left.type.form not in (Form.NUMBER, Form.THING) or is_open(left.type):
        raise mismatch(left.type, NUMBER, left_phrase.at)
    if left.type.form is Form.THING:
        left, right = (position(side, f"position, for `{word}`", at) for side in (left, right))
    less = test(Op.LESS, *((left, right) if word in ("<", ">=") else (right, left)), at=at)
    return less if word in ("<", ">") else test(Op.NOT, less, at=at)


def _same(left: Expr, right: Expr, phrase: Phrase) -> Expr:
    at = phrase.at
    left_phrase, right_phrase = phrase.parts
    if Op.PLACE_OF in (left.op, right.op) and left.type.form is right.type.form:
        return test(Op.EQUAL, left, coerce(right, left.type, right_phrase.at), at=at)
    if right.op is Op.CONST and is_open(right.type):
        if left.type.form is Form.PLACE or left.type.is_set:
            return test(Op.NOT, test(Op.ANY, contents(left) if left.type.form is Form.PLACE else left, at=at), at=at)
        if right.type.is_set and left.op is not Op.READ:
            hint = "Write `is 0`." if left.type == NUMBER else ""
            raise Problem("never-empty", at, hint, have=name_type(left.type))
        right = coerce(right, left.type, right_phrase.at)
    left, right = settled(left), settled(right)
    if left.type.is_set != right.type.is_set and not is_open(left.type):
        hint = "`count(...)` gives the size of a set." if NUMBER in (left.type, right.type) else ""
        if common_type(left.type, right.type).kind is right.type.kind:
            hint = "To test for a member, write `... in ...`."
        raise Problem("type", right_phrase.at, hint, have=name_type(right.type), want=name_type(left.type))
    for one, other in ((left, right), (right, left)):
        if is_numeral(one.type) and one.type != other.type and not is_open(other.type):
            return matches(one, other, at)
    return _equal(*unify(left, right, left_phrase.at, right_phrase.at), at)


def is_in(member: Expr, among: Expr, phrase: Phrase) -> Expr:
    at = phrase.at
    left_phrase, right_phrase = phrase.parts
    member = settled(member)
    among = contents(among) if among.type.form is Form.PLACE else among
    if not among.type.is_set or member.type.form is Form.TRUTH:
        raise mismatch(among.type, member.type if member.type.is_set else member.type.many, right_phrase.at)
    if is_numeral(member.type):
        return matches(member, among, at)
    type = common_type(among.type, member.type)
    among = coerce(among, type, right_phrase.at)
    if member.type.is_set:
        return test(Op.NOT, test(Op.ANY, combine(Op.WITHOUT, coerce(member, type, left_phrase.at), among, at)), at=at)
    return _membership(coerce(member, type.member, left_phrase.at), among, at)


def matches(subject: Expr, case: Expr, at: Span) -> Expr:
    """Whether the subject is what a row of a table, or a case, is for: a value, or any member of a set."""
    if is_numeral(subject.type) and case.type != thing(None):
        if_none = is_none(case) if is_numeral(case.type) else NO
        return unless_none(subject, lambda number: matches(number, case, at), if_none, at)
    if is_numeral(case.type) and subject.type == NUMBER:
        return matches(case, subject, at)
    if case.type.is_set and subject.type.form in (Form.THING, Form.NUMBER):
        return _membership(subject, coerce(case, subject.type.many, at), at)
    return _equal(subject, coerce(case, subject.type, at), at)


def _equal(left: Expr, right: Expr, at: Span) -> Expr:
    for one, other in ((left, right), (right, left)):
        if copies := copies_named(other):
            if one.op is Op.CONST and one.data == NONE:
                return test(Op.NOT, test(Op.ANY, copies, at=at))
            return test(Op.MEMBER, one, copies, at=at)
    return test(Op.EQUAL, left, right, at=at)


def between(value: Expr, lowest: Expr, highest: Expr) -> Expr:
    return test(Op.NOT, test(Op.OR, test(Op.LESS, value, lowest), test(Op.LESS, highest, value)))


def _membership(member: Expr, among: Expr, at: Span) -> Expr:
    """Numbers are compared where the set is spelt out, so that they may be of any size."""
    if among.type.form is Form.NUMBERS:
        match among.op:
            case Op.RANGE:
                return between(member, *among.args)
            case Op.SINGLE:
                return test(Op.EQUAL, member, among.args[0], at=at)
            case Op.UNION:
                return test(Op.OR, *(_membership(member, side, at) for side in among.args), at=at)
    if copies := copies_named(member):
        return test(Op.ANY, combine(Op.WITHIN, copies, among, at), at=at)
    return test(Op.MEMBER, member, among, at=at)
