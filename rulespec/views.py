"""What one seat may see of a position. Every screen is made from this, and from the story told to that seat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from interpreter.expressions import Expr, Local, Op, contents, use
from interpreter.graph import Offer, Text, blanks
from interpreter.machine import ACTOR, CHANCE, DRAWN, ENDING, OVER, PAUSE, WINNERS, Machine, Record
from interpreter.secrecy import Secrecy
from interpreter.stores import Fact, Holder, Store, Variable
from interpreter.things import NONE, Form, Type, members, set_of, thing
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


@dataclass(frozen=True)
class View:
    """Two views are equal if the seat cannot tell the positions apart. `view["player.height"]` reads an entry."""

    seat: int | None
    actor: int | None  # as in a state; also None while others decide in private
    moment: tuple[Any, ...]  # where the rules stand, as far as this seat knows
    stores: tuple[tuple[Seen, ...], ...]  # for each store of the graph, and each of its owners
    locals: tuple[tuple[str, str], ...]  # the named values of the rule in hand
    prompt: str
    viewer: Viewer = field(compare=False, repr=False)

    def seen(self, store: Store) -> tuple[Seen, ...]:
        return self.stores[self.viewer.stores.index(store)]

    def __getitem__(self, title: str) -> Any:
        """An entry of `state` in plain values, with `...` for a secret. One about a kind is a tuple, in its order."""
        stores = {store.title: store for store in self.viewer.stores}
        if title not in stores:
            raise UsageError(f"The game has no `{title}`. {did_you_mean(title, stores, True)}")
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


def type_of(store: Store) -> Type:
    assert isinstance(store, Variable | Fact)
    return store.type if isinstance(store, Variable) else store.value.body.type


def _plain(type: Type, value: int, floor: int) -> Any:
    if type.is_set:
        return frozenset(
            _plain(type.member, bit + (floor if type.form is Form.NUMBERS else 0), 0) for bit in members(value)
        )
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


class Viewer:
    def __init__(self, machine: Machine) -> None:
        self.machine, self.graph = machine, machine.graph
        self.stores = self.graph.stores
        self.secrecy, self._has_secrets = Secrecy(self.graph), self.graph.has_secrets
        self._readers = [self._reader(store) for store in self.stores]
        self.comes_into_sight = cache(self.secrecy.comes_into_sight)
        self._at_pause = cache(self._pause_reader)

    def view(self, record: Record, seat: int | None) -> View:
        everyone = self.graph.players.everything

        def sees(audience: int) -> bool:
            return among(audience, seat, everyone)

        stores = tuple(
            tuple(read(record, owner, sees) for owner in range(store.size))
            for store, read in zip(self.stores, self._readers, strict=True)
        )
        if record[ACTOR] == OVER:
            return View(seat, None, ("over", record[ENDING], record[WINNERS], record[DRAWN]), stores, (), "", self)
        actor, moment, locals_, prompt = self._at_pause(record[PAUSE])(record, seat)
        return View(seat, actor, moment, stores, locals_, prompt, self)

    def _reader(self, store: Store) -> Callable[[Record, int, Callable[[int], bool]], Seen]:
        local = Local("", thing(store.owner)) if store.owner else None
        owner = use(local) if local else None
        if isinstance(store, Holder):
            return self._holder_reader(store, local, store.of(owner))
        seers, value = store.seen_by.of(owner) if store.seen_by else self.secrecy.everyone, store.of(owner)
        who, what, type = self.machine.query([seers], local), self.machine.query([value], local), type_of(store)
        return lambda record, owner, sees: _alike(type, what(record, owner)[0]) if sees(who(record, owner)[0]) else None

    def _holder_reader(
        self, holder: Holder, local: Local | None, place: Expr
    ) -> Callable[[Record, int, Callable[[int], bool]], Seen]:
        secrecy, kind, component = self.secrecy, holder.kind, Local("", thing(holder.kind))
        audiences = [secrecy.onlookers(place, counting) or secrecy.everyone for counting in (False, True)]
        query = self.machine.query([*audiences, contents(place), Expr(Op.TOP, thing(kind), place)], local)
        under = (
            self.machine.query([Expr(Op.UNDER, thing(kind), use(component))], component)
            if holder.shape == "pile"
            else None
        )

        def read(record: Record, owner: int, sees: Callable[[int], bool]) -> Held:
            seers, counters, held, top = query(record, owner)
            if not sees(seers):
                return Held(held.bit_count() if sees(counters) else None, None)
            ordered: list[int] = []
            while under and top != NONE:
                ordered.append(top)
                held, (top,) = held - (1 << top), under(record, top)
            loose = sorted(kind.first_copies[one] for one in members(held))
            listed = (*loose, *(kind.first_copies[one] for one in reversed(ordered)))
            return Held(len(listed), listed, len(loose) if under else 0)

        return read

    def _pause_reader(self, pause: int) -> Callable[[Record, int | None], _Pause]:
        node, secrecy, floor = self.machine.program.pauses[pause], self.secrecy, self.machine.program.floor
        assert node and isinstance(node.exit, Offer)
        offer, live = node.exit, self.machine.lowering.liveness.live[node]
        where: tuple[Any, ...] = (pause,)
        own = dict.fromkeys(live, True)
        if self._has_secrets:
            # Which copy of a rule is running, or which rule, can depend on a secret; and so can what it has counted.
            where, own = () if secrecy.is_telltale(offer) else offer.at[1:], secrecy.locals_shown(offer, live)
        question = tuple((action.name, *(pick.local.name for pick in action.picks)) for action in offer.actions)
        shown = [*blanks(offer.prompt), *map(use, own)]
        query = self.machine.query(
            [offer.circle or secrecy.everyone, *shown, *(secrecy.audience(one) or secrecy.everyone for one in shown)]
        )

        def read(record: Record, seat: int | None) -> _Pause:
            (circle, *found), decides = query(record, 0), seat == record[ACTOR]
            if not decides and not among(circle, seat, secrecy.everyone.data):
                return _Pause(None, ("private",), (), "")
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
