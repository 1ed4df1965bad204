"""Lowers what is tested of a position at each decision and at the end: the invariants, and all that a view reads."""

from __future__ import annotations

from rulespec_interpreter.graph.expressions import Local, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Graph
from rulespec_interpreter.graph.stores import Fact, Holder, Store
from rulespec_interpreter.graph.things import thing
from rulespec_interpreter.lowered import Extra, Statement
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.values import Values


def lower_audit(values: Values, graph: Graph) -> list[Statement]:
    """Empty if there is nothing to test. It ends by clearing what `before` has kept."""
    code = values.code
    sights = [statement for store in graph.stores for statement in _faults_in_seeing(values, graph, store)]
    if not graph.invariants and not sights:
        return []
    with code.aside() as body, code.only(Extra.INVARIANTS):
        for invariant in graph.invariants:
            code.require(values.value(invariant.holds), FaultSite(Trouble.INVARIANT, invariant.at, invariant.name))
        code.body += sights
        for remembered in values.storage.previous.values():
            for index in code.indices(remembered):
                code.put(remembered, code.table(remembered.starts, index), index)
    return body


def _faults_in_seeing(values: Values, graph: Graph, store: Store) -> list[Statement]:
    """Works out who sees a store, and the value of a fact, so that a search meets a fault before a view does."""
    code = values.code
    value = values.value
    known = len(code.faults)
    counted_by = store.count_seen_by if isinstance(store, Holder) else None
    if not (store.seen_by or counted_by or isinstance(store, Fact)):
        return []
    local = Local("", thing(store.owner or graph.players))
    owner = use(local) if store.owner else None
    with code.aside() as body, code.each(lift((1 << store.size) - 1)) as one, values.binding(local, one):
        is_seen = code.any(value(store.seen_by.of(owner))) if store.seen_by else lift(1)
        if counted_by:
            value(counted_by.of(owner))
        if isinstance(store, Fact):
            with code.when(is_seen):
                value(store.of(owner))
    return body if len(code.faults) > known else []
