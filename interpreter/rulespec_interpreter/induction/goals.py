"""What there is to prove of one step."""

from __future__ import annotations

from dataclasses import dataclass

from rulespec_interpreter.induction.formulas import Formula
from rulespec_interpreter.induction.stations import Station
from rulespec_interpreter.induction.steps import SymbolicStep
from rulespec_interpreter.induction.terms import Term


@dataclass(frozen=True)
class Coverage:
    """The terms cover every run: no loop goes on for longer than it was unrolled."""

    station: Station


@dataclass(frozen=True)
class Safety:
    """The fault is not raised."""

    station: Station
    fault: int


@dataclass(frozen=True)
class Enabledness:
    """There is a ticket to take, also at a chance event."""

    station: Station


@dataclass(frozen=True)
class Arrival:
    """The formula holds whenever the step ends at the target."""

    station: Station
    target: Station
    formula: Formula


Goal = Coverage | Safety | Enabledness | Arrival


def violation(step: SymbolicStep, goal: Goal) -> Term:
    terms = step.terms
    match goal:
        case Coverage():
            return step.excluded
        case Safety(_, fault):
            return step.execution.faults.get(fault, terms.no)
        case Enabledness():
            return step.execution.has_no_ticket
        case Arrival(_, target, formula) if target in step.arrives:
            return terms.all(step.arrives[target], terms.negate(step.after[target](formula)))
    return terms.no
