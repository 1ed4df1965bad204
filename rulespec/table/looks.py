"""How each thing is drawn: as the file's `look` says, and otherwise in a way that tells things apart without colour."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle, pairwise

from rulespec.cards.faces import catalogue
from rulespec.cards.tiles import tiles_of
from rulespec.interface.game import Game, once_per_game
from rulespec.language.model import COLOURS, Look, Rules
from rulespec.language.naming import name_value, spaced
from rulespec.table.scene import Piece, thing_id
from rulespec_interpreter.graph.stores import Store
from rulespec_interpreter.graph.things import NONE, Form, Kind, Role, Type

_SEAT_COLOURS = tuple(colour for colour in COLOURS if colour not in ("black", "white"))
_DISCS = "●○◆◇▲△■□★☆▼▽◀◁▶▷"
_RED_SUITS = set("♥♦")
_LONGEST_MARK = 3
_REGION_COLOURS = ("green", "purple", "orange", "cyan", "pink", "brown", "yellow", "grey")
RESERVED_MARKS = frozenset("·#?,")  # an empty cell, a back, a secret, and what parts two marks


class Looks:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._given = rules.looks
        self._players = rules.graph.players
        self.of = cache(self._of)
        self.pieces = cache(self._pieces)

    def _of(self, *names: str) -> Look:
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
        names = _full_names(kind, rows)
        marks = _distinct(names, self._ways_to_mark(kind, rows, names))
        on_board = lies_on_a_board(kind)
        is_card = "card" in kind.name or any(holder.seen_by for holder in kind.holders)
        is_wide = any(len(word) > _LONGEST_MARK for name in names for word in name.split())
        tiles = tiles_of(self._rules, kind)
        cards = None if tiles else catalogue(self._rules, kind)
        pieces = []
        for thing, (name, row) in enumerate(zip(kind.names, rows, strict=True)):
            look = self.of(name, *row, kind.name)
            owner = self._owner(kind, thing)
            face = cards.face_of(thing) if cards else None
            usual_shape = "card" if is_card or (face and not on_board) else "disc" if on_board or owner else "square"
            pieces.append(
                Piece(
                    names[thing],
                    marks[thing],
                    shape=look.shape or usual_shape,
                    colour=(face.colour if face else "") or look.colour or _usual_colour(name, row, owner),
                    size=_size(kind, thing),
                    owner=owner.owner if owner else "",
                    id=thing_id(kind, thing),
                    is_wide=is_wide,
                    card=face,
                    sort=thing_id(kind, cards.rows[thing]) if cards and face else "",
                    tile=tiles[thing] if tiles else None,
                )
            )
        return told_apart(pieces)

    def _attributes(self, kind: Kind, thing: int) -> list[str]:
        known = (
            one for one in kind.attributes.values() if one.type.form is not Form.THING or one.values[thing] != NONE
        )
        return [name_value(one.type, one.values[thing]) for one in known] if kind.role is Role.COMPONENT else []

    def _owner(self, kind: Kind, thing: int) -> Piece | None:
        seats = (one.values[thing] for one in kind.attributes.values() if one.type == Type(Form.THING, self._players))
        return next((self.pieces(self._players)[seat] for seat in seats if seat != NONE), None)

    def _ways_to_mark(self, kind: Kind, rows: list[list[str]], names: list[str]) -> list[list[str]]:
        """For each thing, ever longer ways to write it."""
        all_words = sorted({word for name, row in zip(kind.names, rows, strict=True) for word in (name, *row)})
        starts = dict(zip(all_words, abbreviations(all_words), strict=True))
        ways = []
        named = kind.attributes.get("name")
        is_known_by_name = named is not None and len(set(named.values)) == len(set(kind.names))
        for thing, (name, row) in enumerate(zip(kind.names, rows, strict=True)):
            owner = self._owner(kind, thing)
            prefix = owner.owner if owner else ""
            words = [word for word in row if not owner or word != owner.name]
            symbol = self.of(name, *words, kind.name).symbol
            words = [] if is_known_by_name else words
            shortenings = [
                [word if len(word) <= 2 else word[:1] for word in words or [name]],
                [word[:2] for word in words or [name]],
                [part[0] for word in words or [name] for part in word.split()],
                [starts[word] for word in words or [name]],
            ]
            short = [prefix + "".join(parts) for parts in shortenings]
            if len(names[thing]) <= _LONGEST_MARK:
                short = [names[thing]] * len(short)
            ways.append([symbol or short[0], prefix + symbol if symbol else short[0], *short])
        return ways

    def _tokens(self) -> list[Piece]:
        kind = self._players
        looks = [self.of(name, kind.name) for name in kind.names]
        wished = [look.colour or _colour_called(name) for name, look in zip(kind.names, looks, strict=True)]
        spare = cycle([colour for colour in _SEAT_COLOURS if colour not in wished] or ["grey"])
        initials = _distinct(kind.names, [[name[:1], str(seat + 1)] for seat, name in enumerate(kind.names)])
        # A digit would be taken for the number of a square.
        ways = [
            [look.symbol or (initial if initial.isalpha() and kind.size > 1 else disc), disc]
            for look, initial, disc in zip(looks, initials, _DISCS, strict=False)
        ]
        marks = _distinct(kind.names, ways)
        # In the browser, the piece itself is the disc.
        captions = _distinct(
            kind.names,
            [[initial if mark in _DISCS else mark, initial] for mark, initial in zip(marks, initials, strict=True)],
        )
        tokens = [
            Piece(
                name,
                marks[seat],
                shape=looks[seat].shape or "disc",
                colour=wished[seat] or next(spare),
                owner=initials[seat],
                id=thing_id(kind, seat),
                caption=captions[seat],
            )
            for seat, name in enumerate(kind.names)
        ]
        return told_apart(tokens)

    def marker(self, store: Store) -> Piece:
        """For a yes on a cell, or for the cell that an entry names."""
        look = self.of_store(store)
        name = spaced(store.name)
        return Piece(name, look.symbol or name[:2], look.shape or "square", look.colour)

    def region(self, store: Store, number: int) -> Piece:
        """For a fixed set of cells, of which `number` came before."""
        marker = self.marker(store)
        return replace(marker, colour=marker.colour or _REGION_COLOURS[number % len(_REGION_COLOURS)])


@once_per_game
def looks_of(game: Game) -> Looks:
    return Looks(game.rules)


def lies_on_a_board(kind: Kind) -> bool:
    return any(holder.owner and holder.owner.board for holder in kind.holders)


def told_apart(pieces: list[Piece]) -> list[Piece]:
    """If their shapes would make different pieces look alike in the browser, all bear their marks."""
    if len({piece.figure for piece in pieces}) == len({piece.name for piece in pieces}):
        return pieces
    return [replace(piece, needs_caption=True) for piece in pieces]


def abbreviations(words: Sequence[str], shortest: int = 1) -> list[str]:
    """Of each word, the shortest start that no other has."""
    shared = dict.fromkeys(words, 0)
    for one, other in pairwise(sorted(shared)):
        length = next(n for n in range(len(one), -1, -1) if other.startswith(one[:n]))
        shared[one] = max(shared[one], length)
        shared[other] = length
    return [word[: max(shared[word] + 1, shortest)].strip() for word in words]


def _full_names(kind: Kind, rows: list[list[str]]) -> list[str]:
    """Things that have one name and are not copies also give the attributes in which they differ."""
    sorts: defaultdict[str, list[list[str]]] = defaultdict(list)
    for name, row in zip(kind.names, rows, strict=True):
        sorts[name].append(row)
    in_common = {name: set.intersection(*(set(enumerate(row)) for row in sort)) for name, sort in sorts.items()}
    names = []
    for name, row in zip(kind.names, rows, strict=True):
        own = [word for position, word in enumerate(row) if (position, word) not in in_common[name]]
        names.append(f"{name} ({', '.join(own)})" if own else name)
    return names


def _distinct(names: Sequence[str], ways: list[list[str]]) -> list[str]:
    """The first way of writing them all under which different names stay different."""
    for marks in zip(*ways, strict=True):
        names_by_mark = set(zip(marks, names, strict=True))
        if len(names_by_mark) == len(set(marks)) and RESERVED_MARKS.isdisjoint(marks):
            return list(marks)
    return list(names)


def _colour_called(word: str) -> str:
    return word.lower() if word.lower() in COLOURS else ""


def _usual_colour(name: str, attributes: list[str], owner: Piece | None) -> str:
    """A colour of its own comes before its owner's, whose initial it bears."""
    words = (word for word in (name, *attributes) if not owner or word != owner.name)
    if named := next(filter(None, map(_colour_called, words)), ""):
        return named
    if owner:
        return owner.colour
    return "red" if _RED_SUITS & set(name) else ""


def _size(kind: Kind, thing: int) -> float:
    if (sizes := kind.attributes.get("size")) is None:
        return 1
    ladder = sorted(set(sizes.values))
    return round((ladder.index(sizes.values[thing]) + 1) / len(ladder), 2)
