"""The outline of a rules file. Every value is text as it was typed, and knows where it stands in the file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeGuard

from rulespec.language.report import AlreadyReported, Problem
from rulespec_interpreter.graph.span import Span


@dataclass(frozen=True, eq=False)
class Scalar:
    """`positions` has the place in the file of each character, and one more for the end."""

    text: str
    at: Span
    positions: range | tuple[int, ...]
    margin: int = 0  # the column of the first character, where later lines keep their own indentation

    def span(self, start: int, end: int) -> Span:
        last = self.positions[end - 1] + 1 if end > start else self.positions[start]
        return Span(self.at.file, self.positions[start], last)

    def part(self, start: int, end: int) -> Scalar:
        return Scalar(self.text[start:end], self.span(start, end), self.positions[start : end + 1])

    @cached_property
    def words(self) -> str:
        """The text on one line."""
        return " ".join(self.text.split())


@dataclass(frozen=True, eq=False)
class Sequence:
    items: tuple[Item, ...]
    at: Span


@dataclass(frozen=True, eq=False)
class Entry:
    key: Scalar
    value: Item
    is_sentence: bool = False  # the key is a sentence, in which brackets are only words

    @cached_property
    def name(self) -> str:
        """The key without its parameters or plural."""
        words = self.key.words
        head = words.partition("(")[0].strip()
        return words if " " in head or self.is_sentence else head

    @property
    def inner(self) -> Mapping:
        """The keys beneath it. A short form has none."""
        return self.value if isinstance(self.value, Mapping) else Mapping((), self.key.at)


@dataclass(frozen=True, eq=False)
class Mapping:
    entries: tuple[Entry, ...]
    at: Span
    as_typed: Scalar | None = None  # for `{a, b}` and `{}`, which are code where code is expected
    _by_name: dict[str, Entry] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_by_name", {entry.name: entry for entry in self.entries})

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def entry(self, name: str) -> Entry | None:
        return self._by_name.get(name)

    def get(self, name: str) -> Item | None:
        """The value of a key, unless it is absent or blank."""
        entry = self.entry(name)
        return None if entry is None or is_blank(entry.value) else entry.value

    def scalar(self, name: str) -> Scalar | None:
        item = self.get(name)
        return None if item is None else scalar(item)

    def mapping(self, name: str) -> Mapping:
        item = self.get(name)
        return item if isinstance(item, Mapping) else Mapping((), item.at if item else self.at)

    def scalars(self, name: str) -> list[Scalar]:
        """A list, or a single value."""
        item = self.get(name)
        return [] if item is None else [scalar(one) for one in (item.items if isinstance(item, Sequence) else [item])]

    def with_entries(self, entries: list[Entry]) -> Mapping:
        return replace(self, entries=tuple(entries))


@dataclass(frozen=True, eq=False)
class Broken:
    """Stands in for a value whose problem has been reported."""

    at: Span


Item = Scalar | Sequence | Mapping | Broken


def implied(text: str, key: Scalar) -> Scalar:
    """A key that was not typed as such, and stands where `key` does."""
    return Scalar(text, key.at, (key.at.start,) * (len(text) + 1))


def with_plain_dashes(text: str) -> str:
    return text.replace("−", "-").replace("–", "-")


def whole_number(text: str) -> int | None:
    text = with_plain_dashes(text)
    return int(text) if re.fullmatch(r"[-+]?[0-9]{1,9}", text) else None


def is_blank(item: Item) -> bool:
    return isinstance(item, Scalar) and not item.text.strip()


def is_removal(item: Item | None) -> bool:
    return isinstance(item, Scalar) and item.words == "remove"


def is_code(item: Item) -> bool:
    return isinstance(item, Scalar) or (isinstance(item, Mapping) and item.as_typed is not None)


def has_keys(item: Item | None) -> TypeGuard[Mapping]:
    """Unlike `{a, b}`, which YAML reads as keys too."""
    return isinstance(item, Mapping) and not is_code(item)


def scalars_under(item: Item | None) -> Iterator[Scalar]:
    """Keys and values, at any depth."""
    if isinstance(item, Scalar):
        yield item
    elif isinstance(item, Sequence):
        yield from (one for inner in item.items for one in scalars_under(inner))
    elif isinstance(item, Mapping):
        yield from (one for entry in item for one in (entry.key, *scalars_under(entry.value)))


def scalar(item: Item) -> Scalar:
    if isinstance(item, Scalar):
        return item
    if isinstance(item, Mapping) and item.as_typed:
        return item.as_typed
    if isinstance(item, Broken):
        raise AlreadyReported
    # The schema cannot tell `name:` from `{name}`, so it lets both through.
    raise Problem("stray-colon", item.entries[0].key.at if isinstance(item, Mapping) and item.entries else item.at)


def expanded(entry: Entry, short_for: str) -> Mapping:
    """An entry in its long form. A short form is the value of one key."""
    if isinstance(entry.value, Broken):
        raise AlreadyReported
    if isinstance(entry.value, Mapping) and not (entry.value.as_typed and entry.value.entries):
        return entry.value
    return Mapping((Entry(implied(short_for, entry.key), entry.value),), entry.value.at)
