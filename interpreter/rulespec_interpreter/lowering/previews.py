"""Lowers a *preview*: one choice, played as far as its player can foresee, and a description of where that leads.

It stops at the next pause, or before the first effect or branch that depends on something hidden from the player.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Protocol

from rulespec_interpreter.graph.expressions import Expr, Local, use
from rulespec_interpreter.graph.nodes import Assign, Call, Effect, End, Exit, Node, Offer, Tell, wording
from rulespec_interpreter.graph.things import NUMBER, thing
from rulespec_interpreter.lowered import (
    ENDED,
    Break,
    Emit,
    Extra,
    Goto,
    If,
    Loop,
    Pause,
    Put,
    Raise,
    Register,
    Statement,
    Value,
    pruned,
)
from rulespec_interpreter.lowering.code import can_fault, lift
from rulespec_interpreter.lowering.flow import Lowering
from rulespec_interpreter.lowering.position_copies import owner_of_position
from rulespec_interpreter.secrecy.audiences import Audience
from rulespec_interpreter.secrecy.foresight import Foresight

# What an `Emit` of a position and a value is for
DESCRIPTION, RESULT = range(2)
# Positions in the result. A choice that picks one of some copies has their sort, counted from 1; any other has 0.
REACH, ACTION, SORT, FIRST_PAYOFF = range(4)
CUT_SHORT, TO_A_PAUSE, TO_THE_END = range(3)  # how far a preview reaches


class Describer(Protocol):
    """Emits the description. *Notes* say what was picked, and count only if the preview is cut short."""

    def outset(self) -> None:
        """Of the position before the choice."""

    def choice(self, choice: Hashable) -> None: ...

    def note(self, name: Hashable, value: Expr) -> None: ...

    def clear_notes(self) -> None: ...

    def site(self, site: Hashable, rule: Hashable) -> None:
        """Where the preview stopped."""

    def local(self, name: Hashable, value: Expr) -> None:
        """Of the pause that it came to."""

    def position(self) -> None: ...


class PreviewLowering(Lowering):
    """Reads the records of a finished lowering. The argument of its code is the `viewer`, whose choice it is."""

    def __init__(self, finished: Lowering, describer: Callable[[PreviewLowering], Describer]) -> None:
        graph = finished.graph
        self.foresight = Foresight(graph)
        self.viewer = Local("", thing(graph.players), bounds=(0, graph.players.size - 1))
        self._describer = describer(self)
        self._offer: Offer | None = None  # that is being resumed
        self._sites = 0
        self._choices: dict[Hashable, int] = {}
        super().__init__(graph, finished.liveness, finished.values.ranges, finished.equal_copies)
        code, program = self.code, self.program
        program.resumes = {pause: block for pause, block in program.resumes.items() if self._is_a_decision(pause)}
        self.outset = self._lower_outset()
        arrived, described = self._last_blocks
        with self.values.asking() as program.blocks[arrived]:
            self._describer.clear_notes()
            code.emit(Goto(described))
        with self.values.asking() as program.blocks[described]:
            self._describer.position()
            code.emit(Pause(ENDED))
        program.blocks = [pruned(body, frozenset([Extra.CACHES]), {}) for body in program.blocks]

    def _is_a_decision(self, pause: int) -> bool:
        node = self.program.pauses[pause]
        return bool(node and isinstance(node.exit, Offer) and node.exit.actor)

    @cached_property
    def _last_blocks(self) -> tuple[int, int]:
        return self._new_block(), self._new_block()

    def _lower_outset(self) -> list[Statement]:
        code, values = self.code, self.values
        with values.asking() as body:
            values.assign(self.viewer, code.op("argument", (), 0, self.graph.players.size - 1))
            for pause, node in enumerate(self.program.pauses):
                owner = owner_of_position(node)
                if owner is not None:  # the position is that player's own, even while another decides
                    is_here = code.eq(code.load(self.program.pause), pause)
                    with code.when(code.both(is_here, code.ne(values.value(use(self.viewer)), owner))):
                        code.emit(Pause(ENDED))
            self._describer.outset()
        return body

    # What the viewer knows

    def is_among(self, audience: Audience) -> Value:
        if audience is None:
            return lift(1)
        return self.code.has(self.values.value(audience), self.values.value(use(self.viewer)))

    @contextmanager
    def attempting(self) -> Iterator[None]:
        """A fault inside only skips the rest."""
        with self.code.aside() as body:
            yield
        if can_fault(body):
            failed = self.code.variable(0, 0, 1)
            body = [Loop([*_breaking_at_faults(body, failed), Break()])]
        self.code.body += body

    def _learn(self, local: Local, audience: Audience) -> None:
        if knowers := self.foresight.knowers.get(local):
            self.values.assign(knowers, self.values.value(audience or self.foresight.everyone))

    # Setting off

    def _resume(self, node: Node) -> None:
        assert isinstance(node.exit, Offer)
        self._offer = node.exit
        live = self.liveness.live[node]
        for local in live:
            self._learn(local, self.foresight.known_at(node, local))
        if node.exit.actor and not self.foresight.is_disguised(node.exit):
            for local in (local for local in live if local.name):
                self._describer.note(local.name, use(local))
        super()._resume(node)

    def _tell(self, tell: Tell, picks: Sequence[Local] = ()) -> None:
        offer = self._offer
        if offer is None or not offer.actor or tell not in (action.label for action in offer.actions):
            return
        choice = offer.action_of(tell).name, wording(tell.text)
        self.code.emit(Emit(RESULT, (lift(ACTION), lift(self._choices.setdefault(choice, len(self._choices))))))
        self.code.emit(Emit(RESULT, (lift(SORT), self._sort_picked(picks))))
        self._describer.choice(choice)
        for local in picks:
            self._learn(local, None)
            self._describer.note((choice, local.name), use(local))
        if self.foresight.is_disguised(offer):
            self.code.emit(Goto(self._last_blocks[1]))

    def _sort_picked(self, picks: Sequence[Local]) -> Value:
        for local in picks:
            if local.type.is_component and not local.type.is_set and local.type.of.has_copies:
                kind = local.type.of
                sorts = [number for number, copies in enumerate(kind.sorts, 1) for _ in range(copies.bit_count())]
                return self.code.table(sorts, self.code.known(self.values.value(use(local)), 0, kind.size - 1))
        return lift(0)

    # Going on

    def _effects_of(self, node: Node) -> None:
        super()._effects_of(node)
        assert node.exit
        self._stop_unless_foreseen(node, node.exit)

    def _effect_of(self, node: Node, effect: Effect) -> None:
        if isinstance(effect, Assign) and effect.local in self.foresight.knowers:
            self._learn(effect.local, self.foresight.foreseeing(node, effect))
        elif not isinstance(effect, Tell) and not self._is_an_audience(effect):
            self._stop_unless_foreseen(node, effect)
        super()._effect_of(node, effect)

    def _is_an_audience(self, effect: Effect) -> bool:
        return isinstance(effect, Assign) and effect.local in self._audiences

    @cached_property
    def _audiences(self) -> set[Local]:
        return set(self.graph.audiences.values())

    def _go_on_after(self, call: Call, node: Node) -> None:
        for local in self.liveness.saved[call]:
            self._learn(local, self.foresight.nobody)
        super()._go_on_after(call, node)

    def _renumber(self, node: Node) -> None:
        """Equal copies are described alike."""

    # Stopping

    def _stop_unless_foreseen(self, node: Node, step: Effect | Exit) -> None:
        audience = self.foresight.foreseeing(node, step)
        if audience is not None:
            self._sites += 1
            with self.code.when(self.code.negate(self.is_among(audience))):
                self._describer.site(("stop", self._sites), "stop")
                self.code.emit(Goto(self._last_blocks[1]))

    def _arrive(self, node: Node) -> None:
        code = self.code
        super()._arrive(node)
        code.body.pop()  # the pause
        stop = node.exit
        if isinstance(stop, End):
            self._describer.site(("end", stop.ending.name), "end")
            self._emit_result()
        else:
            assert isinstance(stop, Offer)
            self._describer.site(("pause", len(self.program.pauses)), tuple(action.name for action in stop.actions))
            code.emit(Emit(RESULT, (lift(REACH), lift(TO_A_PAUSE))))
            if stop.actor:
                self._describer.local("", stop.actor)
            live = self.liveness.live[node]
            for local in (local for local in live if local.name):
                self._describer.local(local.name, use(local))
            counters = (local for local in live if not local.name and local.type == NUMBER)
            for position, local in enumerate(counters):
                self._describer.local((bool(node.draw), position), use(local))
        code.emit(Goto(self._last_blocks[0]))

    def _emit_result(self) -> None:
        code, program = self.code, self.program
        code.emit(Emit(RESULT, (lift(REACH), lift(TO_THE_END))))
        for seat in range(self.graph.players.size):
            has_won, has_drawn = (code.has(code.load(seats), seat) for seats in (program.winners, program.drawn))
            usual = code.select(has_won, 1, code.sub(has_drawn, 1))
            payoff = code.load(program.payoffs[seat]) if program.payoffs else usual
            code.emit(Emit(RESULT, (lift(FIRST_PAYOFF + seat), payoff)))


def _breaking_at_faults(body: list[Statement], failed: Register) -> list[Statement]:
    rewritten: list[Statement] = []
    for statement in body:
        match statement:
            case Raise():
                rewritten += [Put(failed, lift(0), lift(1)), Break()]
            case If(condition, then, otherwise):
                rewritten.append(If(condition, *(_breaking_at_faults(arm, failed) for arm in (then, otherwise))))
            case Loop(inner) if can_fault(inner):
                has_failed = Value("load", (lift(0),), 0, 1, data=failed)
                rewritten += [Loop(_breaking_at_faults(inner, failed)), has_failed, If(has_failed, [Break()], [])]
            case _:
                rewritten.append(statement)
    return rewritten
