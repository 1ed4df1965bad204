"""An endless map is a grid that reaches so far from its centre. Whatever its edge could falsify is a fault there."""

from __future__ import annotations

from functools import lru_cache

from rulespec.language import tree
from rulespec.language.shorthands import is_none, is_some
from rulespec_interpreter.graph.expressions import (
    NO,
    YES,
    Expr,
    Local,
    Op,
    as_set,
    choose,
    combine,
    const,
    let,
    test,
    use,
)
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NONE, TRUTH, Board, Form, Kind, set_of, things

USUAL_REACH = 20
LONGEST_REACH = 40
CENTRE = "centre"


def compass_name(across: int, up: int) -> str:
    """`n2e1` is two rows up from the centre, and one column to the right."""
    parts = (f"{letters[steps < 0]}{abs(steps)}" for letters, steps in (("ns", up), ("ew", across)) if steps)
    return "".join(parts) or CENTRE


def _endless(kind: Kind | None) -> Board | None:
    return kind.board if kind and kind.board and kind.board.reach else None


@lru_cache(maxsize=8)
def _beyond(board: Board, reach: int) -> int:
    middle = board.columns // 2
    return set_of(cell for cell, spot in enumerate(board.spots) if max(abs(one - middle) for one in spot) > reach)


def _is_beyond(cells: Expr, reach: int) -> Expr:
    kind = cells.type.of
    assert kind.board
    beyond = _beyond(kind.board, reach)
    if cells.type.is_set:
        return test(Op.ANY, combine(Op.WITHIN, cells, const(beyond, things(kind))))
    table = tuple(beyond >> cell & 1 for cell in range(kind.size))
    is_there = is_some(cells)
    return test(Op.AND, is_there, Expr(Op.LOOKUP, TRUTH, cells, data=(kind.name, table), at=cells.at))


def _unless(is_too_far: Expr, value: Expr, board: Board, at: Span, trouble: Trouble = Trouble.MAP_EDGE) -> Expr:
    fault = Expr(Op.FAIL, value.type, data=FaultSite(trouble, at, str(board.reach)))
    return choose(is_too_far, fault, value, value.at)


def whole(cells: Expr, at: Span) -> Expr:
    """A set that is picked from or counted, or a cell that a loop walks on. At the outermost cells, it may go on."""
    board = _endless(cells.type.kind)
    if board is None:
        return cells
    kept = Local("", cells.type)
    return let(kept, cells, _unless(_is_beyond(use(kept), board.columns // 2 - 1), use(kept), board, at))


def weighed(op: Op, among: Expr, local: Local, body: Expr, at: Span) -> Expr:
    """The set of a `sum`, `max`, `most` or `{...}`. Untouched cells far out must not make a difference."""
    board = _endless(among.type.kind)
    if board is None or (op is Op.GATHER and body.type.form is not Form.NUMBERS):
        return among
    if not body.reads_state:
        return whole(among, at)
    if op is not Op.SUM:
        return among
    return _unless_outermost(among, local, _differs(body, const(0)), board, at)


def _differs(one: Expr, other: Expr) -> Expr:
    return test(Op.NOT, test(Op.EQUAL, one, other))


def _unless_outermost(among: Expr, local: Local, matters: Expr, board: Board, at: Span) -> Expr:
    outermost = combine(Op.WITHIN, among, const(_beyond(board, board.columns // 2 - 1), among.type))
    return _unless(test(Op.ANY, Expr(Op.FILTER, among.type, outermost, matters, data=local)), among, board, at)


def visited(loop: tree.For) -> Expr:
    """The set of a `for`. It may have no end only if the loop does nothing at untouched cells far out."""
    board = _endless(loop.among.type.kind)
    if board is None:
        return loop.among
    acts = _acts(loop.body, loop)
    if acts is YES:
        return whole(loop.among, loop.at)
    return loop.among if acts is NO else _unless_outermost(loop.among, loop.member, acts, board, loop.at)


def _acts(block: tree.Block, loop: tree.For) -> Expr:
    """Whether lines of a loop would do anything for its member. What cannot be told before it starts counts as yes."""
    acts = NO
    for statement in reversed(block):
        match statement:
            case tree.Let(local, value) if _is_steady(value, loop):
                acts = acts if acts in (YES, NO) else let(local, value, acts)
            case tree.Assignment(target) if _is_the_members_own(target, loop):
                pass  # `stored` sees to that
            case tree.Assignment(target, value) if _is_steady(value, loop, besides=target):
                acts = _either(_differs(value, target), acts)
            case tree.Move(what) if _is_steady(what, loop):
                acts = _either(test(Op.ANY, as_set(what)), acts)
            case tree.If(arms):
                acts = _either(_an_arm_acts(arms, loop), acts)
            case _:
                acts = YES
    return acts


def _an_arm_acts(arms: list[tree.Arm], loop: tree.For) -> Expr:
    acts = NO
    for arm in reversed(arms):
        inside = _acts(arm.body, loop)
        if arm.condition is None:
            acts = inside
        elif arm.condition.pauses:
            acts = YES
        elif not _is_steady(arm.condition.value, loop):
            acts = _either(inside, acts)
        elif inside is not acts:
            acts = choose(arm.condition.value, inside, acts)
    return acts


def _either(one: Expr, other: Expr) -> Expr:
    if one is YES or other is NO:
        return one
    return other if other is YES or one is NO else test(Op.OR, one, other)


def _is_the_members_own(target: Expr, loop: tree.For) -> bool:
    return target.op is Op.READ and any(owner.data is loop.member for owner in target.args)


def _is_steady(value: Expr, loop: tree.For, besides: Expr | None = None) -> bool:
    """Whether it reads nothing that the loop assigns for another member."""
    targets = (one.target for one in tree.walk(loop.body) if isinstance(one, tree.Assignment))
    changed = {target.data for target in targets if not _is_the_members_own(target, loop)} - {besides and besides.data}
    return not any(part.op in (Op.READ, Op.LOCAL) and part.data in changed for part in value.walk())


def reached(start: Expr | None, end: Expr, at: Span) -> Expr:
    """Where a leap ends, or the cell at some column and row. On an endless map, that is always somewhere."""
    board = _endless(end.type.kind)
    if board is None or (end.op is Op.CONST and end.data != NONE):
        return end
    is_lost = is_none(end)
    return _unless(test(Op.AND, test(Op.ANY, as_set(start)), is_lost) if start else is_lost, end, board, at)


def stored(target: Expr, value: Expr, at: Span) -> Expr:
    """A value for an entry of the state, which must neither change a cell that is too far out, nor name one."""
    owner = next(iter(target.args), None)
    if owner and (board := _endless(owner.type.kind)):
        is_change = _differs(value, target)
        value = _unless(test(Op.AND, _is_beyond(owner, board.reach), is_change), value, board, at, Trouble.PAST_REACH)
    if value.type.form is not Form.PLACE and (board := _endless(value.type.kind)):
        changed = value
        if value.type.is_set:
            changed = combine(Op.UNION, combine(Op.WITHOUT, value, target), combine(Op.WITHOUT, target, value))
        value = _unless(_is_beyond(changed, board.reach), value, board, at, Trouble.PAST_REACH)
    return value


def filled(place: Expr, at: Span) -> Expr:
    """A place that components are moved to."""
    owner = next(iter(place.args), None) if place.op is Op.PLACE else None
    if owner is None or (board := _endless(owner.type.kind)) is None:
        return place
    return place.with_args(_unless(_is_beyond(owner, board.reach), owner, board, at, Trouble.PAST_REACH))
