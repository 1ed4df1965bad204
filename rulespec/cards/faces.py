"""What each sort of card says, and in which part of its face. It is the same for every copy and in every position."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from rulespec.cards.columns import FaceColumn, Holds, plain_column, shown_columns
from rulespec.language import cells
from rulespec.language.model import COLOURS, Look, Picture, Rules
from rulespec.language.naming import folded, name_value
from rulespec.language.rows import VARIES
from rulespec_interpreter.graph.expressions import Formula
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.things import NONE, Form, Kind, Role
from rulespec_interpreter.lowering.values import fixed_query

_PLAYING_CARD = re.compile(r".{1,2}[♠-♧]\ufe0f?|joker", re.IGNORECASE)
_TYPE_COLOURS = ("orange", "blue", "green", "purple", "yellow", "cyan", "pink", "brown")


@dataclass(frozen=True)
class Detail:
    """Such as `2` and `wood`. The symbol or the icon of its look stands for the `unit`."""

    value: str
    unit: str = ""
    look: Look = field(default_factory=Look)
    is_flavour: bool = False
    is_whole_column: bool = False  # so that the unit is a heading

    @property
    def words(self) -> str:
        is_number = cells.looks_numeric(self.value) or self.value == VARIES
        parts = (self.unit, self.value) if self.is_whole_column else (self.value, self.unit)
        return (" " if is_number else ": ").join(filter(None, parts))


@dataclass(frozen=True)
class Face:
    name: str
    corner: tuple[Detail, ...] = ()
    subtitle: tuple[Detail, ...] = ()
    text: tuple[Detail, ...] = ()
    footer: tuple[Detail, ...] = ()
    colour: str = ""
    picture: Picture | None = None
    summary: str = ""  # all but the name, on one line

    @property
    def has_rules_text(self) -> bool:
        return not all(detail.is_flavour for detail in self.text)


@dataclass(frozen=True)
class CatalogueEntry:
    face: Face
    copies: int
    values: tuple[str, ...]  # one for each of the catalogue's headings


@dataclass(frozen=True)
class Catalogue:
    """Every sort of one component that is in the game."""

    headings: tuple[str, ...]
    sorts: dict[int, CatalogueEntry]  # by row
    rows: list[int]  # of each copy
    has_faces: bool  # not if the names say it all, as those of playing cards do
    has_prose: bool

    def face_of(self, thing: int) -> Face | None:
        return self.sorts[self.rows[thing]].face if self.has_faces else None


def catalogue(rules: Rules, kind: Kind) -> Catalogue | None:
    """None unless it is given by rows, or has an attribute `name`."""
    looks = {folded(name): look for name, look in rules.looks.items()}
    own_look = rules.looks.get(kind.name, Look())
    rows = rules.rows.get(kind.name)
    if rows is None and (kind.role is not Role.COMPONENT or "name" not in kind.attributes):
        return None
    sources = rows.sources if rows else _designs(kind)
    columns = list(shown_columns(rows, kind, own_look) if rows else _attribute_columns(kind))
    columns += _table_columns(rules, kind, sources, len(rows.rows) if rows else kind.size, columns)
    things = {row: thing for thing, row in enumerate(sources)}
    seldom_used = {one.name for one in columns if 2 * one.texts.count("0") >= sum(map(bool, one.texts))}
    placed = dict(own_look.face)
    sorts = {}
    for row, copies in Counter(sources).items():
        title = kind.names[things[row]]
        if title != kind.names[sources.index(row)]:  # copies with state of their own are numbered
            title = title.rpartition(" ")[0]
        name = rows.name_of(rows.rows[row]) if rows else title
        quoted = rows.quoted_in(rows.rows[row], (one.name for one in columns)) if rows else set()
        idle = {one.name for one in columns if one.name in seldom_used and one.texts[row] == "0"}
        needless = (quoted - set(placed)) | idle
        shown = [one for one in columns if one.zone == "corner" or one.name not in needless]
        named_look = looks.get(folded(name)) or looks.get(folded(title)) or Look()
        face = replace(
            _face(title, shown, row, looks),
            colour=named_look.colour or _colour(columns, row, looks) or own_look.colour,
            picture=named_look.picture or (own_look.pictures[row] if own_look.pictures else None) or own_look.picture,
        )
        sorts[row] = CatalogueEntry(face, copies, tuple(one.texts[row] for one in columns))
    has_owners = any(attribute.type.kind is rules.graph.players for attribute in kind.attributes.values())
    if not has_owners and not any(sort.face.colour for sort in sorts.values()):
        for row, colour in _colours_by_type(columns, list(sorts)).items():
            sorts[row] = replace(sorts[row], face=replace(sorts[row].face, colour=colour))
    says_more = any(sort.face.summary or sort.face.picture for sort in sorts.values())
    are_playing_cards = all(map(_PLAYING_CARD.fullmatch, kind.names))
    has_prose = any(one.zone == "text" for one in columns)
    has_faces = says_more and (not are_playing_cards or has_prose or bool(placed))
    return Catalogue(tuple(one.heading for one in columns), sorts, sources, has_faces, has_prose)


def _colours_by_type(columns: list[FaceColumn], rows: list[int]) -> dict[int, str]:
    """From the first column, such as `Type`, that puts each card in one of a few groups."""
    for column in (one for one in columns if one.is_a_type and one.name != "suit"):
        types = list(dict.fromkeys(text for text in column.texts if text))
        if 1 < len(types) <= len(_TYPE_COLOURS) and all(len(cells.members_in(one)) == 1 for one in types):
            return {row: _TYPE_COLOURS[types.index(column.texts[row])] for row in rows if column.texts[row]}
    return {}


def _designs(kind: Kind) -> list[int]:
    """For each thing, the first with the same attributes."""
    rows = list(zip(*(attribute.values for attribute in kind.attributes.values()), strict=True))
    firsts: dict[tuple[int, ...], int] = {}
    return [firsts.setdefault(row, thing) for thing, row in enumerate(rows)]


def _attribute_columns(kind: Kind) -> Iterator[FaceColumn]:
    for name, attribute in kind.attributes.items():
        if name != "name":
            absent = NONE if attribute.type.form is Form.THING else None
            texts = ["" if one == absent else name_value(attribute.type, one) for one in attribute.values]
            yield plain_column(name, texts)


def _table_columns(
    rules: Rules, kind: Kind, sources: list[int], size: int, others: list[FaceColumn]
) -> list[FaceColumn]:
    """From the tables under `define` that are about the component, or about its names."""
    names = kind.attributes.get("name")
    columns = []
    for name, formula in rules.tables:
        owner = formula.subject.type.kind if formula.subject else None
        is_about_names = names is not None and owner is names.type.kind
        if (owner is kind or is_about_names) and formula.body.type.form is not Form.NUMBERS:
            texts = [""] * size
            look_up = _table(formula)
            for row, thing in {row: thing for thing, row in enumerate(sources)}.items():
                subject = names.values[thing] if names and is_about_names else thing
                texts[row] = "" if subject == NONE else look_up(subject)
            columns.append(plain_column(name, texts))
    return [one for one in columns if one.name not in {other.name for other in others}]


def _table(formula: Formula) -> Callable[[int], str]:
    assert formula.subject
    query = fixed_query(formula.body, formula.subject)

    def look_up(thing: int) -> str:
        with suppress(Fault):  # a table need not have a row for everything
            return name_value(formula.body.type, query((), thing)[0])
        return ""

    return look_up


def _face(name: str, columns: list[FaceColumn], row: int, looks: dict[str, Look]) -> Face:
    zones: dict[str, list[Detail]] = {"corner": [], "subtitle": [], "footer": [], "text": []}
    said: dict[str, list[str]] = {zone: [] for zone in zones}
    for column in sorted(columns, key=lambda one: one.is_flavour):
        details = list(_details(column, column.texts[row], looks))
        zones[column.zone] += details
        said[column.zone] += [_in_words(column, details)] if details else []
    summary = " · ".join(" ".join(words.split()) for part in said.values() for words in part)
    corner, subtitle, footer, text = map(tuple, zones.values())
    return Face(name, corner, subtitle, text, footer, summary=summary)


def _in_words(column: FaceColumn, details: list[Detail]) -> str:
    if column.holds is Holds.AMOUNTS:
        return f"{column.heading} {', '.join(detail.words for detail in details if detail.value)}"
    return ", ".join(detail.words for detail in details)


def _details(column: FaceColumn, text: str, looks: dict[str, Look]) -> Iterator[Detail]:
    look = looks.get(column.name, Look())
    if column.holds is Holds.NUMBER and column.zone == "corner":
        text = text or "0"
    if not text:
        return
    if column.holds is Holds.AMOUNTS:
        amounts = [Detail(str(count), unit, _look_of(unit, looks)) for unit, count in cells.amounts_in(text)]
        yield from [Detail("", column.heading, look)] if amounts and column.zone != "corner" else []
        yield from amounts
    elif column.holds is Holds.TRUTH:
        yield Detail("", column.heading, look)
    elif column.holds is Holds.VALUES and column.zone == "subtitle":
        yield from (Detail("", member, _look_of(member, looks)) for member in cells.members_in(text))
    elif column.holds is Holds.VALUES:
        colour = look.colour or _look_of(text, looks).colour
        yield Detail(text, column.heading, replace(look, colour=colour), is_whole_column=True)
    else:
        unit = column.heading if column.holds is Holds.NUMBER or column.needs_heading else ""
        yield Detail(text, unit, look, column.is_flavour, is_whole_column=True)


def _look_of(value: str, looks: dict[str, Look]) -> Look:
    """A value that is the name of a colour has that colour."""
    look = looks.get(folded(value), Look())
    return replace(look, colour=folded(value)) if not look.colour and folded(value) in COLOURS else look


def _colour(columns: list[FaceColumn], row: int, looks: dict[str, Look]) -> str:
    """Of several values with a colour, the last under `look` counts, so that the special can follow the general."""
    values = [one.texts[row] for one in columns if one.holds is Holds.VALUES]
    members = [folded(member) for text in values for member in cells.members_in(text)]
    members += [one.name for one in columns if one.holds is Holds.TRUTH and one.texts[row]]
    given = (look.colour for name, look in reversed(looks.items()) if name in members and look.colour)
    return next(given, "") or next((member for member in members if member in COLOURS), "")
