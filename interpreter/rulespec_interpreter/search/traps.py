"""Shows that no ending can follow a position, without listing what can: some of the state can never change again.

It gathers all that each store may ever hold from there on, and follows only the rules that this allows.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import product

from rulespec_interpreter.analysis.possibilities import (
    ENDLESS,
    Possibilities,
    Possible,
    PossibleScalar,
    PossibleSet,
    TooMuchWork,
    anything,
    joined,
    one_of,
    things_in,
)
from rulespec_interpreter.backends.python import Query
from rulespec_interpreter.graph.expressions import Local, Op, const, contents
from rulespec_interpreter.graph.nodes import Action, Assign, Branch, Effect, End, Move, Node, Offer, Swap, Write, inputs
from rulespec_interpreter.graph.stores import Holder, Variable
from rulespec_interpreter.graph.things import NONE, Form, Kind, members, thing
from rulespec_interpreter.lowering.position_copies import is_apart
from rulespec_interpreter.running.machine import Machine, Record

_MOST_WORK = 300_000  # parts of expressions
_MOST_VALUES = 3000  # in the state

Given = dict[Local | Variable, Possible]


class TrapTest:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._stores = [store for store in machine.graph.stores if isinstance(store, Variable | Holder)]
        self._is_too_hard = sum(store.size for store in self._stores) > _MOST_VALUES

    @cached_property
    def _reading(self) -> Query:
        wanted = []
        for store in self._stores:
            for owner in range(store.size):
                held = store.of(const(owner, thing(store.owner)) if store.owner else None)
                wanted.append(contents(held) if isinstance(store, Holder) else held)
        return self._machine.query(wanted)

    def is_trap(self, record: Record) -> bool:
        """True only if it surely is one."""
        node = self._machine.node(record)
        if node is None or is_apart(node) or self._is_too_hard:
            return False
        try:
            return not any(isinstance(one.exit, End) for one in Future(self._machine, self.present(record)).nodes(node))
        except TooMuchWork:
            self._is_too_hard = True
            return False

    def present(self, record: Record) -> Possibilities:
        known = Possibilities(_MOST_WORK)
        values = iter(self._reading(record))
        for store in self._stores:
            held = [next(values) for _ in range(store.size)]
            if isinstance(store, Variable):
                known.variables[store] = [one_of([value], store.type) for value in held]
            else:
                places = known.places.setdefault(store.kind, [0] * len(store.kind.places))
                places[store.first_place : store.first_place + store.size] = held
        liveness = self._machine.lowering.liveness
        node = self._machine.node(record)
        for locals_ in (liveness.live[node] if node else [], *liveness.saved.values()):
            known.locals |= {local: anything(local.type) for local in locals_}
        return known


class Future:
    def __init__(self, machine: Machine, known: Possibilities) -> None:
        self._graph = machine.graph
        self._known = known
        self._has_grown = False

    def nodes(self, start: Node) -> Iterator[Node]:
        """Each that play may reach, some of them more than once. Meanwhile what is known grows to cover them."""
        self._has_grown = True
        while self._has_grown:
            self._has_grown = False
            waiting = list(self._onward(start))
            seen = set[Node]()
            while waiting:
                if (node := waiting.pop()) in seen:
                    continue
                seen.add(node)
                yield node
                for effect in node.effects:
                    self._allow(effect)
                waiting += self._onward(node)

    def _cases(self, step: Effect | Branch | Offer) -> Iterator[Given]:
        """Each player is taken alone: one's score may never reach the goal, though another's has passed it."""
        known, graph = self._known, self._graph
        exprs = inputs(step)
        split: Given = {}
        if any(part.data is graph.active for expr in exprs for part in expr.walk()):
            split[graph.active] = known.variables[graph.active][0]
        if not isinstance(step, Offer):
            # In the order in which they are written, as that of a set would differ from run to run.
            named = (
                part.data for expr in exprs for part in expr.walk() if part.op is Op.LOCAL and part.data in expr.free
            )
            seats = [local for local in named if local.type == graph.active.type]
            split |= {local: known.locals[local] for local in seats[:1] if local in known.locals}
        for seats_taken in product(*(one.within(NONE, graph.players.size - 1) for one in split.values())):
            yield {key: one_of([seat], graph.active.type) for key, seat in zip(split, seats_taken, strict=True)}

    def _onward(self, node: Node) -> Iterator[Node]:
        match node.exit:
            case Branch(condition, then, otherwise) as branch:
                for given in self._cases(branch):
                    holds = self._known.of(condition, given)
                    if holds.hi:
                        yield then
                    if not holds.lo:
                        yield otherwise
            case Offer(actions=actions) as offer:
                for given in self._cases(offer):
                    yield from (action.then for action in actions if self._may_take(action, dict(given)))
            case _:
                yield from node.successors()

    def _may_take(self, action: Action, given: Given) -> bool:
        known = self._known
        if not all(known.of(condition, given).hi for condition in action.conditions):
            return False
        for pick in action.picks:
            among = known.of(pick.among, given)
            if pick.among.type.form is Form.NUMBERS:
                given[pick.local] = anything(pick.local.type) if pick.sizes else known.member_of(pick.among, given)
            elif pick.sizes:
                given[pick.local] = PossibleSet(0, among.possible)
            elif among.possible:
                given[pick.local] = one_of(members(among.possible), pick.local.type)
            else:
                return False
        for pick in action.picks:
            self._assign(pick.local, given[pick.local])
        return True

    def _allow(self, effect: Effect) -> None:
        known = self._known
        for given in self._cases(effect) if isinstance(effect, Assign | Write | Move | Swap) else ():
            match effect:
                case Assign(local, value):
                    self._assign(local, known.of(value, given))
                case Write(variable, owner, value):
                    owners = things_in(known.of(owner, given), variable.owner) if owner and variable.owner else 1
                    self._write(variable, owners, known.of(value, given))
                case Move(what, place):
                    kind = place.type.of
                    self._put(kind, things_in(known.of(what, given), kind), known.of(place, given))
                case Swap(one, other):
                    for source, target in ((one, other), (other, one)):
                        self._put(one.type.of, known.of(contents(source), given).possible, known.of(target, given))

    def _assign(self, local: Local, value: Possible) -> None:
        locals_ = self._known.locals
        if local not in locals_:
            locals_[local] = value
            self._has_grown = True
        is_number = local.type.form is Form.NUMBER
        locals_[local] = self._widened(locals_[local], value, PossibleScalar(-ENDLESS, ENDLESS) if is_number else None)

    def _write(self, variable: Variable, owners: int, value: Possible) -> None:
        held = self._known.variables[variable]
        bounds = PossibleScalar(variable.lowest, variable.highest) if variable.type.form is Form.NUMBER else None
        for owner in members(owners):
            if (widened := self._widened(held[owner], value, bounds)) != held[owner]:
                held[owner] = widened
                self._known.note_a_change()

    def _widened(self, old: Possible, value: Possible, bounds: PossibleScalar | None) -> Possible:
        """A number that can move one way is taken to go as far that way as its bounds let it."""
        new = joined(old, value)
        if bounds:
            new = PossibleScalar(bounds.lo if new.lo < old.lo else old.lo, bounds.hi if new.hi > old.hi else old.hi)
        self._has_grown |= new != old
        return new

    def _put(self, kind: Kind, components: int, target: PossibleScalar) -> None:
        held = self._known.places[kind]
        for place in self._known.places_in(target, kind):
            if components & ~held[place]:
                held[place] |= components
                self._has_grown = True
                self._known.note_a_change()
