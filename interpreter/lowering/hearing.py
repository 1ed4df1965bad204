"""Lowers what one seat hears of a step and sees of a position to a list of words.

Two histories give a seat the same words just if it cannot tell them apart, by the audiences of `secrecy.py`.
A value is a set of bits, so that a search can see how a guess differs from what was heard.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import IntEnum
from hashlib import blake2b

from interpreter.expressions import Expr, Local, Op, contents, use
from interpreter.graph import Graph, Node, Offer, Tell, Tone, blanks, wording
from interpreter.lowered import Emit, Extra, If, Only, Program, Statement, Value
from interpreter.lowering.code import Operand, lift
from interpreter.lowering.flow import lower
from interpreter.lowering.position_copies import is_apart
from interpreter.secrecy import Secrecy, can_hide
from interpreter.stores import Holder, Store
from interpreter.things import NONE, NUMBER, Form, Type, thing

NO_LISTENER = -1  # as the listener: nothing is noted
HEADING = 0x5EA7  # the top 16 bits of a word that is a hash, and not a set


class Channel(IntEnum):
    WORD = 0  # is added to the list
    GLIMPSE = 1  # is mixed into the digest of the view
    REVEALED = 2  # components that were named to the seat
    ACTION = 3  # the truth about the choice, whoever listens: its action, and its picks
    PICKED = 4
    WAS_HIDDEN = 5  # whether any of that was kept from the seat


def _heading(*parts: object) -> int:
    return HEADING << 48 | int.from_bytes(blake2b(repr(parts).encode(), digest_size=6).digest(), "little")


class Hearing:
    """The listener is the argument of all this code."""

    def __init__(self, graph: Graph) -> None:
        # A lowering of its own, because views add to the machine's, perhaps on another thread.
        self.graph, self.lowering, self.secrecy = graph, lower(graph), Secrecy(graph)
        self.values, self.code = self.lowering.values, self.lowering.code
        self.has_secrets = graph.has_secrets
        self._numbers = graph.action_numbers()
        self._actions = {action.label: action for offer in graph.offers() for action in offer.actions}
        self._keys = [key for tell in self.lowering.program.tells for key in tell.keys if key]

    def program(self) -> Program:
        """The game, with each telling as the words that the listener gets."""
        program = self.lowering.program
        return replace(program, blocks=[self._listening(block) for block in program.blocks])

    def _listening(self, body: list[Statement]) -> list[Statement]:
        with self.code.aside() as rewritten:
            for statement in body:
                if isinstance(statement, If):
                    then, otherwise = map(self._listening, (statement.then, statement.otherwise))
                    rewritten.append(If(statement.condition, then, otherwise))
                elif isinstance(statement, Only) and statement.extra is Extra.NARRATION:
                    *workings, emitted = statement.body
                    assert isinstance(emitted, Emit)
                    with self.code.when(self.code.le(0, self._listener(NO_LISTENER))):
                        self.code.body += workings
                        self._hear(self.lowering.program.tells[emitted.tell], emitted.values)
                else:
                    rewritten.append(statement)
        return rewritten

    def _listener(self, lowest: int = 0) -> Value:
        return self.code.op("argument", (), lowest, max(self.graph.players.size - 1, 1))

    def _emit(self, channel: Channel, value: Operand) -> None:
        self.code.emit(Emit(channel, (lift(value),)))

    def _among(self, audience: Value) -> Value:
        everyone = audience.is_const and audience.lo in (NONE, self.graph.players.everything)
        return lift(1) if everyone else self.code.has(audience, self._listener())

    def _words(self, type: Type, value: Value) -> Iterator[tuple[Value, bool]]:
        """Yields each word of a value, perhaps inside a loop, and whether it is a set of what the value names.

        Copies look alike, so all that have one name share a bit, and a set of them is listed one by one.
        """
        code, kind = self.code, type.kind
        if kind and kind.has_copies and type.form in (Form.THING, Form.SET):
            numbers = {first: number for number, first in enumerate(dict.fromkeys(kind.first_copies))}
            names = [NONE, *(numbers[first] for first in kind.first_copies)]
            if type.is_set:
                with code.each(value) as member:
                    yield from self._words(thing(None), code.table(names[1:], member))
                yield lift(0), False
                return
            value = code.table(names, code.known(code.add(value, 1), 0, kind.size))
        if type.is_set:
            yield value, True
            return
        if type.form is Form.NUMBER:
            value = code.sub(value, self.lowering.program.floor)
        yield code.bit(code.mod(value, lift(64))), True
        if value.hi - value.lo >= 64:
            yield value, False

    def _note(self, type: Type, value: Value, *channels: Channel) -> None:
        for word, names in self._words(type, value):
            for channel in channels:
                if names or channel in (Channel.WORD, Channel.GLIMPSE):
                    self._emit(channel, word)

    def _hear(self, tell: Tell, emitted: tuple[Value, ...]) -> None:
        code, shown, action = self.code, blanks(tell.text), self._actions.get(tell)
        if action:
            self._emit(Channel.ACTION, self._numbers[action.at, action.name])
        if not self.has_secrets or tell.tone is Tone.RELEASE:
            return
        to, subject, heard_by, *rest = emitted[len(shown) :]
        known = [self._among(audience) for audience in rest[: len(tell.audiences)]] or [lift(1)] * len(shown)
        notices, hears = self._among(to), self._among(heard_by)
        if tell.part:
            # What is withheld is not listed later: the view tells what came of it.
            is_own = code.eq(self._listener(), tell.part.seat)
            is_chooser = code.eq(self._listener(), subject) if tell.tone in (Tone.CHOICE, Tone.STORY) else lift(0)
            notices = code.both(notices, code.union(is_own, is_chooser))
        if action:
            for pick, value in zip(action.picks, rest[2 * len(tell.audiences) :], strict=True):
                self._note(pick.local.type, value, Channel.PICKED)
            self._emit(Channel.WAS_HIDDEN, code.union_of(map(code.negate, [notices, hears, *known])))
        if tell.tone is Tone.MOVE:
            # A move is heard of only where it unveils what a text names. Otherwise the view tells what came of it.
            if not any(self.secrecy.comes_into_sight(key, shown[0]) for key in self._keys):
                return
            notices, hears = code.both(hears, code.any(emitted[0])), lift(1)
        with code.when(notices):
            with code.when(code.negate(hears) if tell.tone is Tone.CHOICE else lift(0)):
                self._emit(Channel.WORD, _heading("in secret"))
            with code.when(lift(0) if action and action.story else hears):
                self._emit(Channel.WORD, _heading(tell.tone.value, wording(tell.text)))
                if tell.subject:
                    self._note(tell.subject.type, subject, Channel.WORD)
                for blank, value, is_known in zip(shown, emitted, known, strict=False):
                    with code.when(is_known):
                        self._note(blank.type, value, Channel.WORD, *[Channel.REVEALED] * blank.type.is_component)
                    if self.secrecy.shows_its_size(blank):
                        self._emit(Channel.WORD, code.add(code.count(value), _heading("size")))

    def view(self) -> list[Statement]:
        """Code for what the listener sees. What can be hidden is listed as words; all of it is in the digest."""
        code, program = self.code, self.lowering.program
        with self.values.asking() as body:
            pauses = {node: code.eq(code.load(program.pause), n) for n, node in enumerate(program.pauses) if node}
            sees_the_start = code.union_of(
                code.both(is_here, code.ne(self._listener(), node.part.seat))
                for node, is_here in pauses.items()
                if node.part and is_apart(node)
            )
            with code.when(sees_the_start), self.lowering.copies.reading(self.lowering.copies.start):
                self._see_stores()
            with code.when(code.negate(sees_the_start)):
                self._see_stores()
            for node, is_here in pauses.items():
                with code.when(is_here):
                    self._see_pause(node)
        return body

    def _see_stores(self) -> None:
        for store in self.graph.stores:
            for owner in self._owners(store):
                self._see(store, owner)

    def gauges(self, exprs: list[Expr], for_each_seat: Callable[[Expr], Expr] | None) -> list[Statement]:
        """Code that lists some numbers as they are, and then one more for each seat."""
        with self.values.asking() as body:
            for expr in exprs:
                self._emit(Channel.WORD, self.values.value(expr))
            if for_each_seat:
                local = Local("", thing(self.graph.players))
                with self.code.each(lift(self.graph.players.everything)) as seat, self.values.binding(local, seat):
                    self._emit(Channel.WORD, self.values.value(for_each_seat(use(local))))
        return body

    def _sees(self, audience: Expr | None) -> Value:
        return self._among(self.values.value(audience)) if audience else lift(1)

    def _owners(self, store: Store) -> Iterator[Expr | None]:
        """Yields once, inside a loop over the owners."""
        if store.owner is None:
            yield None
            return
        local = Local("", thing(store.owner))
        with self.code.each(lift(store.owner.everything)) as owner, self.values.binding(local, owner):
            yield use(local)

    def _see(self, store: Store, owner: Expr | None) -> None:
        code, value = self.code, self.values.value
        sees = self._sees(store.seen_by.of(owner) if store.seen_by else None)
        place = store.of(owner) if isinstance(store, Holder) else None
        shown = contents(place) if place else store.of(owner)
        with code.when(sees):
            is_listed = bool(store.seen_by or (place and can_hide(place.type.kind)))
            self._note(shown.type, value(shown), Channel.GLIMPSE, *[Channel.WORD] * is_listed)
            if place and place.data.shape == "pile":
                self._see_order(place)
        with code.when(code.negate(sees)):
            self._emit(Channel.GLIMPSE, _heading("hidden"))
            if place:
                with code.when(self._sees(self.secrecy.onlookers(place, counting=True))):
                    self._emit(Channel.GLIMPSE, value(Expr(Op.COUNT, NUMBER, shown)))

    def _see_pause(self, node: Node) -> None:
        """Which rule is running, and what it has counted, are left out where a secret decided them."""
        code, secrecy, actor = self.code, self.secrecy, self.code.load(self.lowering.program.actor)
        offer, decides = node.exit, code.eq(actor, self._listener())
        assert isinstance(offer, Offer)

        def glimpse(name: str, shown: Expr, is_meant: Value) -> None:
            with code.when(is_meant), code.when(self._sees(secrecy.audience(shown))):
                self._emit(Channel.GLIMPSE, _heading(name))
                self._note(shown.type, self.values.value(shown), Channel.GLIMPSE)

        in_circle = self._sees(offer.circle)
        if node.part:
            with code.when(code.both(code.negate(decides), self._sees(node.part.together.circle))):
                self._emit(Channel.GLIMPSE, _heading(node.part.together.at[1:], node.part.seat))
        with code.when(decides if node.part else code.union(decides, in_circle)):
            self._emit(Channel.GLIMPSE, actor)
            if not secrecy.is_telltale(offer):
                self._emit(Channel.GLIMPSE, _heading(offer.at[1:]))
            with code.when(decides):
                self._emit(Channel.GLIMPSE, _heading([action.name for action in offer.actions], wording(offer.prompt)))
            for blank in blanks(offer.prompt):
                glimpse("", blank, decides)
            shown = secrecy.locals_shown(node, self.lowering.liveness.live[node])
            for local, for_all in sorted(shown.items(), key=lambda pair: pair[0].name):
                glimpse(local.name, use(local), lift(1) if for_all else decides)

    def _see_order(self, pile: Expr) -> None:
        components = self.values.components(pile)
        with components.downward(components.top(self.values.value(pile))) as component:
            self._emit(Channel.GLIMPSE, self.code.table(pile.type.of.first_copies, component))
