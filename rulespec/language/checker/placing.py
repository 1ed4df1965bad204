"""Checks what is asked of a pose on a board: what it covers, whether it matches, and which features it is part of."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial, reduce

from rulespec.language.checker.coercion import settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import Scope
from rulespec.language.drawings import FACINGS, TURNED, TURNED_OR_FLIPPED
from rulespec.language.naming import name_type, spaced
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.shorthands import is_none
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph.expressions import Expr, Local, Op, as_set, choose, clamp, combine, const, test, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.features import Tracing, Wanted
from rulespec_interpreter.graph.poses import Footprints, Poses
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import (
    DIRECTIONS,
    NONE,
    NUMBER,
    TRUTH,
    Board,
    Form,
    Kind,
    Role,
    set_of,
    thing,
    things,
)

_WAYS = len(DIRECTIONS)
_OF_A_POSE = ("covers", "matches", "side", "features")
_OF_A_FEATURE = ("spaces", "is_closed", "side")
FIELDS = (*_OF_A_POSE, *_OF_A_FEATURE, "feature")


class FeatureKind(Kind):
    """Has a thing for each side of each cell. A feature is the lowest of its sides."""

    laid: Variable


def field(context: Context, subject: Expr, phrase: Phrase, scope: Scope) -> Expr | None:
    """None if it is no field of these, or if the file has one of that name."""
    subject = settled(subject)
    kind = subject.type.kind
    name = phrase.parts[1].word
    if kind is None or subject.type.form is not Form.THING or name in (*kind.attributes, *context.names.fields[kind]):
        return None
    if isinstance(kind, FeatureKind):
        return _of_a_feature(context, subject, kind, phrase)
    if kind.role is Role.COMPONENT:
        _refuse_for_a_component(context, kind, phrase)
    checks: dict[str, Callable[[Context, Expr, Phrase, Scope], Expr]] = {}
    if kind.poses:
        checks = {"covers": _covers, **({"matches": _matches, "side": _side} if kind.poses.has_sides else {})}
    elif kind.board and any(other.poses and other.poses.has_sides for other in context.kinds):
        checks = {"feature": _feature}
    if name in checks:
        return checks[name](context, subject, phrase, scope)
    if kind.poses and name not in context.names.broken and not context.names.rule_of(kind, name):
        hint = did_you_mean(name, [*checks, *kind.attributes, *context.names.fields[kind]], True)
        raise Problem("unknown-field", phrase.parts[1].at, hint, owner=name_type(subject.type).capitalize(), name=name)
    return None


def _refuse_for_a_component(context: Context, kind: Kind, phrase: Phrase) -> None:
    name = phrase.parts[1]
    if name.word in context.names.broken or context.names.rule_of(kind, name.word):
        return
    if name.word in (TURNED, TURNED_OR_FLIPPED):
        raise Problem("not-drawn", name.at, field=name.word, component=spaced(kind.name))
    if name.word in _OF_A_POSE and TURNED in kind.attributes:
        raise Problem("not-a-pose", name.at, field=name.word, component=kind.name)


def _arguments(phrase: Phrase, usage: str, most: int = 1) -> tuple[Phrase, ...]:
    arguments = phrase.parts[2:]
    if not 1 <= len(arguments) <= most:
        raise Problem("arguments", phrase.at, name=phrase.parts[1].word, usage=usage)
    return arguments


def _poses(kind: Kind) -> Poses:
    assert kind.poses
    return kind.poses


def _cell(context: Context, pose: Expr, phrase: Phrase, scope: Scope) -> Expr:
    cell = context.expressions.value(phrase, scope)
    board = cell.type.kind.board if cell.type.kind else None
    lattice = _poses(pose.type.of).lattice
    if cell.type.form is not Form.THING or board is None or board.shape != lattice:
        raise Problem("type", phrase.at, have=name_type(cell.type), want=f"one space of a {lattice} board")
    return cell


# Shapes


@lru_cache(maxsize=8)
def _anchors(board: Board, footprints: Footprints) -> tuple[int, ...]:
    """For each pose, the cells from which it lies wholly on the board."""
    spots = set(board.spots)
    leading = {
        (across, up): set_of(cell for cell, (x, y) in enumerate(board.spots) if (x + across, y + up) in spots)
        for across, up in {offset for footprint in footprints for offset in footprint}
    }
    return tuple(reduce(int.__and__, map(leading.__getitem__, footprint)) for footprint in footprints)


def _covers(context: Context, pose: Expr, phrase: Phrase, scope: Scope) -> Expr:
    first, *rest = _arguments(phrase, "pose.covers(SPACE)` or `pose.covers(SPACE, VALUE)", most=2)
    cell = _cell(context, pose, first, scope)
    cells = cell.type.of
    assert cells.board
    poses = _poses(pose.type.of)

    def covered(is_wanted: Callable[[int], bool]) -> Expr:
        footprints = tuple(tuple(at for at, value in one.squares.items() if is_wanted(value)) for one in poses.each)
        return Expr(Op.COVER, things(cells), as_set(cell), pose, data=footprints, at=phrase.at)

    found = everything = covered(lambda _: True)
    if rest:
        marks = context.names.marks.get(pose.type.of)
        if marks is None or poses.has_sides:
            raise Problem("arguments", phrase.at, name="covers", usage="pose.covers(SPACE)")
        mark = context.expressions.expect(rest[0], scope, thing(marks))
        found = const(0, things(cells))
        for value in range(marks.size):
            found = choose(test(Op.EQUAL, mark, const(value, mark.type)), covered(value.__eq__), found, phrase.at)
    anchors = Expr(Op.LOOKUP, found.type, pose, data=("covers", _anchors(cells.board, everything.data)), at=phrase.at)
    fault = Expr(Op.FAIL, found.type, data=FaultSite(Trouble.OVERHANG, phrase.at))
    return choose(test(Op.MEMBER, cell, anchors), found, fault, phrase.at)


def search(among: Expr, local: Local, condition: Expr, at: Span) -> Expr:
    """The members that pass. Those with which a piece would hang over the edge are never tried."""
    on_the_board: list[Expr] = []

    def unguarded(part: Expr) -> Expr:
        if local not in part.free:
            return part
        if _is_a_guard(part) and local in part.args[0].free and part.args[0].free <= condition.free:
            on_the_board.append(part.args[0])
            return unguarded(part.args[1])
        return part.with_args(*map(unguarded, part.args))

    if any(map(_is_a_guard, condition.walk())):
        condition = unguarded(condition)
    for fits in on_the_board:
        condition = test(Op.AND, fits, condition, at=condition.at)
    return Expr(Op.FILTER, among.type, among, condition, data=local, at=at)


def _is_a_guard(part: Expr) -> bool:
    """Of a plain name's footprint, which can be tested ahead of the rest of a condition."""
    if part.op is not Op.IF or part.args[2].op is not Op.FAIL or part.args[2].data.trouble is not Trouble.OVERHANG:
        return False
    cell, anchors = part.args[0].args
    return all(one.op in (Op.LOCAL, Op.CONST) for one in (cell, *anchors.args))


