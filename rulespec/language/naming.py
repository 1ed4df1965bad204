"""The words for values and types."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase

from rulespec_interpreter.graph.stores import Store
from rulespec_interpreter.graph.things import NONE, Form, Kind, Role, Type


class Numerals(Kind):
    """What an entry declared as `0..50 or none` holds: a thing for each number. `name` is the entry's."""

    @property
    def lowest(self) -> int:
        return int(self.names[0])


ANSWERS = Kind("answer", "answers", Role.VALUE, ("yes", "no"))  # what a pick of `yes or no` is made from
ARTICLES = ("a", "an", "the")


def spaced(name: str) -> str:
    return name.replace("_", " ")


@lru_cache(4096)
def folded(words: str) -> str:
    """`Victory Points`, `victory-points` and `victory_points` are one name. Signs count only where there is no more."""
    lower = words.casefold()
    return "_".join(re.findall(r"[^\s!-/:-@\[-`{-~–—“”]+", re.sub("['’]", "", lower))) or lower.strip()


def with_capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def joined(words: Iterable[str], joint: str = "and") -> str:
    *most, last = words
    return f"{', '.join(most)} {joint} {last}" if most else last


def with_article(noun: str) -> str:
    letters = unicodedata.normalize("NFD", noun.lower())  # with each accent apart
    begins_with_a_vowel = re.match(r"[aeio]|u(?!ni|s[aeu]|t[ei]|r[ai])", letters)  # not so "unit" or "user"
    return f"{'an' if begins_with_a_vowel else 'a'} {noun}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def plural_of(name: str) -> str:
    if name.endswith(("s", "x", "z", "ch", "sh")):
        return name + "es"
    return name[:-1] + "ies" if name.endswith("y") and name[-2:-1] not in "aeiou" else name + "s"


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + ascii_lowercase[column % 26]


def store_name(store: Store, owner: int) -> str:
    if store.owner is None:
        return spaced(store.name)
    name = store.owner.names[owner]
    parts = list(store.owner.attributes.values())
    if store.owner.role is Role.VALUE and parts and (first := parts[0].type.kind) and first.role is Role.PLAYER:
        second = parts[1].type.of.names[parts[1].values[owner]]
        return f"{first.names[parts[0].values[owner]]}'s {spaced(store.name)} ({second})"
    if store.owner.role is Role.PLAYER:
        return f"{name}'s {spaced(store.name)}"
    return f"the {spaced(store.name)} of {name}"


def place_name(kind: Kind, place: int) -> str:
    holder, owner = kind.places[place]
    return store_name(holder, owner) if holder.owner else f"the {spaced(holder.name)}"


def name_value(type: Type, value: int, floor: int = 0) -> str:
    """`floor` is the number that bit 0 of a set of numbers stands for."""
    match type.form:
        case Form.NUMBER:
            return str(value)
        case Form.TRUTH:
            return "yes" if value else "no"
        case Form.PLACE:
            return place_name(type.of, value)
        case Form.THING if value != NONE and type.kind:
            return type.kind.names[value]
        case Form.SET | Form.NUMBERS if value:
            return joined(name_value(type.member, one) for one in type.members(value, floor))
    return ("nobody" if type.kind and type.kind.role is Role.PLAYER else "nothing") if type.is_set else "none"


def veiled(type: Type, size: int | None = None) -> str:
    """What is said in place of a secret. It depends on nothing but the type and a size that is public."""
    kind = None if isinstance(type.kind, Numerals) else type.kind
    if kind is None or type.form is Form.PLACE:
        return "somewhere" if kind else "(secret)"
    if not type.is_set or size == 1:
        return with_article(spaced(kind.name))
    return f"{'some' if size is None else size or 'no'} {spaced(kind.plural)}"


def name_type(type: Type) -> str:
    match type.form, type.kind:
        case (Form.NUMBER, _) | (Form.THING, Numerals()):
            return "a number"
        case Form.TRUTH, _:
            return "a yes-or-no condition"
        case Form.NUMBERS, _:
            return "a set of numbers"
        case Form.PLACE, Kind(plural=plural):
            return f"a place for {plural}"
        case Form.THING, Kind(name=name):
            return with_article(name)
        case Form.SET, Kind(plural=plural):
            return f"a set of {plural}"
    return "an empty set" if type.is_set else "`none`"
