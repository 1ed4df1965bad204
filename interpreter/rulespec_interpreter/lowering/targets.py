"""Lowers a game again, so that each step also says how far it came from a target: a fault, or a guard on the way."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from functools import partial, reduce

from rulespec_interpreter.graph.expressions import SCOPES, YES, Expr, Op, test
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import (
    Action,
    Assign,
    Branch,
    Change,
    Effect,
    Ending,
    Fail,
    Node,
    Offer,
    Tell,
    can_be_made,
    inputs,
)
from rulespec_interpreter.lowered import (
    Emit,
    Goto,
    If,
    Pause,
    Program,
    Put,
    Raise,
    Register,
    Statement,
    Value,
    with_bodies,
)
from rulespec_interpreter.lowering.code import Code, lift
from rulespec_interpreter.lowering.distances import TILT_BITS, Distances, ways_to_hold
from rulespec_interpreter.lowering.flow import Lowering
from rulespec_interpreter.lowering.position_copies import is_apart

TARGET_ARGUMENT, TILTS_ARGUMENT = range(2)
_MOST_TARGETS = 400
_GUARD_PARTS = 6000  # of all the guards together, which keeps compiling short
_LARGEST_GUARD = 300
_DEEPEST_GUARDS = 3
# The checks that compare amounts. Being near to any other means nothing.
_AMOUNTS = frozenset(
    {
        Trouble.OUT_OF_RANGE,
        Trouble.SET_MEMBER,
        Trouble.DIVISION_BY_ZERO,
        Trouble.FULL,
        Trouble.EMPTY_SET,
        Trouble.NO_ENTRY,
        Trouble.BAD_ODDS,
        Trouble.NEGATIVE_COUNT,
        Trouble.TOO_DEEP,
        Trouble.NO_CHOICE,
    }
)

Reached = Action | Ending | tuple[Branch, bool]
Target = FaultSite | None  # the fault that it leads to, or None for a guard, behind which anything may lie


def lower_with_targets(usual: Lowering, reached: Collection[Reached]) -> tuple[Program, list[Target]]:
    """The program emits the distance to the target that an argument numbers. What is `reached` is no target."""
    lowering = _TargetLowering(usual, {_key_of(one) for one in reached})
    return lowering.program, list(lowering.targets)


def _key_of(part: Reached) -> Hashable:
    """A rule is written out wherever it is called, and all its copies are one target."""
    return (part[0].at, part[1]) if isinstance(part, tuple) else (part.at, part.name)


class _TargetLowering(Lowering):
    def __init__(self, usual: Lowering, reached: set[Hashable]) -> None:
        self.targets: list[Target] = []
        self._numbers: dict[Hashable, int] = {}
        self._reached = reached
        self._parts_left = _GUARD_PARTS
        super().__init__(usual.graph, usual.liveness, usual.values.ranges, usual.equal_copies)
        blocks = self.program.blocks
        blocks[:] = [
            block if number == self._audit else self._measuring_checks(block) for number, block in enumerate(blocks)
        ]
        if self.graph.invariants:
            self._measure_invariants()

    def _measure(self, code: Code, key: Hashable, site: FaultSite | None, distance: Callable[[], Value]) -> None:
        if key not in self._numbers:
            self._numbers[key] = len(self.targets)
            self.targets.append(site)
        target = code.op("argument", (), 0, _MOST_TARGETS, data=TARGET_ARGUMENT)
        with code.when(code.op("eq", (target, lift(self._numbers[key])), 0, 1)):
            code.emit(Emit(0, (distance(),)))

    def _distance(self, condition: Expr, wanted: bool) -> Value:
        tilts = self.code.op("argument", (), 0, (1 << TILT_BITS) - 1, data=TILTS_ARGUMENT)
        return Distances(self.values, tilts).to(condition, wanted)

    def _measure_guard(self, key: Hashable, site: FaultSite | None, condition: Expr, wanted: bool) -> None:
        is_affordable = condition.parts <= min(_LARGEST_GUARD, self._parts_left) and len(self.targets) < _MOST_TARGETS
        if is_affordable and not condition.is_fixed and key not in self._reached:
            self._parts_left -= condition.parts
            self._measure(self.code, key, site, partial(self._distance, condition, wanted))

    def _effects_of(self, node: Node) -> None:
        super()._effects_of(node)
        with self.copies.source_of(node):
            for branch, wanted, guard in _guards_from(node, _DEEPEST_GUARDS):
                arm = (branch.then if wanted else branch.otherwise).exit
                if isinstance(arm, Fail):
                    self._measure_guard((arm.site, wanted), arm.site, guard, True)
                elif branch.at:
                    self._measure_guard(_key_of((branch, wanted)), None, guard, True)

    def _effect(self, effect: Effect) -> None:
        for expr in inputs(effect) if isinstance(effect, Assign | Change) else ():
            for conditional in _conditionals(expr):
                for wanted in (True, False):
                    self._measure_guard((conditional.at, wanted), None, conditional.args[0], wanted)
        super()._effect(effect)

    def _resume(self, node: Node) -> None:
        offer = node.exit
        assert isinstance(offer, Offer)
        self.code.put(self.values.rounds, 0)
        with self.copies.source_of(node):
            for action in offer.actions if offer.actor else ():
                if action.last_resort:
                    continue
                if (is_open := _is_open(action)) is not None:
                    self._measure_guard(_key_of(action), None, is_open, True)
            if offer.actor and (has_a_choice := _has_a_choice(offer)):
                site = FaultSite(Trouble.NO_CHOICE, offer.at, offer.name)
                self._measure_guard((site, False), site, has_a_choice, False)
        super()._resume(node)

    def _measuring_checks(self, body: list[Statement]) -> list[Statement]:
        """The body, with the distance to each check of an amount put before it."""
        measuring: list[Statement] = []
        for statement in body:
            match statement:
                case If(check, [Raise(fault)]) if (site := self.program.faults[fault]).trouble in _AMOUNTS:
                    code = Code([])
                    for way, distance in enumerate(ways_to_hold(code, check, site.trouble is Trouble.EMPTY_SET)):
                        self._measure(code, (site, "check", way), site, partial(lift, distance))
                    measuring += [*code.body, statement]
                case _:
                    measuring.append(with_bodies(statement, self._measuring_checks))
        return measuring

    def _measure_invariants(self) -> None:
        """At the end of every step, so that a deal can be steered card by card. A fault only ends the measuring."""
        code = self.code
        blocks = self.program.blocks
        is_audited = Register("is audited", 0, 1)
        last_blocks = (self._audit, self._readings)
        measuring, leaving = self._new_block(), self._new_block()

        def detoured(body: list[Statement]) -> list[Statement]:
            changed: list[Statement] = []
            for statement in body:
                if isinstance(statement, Pause) or (isinstance(statement, Goto) and statement.block in last_blocks):
                    goes_to_audit = isinstance(statement, Goto) and statement.block == self._audit
                    changed += [Put(is_audited, lift(0), lift(goes_to_audit)), Goto(measuring)]
                else:
                    changed.append(with_bodies(statement, detoured))
            return changed

        def forgiving(body: list[Statement]) -> list[Statement]:
            return [Goto(leaving) if isinstance(one, Raise) else with_bodies(one, forgiving) for one in body]

        blocks[:] = [block if number in last_blocks else detoured(block) for number, block in enumerate(blocks)]
        self.values.moment += 1
        with code.aside() as body:
            for invariant in self.graph.invariants:
                site = FaultSite(Trouble.INVARIANT, invariant.at, invariant.name)
                self._measure(code, site, site, partial(self._distance, invariant.holds, False))
        blocks[measuring] = [*forgiving(body), Goto(leaving)]
        assert self._audit is not None
        with code.aside() as blocks[leaving]:
            code.branch(code.load(is_audited), [Goto(self._audit)], [])
            self._pause(None)


def _guards_from(node: Node, depth: int) -> Iterator[tuple[Branch, bool, Expr]]:
    """Each arm of its branch, and of those that follow with nothing changed, with all that must hold to take it."""
    branch = node.exit
    if not isinstance(branch, Branch) or not depth or branch.condition.parts > _LARGEST_GUARD:
        return
    for wanted, arm in ((True, branch.then), (False, branch.otherwise)):
        guard = branch.condition if wanted else test(Op.NOT, branch.condition)
        yield branch, wanted, guard
        if branch.at and not is_apart(node) and all(isinstance(effect, Tell) for effect in arm.effects):
            for inner, answer, more in _guards_from(arm, depth - 1):
                yield inner, answer, test(Op.AND, guard, more)


def _is_open(action: Action) -> Expr | None:
    can_pick = can_be_made(action.picks)
    return reduce(partial(test, Op.AND), [*action.conditions, can_pick]) if can_pick else None


def _has_a_choice(offer: Offer) -> Expr | None:
    """None where there is sure to be one, or it cannot be said."""
    each = [_is_open(action) for action in offer.actions]
    known = [is_open for is_open in each if is_open is not None and is_open is not YES]
    return reduce(partial(test, Op.OR), known) if known and len(known) == len(each) else None


def _conditionals(expr: Expr) -> Iterator[Expr]:
    """The `if` expressions that are worked out whenever the whole is."""
    if expr.op is Op.IF and expr.at.file:
        yield expr
    if expr.op not in (Op.BEFORE, Op.AFTER):
        for arg in expr.args[:1] if expr.op in SCOPES or expr.op in (Op.IF, Op.AND, Op.OR) else expr.args:
            yield from _conditionals(arg)
