"""The inputs of the network, and the weights that each is made of.

An input is one word of a description. Its value picks one *row* of the first layer or, for a set, one for each member.
A row is a sum of named weights, which it shares with the rows of similar things: cards of one suit, or close numbers.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from rulespec_interpreter.graph.things import NONE, Form, Kind, Role, members

Term = tuple[Hashable, float]  # the name of a weight, and how much of it

EXACT_BITS = 5  # a number of a wide range is exact below 2 to this power
FRACTION_BITS = 3  # and then has so many bits after its highest
SHARED = 0.5  # how much a row has of a weight that others have too
# A number's rows are made mostly of wide ramps. Fine detail would be fitted to luck.
_OWN_LEVEL = 0.1
_RAMPS = {3: 0.25, 9: SHARED, 27: SHARED}  # by the spacing of their knots
_COUNT_SHARE = 0.25  # how much each copy has of the weights of its attributes
_OWN = 0.3  # how much a thing with attributes has of a weight of its own
_ORDER = 2  # how much a rank or the like counts by its place in its kind
_FEWEST_IN_ORDER = 5
_FEW_VALUES = 16
_SLOPE_POWER = 0.75  # the wider a number's range, the less one step of it counts


@dataclass(frozen=True)
class Label:
    """What an input is about: a part of the state, and perhaps one owner's share of it."""

    name: Hashable
    owners: Kind | None = None
    owner: int = 0

    def of(self, aspect: Hashable) -> Label:
        return Label((self.name, aspect), self.owners, self.owner)

    @property
    def key(self) -> Hashable:
        return self.name, self.owners and (self.owners.names[self.owner], self.owner)

    @property
    def groups(self) -> list[Hashable]:
        """The other owners whose share means much the same."""
        if self.owners is None or self.owners.role is Role.PLAYER:
            return []
        return [self.name, *((self.name, trait) for trait, _ in traits(self.owners, self.owner, 0))]


@dataclass(eq=False)
class Input:
    """A word of 0 picks no row, and any other the row before that number."""

    label: Label
    size: int = field(default=0, kw_only=True)  # in rows

    @property
    def differs_by_seat(self) -> bool:
        """Seats may face a board from different sides."""
        return self.label.owners is not None and self.label.owners.role is Role.CELL

    def terms(self, row: int, seat: int) -> Iterator[Term]:
        """The first is the row's own."""
        raise NotImplementedError

    def terms_by_seat(self, row: int, seat: int) -> list[Term]:
        (own, amount), *shared = self.terms(row, seat)
        return [((seat, own), amount), (own, SHARED * amount), *shared]


@dataclass(eq=False)
class Alternatives(Input):
    """One of some named things, each in a family."""

    names: list[tuple[Hashable, Hashable]] = field(default_factory=list)

    def word(self, name: Hashable, family: Hashable) -> int:
        if (name, family) not in self.names:
            self.names.append((name, family))
            self.size += 1
        return self.names.index((name, family)) + 1

    def terms(self, row: int, seat: int) -> Iterator[Term]:
        name, family = self.names[row]
        yield (self.label.key, "is", name), SHARED
        yield (self.label.key, "among", family), 1


@dataclass(eq=False)
class Number(Input):
    """With `is_signed`, negative and positive numbers take turns. A count has the `shares` of what it counts."""

    is_signed: bool
    shares: Sequence[Term] = ()

    def terms(self, row: int, seat: int) -> Iterator[Term]:
        key = self.label.key
        level = (row // 2 + 1) * (1 if row % 2 else -1) if self.is_signed else row + 1
        slope = level / min(self.size // (1 + self.is_signed), 1 << EXACT_BITS) ** _SLOPE_POWER
        yield (key, "is", level), _OWN_LEVEL
        yield (key, "slope"), slope
        for spacing in (spacing for spacing in _RAMPS if spacing < self.size):
            knot, beyond = divmod(level, spacing)
            yield (key, spacing, knot), _RAMPS[spacing] * (1 - beyond / spacing) * (knot != 0)
            yield (key, spacing, knot + 1), _RAMPS[spacing] * beyond / spacing * (knot != -1)
        yield from (((group, "slope"), SHARED * slope) for group in self.label.groups)
        yield from ((name, share * level * _COUNT_SHARE) for name, share in self.shares)


@dataclass(eq=False)
class Things(Input):
    """One of some things or, if `is_set`, any of them."""

    kind: Kind | None  # None for numbers
    things: Sequence[int]
    is_set: bool

    @property
    def differs_by_seat(self) -> bool:
        kind = self.kind
        return super().differs_by_seat or bool(kind and (kind.role is Role.CELL or owning_attribute(kind)))

    def terms(self, row: int, seat: int) -> Iterator[Term]:
        thing = self.things[row]
        name = _name_from(self.kind, thing, seat)
        yield (self.label.key, "is", name), _OWN if self.kind and telling_attributes(self.kind) else 1
        yield from (((group, "is", name), SHARED) for group in self.label.groups)
        if self.kind:
            yield from shares_of(self.label, self.kind, thing, seat)
        else:
            yield (self.label.key, "slope"), thing / max(map(abs, [*self.things, 1]))


def shares_of(label: Label, kind: Kind, thing: int, seat: int) -> list[Term]:
    """The weights that a thing has in common with others in the same place."""
    return [((label.key, trait), SHARED * amount) for trait, amount in traits(kind, thing, seat)]


def owning_attribute(kind: Kind) -> str | None:
    """The attribute that gives each thing to a player, if there is one."""
    named = ((name, one.type) for name, one in kind.attributes.items() if one.type.form is Form.THING)
    return next((name for name, type in named if type.kind and type.kind.role is Role.PLAYER), None)


def _name_from(kind: Kind | None, thing: int, seat: int) -> Hashable:
    """Each seat has the same name for its own pawn."""
    if kind is None or kind.role is Role.PLAYER:
        return thing
    return tuple(traits(kind, thing, seat)) if owning_attribute(kind) else kind.names[thing]


def telling_attributes(kind: Kind) -> dict[str, set[int]]:
    """Those that are not the same for all, each with its values."""
    found = {name: set(attribute.values) for name, attribute in kind.attributes.items()}
    return {name: values for name, values in found.items() if len(values) > 1}


def traits(kind: Kind, thing: int, seat: int) -> Iterator[Term]:
    """What a thing's attributes say of it, with players counted from a seat."""
    for name, values in telling_attributes(kind).items():
        type, value = kind.attributes[name].type, kind.attributes[name].values[thing]
        if type.form is Form.NUMBER and value:
            yield name, value / max(map(abs, values))
        if type.form is Form.THING and len(values) >= _FEWEST_IN_ORDER:
            yield (name, "order"), _ORDER * (2 * value / max(values) - 1)
        if type.is_set:
            yield from (((name, member), 1) for member in members(value))
        elif type.kind and type.kind.role is Role.PLAYER and value != NONE:
            yield (name, (value - seat) % type.kind.size), 1
        elif len(values) <= _FEW_VALUES and len(values) < len(kind.sorts):
            yield (name, value), 1
