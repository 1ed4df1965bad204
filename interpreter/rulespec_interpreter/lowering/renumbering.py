"""Renumbers the copies of each sort by where they lie and what holds them, so that equal positions are equal states.

A list of states does so at every pause. Play does so only where the meaning of a ticket depends on it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from rulespec_interpreter.analysis.liveness import Liveness
from rulespec_interpreter.graph.expressions import Local, as_set, use
from rulespec_interpreter.graph.nodes import Node
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import NONE, Kind, Type
from rulespec_interpreter.lowered import Extra, Register, Value
from rulespec_interpreter.lowering.code import Code, lift
from rulespec_interpreter.lowering.copies import held_alike, held_by
from rulespec_interpreter.lowering.equal_copies import Renumbering
from rulespec_interpreter.lowering.position_copies import PositionCopies
from rulespec_interpreter.lowering.values import Values

_Rewrite = Callable[[Type, Value], Value]


def is_required(values: Values, kind: Kind, plan: Renumbering, node: Node) -> Value:
    code = values.code
    if node in plan.always_at or node not in plan.if_held_in:
        return lift(node in plan.always_at)
    if not kind.holders:
        return lift(1)
    on_offer = code.variable(0, 0, kind.everything)
    held = code.variable(0, 0, kind.everything)
    for holder in dict.fromkeys(plan.if_held_in[node]):
        with code.counting(holder.size) as owner:
            contents = values.storage.components[kind].contents(code.add(owner, holder.first_place))
            code.put(on_offer, code.union(code.load(on_offer), contents))
    for one in held_by(values, [*plan.locals[node], *plan.variables]):
        code.put(held, code.union(code.load(held), one))
    return code.any(code.both(code.load(held), code.load(on_offer)))


def _sort_of(code: Code, kind: Kind, copy: Value) -> Value:
    return code.table([sort for sort in kind.sorts for _ in range(sort.bit_count())], copy)


def lowest_alike(code: Code, type: Type, value: Value) -> Value:
    """Where any copies of their sorts would do, the first stand for them."""
    kind = type.of
    if not type.is_set:
        return code.table([NONE, *kind.first_copies], code.add(value, 1))
    result = code.variable(0, 0, kind.everything)
    with code.each(value) as copy:
        sort = _sort_of(code, kind, copy)
        code.put(result, code.union(code.load(result), code.bit(code.lowest(code.without(sort, code.load(result))))))
    return code.load(result)


class Renumberer:
    """Of one kind, at whichever pause the state has come to."""

    def __init__(
        self, values: Values, kind: Kind, plan: Renumbering, live: Liveness, pauses: Sequence[Node | None], pause: Value
    ) -> None:
        self._values = values
        self._code = values.code
        self._storage = values.storage
        self._kind = kind
        self._plan = plan
        self._pauses = pauses
        self._pause = pause
        self._components = values.storage.components.get(kind)
        self._copies = sum(sort for sort in kind.sorts if sort.bit_count() > 1)
        self._numbers = Register("new numbers", 0, kind.size - 1, size=kind.size)
        self._next = Register("next numbers", 0, kind.size, size=kind.size)  # by the first copy of each sort
        self._changed = self._code.variable(0, 0, kind.everything)
        self._variables = [one for one in self._storage.variables if self._is_ours(one.type)]
        self._locals = [local for local in live.kept if self._is_ours(local.type)]
        self._live = live.live

    def _is_ours(self, type: Type) -> bool:
        return type.is_component and type.kind is self._kind

    def emit(self, position_copies: PositionCopies) -> None:
        code = self._code
        self._find_numbers()
        with code.when(code.any(code.load(self._changed))):
            self._renumber_state(lambda register: True)
            with code.only(Extra.INVARIANTS), position_copies.reading(self._storage.previous):
                self._renumber_state(self._storage.previous.__contains__)
            for local in self._locals:
                self._rewrite_local(local, self._is_at(local, self._plan.locals), self._renumbered)
        for variable in self._variables:
            if variable not in self._plan.variables:
                self._rewrite_variable(variable, partial(lowest_alike, code))
        for local in self._locals:
            is_inexact = code.without(self._is_at(local, self._live), self._is_at(local, self._plan.locals))
            self._rewrite_local(local, is_inexact, partial(lowest_alike, code))

    def _is_at(self, local: Local, by_pause: dict[Node, list[Local]]) -> Value:
        found = [int(node is not None and local in by_pause.get(node, ())) for node in self._pauses]
        return self._code.table(found + [0] * (self._pause.hi + 1 - len(found)), self._pause)

    def _held(self) -> Iterator[Value]:
        for local in self._locals:
            # The register of a dead local holds 0, which is no copy.
            value = self._values.value(as_set(use(local)))
            yield self._code.select(self._is_at(local, self._plan.locals), value, 0)
        yield from held_by(self._values, self._plan.variables)

    def _find_numbers(self) -> None:
        code, components = self._code, self._components
        all_held = code.variable(0, 0, self._kind.everything)
        for held in self._held():
            code.put(all_held, code.union(code.load(all_held), held))
        copies = self._begin_sorts(code.union(code.load(all_held), self._out_of_order()))
        if components is None:
            self._number_loose(copies, code.load(all_held))
            return
        with code.when(code.any(copies)), code.each(components.used_places()) as place:
            loose = code.without(code.both(components.contents(place), copies), components.ordered(place))
            self._number_loose(loose, code.load(all_held))
            if components.piles:
                with components.downward(components.head(place)) as copy, code.when(code.has(copies, copy)):
                    self._number(copy)

    def _out_of_order(self) -> Value:
        """A copy of each sort whose numbers do not rise from place to place, or that has any in order in a pile."""
        code = self._code
        components = self._components
        kind = self._kind
        if components is None:
            return lift(0)
        found = code.variable(0, 0, kind.everything)
        so_far = code.variable(0, 0, kind.everything)
        followers = sum(sort & sort - 1 for sort in kind.sorts)
        with code.each(components.used_places()) as place:
            passed = code.union(code.load(so_far), components.contents(place))
            code.put(so_far, passed)
            ahead = code.without(code.both(passed, followers), code.shift(passed, 1, kind.everything))
            code.put(found, code.union_of([code.load(found), ahead, components.ordered(place)]))
        return code.load(found)

    def _begin_sorts(self, some: Value) -> Value:
        """Gives all the copies of these, each sort to be numbered from its first."""
        code, kind = self._code, self._kind
        copies = code.variable(0, 0, kind.everything)
        with code.loop():
            waiting = code.without(code.both(some, self._copies), code.load(copies))
            code.leave_if(code.eq(waiting, 0))
            sort = _sort_of(code, kind, code.lowest(waiting))
            code.put(self._next, code.lowest(sort), code.lowest(sort))
            code.put(copies, code.union(code.load(copies), sort))
        return code.load(copies)

    def _number_loose(self, loose: Value, all_held: Value) -> None:
        code = self._code
        if self._locals or self._plan.variables:
            waiting = code.variable(code.both(loose, all_held), 0, loose.mask)
            with code.loop():
                code.leave_if(code.eq(code.load(waiting), 0))
                group = held_alike(code, code.load(waiting), self._held())
                code.put(waiting, code.without(code.load(waiting), group))
                with code.each(group) as copy:
                    self._number(copy)
        with code.each(code.without(loose, all_held)) as copy:
            self._number(copy)

    def _number(self, copy: Value) -> None:
        code = self._code
        sort = code.table(self._kind.first_copies, copy)
        number = code.known(code.load(self._next, sort), 0, self._kind.size - 1)
        code.put(self._next, code.add(number, 1), sort)
        with code.when(code.ne(number, copy)):
            code.put(self._numbers, number, copy)
            code.put(self._changed, code.union(code.load(self._changed), code.bit(copy)))

    def _renumbered(self, type: Type, value: Value) -> Value:
        code = self._code
        changed = self._code.load(self._changed)
        if not type.is_set:
            result = code.variable(value, min(value.lo, 0), self._kind.size - 1)
            with code.when(code.has(changed, value)):
                code.put(result, code.load(self._numbers, code.known(value, 0, self._kind.size - 1)))
            return code.load(result)
        result = code.variable(code.without(value, changed), 0, self._kind.everything)
        with code.each(code.both(value, changed)) as copy:
            code.put(result, code.union(code.load(result), code.bit(code.load(self._numbers, copy))))
        return code.load(result)

    def _rewrite_local(self, local: Local, condition: Value, rewrite: _Rewrite) -> None:
        if condition.hi:
            with self._code.when(condition):
                self._values.assign(local, rewrite(local.type, self._values.value(use(local))))

    def _rewrite_variable(self, variable: Variable, rewrite: _Rewrite) -> None:
        stored = self._storage.variables[variable]
        with self._code.counting(variable.size) as owner:
            stored.write(owner, rewrite(variable.type, stored.read(owner)))

    def _renumber_state(self, is_there: Callable[[Register], bool]) -> None:
        """Of the position, or of the part of it that `before` has kept."""
        code, components = self._code, self._components
        for variable in self._plan.variables:
            if all(map(is_there, self._storage.registers_of[variable])):
                self._rewrite_variable(variable, self._renumbered)
        for register, type in components.holding_components() if components else ():
            if is_there(register):
                with code.counting(register.size) as index:
                    code.put(register, self._renumbered(type, code.load(register, index)), index)
        for register in filter(is_there, components.by_component() if components else ()):
            old = Register("old entries", register.lo, register.hi, register.size)
            with code.each(code.load(self._changed)) as copy:
                code.put(old, code.load(register, copy), copy)
            with code.each(code.load(self._changed)) as copy:
                code.put(register, code.load(old, copy), code.load(self._numbers, copy))
