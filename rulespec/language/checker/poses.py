"""Declares the poses of a component whose rows have a `shape` or `sides`: the different ways in which each can lie."""

from __future__ import annotations

from collections.abc import Callable

from rulespec.language.cells import is_nothing
from rulespec.language.checker.column_types import kind_for_column
from rulespec.language.checker.columns import Spellings
from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import add_kind
from rulespec.language.document import Entry, Scalar, implied
from rulespec.language.drawings import (
    FACINGS,
    SHAPE,
    SIDE_HEADINGS,
    SIDES,
    TURNED,
    TURNED_OR_FLIPPED,
    Drawing,
    read_shape,
    read_sides,
)
from rulespec.language.naming import folded
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.rows import Rows
from rulespec_interpreter.graph.poses import Pose, Poses, Side
from rulespec_interpreter.graph.things import NONE, NUMBER, Attribute, Kind, Role, set_of, things

_Design = tuple[str, Drawing]  # what a component is called, and how it is drawn


def drawn_column(context: Context, rows: Rows) -> str | None:
    """A column is a drawing only if the rules turn things, as a die's `sides` or a gem's `shape` is none."""
    index = context.index
    declared = {name.rpartition(".")[2] for name in index.rules} | {name for name, by in index.fields.items() if by}
    turns = [word for word in (TURNED, TURNED_OR_FLIPPED) if word in index.field_words - declared]
    if turns and not _has_drawings(context):
        for one in context.rows.values():
            _join_sides(one, index.field_words)
    if turns and rows.headings and not _has_drawings(context):
        raise Problem("not-drawn", next(iter(rows.headings.values())).at, field=turns[0], component=rows.component)
    columns = [one for one in (SHAPE, SIDES) if turns and one in rows.headings and one not in index.field_words]
    if columns[1:]:
        raise Problem("shape-and-sides", rows.headings[SIDES].at, component=rows.component)
    return columns[0] if columns else None


def _has_drawings(context: Context) -> bool:
    return any({SHAPE, SIDES} & rows.headings.keys() for rows in context.rows.values())


def _join_sides(rows: Rows, read: set[str]) -> None:
    """Makes one column of `North`, `East`, `South` and `West`. Those that the rules read stay too."""
    columns = next((columns for columns in SIDE_HEADINGS if set(columns) <= rows.headings.keys()), ())
    if not columns:
        return
    heading = implied("Sides", rows.headings[columns[0]])
    for row in rows.rows:
        cells = [row.cells.get(column) for column in columns]
        words = ["." if cell is None or is_nothing(cell.words) else cell.words.replace(" ", "_") for cell in cells]
        if any(row.cells.get(column) for column in (*columns, rows.copies_column or "")):
            at = next((cell.at for cell in cells if cell), row.at)
            sides = " ".join(words)
            rows.put(row, SIDES, heading, Scalar(sides, at, (at.start,) * (len(sides) + 1)))
    for column in set(columns) - set(map(folded, read)):
        del rows.headings[column]
        for row in rows.rows:
            row.cells.pop(column, None)


def declare_poses(context: Context, rows: Rows, column: str, titles: list[str], component: Kind) -> None:
    heading = rows.headings[column]
    boards = [kind.board for kind in context.kinds if kind.board and kind.board.shape in FACINGS]
    if not boards:
        raise AlreadyReported if context.names.broken else Problem("no-lattice", heading.at, component=component.name)
    designs = list(zip(titles, _drawings(context, rows, column, boards[0].shape), strict=True))
    values = _values(context, rows, column, [drawing for _, drawing in designs])
    can_flip = TURNED_OR_FLIPPED in context.index.field_words
    table = _PoseTable(can_flip, Spellings(values).find if values else lambda _: None)
    copies = [designs[row] for row in rows.sources]
    for copy, design in enumerate(copies):
        table.add(design, copy)
    kind = _add_pose_kind(context, component, heading, table.names)
    kind.poses = Poses(boards[0].shape, values.names if values else (), tuple(table.poses))
    if values:
        context.names.marks[kind] = values
    squares = Attribute(NUMBER, tuple(len(drawing.squares) for _, drawing in copies))
    component.attributes.setdefault("squares", squares)
    for name, attribute in component.attributes.items():
        kind.attributes[name] = Attribute(attribute.type, tuple(attribute.values[one] for one in table.owners))
    if column == SIDES:
        parts = (set_of(side.part for side in pose.sides.values() if side.value != NONE) for pose in table.poses)
        kind.attributes["features"] = Attribute(things(context.directions), tuple(parts))
    for name, sets in ((TURNED, table.turned), (TURNED_OR_FLIPPED, table.every)):
        component.attributes[name] = Attribute(things(kind), tuple(sets[design] for design in copies))


