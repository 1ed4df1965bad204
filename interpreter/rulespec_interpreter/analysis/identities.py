"""Finds where it matters which of several copies a value is, and not just of what sort it is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

from rulespec_interpreter.analysis.origins import Origins
from rulespec_interpreter.graph.expressions import BINDERS, WRAPPERS, Expr, Function, Local, Op
from rulespec_interpreter.graph.nodes import (
    Action,
    Assign,
    Effect,
    Exit,
    Graph,
    Node,
    Offer,
    Pick,
    Tell,
    Text,
    Write,
    blanks,
    inputs,
    predecessors,
)
from rulespec_interpreter.graph.stores import Fact, Holder, Variable
from rulespec_interpreter.graph.things import NONE, Kind, Type

Reference = Local | Variable  # that holds some copies

# What a value depends on: the very copies that a reference holds, the numbering of a kind, a constant
# or a table that names single copies, or which copy a `first` or `last` comes upon.
Need = Reference | Kind | Expr
Needs = frozenset[Need]

_NOTHING: Needs = frozenset()


def copied_kind(type: Type) -> Kind | None:
    return type.kind if type.is_component and len(type.of.sorts) < type.of.size else None


def references(needs: Iterable[Need], kind: Kind) -> set[Reference]:
    return {need for need in needs if isinstance(need, Local | Variable) and need.type.kind is kind}


def goes_by_numbering(needs: Needs, kind: Kind) -> bool:
    naming = (need for need in needs if isinstance(need, Expr) and need.op in (Op.CONST, Op.LOOKUP))
    return kind in needs or any(expr.type.kind is kind for expr in naming)


def is_of_a_slot(end: Expr) -> bool:
    """Whether a `first` only reads a slot."""
    return end.args[0].op is Op.CONTENTS and end.args[0].args[0].type.slot


class Identities:
    """A local is *exact* while what follows depends on which copy it holds. A variable is so always, or never."""

    def __init__(self, graph: Graph, origins: Origins) -> None:
        self._graph = graph
        self._origins = origins
        self.needs = cache(self._needs)
        self._functions: set[Function] = set()  # those that have been met so far
        self.variables: set[Variable] = set()
        self.at_entry: dict[Node, frozenset[Local]] = dict.fromkeys(origins.nodes, frozenset())
        known = None
        while known != (len(self.variables), len(self._functions)):
            known = len(self.variables), len(self._functions)
            bodies = [function.body for function in self._functions]
            self.of_formulas = self._all(self._formulas(), exact=False) | self._all(bodies)
            self.variables.update(need for need in self.of_formulas if isinstance(need, Variable))
            self._spread()

    def _formulas(self) -> Iterator[Expr]:
        graph = self._graph
        formulas = [graph.progress, *(store.seen_by for store in graph.stores)]
        formulas += [store.count_seen_by for store in graph.stores if isinstance(store, Holder)]
        formulas += [store.value for store in graph.stores if isinstance(store, Fact)]
        yield from (formula.body for formula in formulas if formula)
        yield from (invariant.holds for invariant in graph.invariants)

    def _spread(self) -> None:
        before = predecessors(self._origins.nodes, Node.onward_and_inward)
        waiting = dict.fromkeys(self._origins.nodes)
        while waiting:
            node, _ = waiting.popitem()
            for _, needs, exact in self.steps(node):
                self.variables.update(need for need in needs if isinstance(need, Variable))
                at_entry = exact
            if at_entry != self.at_entry[node]:
                self.at_entry[node] = at_entry
                waiting.update(dict.fromkeys(before[node]))

    def steps(self, node: Node) -> Iterator[tuple[Effect | Exit | None, Needs, frozenset[Local]]]:
        """From the exit backwards: each step, what it needs, and the locals that are exact just before it."""
        exact = frozenset[Local]().union(*(self.at_entry[one] for one in node.onward_and_inward()))
        for step in (node.exit, *reversed(node.effects)):
            needs = self._of_step(step, exact)
            if isinstance(step, Assign):
                exact -= {step.local}
            exact |= {need for need in needs if isinstance(need, Local)}
            if isinstance(step, Offer):
                exact -= {pick.local for pick in step.picks}
            yield step, needs, exact

    def _of_step(self, step: Effect | Exit | None, exact: frozenset[Local]) -> Needs:
        match step:
            case Assign(local, value) if local not in exact and self._advances_a_loop(step):
                return _NOTHING
            case Assign(local, value):
                return self.needs(value, local in exact)
            case Write(variable, owner, value):
                return self.needs(value, variable in self.variables) | self._all(filter(None, [owner]))
            case Tell():
                # The asides change nothing in play, but what they name must still be there to be named.
                named = {need for need in self._all(filter(None, step.asides())) if isinstance(need, Local)}
                return self._of_text(step.text) | named
            case Offer():
                terms = self._all(filter(None, [step.actor, step.circle, *(step.odds or ())]))
                return terms.union(self._of_text(step.prompt), *map(self._of_action, step.actions))
        return self._all(inputs(step))

    def _of_text(self, text: Text) -> Needs:
        """A list in a text goes through copies by their numbers, which changes nothing in play."""
        return frozenset(need for need in self._all(blanks(text), exact=False) if not isinstance(need, Expr))

    def _advances_a_loop(self, assign: Assign) -> bool:
        """Whether it strikes the member in hand off those that a `for` has yet to go through."""
        waiting, value = assign.local, assign.value
        if waiting.name or value.op is not Op.WITHOUT or value.args[0].data is not waiting:
            return False
        taken_from = [one.free for member in value.args[1].free for one in self._origins.assigned.get(member, ())]
        return taken_from == [{waiting}]

    def _of_action(self, action: Action) -> Needs:
        needs = self._of_picks(action, action.picks) | self._all(action.conditions)
        return needs | self._of_step(action.label, frozenset())

    def _of_picks(self, action: Action, picks: list[Pick]) -> Needs:
        needs = frozenset[Need](self.at_entry[action.then])
        for pick in reversed(picks):
            needs |= self._all(filter(None, [pick.condition, *(pick.sizes or ())]))
            needs |= self.needs(pick.among, pick.local in needs or not self._is_plain(pick.among))
        return needs

    def _is_plain(self, among: Expr) -> bool:
        return not among.reads_state and self._graph.audiences.keys().isdisjoint(among.free)

    def is_exact(self, action: Action, pick: Pick) -> bool:
        return pick.local in self._of_picks(action, action.picks[action.picks.index(pick) :])

    def names_a_sort(self, action: Action, pick: Pick) -> bool:
        """Whether any copy will do, wherever it lies, as when a player guesses a card."""
        return self._is_plain(pick.among) and not self.is_exact(action, pick)

    def _all(self, exprs: Iterable[Expr], exact: bool = True) -> Needs:
        return _NOTHING.union(*(self.needs(expr, exact) for expr in exprs))

    def _needs(self, expr: Expr, exact: bool) -> Needs:
        """Unless `exact`, only the sorts of the components in the value are wanted."""
        args = expr.args
        kind = copied_kind(expr.type)
        exact = exact and kind is not None
        match expr.op:
            case Op.CONST:
                return frozenset([expr] if exact and not self._is_whole(expr) else [])
            case Op.LOCAL | Op.READ:
                return self._all(args) | frozenset([expr.data] if exact else [])
            case Op.LOOKUP if not exact and _is_alike_for_copies(expr):
                return self._all(args, exact=False)
            case Op.LOOKUP if kind and expr.type == args[0].type.many:
                return self._all(args) | {expr}
            case Op.COUNT | Op.ANY | Op.SINGLE | Op.IF | Op.BEFORE | Op.FAIL:
                return self._all(args, exact)
            case wrapper if wrapper in WRAPPERS and expr.type.form is args[0].type.form:
                return self._all(args, exact)
            case Op.EQUAL | Op.MEMBER | Op.WITHIN | Op.WITHOUT if self._is_whole(args[1]):
                return self.needs(args[0], exact) | self.needs(args[1], False)
            case Op.EQUAL if any(arg.op in (Op.FIRST, Op.LAST) and not is_of_a_slot(arg) for arg in args):
                return self._with_numbering(expr)
            case Op.FIRST | Op.LAST if exact and not is_of_a_slot(expr):
                is_singled_out = not expr.reads_state and not any(local.type.kind is kind for local in expr.free)
                return self._all(args) | {expr.type.of if is_singled_out else expr}
            case Op.FIRST | Op.LAST:
                return self._all(args, exact)
            case Op.EQUAL | Op.MEMBER | Op.WITHIN | Op.WITHOUT | Op.UNION:
                return self._all(args)
            case Op.CONTENTS | Op.SHUFFLED | Op.TOP | Op.PLACE_OF | Op.UNDER | Op.ABOVE:
                return self._all(args)
            case Op.AFTER | Op.SEQUENCE | Op.UNTIL | Op.REPETITIONS:
                return self._all(args, exact)
            case Op.ASSIGN | Op.MOVE:
                return self._all(args)
            case Op.LET:
                of_body = self.needs(args[1], exact)
                return self.needs(args[0], expr.data in of_body) | of_body - {expr.data}
            case Op.EACH:
                return self._with_numbering(expr) - {expr.data}
            case Op.CALL:
                self._functions.add(expr.data)
                return self._all(args)
        if expr.op not in BINDERS:
            return self._with_numbering(expr)
        of_body = self.needs(args[1], True)
        return self.needs(args[0], exact or expr.data in of_body) | of_body - {expr.data}

    def _with_numbering(self, expr: Expr) -> Needs:
        kinds = (copied_kind(part.type) for part in (expr, *expr.args))
        return self._all(expr.args).union(filter(None, kinds))

    def _is_whole(self, expr: Expr) -> bool:
        """Whether it is sure to have all the copies of each sort, or none of them."""
        kind = copied_kind(expr.type)
        if kind and expr.op is Op.CONST:
            bits = expr.data if expr.type.is_set else 0 if expr.data == NONE else 1 << expr.data
            return all(bits & sort in (0, sort) for sort in kind.sorts)
        if kind and expr.op is Op.FILTER:
            return self._is_whole(expr.args[0]) and expr.data not in self.needs(expr.args[1], True)
        return bool(kind) and expr.op in (Op.UNION, Op.WITHIN, Op.WITHOUT) and all(map(self._is_whole, expr.args))


def _is_alike_for_copies(lookup: Expr) -> bool:
    kind = copied_kind(lookup.args[0].type)
    entries = lookup.data[1]
    return kind is None or all(entries[one] == entries[first] for one, first in enumerate(kind.first_copies))
