"""How each thing is drawn: as the file's `look` says, and otherwise in a way that tells things apart without colour."""

from __future__ import annotations

from functools import cache

from interpreter.stores import Store
from interpreter.things import NONE, Form, Kind, Role
from rulespec.language.model import Look, Rules
from rulespec.language.naming import name_value, spaced
from rulespec.table.scene import Piece, thing_id

_SEAT_COLOURS = ("red", "blue", "green", "orange", "purple", "cyan", "pink", "brown", "yellow", "grey")
_COLOURS = (*_SEAT_COLOURS, "black", "white")
_DISCS = "●○◆◇▲△■□★☆▼▽◀◁▶▷"
_RED_SUITS = set("♥♦")
_LONGEST_MARK = 3


class Looks:
    def __init__(self, rules: Rules) -> None:
        self._given, self._players = rules.looks, rules.graph.players
        self.pieces = cache(self._pieces)

    def of(self, *names: str) -> Look:
        """Each hint comes from the first of the names that has it."""
        found = [self._given[name] for name in names if name in self._given]
        keys = {key: next(filter(None, (vars(look)[key] for look in found)), None) for key in vars(Look())}
        return Look(**{key: value for key, value in keys.items() if value})

    def of_store(self, store: Store) -> Look:
        return self.of(store.title, store.name)

    def _pieces(self, kind: Kind) -> list[Piece]:
        if kind is self._players:
            return self._tokens()
        rows = [self._attributes(kind, thing) for thing in range(kind.size)]
        looks = [self.of(name, *row, kind.name) for name, row in zip(kind.names, rows, strict=True)]
        marks = _distinct(kind.names, [self._marks(kind, thing) for thing in range(kind.size)])
        on_board = any(holder.owner and holder.owner.board for holder in kind.holders)
        is_card = "card" in kind.name or any(holder.seen_by for holder in kind.holders)
        is_wide = any(len(word) > _LONGEST_MARK for name in kind.names for word in name.split())
        pieces = []
        for thing, (name, look) in enumerate(zip(kind.names, looks, strict=True)):
            owner = self._owner(kind, thing)
            named = next((word for word in (name, *rows[thing]) if word.lower() in _COLOURS), "").lower()
            colour = look.colour or (owner.colour if owner else named or "red" * bool(_RED_SUITS & set(name)))
            shape = look.shape or ("card" if is_card else "disc" if on_board or owner else "square")
            mark, size = marks[thing], _size(kind, thing)
            initial = owner.owner if owner else ""
            pieces.append(Piece(name, mark, shape, colour, size, initial, thing_id(kind, thing), is_wide))
        return pieces

    def _attributes(self, kind: Kind, thing: int) -> list[str]:
        known = (
            one for one in kind.attributes.values() if one.type.form is not Form.THING or one.values[thing] != NONE
        )
        return [name_value(one.type, one.values[thing]) for one in known] if kind.role is Role.COMPONENT else []

    def _owner(self, kind: Kind, thing: int) -> Piece | None:
        seats = (one.values[thing] for one in kind.attributes.values() if one.type.kind is self._players)
        return next((self.pieces(self._players)[seat] for seat in seats if seat != NONE), None)

    def _marks(self, kind: Kind, thing: int) -> list[str]:
        """Ever longer ways to write a thing."""
        name, owner = kind.names[thing], self._owner(kind, thing)
        words = [word for word in self._attributes(kind, thing) if not owner or word != owner.name]
        symbol, prefix = self.of(name, *words, kind.name).symbol, owner.owner if owner else ""
        short = ["".join(word if len(word) <= 2 else word[:n] for word in words or [name]) for n in (1, 2)]
        preferred = [name] if len(name) <= _LONGEST_MARK else [prefix + one for one in short]
        return [*([symbol, prefix + symbol] if symbol else preferred[:1] * 2), preferred[0], preferred[-1]]

    def _tokens(self) -> list[Piece]:
        kind = self._players
        looks = [self.of(name, kind.name) for name in kind.names]
        named = [
            look.colour or name.lower() * (name.lower() in _COLOURS)
            for name, look in zip(kind.names, looks, strict=True)
        ]
        spare = [colour for colour in _SEAT_COLOURS if colour not in named] or ["grey"]
        initials = _distinct(kind.names, [[name[:1], str(seat + 1)] for seat, name in enumerate(kind.names)])
        # A digit would be taken for the number of a square.
        ways = [
            [look.symbol or (initial if initial.isalpha() and kind.size > 1 else disc), disc]
            for look, initial, disc in zip(looks, initials, _DISCS, strict=False)
        ]
        marks = _distinct(kind.names, ways)
        colours = [colour or spare[named[:seat].count("") % len(spare)] for seat, colour in enumerate(named)]
        return [
            Piece(
                name, marks[seat], looks[seat].shape or "disc", colours[seat], 1, initials[seat], thing_id(kind, seat)
            )
            for seat, name in enumerate(kind.names)
        ]

    def marker(self, store: Store) -> Piece:
        """For a yes on a cell, or for the cell that an entry names."""
        look, name = self.of_store(store), spaced(store.name)
        return Piece(name, look.symbol or name[:2], look.shape or "square", look.colour)


def _distinct(names: tuple[str, ...], ways: list[list[str]]) -> list[str]:
    """The first way of writing them all under which different names stay different."""
    for marks in zip(*ways, strict=True):
        if len(set(marks)) >= len(set(names)):
            return list(marks)
    return list(names)


def _size(kind: Kind, thing: int) -> float:
    if (sizes := kind.attributes.get("size")) is None:
        return 1
    ladder = sorted(set(sizes.values))
    return round((ladder.index(sizes.values[thing]) + 1) / len(ladder), 2)
