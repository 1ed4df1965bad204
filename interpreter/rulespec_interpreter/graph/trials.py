"""What the steps of a trial, `VALUE after rule()`, do to the position."""

from __future__ import annotations

from rulespec_interpreter.graph.expressions import Expr, Op
from rulespec_interpreter.graph.nodes import Change, Move, Shuffle, Swap, Write, changed_by
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import NONE, Kind


def as_change(step: Expr) -> Change | None:
    """The change to the state that one step makes, if any."""
    args = step.args
    match step.op:
        case Op.ASSIGN if args[0].op is Op.READ:
            return Write(args[0].data, args[0].owner, args[1], step.at)
        case Op.MOVE:
            return Move(args[0], args[1], step.at, underneath=step.data)
        case Op.SWAP:
            return Swap(args[0], args[1], step.at)
        case Op.SHUFFLE:
            return Shuffle(args[0])
    return None


def changes_in(steps: Expr) -> list[Change]:
    return list(filter(None, map(as_change, steps.walk())))


def touched_by(steps: Expr) -> list[Variable | Kind]:
    return list(dict.fromkeys(map(changed_by, changes_in(steps))))


def has_trial(expr: Expr) -> bool:
    return any(part.op is Op.AFTER for part in expr.walk())


def is_steady(value: Expr, active: Variable) -> bool:
    """Whether it is a constant or a player such as `active.next`, which no step changes and which cannot fault."""
    if value.op is Op.LOOKUP:
        return value.type == active.type and value.args[0].data is active and NONE not in value.data[1]
    return value.op is Op.CONST or value.data is active
