"""Finds the hidden state that the outcome of a trial, `VALUE after rule()`, could give away.

Only those who see all of that now may know the outcome. What the trial would turn up counts for nothing.
"""

from __future__ import annotations

from collections.abc import Iterator

from rulespec_interpreter.graph.expressions import LOCATIONS, Expr, Op, const
from rulespec_interpreter.graph.stores import Store, Variable
from rulespec_interpreter.graph.things import thing
from rulespec_interpreter.graph.trials import is_steady


def secrets_behind(trial: Expr, active: Variable) -> Iterator[tuple[Store, Expr | None]]:
    """Each hidden store that it looks at, with an owner of it."""

    def is_known(owner: Expr) -> bool:
        """Whether it has the same value outside the trial."""
        if owner.op is Op.LOCAL:
            return owner.data in trial.free and not trial.functions()
        return is_steady(owner, active)

    whole: dict[Store, None] = {}
    for part in trial.walk():
        for store, owner in _looked_at(part):
            if store.seen_by and owner and is_known(owner):
                yield store, owner
            elif store.seen_by:
                whole[store] = None
    for store in whole:
        yield from ((store, const(one, thing(store.owner)) if store.owner else None) for one in range(store.size))


def _looked_at(part: Expr) -> Iterator[tuple[Store, Expr | None]]:
    """Without an owner where it may be any."""
    if part.op is Op.READ:
        yield part.data, part.owner
    elif part.op in LOCATIONS or part.op is Op.SWAP:
        for place in part.args:
            if place.op is Op.PLACE:
                yield place.data, place.owner
            else:
                yield from ((holder, None) for holder in place.type.of.holders)
    elif part.op is Op.MOVE and part.args[0].type.is_set:
        # They keep the order in which they lay.
        yield from ((holder, None) for holder in part.args[1].type.of.holders if holder.shape == "pile")