def _drawings(context: Context, rows: Rows, column: str, lattice: str) -> list[Drawing]:
    read = read_shape if column == SHAPE else read_sides
    drawings = []
    for row in rows.rows:
        with context.report.catching():
            if column not in row.cells:
                raise Problem("no-drawing", row.at, column=column)
            drawings.append(read(row.cells[column], lattice))
    if len(drawings) < len(rows.rows):
        raise AlreadyReported
    return drawings


def _values(context: Context, rows: Rows, column: str, drawings: list[Drawing]) -> Kind | None:
    """The kind of the words in the drawings: the listed one that has most of them, or else a new one."""
    words = list(dict.fromkeys(word for drawing in drawings for word in drawing.words))
    if not words:
        return None
    listed = [kind for kind in context.kinds if kind.name in context.document.mapping("kinds")]
    known = {kind: [word for word in words if Spellings(kind).find(word) is not None] for kind in listed}
    kind = max(listed, key=lambda one: len(known[one]), default=None)
    if kind is None or 2 * len(known[kind]) < len(words):
        key = implied("side" if column == SIDES else "mark", rows.headings[column])
        return kind_for_column(context, rows, key, words)
    for row, drawing in zip(rows.rows, drawings, strict=True):
        for word in (word for word in drawing.words if word not in known[kind]):
            raise Problem("unknown-value", row.cells[column].at, did_you_mean(word, kind.names, True), name=word)
    return kind


def _add_pose_kind(context: Context, component: Kind, heading: Scalar, names: list[str]) -> Kind:
    taken = {*context.names.kinds, *context.index.kinds, *context.names.globals}
    name = f"{component.name}_pose" if taken & {"pose", "poses"} else "pose"
    return add_kind(context, Entry(implied(name, heading), heading), Role.VALUE, names, named_things=False)


class _PoseTable:
    def __init__(self, can_flip: bool, value_of: Callable[[str], int | None]) -> None:
        self._can_flip = can_flip
        self._value_of = value_of
        self.names: list[str] = []
        self.poses: list[Pose] = []
        self.owners: list[int] = []  # for each pose, the first copy that can lie so
        self.turned: dict[_Design, int] = {}
        self.every: dict[_Design, int] = {}

    def add(self, design: _Design, copy: int) -> None:
        if design in self.every:
            return
        title, upright = design
        turns = list(upright.ways(is_flipped=False))
        ways = turns + list(upright.ways(is_flipped=True)) if self._can_flip else turns
        distinct: dict[object, tuple[str, Drawing]] = {}
        for words, drawing in ways:
            distinct.setdefault(drawing.appearance, (words, drawing))
        first = len(self.poses)
        numbers = {appearance: number for number, appearance in enumerate(distinct, first)}
        self.turned[design] = set_of(numbers[drawing.appearance] for _, drawing in turns)
        self.every[design] = set_of(numbers.values())
        for words, drawing in distinct.values():
            turned = numbers[drawing.turned().appearance]
            flipped = numbers[(drawing.flipped() if self._can_flip else drawing).appearance]
            squares = {offset: self._value(word) for offset, word in drawing.squares}
            self.poses.append(Pose(squares, self._sides(drawing), first, turned, flipped))
            self.names.append(f"{title} {words}".strip())
            self.owners.append(copy)

    def _value(self, word: str) -> int:
        value = self._value_of(word) if word else None
        return NONE if value is None else value

    def _sides(self, drawing: Drawing) -> dict[int, Side]:
        facing = list(zip(FACINGS[drawing.lattice], drawing.sides, strict=False))
        return {
            way: Side(self._value(side[0]), next(first for first, other in facing if other == side))
            for way, side in facing
        }