# Tiles


def _laid(context: Context, cells: Kind, poses: Kind | None, at: Span) -> Variable:
    """The entry that says which tile lies on each cell."""
    sided = [poses] if poses else [kind for kind in context.kinds if kind.poses and kind.poses.has_sides]
    types = list(map(thing, sided))
    found = [one for one in context.stores if isinstance(one, Variable) and one.owner is cells and one.type in types]
    if len(found) != 1:
        if not context.has_whole_world or context.report.errors:
            raise AlreadyReported
        raise Problem("nowhere-laid", at, cell=cells.name, pose=sided[0].name)
    context.names.used.add(found[0].at)
    return found[0]


def _side_of(context: Context, pose: Expr, way: Expr, at: Span) -> Expr:
    """None for a plain side."""
    kind = pose.type.of
    values = [side.value if side else NONE for one in _poses(kind).each for side in map(one.sides.get, range(_WAYS))]
    type = thing(context.names.marks.get(kind))
    if way.op is Op.CONST and way.data != NONE:
        return Expr(Op.LOOKUP, type, pose, data=("side", tuple(values[way.data :: _WAYS])), at=at)
    index = _numbered(pose, way, Kind("", "", Role.VALUE, ("",) * len(values)), "side", at)
    return Expr(Op.LOOKUP, type, index, data=("side", tuple(values)), at=at)


def _numbered(one: Expr, way: Expr, pairs: Kind, purpose: str, at: Span) -> Expr:
    return Expr(Op.PAIR, thing(pairs), one, way, data=purpose, at=at)


def _direction(context: Context, phrase: Phrase, scope: Scope, usage: str) -> Expr:
    (way,) = _arguments(phrase, usage)
    return context.expressions.expect(way, scope, thing(context.directions))


