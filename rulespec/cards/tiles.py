"""What each pose of a tile or a shaped piece shows. Both faces, the rulebook and print draw from this."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from rulespec.language.drawings import TURNED
from rulespec.language.model import COLOURS, Look, Rules
from rulespec.language.naming import folded, spaced
from rulespec.language.rows import COPIES
from rulespec_interpreter.graph.poses import Offset, Pose, Poses
from rulespec_interpreter.graph.things import NONE, Form, Kind, members

_USUAL_COLOURS = ("orange", "white", "blue", "green", "yellow", "purple", "red", "cyan", "pink", "brown", "grey")
_ENDS_OF_A_LINE = 2
_GROUND_SHARE = 1 / 3  # of all sides, at least
_WORDS_BY_COLOUR = {
    "blue": "water river stream canal lake pond sea ocean",
    "green": "grass lawn meadow field forest wood tree jungle",
    "yellow": "sand desert beach wheat corn gold",
    "grey": "mountain rock stone wall",
    "brown": "earth mud dirt swamp",
    "red": "fire lava",
    "white": "snow ice road path",
}
_WORDS_BY_SHAPE = {
    "line": "road path street lane trail track rail railway river stream canal pipe wire tunnel corridor",
    "area": "water lake pond sea ocean town city village grass lawn meadow field forest wood mountain sand desert",
}


class Paint(NamedTuple):
    """How a value on a side or a square is drawn."""

    name: str = ""
    mark: str = ""
    colour: str = ""
    is_line: bool = False  # as a road is. Anything else is an area.
    needs_mark: bool = False  # as only its colour would tell it from another


class Segment(NamedTuple):
    paint: Paint
    directions: tuple[int, ...]  # of its sides, clockwise


class Note(NamedTuple):
    """One of the other columns of a tile's row, such as a banner or a cost. A yes has no amount."""

    heading: str
    amount: str = ""

    @property
    def words(self) -> str:
        return f"{self.heading} {self.amount}".strip()


@dataclass(frozen=True)
class Tile:
    name: str
    lattice: str
    squares: tuple[tuple[Offset, Paint], ...]
    parts: tuple[Segment, ...] = ()
    has_sides: bool = False
    notes: tuple[Note, ...] = ()
    only: Offset | None = None  # the one square to draw, of a piece that lies on several cells


def poses_of(component: Kind) -> Kind | None:
    turned = component.attributes.get(TURNED)
    return turned.type.kind if turned and turned.type.kind and turned.type.kind.poses else None


def tiles_of(rules: Rules, kind: Kind) -> list[Tile]:
    """For each pose, or for each component as the file draws it. Empty for any other kind."""
    if poses := poses_of(kind):
        every = tiles_of(rules, poses)
        return [every[next(members(turns))] for turns in kind.attributes[TURNED].values]
    if kind.poses is None:
        return []
    looks = {folded(name): look for name, look in rules.looks.items()}
    are_lines = _are_lines(kind.poses, looks)
    ground = _ground(kind.poses, are_lines)
    paints = dict(enumerate(_paints(kind.poses, looks, are_lines, ground)))
    paints[NONE] = Paint() if ground is None else Paint(colour=paints[ground].colour)
    return [
        Tile(
            kind.names[number],
            kind.poses.lattice,
            tuple((offset, paints[value]) for offset, value in pose.squares.items()),
            tuple(Segment(paints[value], sides) for value, sides in _parts(pose) if value != ground),
            kind.poses.has_sides,
            tuple(_notes(kind, number, looks)),
        )
        for number, pose in enumerate(kind.poses.each)
    ]


def _parts(pose: Pose) -> list[tuple[int, tuple[int, ...]]]:
    joined = defaultdict(list)
    for direction, side in pose.sides.items():
        if side.value != NONE:
            joined[side].append(direction)
    return [(side.value, tuple(directions)) for side, directions in joined.items()]


def _are_lines(poses: Poses, looks: dict[str, Look]) -> list[bool]:
    """Where neither a look nor the word says, a value is a line if it joins sides in pairs, and never more of them."""
    most_joined: dict[int, int] = defaultdict(int)
    for value, sides in (part for pose in poses.each for part in _parts(pose)):
        most_joined[value] = max(most_joined[value], len(sides))
    shapes = [looks.get(folded(name), Look()).shape or _suggested(name, _WORDS_BY_SHAPE) for name in poses.values]
    return [
        shape == "line" if shape in _WORDS_BY_SHAPE else most_joined[value] == _ENDS_OF_A_LINE
        for value, shape in enumerate(shapes)
    ]


def _ground(poses: Poses, are_lines: list[bool]) -> int | None:
    """Where no side is plain, the commonest area is what the rest lies on, so long as no tile parts it."""
    sides = Counter(side.value for pose in poses.each for side in pose.sides.values())
    common = (value for value, count in sides.most_common() if count >= _GROUND_SHARE * sides.total())
    areas = [] if NONE in sides else [value for value in common if not are_lines[value]]
    if not areas:
        return None
    is_parted = any(sum(value == areas[0] for value, _ in _parts(pose)) > 1 for pose in poses.each)
    return None if is_parted else areas[0]


def _paints(poses: Poses, looks: dict[str, Look], are_lines: list[bool], ground: int | None) -> Iterator[Paint]:
    given = [looks.get(folded(name), Look()) for name in poses.values]
    wished = [look.colour or (name if name in COLOURS else "") for name, look in zip(poses.values, given, strict=True)]
    for value, name in enumerate(poses.values):
        if not wished[value] and (natural := _suggested(name, _WORDS_BY_COLOUR)) not in wished:
            wished[value] = natural
    spare = cycle([colour for colour in _USUAL_COLOURS if colour not in wished] or _USUAL_COLOURS)
    marks = [look.symbol or mark for look, mark in zip(given, _initials(poses.values), strict=True)]
    drawn = [is_line for value, is_line in enumerate(are_lines) if value != ground]
    for name, mark, colour, is_line in zip(poses.values, marks, wished, are_lines, strict=True):
        needs_mark = drawn.count(is_line) > 1 or not poses.has_sides
        yield Paint(name, mark, colour or next(spare), is_line, needs_mark)


def _suggested(name: str, words_by_look: dict[str, str]) -> str:
    """Empty if the word suggests none."""
    forms = {name.lower(), name.lower().removesuffix("s")}
    return next((look for look, words in words_by_look.items() if forms.intersection(words.split())), "")


def _initials(names: tuple[str, ...]) -> list[str]:
    """A number, or else the first of its letters that no earlier name has taken."""
    taken: list[str] = []
    for name in names:
        free = (letter for letter in name.upper() if letter not in taken)
        taken.append(name if name.isdigit() else next(free, name[:2]))
    return taken


def _notes(poses: Kind, pose: int, looks: dict[str, Look]) -> Iterator[Note]:
    for name, attribute in poses.attributes.items():
        value = attribute.values[pose]
        heading = looks.get(folded(name), Look()).symbol or spaced(name)
        if value and attribute.type.form is Form.TRUTH:
            yield Note(heading)
        elif value and attribute.type.form is Form.NUMBER and name not in ("squares", *COPIES):
            yield Note(heading, str(value))
