"""Encodes one seat's observations as a list of words and a digest, for native code.

Two histories give a seat the same words just if it cannot tell them apart. A value is a set of bits, so that a search
can see how a guess differs from what was observed.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b

from rulespec_interpreter.graph.expressions import Expr
from rulespec_interpreter.graph.nodes import Action, Tone, blanks, wording
from rulespec_interpreter.graph.stores import Holder, Variable
from rulespec_interpreter.graph.things import NONE, Form, Type, thing
from rulespec_interpreter.lowered import (
    HASH_BITS,
    HEADING,
    Channel,
    Emit,
    Extra,
    If,
    Only,
    Program,
    Statement,
    Value,
    with_bodies,
)
from rulespec_interpreter.lowering.code import WORD_BITS, Operand, lift
from rulespec_interpreter.lowering.flow import Lowering
from rulespec_interpreter.lowering.observations import ObservationLowering
from rulespec_interpreter.lowering.position_copies import owner_of_position
from rulespec_interpreter.lowering.variable_layouts import Sparse
from rulespec_interpreter.secrecy.audiences import can_hide
from rulespec_interpreter.secrecy.observations import Aspect, Section, Telling, unpack

NO_LISTENER = -1  # as the listener: nothing is noted


def _heading(*parts: object) -> int:
    digest = blake2b(repr(parts).encode(), digest_size=HASH_BITS // 8).digest()
    return HEADING << HASH_BITS | int.from_bytes(digest, "little")


class ObservationWords:
    """The listener is the argument of all this code."""

    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._graph = lowering.graph
        self._code = lowering.code
        self._observer = ObservationLowering(lowering)
        self._secrecy = self._observer.observations.secrecy
        self._has_secrets = self._graph.has_secrets
        self._numbers = self._graph.action_numbers()
        self._actions = {action.label: action for offer in self._graph.offers() for action in offer.actions}
        self._keys = list(dict.fromkeys(key for tell in lowering.program.tells for key in tell.keys if key))

    # Steps

    def program(self) -> Program:
        """The game, with each telling as the words that the listener gets."""
        program = self._lowering.program
        return replace(program, blocks=[self._listening(block) for block in program.blocks])

    def _listening(self, body: list[Statement]) -> list[Statement]:
        code = self._code
        with code.aside() as rewritten:
            for statement in body:
                if isinstance(statement, If):
                    rewritten.append(with_bodies(statement, self._listening))
                elif isinstance(statement, Only) and statement.extra is Extra.NARRATION:
                    *workings, emitted = statement.body
                    assert isinstance(emitted, Emit)
                    tell = self._lowering.program.tells[emitted.tell]
                    with code.when(code.le(0, self._listener(NO_LISTENER))):
                        code.body += workings
                        self._hear(unpack(tell, len(blanks(tell.text)), emitted.values, lift(NONE)))
                else:
                    rewritten.append(statement)
        return rewritten

    def _hear(self, told: Telling[Value]) -> None:
        code = self._code
        tell = told.tell
        action = self._actions.get(told.tell)
        if action:
            self._emit(Channel.ACTION, self._numbers[action.at, action.name])
        if not self._has_secrets:
            return
        if tell.tone is Tone.RELEASE:
            self._emit(Channel.RELEASE, 0)
            return
        if action:
            self._note_the_truth(action, told)
        notices = self._among(told.noticed_by)
        if tell.tone is Tone.MOVE:
            # A move is listed only where it unveils what a text names. Otherwise the view tells what came of it.
            # The words give the components whole, where a story gives only what the text says of them.
            if not any(self._secrecy.comes_into_sight(key, blanks(tell.text)[0]) for key in self._keys):
                return
            notices = code.both(notices, code.any(told.values[0]))
        at_once = self._among(told.at_once)
        with code.when(code.both(notices, at_once)):
            self._note_telling(told, Channel.WORD)
        with code.when(code.without(notices, at_once)):
            self._note_telling(told, Channel.WITHHELD)

    def _note_the_truth(self, action: Action, label: Telling[Value]) -> None:
        for pick, value in zip(action.picks, label.picks, strict=True):
            for bits, names_it in self._words(pick.local.type, value):
                if names_it:
                    self._emit(Channel.PICKED, bits)
        audiences = [label.understood_by, label.at_once, *label.audiences]
        self._emit(Channel.WAS_HIDDEN, self._code.union_of(self._code.negate(self._among(one)) for one in audiences))

    def _note_telling(self, told: Telling[Value], channel: Channel) -> None:
        code = self._code
        tell = told.tell
        action = self._actions.get(told.tell)
        understands = self._among(told.understood_by)
        if tell.tone is Tone.CHOICE:
            with code.when(code.negate(understands)):
                self._emit(channel, code.add(told.subject, _heading("in secret")))
        if action and action.story:
            return  # which is told in place of the label
        with code.when(understands):
            self._emit(channel, _heading(tell.tone.value, wording(tell.text)))
            if tell.subject:
                self._list(tell.subject.type, told.subject, channel)
            for blank, value, audience in zip(blanks(tell.text), told.values, told.audiences, strict=True):
                self._note_blank(blank, value, self._among(audience), channel)

    def _note_blank(self, blank: Expr, value: Value, is_known: Value, channel: Channel) -> None:
        code = self._code
        type = blank.type
        with code.when(is_known):
            self._emit(channel, _heading(type.form.name, type.kind and type.kind.name))
            self._list(type, value, channel, reveals=type.is_component and channel is Channel.WORD)
        with code.when(code.negate(is_known)):
            size = code.count(value) if self._secrecy.shows_its_size(blank) else 0
            self._emit(channel, code.add(size, _heading("hidden")))

    # Positions

    def view(self) -> list[Statement]:
        """Code for what the listener sees. What can be hidden is listed as words; all of it is in the digest."""
        code, lowering = self._code, self._lowering
        with lowering.values.asking() as body:
            pause = code.load(lowering.program.pause)
            sees_the_start = code.union_of(
                code.both(code.eq(pause, number), code.ne(self._listener(), owner))
                for number, node in enumerate(lowering.program.pauses)
                if (owner := owner_of_position(node)) is not None
            )
            with code.when(sees_the_start), lowering.copies.reading(lowering.copies.start):
                self._see_stores()
            with code.when(code.negate(sees_the_start)):
                self._see_stores()
            for number in range(len(lowering.program.pauses)):
                with code.when(code.eq(pause, number)):
                    self._see_pause(self._observer.observations.of_pause(number))
        return body

    def _see_stores(self) -> None:
        for store in self._graph.stores:
            stored = self._lowering.storage.variables[store] if isinstance(store, Variable) else None
            if isinstance(store, Variable) and isinstance(stored, Sparse) and not store.seen_by:
                self._see_map(store, stored)
                continue
            section = self._observer.observations.of_store(store)
            may_differ = store.seen_by or (isinstance(store, Holder) and can_hide(store.kind))
            for number, owner, _, value in self._observer.seen_by(self._code.bit(self._listener()), section):
                observable = section.observables[number]
                assert observable.value
                type = observable.value.type
                if observable.aspect is Aspect.ORDER:
                    type = thing(type.of)
                elif observable.audience:
                    self._emit(Channel.DIGEST, self._code.add(owner, _heading(store.title, number)))
                self._digest(type, value)
                if may_differ and observable.aspect in (Aspect.VALUE, Aspect.CONTENTS):
                    self._list(type, value, Channel.WORD)

    def _see_map(self, variable: Variable, stored: Sparse) -> None:
        """Nearly all of an endless map is empty."""
        with self._code.each(stored.filled_owners()) as cell:
            self._emit(Channel.DIGEST, self._code.add(cell, _heading(variable.title)))
            self._digest(variable.type, stored.read(cell))

    def _see_pause(self, section: Section) -> None:
        for number, _, _, value in self._observer.seen_by(self._code.bit(self._listener()), section):
            observable = section.observables[number]
            if observable.key is not None:
                self._emit(Channel.DIGEST, _heading(observable.aspect.name, observable.key))
            if observable.value:
                self._digest(observable.value.type, value)

    # Values

    def _listener(self, lowest: int = 0) -> Value:
        return self._code.op("argument", (), lowest, max(self._graph.players.size - 1, 1))

    def _among(self, audience: Value) -> Value:
        everyone = audience.is_const and audience.lo in (NONE, self._graph.players.everything)
        return lift(1) if everyone else self._code.has(audience, self._listener())

    def _emit(self, channel: Channel, value: Operand) -> None:
        self._code.emit(Emit(channel, (lift(value),)))

    def _digest(self, type: Type, value: Value) -> None:
        for _, named in self._by_name(type, value):
            self._emit(Channel.DIGEST, named)

    def _list(self, type: Type, value: Value, channel: Channel, reveals: bool = False) -> None:
        for word, names_it in self._words(type, value):
            self._emit(channel, word)
            if reveals and names_it:
                self._emit(Channel.REVEALED, word)

    def _by_name(self, type: Type, value: Value) -> Iterator[tuple[bool, Value]]:
        """Yields each piece of a value, perhaps inside a loop, and whether it is a set.

        Copies look alike, so all that have one name share a number, and a set of them is given one by one.
        """
        code = self._code
        kind = type.kind
        if kind and kind.has_copies and type.form in (Form.THING, Form.SET):
            numbers = {first: number for number, first in enumerate(dict.fromkeys(kind.first_copies))}
            names = [numbers[first] for first in kind.first_copies]
            if type.is_set:
                with code.each(value) as member:
                    yield False, code.table(names, member)
                yield True, lift(0)
            else:
                yield False, code.table([NONE, *names], code.known(code.add(value, 1), 0, kind.size))
        elif kind and type.is_set:
            for first in range(0, kind.size, WORD_BITS):
                yield True, code.shift(value, -first, (1 << WORD_BITS) - 1)
        else:
            yield type.is_set, value

    def _words(self, type: Type, value: Value) -> Iterator[tuple[Value, bool]]:
        """Yields each word of a value, and whether it is a set of what the value names.

        No word depends on the value's range, which would tell one copy of a rule from another.
        """
        code = self._code
        for is_set, piece in self._by_name(type, value):
            if is_set:
                yield piece, True
                continue
            if type.form is Form.NUMBER:
                piece = code.sub(piece, self._lowering.program.floor)
            yield code.bit(code.mod(piece, lift(WORD_BITS))), True
            lowest = 0 if type.form is Form.NUMBER else NONE
            with code.when(code.union(code.lt(piece, lowest), code.le(lowest + WORD_BITS, piece))):
                yield piece, False
