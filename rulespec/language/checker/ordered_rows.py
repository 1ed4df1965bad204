"""Checks what is done with a `row`. It is a pile that lies spread out, with its bottom at the left."""

from __future__ import annotations

from rulespec.language import tree
from rulespec.language.report import Problem
from rulespec.language.shorthands import count_of, negated
from rulespec_interpreter.graph.expressions import (
    WRAPPERS,
    Expr,
    Local,
    Op,
    as_set,
    choose,
    combine,
    const,
    contents,
    place_of,
    test,
    use,
)
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Holder
from rulespec_interpreter.graph.things import TRUTH, Form

_NARROWING = WRAPPERS | {Op.FILTER, Op.MOST, Op.WITHIN, Op.WITHOUT}  # these give a part of their first argument


def may_be_a_row(place: Expr) -> bool:
    return bool(place.data.is_row) if place.op is Op.PLACE else place.type.form is Form.PLACE and place.type.has_rows


def _whole(components: Expr) -> Expr:
    return _whole(components.args[0]) if components.op in _NARROWING else components


def row_holding(components: Expr) -> Holder | None:
    """The row that a set is plainly a part of."""
    whole = _whole(components)
    place = whole.args[0] if whole.op is Op.CONTENTS else None
    return place.data if place and place.op is Op.PLACE and place.data.is_row else None


def may_lie_in_a_row(components: Expr) -> bool:
    whole = _whole(components)
    if whole.op is Op.CONTENTS:
        return may_be_a_row(whole.args[0])
    return components.type.has_rows and not whole.is_fixed


def _position_among(component: Expr, among: Expr) -> Expr:
    """From 1, among some of one row."""
    later = Expr(Op.ABOVE, among.type, component, at=component.at)
    return count_of(combine(Op.WITHOUT, among, later))


def position_in_row(component: Expr, at: Span) -> Expr:
    """From 1 at the left. It is 0 outside a row."""
    place = place_of(component, at)
    are_rows = tuple(int(holder.is_row) for holder, _ in component.type.of.places)
    is_in_a_row = Expr(Op.LOOKUP, TRUTH, place, data=("position", are_rows), at=at)
    return choose(is_in_a_row, _position_among(component, contents(place)), const(0), at)


def member_at(among: Expr, position: Expr, at: Span) -> Expr:
    """None if there are not so many."""
    one = Local("", among.type.member)
    is_there = test(Op.EQUAL, _position_among(use(one), among), position)
    return Expr(Op.FIRST, one.type, Expr(Op.FILTER, among.type, among, is_there, data=one), at=at)


def at_the_end(among: Expr, is_last: bool, at: Span) -> Expr:
    """Those of a set that lie furthest to the left, or to the right."""
    one = Local("", among.type.member)
    position = position_in_row(use(one), at)
    rank = position if is_last else negated(position)
    return Expr(Op.MOST, among.type, among, rank, data=one, at=at)


def in_order_of_rows(statement: tree.Statement) -> tree.Block:
    """Only a loop over what may lie in a row is changed."""
    if isinstance(statement, tree.For) and may_lie_in_a_row(statement.among):
        return _from_left_to_right(statement)
    return [statement]


def _from_left_to_right(loop: tree.For) -> tree.Block:
    if loop.start:
        raise Problem("misplaced", loop.start_at, what="A `for` goes along a row from its left end, with no `from`.")
    waiting = Local("", loop.among.type)
    leftmost = Expr(Op.FIRST, loop.member.type, at_the_end(use(waiting), False, loop.at))
    rest = combine(Op.WITHOUT, use(waiting), as_set(use(loop.member)))
    body = [tree.Let(loop.member, leftmost), tree.Assignment(use(waiting), rest, loop.at), *loop.body]
    is_done = tree.Deferred([], test(Op.NOT, test(Op.ANY, use(waiting))))
    return [tree.Let(waiting, loop.among), tree.RepeatUntil(body, loop.at, is_done)]


def insertion(move: tree.Move, position: Expr) -> tree.Block:
    """What comes goes to the right end, and then those that are to follow it do."""
    block: tree.Block = []
    row = move.place
    if row.reads_places:
        kept = Local("", row.type)
        block.append(tree.Let(kept, row))
        row = use(kept)
    staying = combine(Op.WITHOUT, contents(row), as_set(move.what))
    one, following = Local("", staying.type.member), Local("", staying.type)
    follows = test(Op.NOT, test(Op.LESS, _position_among(use(one), staying), position))
    return [
        *block,
        tree.Let(following, Expr(Op.FILTER, staying.type, staying, follows, data=one)),
        tree.Move(move.what, row, move.at, underneath=False),
        tree.Move(use(following), row, move.at, underneath=False),
    ]


def require_row(place: Expr, at: Span) -> None:
    if not may_be_a_row(place):
        hint = "Declare it as in `timeline: row of cards`."
        raise Problem("misplaced", at, hint, what="Only a row has positions for `at`.")


def refuse_row(place: Expr, at: Span, what: str, hint: str) -> None:
    if place.op is Op.PLACE and place.data.is_row:
        raise Problem("misplaced", at, hint, what=what)