def _side(context: Context, pose: Expr, phrase: Phrase, scope: Scope) -> Expr:
    return _side_of(context, pose, _direction(context, phrase, scope, "pose.side(DIRECTION)"), phrase.at)


def _or_the_first(one: Expr) -> Expr:
    """A stand-in for none. What cannot fault needs no branch, and a branch for each side would be mispredicted."""
    return combine(Op.MAX, one, const(0, one.type), one.at)


def _matches(context: Context, pose: Expr, phrase: Phrase, scope: Scope) -> Expr:
    cell = _cell(context, pose, _arguments(phrase, "pose.matches(SPACE)")[0], scope)
    at = phrase.at
    laid = _laid(context, cell.type.of, pose.type.of, at)

    def agrees(way: int) -> Expr:
        forth, back = (const(one % _WAYS, thing(context.directions)) for one in (way, way + _WAYS // 2))
        beyond = combine(Op.NEIGHBOUR, cell, forth, at)
        other = choose(is_none(beyond), const(NONE, laid.type), laid.of(_or_the_first(beyond), at))
        facing = _side_of(context, _or_the_first(other), back, at)
        return test(Op.OR, is_none(other), test(Op.EQUAL, _side_of(context, pose, forth, at), facing))

    return reduce(partial(test, Op.AND, at=at), map(agrees, FACINGS[_poses(pose.type.of).lattice]))


def _features(context: Context, laid: Variable) -> Kind:
    if laid not in context.names.features:
        assert laid.owner
        names = tuple(f"{cell} {spaced(way)}" for cell in laid.owner.names for way in DIRECTIONS)
        kind = context.names.features[laid] = FeatureKind("feature", "features", Role.VALUE, names)
        kind.laid = laid
    return context.names.features[laid]


def _traced(side: Expr, laid: Variable, wanted: Wanted, at: Span) -> Expr:
    assert laid.owner
    type = {Wanted.LOWEST_SIDE: side.type, Wanted.CELLS: things(laid.owner), Wanted.IS_OPEN: TRUTH}[wanted]
    cell = Local("", thing(laid.owner))
    everywhere = const(laid.owner.everything, things(laid.owner))
    whole_map = Expr(Op.FILTER, everywhere.type, everywhere, is_none(laid.of(use(cell), at)), data=cell)
    return Expr(Op.TRACE, type, side, whole_map, data=Tracing(laid, wanted), at=at)


def _feature(context: Context, cell: Expr, phrase: Phrase, scope: Scope) -> Expr:
    """None where there is no tile, no direction, or a plain side."""
    way = _direction(context, phrase, scope, f"{cell.type.of.name}.feature(DIRECTION)")
    at = phrase.at
    laid = _laid(context, cell.type.of, None, at)
    pose = laid.of(cell, at)
    kind = _features(context, laid)
    is_bare = reduce(partial(test, Op.OR), map(is_none, (pose, way, _side_of(context, pose, way, at))))
    found = _traced(_numbered(cell, way, kind, "feature", at), laid, Wanted.LOWEST_SIDE, at)
    return choose(is_bare, const(NONE, thing(kind)), found, at)


def _of_a_feature(context: Context, feature: Expr, kind: FeatureKind, phrase: Phrase) -> Expr:
    name = phrase.parts[1]
    at = phrase.at
    laid = kind.laid
    assert laid.owner
    if name.word not in _OF_A_FEATURE or phrase.form is not Syntax.FIELD:
        hint = did_you_mean(name.word, _OF_A_FEATURE, True)
        raise Problem("unknown-field", name.at, hint, owner="A feature", name=name.word)
    # Any of its sides will do, so it need not be traced twice.
    if feature.op is Op.IF and feature.args[2].op is Op.TRACE:
        feature = feature.with_args(*feature.args[:2], feature.args[2].args[0])
    if name.word == "spaces":
        return _traced(feature, laid, Wanted.CELLS, at)
    if name.word == "is_closed":
        return test(Op.NOT, _traced(feature, laid, Wanted.IS_OPEN, at), at=at)
    number = Expr(Op.LOOKUP, NUMBER, feature, data=("side", tuple(range(kind.size))), at=at)
    cell = clamp(combine(Op.DIVIDE, number, const(_WAYS)), thing(laid.owner))
    way = clamp(combine(Op.REMAINDER, number, const(_WAYS)), thing(context.directions))
    return _side_of(context, laid.of(cell, at), way, at)
