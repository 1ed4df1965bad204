"""Checks texts: words with blanks, which may choose between wordings or list the members of a set."""

from __future__ import annotations

from rulespec.language.checker.coercion import existence
from rulespec.language.checker.context import Context
from rulespec.language.checker.ordered_rows import member_at, row_holding
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Scalar
from rulespec.language.fragments import text_parts
from rulespec.language.parser import parse_blank
from rulespec.language.report import Problem
from rulespec.language.shorthands import count_of
from rulespec.language.syntax import Phrase, Syntax, has_wording
from rulespec.language.wording import END, ITEM, LIST
from rulespec_interpreter.graph.expressions import YES, Expr, Local, Op, choose, combine, const, test, use
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.nodes import Text, blanks
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import TRUTH, Form, members

LONGEST_LIST = 64
MOST_BLANKS = 500


def text(context: Context, words: Scalar, scope: Scope) -> Text:
    parts: list[str | Expr] = []
    for part in text_parts(words):
        parts += [part] if isinstance(part, str) else filling(context, parse_blank(part), scope.still)
    return tuple(parts)


def filling(context: Context, phrase: Phrase, scope: Scope) -> Text:
    """What stands between one pair of braces."""
    expressions = context.expressions
    if phrase.form is Syntax.COMPREHENSION:
        return _list(context, phrase, scope)
    if not has_wording(phrase):
        return in_order(expressions.value(phrase, scope))
    if phrase.quoted:
        return text(context, phrase.quoted, scope)
    first = filling(context, phrase.parts[0], scope)
    if phrase.form is Syntax.BRACKETS:
        return first
    if phrase.form is Syntax.OTHERWISE:
        holds = existence(expressions.value(phrase.parts[0], scope), phrase.parts[0].at)
    else:
        holds = expressions.expect(phrase.parts[1], scope, TRUTH)
    return _items([(holds, first), (test(Op.NOT, holds), filling(context, phrase.parts[-1], scope))], phrase.at)


def in_order(value: Expr) -> Text:
    """A value, which is listed from left to right if it is a row or a part of one."""
    row = row_holding(value) if value.type.is_set else None
    if row is None:
        return (value,)
    if row.limit > LONGEST_LIST:
        raise TooLarge("things that a row in a text may hold, unless it has a `limit`", LONGEST_LIST, value.at)
    count = count_of(value)
    return _items([(test(Op.LESS, const(n), count), (_member_at(value, n),)) for n in range(row.limit)], value.at)


def _list(context: Context, phrase: Phrase, scope: Scope) -> Text:
    """Written out once for each member that the set can have."""
    binder = context.expressions.binder(phrase.parts[1], scope)
    among = binder.among
    if phrase.parts[2:] or among.type.form is not Form.SET:
        raise Problem("list-in-text", phrase.at)
    item = filling(context, phrase.parts[0], scope)
    size = context.fixed(among, phrase.at).bit_count() if among.is_fixed else among.type.of.size
    if size > LONGEST_LIST:
        raise TooLarge("things that a list in a text may have to name", LONGEST_LIST, phrase.at)
    _limit(size * (len(blanks(item)) + 1), phrase.at)
    if among.is_fixed:
        rows = [(YES, const(one, among.type.member)) for one in members(context.fixed(among, phrase.at))]
    else:
        count = count_of(among)
        rows = [(test(Op.LESS, const(position), count), _member_at(among, position)) for position in range(size)]
    return _items([(holds, _about(item, binder.local, member)) for holds, member in rows], phrase.at)


def _member_at(among: Expr, position: int) -> Expr:
    """Items go by position, so that their conditions give away the size of a hidden set and nothing more."""
    if row_holding(among):
        return member_at(among, const(position + 1), among.at)
    one = Local("", among.type.member)
    earlier = Expr(Op.LOOKUP, among.type, use(one), data=("", tuple((1 << n) - 1 for n in range(among.type.of.size))))
    is_there = test(Op.EQUAL, count_of(combine(Op.WITHIN, among, earlier)), const(position))
    return Expr(Op.FIRST, one.type, Expr(Op.FILTER, among.type, among, is_there, data=one))


def _about(item: Text, local: Local, member: Expr) -> Text:
    return tuple(part.substitute(local, member) if isinstance(part, Expr) else part for part in item)


def _items(items: list[tuple[Expr, Text]], at: Span) -> Text:
    """A blank is worked out only where its item is told, so the others can neither fault nor give a secret away."""
    parts: list[str | Expr] = [LIST]
    for holds, item in items:
        parts += [ITEM, holds]
        parts += [part if isinstance(part, str) else choose(holds, part, const(0, part.type), part.at) for part in item]
    _limit(len(blanks(tuple(parts))), at)
    return (*parts, END)


def _limit(count: int, at: Span) -> None:
    if count > MOST_BLANKS:
        raise TooLarge("blanks in one list of a text, once it is written out", MOST_BLANKS, at)
