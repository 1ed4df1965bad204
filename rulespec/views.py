"""What one seat may see of a position. Every screen is made from this, and from the story told to that seat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from interpreter.expressions import Expr, Local, Op, contents, use
from interpreter.graph import Offer, Text, blanks
from interpreter.machine import ACTOR, CHANCE, DRAWN, ENDING, OVER, PAUSE, WINNERS, Machine, Record
from interpreter.secrecy import Secrecy
from interpreter.stores import Fact, Holder, Store, Variable
from interpreter.things import NONE, Form, Kind, Type, members, set_of, thing
from rulespec.errors import UsageError
from rulespec.language.naming import Numerals, name_value, veiled
from rulespec.language.report import did_you_mean
from rulespec.language.wording import worded


class Held(NamedTuple):
    """What is seen of a place: how many components, and which. Either is None if hidden.

    A pile is listed from the bottom up; its first `shuffled` components are in no order. Copies look alike, so
    each stands as the first of its name.
    """

    count: int | None  # type: ignore[assignment]
    components: tuple[int, ...] | None
    shuffled: int = 0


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


class _Reading:
    """What a seat sees of one store. It is worked out again only when a value that it reads has changed."""

    def __init__(self, machine: Machine, secrecy: Secrecy, store: Store) -> None:
        self._store, self._everyone = store, secrecy.everyone.data
        about = [Local("", thing(store.owner))] if store.owner else []
        owner = use(about[0]) if about else None
        value, self._under = store.of(owner), None
        if isinstance(store, Holder):
            audiences = [secrecy.onlookers(value, counting) for counting in (False, True)]
            self._what = machine.query([contents(value), Expr(Op.TOP, thing(store.kind), value)], *about)
            if store.shape == "pile":
                component = Local("", thing(store.kind))
                self._under = machine.query([Expr(Op.UNDER, component.type, use(component))], component)
        else:
            audiences, self._what = [store.seen_by.of(owner) if store.seen_by else None], machine.query([value], *about)
        self._who = machine.query([one or secrecy.everyone for one in audiences], *about) if any(audiences) else None
        queries = filter(None, (self._who, self._what, self._under))
        self._inputs = itemgetter(*{slot for query in queries for slot in query.slots} or [PAUSE])
        self._last: dict[int | None, tuple[Any, tuple[Seen, ...]]] = {}

    def __call__(self, record: Record, seat: int | None) -> tuple[Seen, ...]:
        seat = seat if self._who else None
        inputs, last = self._inputs(record), self._last.get(seat)
        if last is None or last[0] != inputs:
            last = self._last[seat] = inputs, self._read(record, seat)
        return last[1]

    def _read(self, record: Record, seat: int | None) -> tuple[Seen, ...]:
        store, owners = self._store, range(self._store.size)
        if isinstance(store, Holder):
            return tuple([self._held(store.kind, record, owner, seat) for owner in owners])
        type = type_of(store)
        if self._who is None and not (type.kind and type.kind.has_copies):
            return tuple(self._what.for_each(record, owners))
        return tuple(
            _alike(type, self._what(record, owner)[0]) if self._sees(record, owner, seat)[0] else None
            for owner in owners
        )

    def _sees(self, record: Record, owner: int, seat: int | None) -> list[bool]:
        """What it holds and, of a place, how much."""
        return [among(one, seat, self._everyone) for one in self._who(record, owner)] if self._who else [True]

    def _held(self, kind: Kind, record: Record, owner: int, seat: int | None) -> Held:
        (held, top), sees, copies = self._what(record, owner), self._sees(record, owner, seat), kind.first_copies
        if not sees[0]:
            return Held(held.bit_count() if sees[1] else None, None)
        ordered: list[int] = []
        while self._under and top != NONE:
            ordered.append(copies[top])
            held, (top,) = held - (1 << top), self._under(record, top)
        loose = sorted([copies[one] for one in members(held)])
        return Held(len(loose) + len(ordered), (*loose, *reversed(ordered)), len(loose) if self._under else 0)


class Viewer:
    def __init__(self, machine: Machine) -> None:
        self.machine, self.graph = machine, machine.graph
        self.stores = self.graph.stores
        self.positions = {store: position for position, store in enumerate(self.stores)}
        self.secrecy, self._has_secrets = Secrecy(self.graph), self.graph.has_secrets
        self.withholds = any(tell.part for tell in machine.program.tells)
        self._readings = [_Reading(machine, self.secrecy, store) for store in self.stores]
        self.comes_into_sight = cache(self.secrecy.comes_into_sight)
        self.audience = cache(self._audience)
        self._at_pause = cache(self._pause_reader)

    def view(self, record: Record, seat: int | None) -> View:
        position = self.machine.position_for(seat, record)
        stores = tuple([reading(position, seat) for reading in self._readings])
        if record[ACTOR] == OVER:
            return View(seat, None, ("over", record[ENDING], record[WINNERS], record[DRAWN]), stores, (), "", self)
        actor, moment, locals_, prompt = self._at_pause(record[PAUSE])(record, seat)
        return View(seat, actor, moment, stores, locals_, prompt, self)

    def _audience(self, expr: Expr, *picked: Local) -> Expr | None:
        """Who can work out an expression, where some picks are only supposed, and so are no secret."""
        audience, companions = self.secrecy.audience(expr), self.graph.audiences
        for local in (local for local in picked if local in companions):
            audience = audience and audience.substitute(companions[local], self.secrecy.everyone)
        return audience

    def _pause_reader(self, pause: int) -> Callable[[Record, int | None], _Pause]:
        node, secrecy, floor = self.machine.program.pauses[pause], self.secrecy, self.machine.program.floor
        assert node and isinstance(node.exit, Offer)
        offer, live = node.exit, self.machine.lowering.liveness.live[node]
        where: tuple[Any, ...] = (pause,)
        own = dict.fromkeys(live, True)
        if self._has_secrets:
            # Which copy of a rule is running, or which rule, can depend on a secret; and so can what it has counted.
            where, own = () if secrecy.is_telltale(offer) else offer.at[1:], secrecy.locals_shown(node, live)
        question = tuple((action.name, *(pick.local.name for pick in action.picks)) for action in offer.actions)
        shown = [*blanks(offer.prompt), *map(use, own)]
        insiders = node.part.together.circle if node.part else offer.circle
        query = self.machine.query(
            [insiders or secrecy.everyone, *shown, *(secrecy.audience(one) or secrecy.everyone for one in shown)]
        )

        def read(record: Record, seat: int | None) -> _Pause:
            (circle, *found), decides = query(record), seat == record[ACTOR]
            if not decides and not among(circle, seat, secrecy.everyone.data):
                return _Pause(None, ("private",), (), "")
            if not decides and node.part:
                return _Pause(node.part.seat, node.part.together.at[1:], (), "")
            words = iter(
                name_value(one.type, value, floor) if among(audience, seat, secrecy.everyone.data) else None
                for one, value, audience in zip(shown, found, found[len(shown) :], strict=False)
            )
            prompt = worded(offer.prompt, (next(words) or veiled(blank.type) for blank in blanks(offer.prompt)))
            known = [
                (local.name, word) for local, word in zip(own, words, strict=True) if word and (decides or own[local])
            ]
            moment = (*(where or (question if decides else ())), *(word for name, word in known if not name))
            named = tuple(sorted(pair for pair in known if pair[0]))
            return _Pause(int(record[ACTOR]), moment, named, prompt if decides else "")

        return read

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
