"""Decides which columns of a sheet belong on a face, what each holds, and where it goes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from rulespec.language import cells
from rulespec.language.model import Look
from rulespec.language.naming import folded, name_value, spaced, with_capital
from rulespec.language.rows import VARIES, Rows
from rulespec_interpreter.graph.things import Kind

_NOTES = {"note", "notes", "comment", "comments", "todo", "remarks", "playtest", "designer", "dev"}
_BOOKKEEPING = ("id", "no", "nr", "number", "#", "card_id", "card_number", "status", "version", "artist", "to_do")
_COSTS = ("cost", "price", "mana", "mana_cost")
_TYPES = (
    *("type", "types", "card_type", "subtype", "kind", "class", "category", "tag", "tags", "keywords", "traits"),
    *("faction", "tribe", "suit", "colour", "color", "rarity"),
)
_TEXTS = ("text", "card_text", "rules_text", "rules", "description")
_PICTURE = re.compile(r".*\.(png|jpe?g|gif|webp|svg)|https?://\S+", re.IGNORECASE)
_STATEMENTS = re.compile(
    r"(?=[a-z#])(?:(?:move|say|let|shuffle|pick) .*[^.]\Z|.*?(?:[-+]=| = |\w\((?!s\))|[a-z]\.[a-z]{2}|[a-z]_[a-z]))",
    re.DOTALL,
)


class Holds(Enum):
    NUMBER = auto()
    AMOUNTS = auto()
    TRUTH = auto()
    VALUES = auto()
    PROSE = auto()


@dataclass(frozen=True)
class FaceColumn:
    """`texts` has the words of each row. `zone` is a key of the hint `face`."""

    name: str
    heading: str
    holds: Holds
    zone: str
    texts: list[str]

    @property
    def needs_heading(self) -> bool:
        return self.name not in (*_TYPES, *_TEXTS, "effect", "ability") and not self.is_flavour

    @property
    def is_a_type(self) -> bool:
        return self.name in _TYPES and self.holds is Holds.VALUES

    @property
    def is_flavour(self) -> bool:
        return self.name.startswith(("flavor", "flavour", "quote"))


def shown_columns(rows: Rows, kind: Kind, look: Look) -> Iterator[FaceColumn]:
    """Those that hints place come first, in the order of the hints."""
    placed = dict(look.face)
    amounts = _amounts(rows, kind)
    read = set(map(folded, kind.attributes))
    unwanted = _shown_otherwise(rows, kind, amounts)
    for name in dict.fromkeys([*placed, *rows.headings, *amounts]):
        texts = amounts.get(name) or [rows.quoting(row, name) for row in rows.rows]
        is_private = name not in read and (name in _BOOKKEEPING or not _NOTES.isdisjoint(name.split("_")))
        is_off = name in unwanted or is_private or _is_for_the_machine(rows, name, texts)
        if placed.get(name) in ("hidden", "picture") or (is_off and name not in placed):
            continue
        texts = ["" if cells.is_nothing(text) else text for text in texts]
        holds = Holds.AMOUNTS if name in amounts else _holds(name, [text for text in texts if text])
        heading = spaced(rows.headings[name].words if name in rows.headings else name)
        if any(texts):
            zone = placed.get(name) or _usual_zone(name, holds, "corner" in placed.values())
            yield column(name, heading, holds, zone, texts)


def plain_column(name: str, texts: list[str]) -> FaceColumn:
    holds = _holds(name, [text for text in texts if text])
    return column(name, spaced(name), holds, _usual_zone(name, holds, False), texts)


def column(name: str, heading: str, holds: Holds, zone: str, texts: list[str]) -> FaceColumn:
    if holds is Holds.NUMBER:
        texts = [text if (number := cells.number_in(text)) is None else str(number) for text in texts]
    if holds is Holds.TRUTH:
        texts = ["yes" if cells.truth_in(text) else "" for text in texts]
    return FaceColumn(name, with_capital(heading), holds, zone, texts)


def _amounts(rows: Rows, kind: Kind) -> dict[str, list[str]]:
    """As the rules have them, since they may be spread over several columns."""
    things = {row: thing for thing, row in enumerate(rows.sources)}
    amounts = {}
    for name in dict.fromkeys(one.partition("(")[0] for one in kind.attributes if "(" in one):
        whole = kind.attributes[name]
        texts = (
            name_value(whole.type, whole.values[things[number]]) if number in things else ""
            for number in range(len(rows.rows))
        )
        amounts[folded(name)] = ["" if text == "nothing" else text for text in texts]
    return amounts


def _shown_otherwise(rows: Rows, kind: Kind, amounts: dict[str, list[str]]) -> set[str | None]:
    names = {rows.name_column, rows.copies_column}
    for attribute in kind.attributes:
        whole, _, part = map(folded, attribute.partition("("))
        if whole in amounts and part:
            names |= {f"{whole}_{part}", f"{part}_{whole}", None if whole in rows.headings else part}
    if rows.name_column is None and (label := rows.keys.scalar("label")):
        names |= set(map(folded, re.findall(r"\w+", " ".join(re.findall(r"\{.*?\}", label.text)))))
    return names


def _is_for_the_machine(rows: Rows, name: str, texts: list[str]) -> bool:
    """The names of files, and code, even if no rule runs it yet."""
    if name in rows.code_entries:
        return set(texts) <= {"", "0", VARIES} or (VARIES in texts and not any(map(cells.looks_numeric, texts)))
    if name in (folded(one.key.words) for one in rows.keys.mapping("columns")):
        return False
    filled = [text for text in texts if text]
    matching = sum(bool(_PICTURE.fullmatch(text) or _is_code(text)) for text in filled)
    return name not in (*_TEXTS, *_TYPES) and 2 * matching > len(filled)


def _is_code(text: str) -> bool:
    is_one_word = text.isidentifier()
    return not is_one_word and _STATEMENTS.match(text) is not None


def _holds(name: str, texts: list[str]) -> Holds:
    if name in _TEXTS:
        return Holds.PROSE
    if any(map(cells.is_truth_word, texts)) and None not in map(cells.truth_in, texts) and name not in _COSTS:
        return Holds.TRUTH
    if 2 * sum(text == VARIES or cells.looks_numeric(text) for text in texts) >= len(texts):
        return Holds.NUMBER
    if name in _COSTS and any(re.search(r"\d ?[^\W\d]{3}", text) for text in texts):
        return Holds.AMOUNTS
    is_prose = name not in _TYPES and any(map(cells.looks_like_prose, texts))
    return Holds.PROSE if is_prose else Holds.VALUES


def _usual_zone(name: str, holds: Holds, is_corner_taken: bool) -> str:
    if holds is Holds.PROSE:
        return "text"
    if name in _COSTS and not is_corner_taken:
        return "corner"
    return "subtitle" if holds is Holds.TRUTH or (holds is Holds.VALUES and name in _TYPES) else "footer"
