"""What one seat observes of a position, in Python. Every screen is made from this, and from that seat's story."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from rulespec.errors import UsageError
from rulespec.language.naming import Numerals, name_value, veiled
from rulespec.language.report import did_you_mean
from rulespec.language.wording import worded
from rulespec_interpreter.graph.expressions import Expr, Local
from rulespec_interpreter.graph.nodes import Offer, Text, blanks
from rulespec_interpreter.graph.stores import Fact, Holder, Store, Variable
from rulespec_interpreter.graph.things import NONE, Form, Type, members, set_of
from rulespec_interpreter.running.machine import CHANCE, PAUSE, Machine, Record
from rulespec_interpreter.secrecy.observations import Aspect, Section

_REMEMBERED_CONTENTS = 128  # of each holder, as a step changes few of its places


class Held(NamedTuple):
    """What is seen of a place: how many components, and which. Either is None if hidden.

    A pile is listed from the bottom up; after the first `buried` components, the next `shuffled` are in no order.
    Copies look alike, so each stands as the first of its name.
    """

    count: int | None  # type: ignore[assignment]
    components: tuple[int, ...] | None
    shuffled: int = 0
    buried: int = 0


Seen = int | Held | None  # None: hidden


@dataclass(frozen=True, repr=False)
class View:
    """Two views are equal if the seat cannot tell the positions apart. `view["player.height"]` reads an entry."""

    seat: int | None
    actor: int | None  # as in a state; also None while others decide in private
    moment: tuple[Any, ...]  # where the rules stand, as far as this seat knows
    stores: tuple[tuple[Seen, ...], ...]  # for each store of the graph, and each of its owners
    locals: tuple[tuple[str, str], ...]  # the named values of the rule in hand
    prompt: str
    viewer: Viewer = field(compare=False)

    def __repr__(self) -> str:
        entries = ", ".join(f"{title}: {words}" for title, words in self.in_words().items())
        return f"<View of {'a spectator' if self.seat is None else f'seat {self.seat}'}; {entries}>"

    def in_words(self) -> dict[str, str]:
        """Each entry on one line, with `?` for a secret."""
        return {title: _written(self[title]) for title in self}

    def seen(self, store: Store) -> tuple[Seen, ...]:
        return self.stores[self.viewer.positions[store]]

    def keys(self) -> list[str]:
        return [store.title for store in self.viewer.stores]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getitem__(self, title: str) -> Any:
        """An entry of `state` in plain values, with `...` for a secret. One about a kind is a tuple, in its order."""
        stores = {store.title: store for store in self.viewer.stores}
        if title not in stores:
            raise UsageError(f"The game has no `{title}`. {did_you_mean(str(title), stores, True)}")
        values = tuple(self._plain(stores[title], seen) for seen in self.seen(stores[title]))
        return values if stores[title].owner else values[0]

    def _plain(self, store: Store, seen: Seen) -> Any:
        if isinstance(store, Holder) and isinstance(seen, Held) and seen.count is not None:
            return (
                (...,) * seen.count
                if seen.components is None
                else tuple(store.kind.names[one] for one in seen.components)
            )
        return _plain(type_of(store), seen, self.viewer.machine.program.floor) if isinstance(seen, int) else ...


def _written(value: Any) -> str:
    if isinstance(value, tuple | frozenset):
        parts = [*map(_written, value)]
        return f"({', '.join(parts)})" if isinstance(value, tuple) else f"{{{', '.join(sorted(parts))}}}"
    return "?" if value is ... else str(value)


def type_of(store: Store) -> Type:
    assert isinstance(store, Variable | Fact)
    return store.type if isinstance(store, Variable) else store.value.body.type


def _plain(type: Type, value: int, floor: int) -> Any:
    if type.is_set:
        return frozenset(_plain(type.member, one, 0) for one in type.members(value, floor))
    if type.form is Form.THING:
        if value != NONE and isinstance(type.kind, Numerals):
            return type.kind.lowest + value
        return None if value == NONE else name_value(type, value)
    return bool(value) if type.form is Form.TRUTH else value


def hiddenness(seen: Seen) -> int:
    """A place can hide what it holds, and also how much."""
    return (seen.count is None) + (seen.components is None) if isinstance(seen, Held) else seen is None


def among(audience: int, seat: int | None, everyone: int) -> bool:
    """A spectator knows what every player does."""
    return audience & everyone == everyone if seat is None else bool(audience >> seat & 1)


class _Pause(NamedTuple):
    actor: int | None
    moment: tuple[Any, ...]
    locals: tuple[tuple[str, str], ...]
    prompt: str


_Decoded = TypeVar("_Decoded")
_Emitted = list[tuple[int, tuple[int, ...]]]  # an observable's number, with an owner, an audience and a value


class _SectionReader(Generic[_Decoded]):
    """What a seat sees of one section. It is worked out again only when a value that it reads has changed."""

    def __init__(self, machine: Machine, section: Section) -> None:
        self._observables = section.observables
        self._everyone = machine.graph.players.everything
        self._is_public = not any(observable.audience for observable in section.observables)
        self._listing = machine.listing(section)
        self._inputs = itemgetter(*self._listing.slots or [PAUSE])
        self._last: dict[int | None, tuple[Any, _Decoded]] = {}

    def read(self, record: Record, seat: int | None) -> _Decoded:
        seat = None if self._is_public else seat
        inputs = self._inputs(record)
        last = self._last.get(seat)
        if last is None or last[0] != inputs:
            seen = self._listing(record)
            if not self._is_public:
                seen = [entry for entry in seen if among(entry[1][1], seat, self._everyone)]
            last = self._last[seat] = inputs, self._decode(seen)
        return last[1]

    def _decode(self, seen: _Emitted) -> _Decoded:
        raise NotImplementedError


class _ValueReader(_SectionReader[tuple[Seen, ...]]):
    def __init__(self, machine: Machine, store: Store) -> None:
        super().__init__(machine, machine.observations.of_store(store))
        self._size = store.size
        self._type = type_of(store)
        self._has_copies = bool(self._type.kind and self._type.kind.has_copies)

    def _decode(self, seen: _Emitted) -> tuple[Seen, ...]:
        values: list[Seen] = [None] * self._size
        for _, (owner, _, value) in seen:
            values[owner] = _alike(self._type, value + 0) if self._has_copies else value + 0  # True stands for 1
        return tuple(values)


class _OpenReader:
    """Reads a variable that everyone sees just as it is stored, without asking about each cell of a large board."""

    def __init__(self, machine: Machine, variable: Variable) -> None:
        self._part, self._decode = machine.stored(variable)
        self._last: tuple[Record | None, tuple[Seen, ...]] = None, ()

    def read(self, record: Record, seat: int | None) -> tuple[Seen, ...]:
        stored, last = record[self._part], self._last
        if last[0] != stored:
            last = self._last = stored, self._decode(stored)
        return last[1]


class _PlaceReader(_SectionReader[tuple[Seen, ...]]):
    def __init__(self, machine: Machine, holder: Holder) -> None:
        super().__init__(machine, machine.observations.of_store(holder))
        self._size = holder.size
        self._copies = holder.kind.first_copies
        self._is_pile = holder.shape == "pile"
        self._unordered = lru_cache(_REMEMBERED_CONTENTS)(self._held_in_no_order)

    def _decode(self, seen: _Emitted) -> tuple[Seen, ...]:
        counts: dict[int, int] = {}
        contents: dict[int, int] = {}
        orders: dict[int, list[int]] = {}
        for number, (owner, _, value) in seen:
            aspect = self._observables[number].aspect
            if aspect is Aspect.CONTENTS:
                contents[owner] = value
            elif aspect is Aspect.ORDER:
                orders.setdefault(owner, []).append(value)
            else:
                counts[owner] = value + 0
        return tuple(
            [
                self._held(contents[owner], orders.get(owner)) if owner in contents else Held(counts.get(owner), None)
                for owner in range(self._size)
            ]
        )

    def _held_in_no_order(self, contents: int) -> Held:
        loose = sorted([self._copies[one] for one in members(contents)])
        return Held(len(loose), tuple(loose), len(loose) if self._is_pile else 0)

    def _held(self, contents: int, downwards: list[int] | None) -> Held:
        if not downwards:
            return self._unordered(contents)
        copies = self._copies
        buried = downwards[::-1].index(NONE) if NONE in downwards else 0
        upwards = [one for one in reversed(downwards) if one != NONE]
        loose = sorted([copies[one] for one in members(contents - set_of(upwards))])
        ordered = [copies[one] for one in upwards]
        components = (*ordered[:buried], *loose, *ordered[buried:])
        return Held(len(components), components, len(loose), buried)


class _PauseReader(_SectionReader[_Pause]):
    def __init__(self, machine: Machine, pause: int) -> None:
        super().__init__(machine, machine.observations.of_pause(pause))
        node = machine.program.pauses[pause]
        self._floor = machine.program.floor
        self._prompt = node.exit.prompt if node and isinstance(node.exit, Offer) else ()

    def _decode(self, seen: _Emitted) -> _Pause:
        actor = None
        moment = list[Any]()
        named = list[tuple[str, str]]()
        fillings: list[str] | None = None
        for number, (_, _, value) in seen:
            observable = self._observables[number]
            aspect, key = observable.aspect, observable.key
            if aspect is Aspect.ACTOR:
                actor = int(value)
            elif aspect is Aspect.MOMENT:
                moment += key
            elif aspect is Aspect.PROMPT:
                fillings = [veiled(blank.type) for blank in blanks(self._prompt)]
            elif observable.value and (word := name_value(observable.value.type, int(value), self._floor)):
                if aspect is Aspect.BLANK and fillings:
                    fillings[key] = word
                elif key:
                    named.append((key, word))
                else:
                    moment.append(word)
        prompt = "" if fillings is None else worded(self._prompt, iter(fillings))
        return _Pause(actor, tuple(moment), tuple(sorted(named)), prompt)


def _reader(machine: Machine, store: Store) -> _PlaceReader | _OpenReader | _ValueReader:
    if isinstance(store, Holder):
        return _PlaceReader(machine, store)
    type = type_of(store)
    is_as_stored = type.form is not Form.NUMBERS and not (type.kind and type.kind.has_copies)
    if isinstance(store, Variable) and not store.seen_by and is_as_stored:
        return _OpenReader(machine, store)
    return _ValueReader(machine, store)


class Viewer:
    def __init__(self, machine: Machine, game: object) -> None:
        """`game` has this as its `viewer`, and is pickled in its place."""
        self._game = game
        self.machine = machine
        self.graph = machine.graph
        self.stores = self.graph.stores
        self.positions = {store: position for position, store in enumerate(self.stores)}
        self.secrecy = machine.observations.secrecy
        self.withholds = any(tell.part for tell in machine.program.tells)
        self._readers = [_reader(machine, store).read for store in self.stores]
        self.comes_into_sight = cache(self.secrecy.comes_into_sight)
        self.audience = cache(self._audience)
        self._at_pause = cache(partial(_PauseReader, machine))

    def __reduce__(self) -> tuple[Any, ...]:
        """So a pickled view holds the rules and what was seen, and nothing of any other position."""
        return getattr, (self._game, "viewer")

    def view(self, record: Record, seat: int | None) -> View:
        position = self.machine.position_for(seat, record)
        stores = tuple([read(position, seat) for read in self._readers])
        actor, moment, locals_, prompt = self._at_pause(record[PAUSE]).read(record, seat)
        return View(seat, actor, moment, stores, locals_, "" if seat is None else prompt, self)

    def _audience(self, expr: Expr, *picked: Local) -> Expr | None:
        """Who can work out an expression, where some picks are only supposed, and so are no secret."""
        audience = self.secrecy.audience(expr)
        companions = self.graph.audiences
        for local in (local for local in picked if local in companions):
            audience = audience and audience.substitute(companions[local], self.secrecy.everyone)
        return audience

    def words(self, text: Text, values: Iterable[int], audiences: Iterable[int], seat: int) -> str:
        """A text as one seat reads it. Chance keeps no secrets."""
        fillings = (
            name_value(blank.type, value, self.machine.program.floor)
            if seat == CHANCE or audience >> seat & 1
            else veiled(blank.type)
            for blank, value, audience in zip(blanks(text), values, audiences, strict=False)
        )
        return worded(text, fillings).strip()


def _alike(type: Type, value: int) -> int:
    """Copies look alike, so the first of each name stand for those that are really there."""
    kind = type.kind
    if kind is None or not kind.has_copies or value == NONE:
        return value
    if type.form is Form.THING:
        return kind.first_copies[value]
    held = Counter(kind.first_copies[one] for one in members(value))
    return set_of(first + further for first, count in held.items() for further in range(count))
