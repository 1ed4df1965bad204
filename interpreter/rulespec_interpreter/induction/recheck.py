"""Checks a finished proof from scratch, with new terms and new solvers. Only this can say that something is proved."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from rulespec_interpreter.induction.goals import Arrival, Coverage, Goal, Safety, violation
from rulespec_interpreter.induction.prover import Lemmas
from rulespec_interpreter.induction.sampling import Transitions, spread
from rulespec_interpreter.induction.stations import START, Station, Stations
from rulespec_interpreter.induction.steps import SymbolicStep
from rulespec_interpreter.lowered import ENDED

_CONFLICTS = 300_000
_REAL_STEPS = 2  # between any two stations


class Checked(NamedTuple):
    """No fault can be raised but the `open_faults`. `links` has each station with each that can follow it."""

    open_faults: set[int]
    links: list[tuple[Station, Station]]


def recheck(
    stations: Stations,
    lemmas: Lemmas,
    real: Transitions,
    given_up: Collection[int] = (),
    further: Sequence[Goal] = (),
) -> Checked | None:
    """None unless the lemmas hold at the start, every step keeps them, and they prove the further goals.

    The encoding must also admit real steps, which it would not if the lemmas or the theorems were at odds.
    """
    checked = Checked(set(given_up), [])
    reached = [START]
    for station in reached:
        assumed = lemmas.get(station, ()) if station != START else ()
        step = SymbolicStep(stations, station, assumed)
        for lemma in assumed:
            step.solver.require(step.before(lemma))
        arrivals = [Arrival(station, target, lemma) for target in step.arrives for lemma in lemmas.get(target, ())]
        for goal in (Coverage(station), *arrivals, *(goal for goal in further if goal.station == station)):
            if not _holds(step, goal):
                return None
        for fault in step.execution.faults:
            if fault not in checked.open_faults and not _holds(step, Safety(station, fault)):
                checked.open_faults.add(fault)
        taken = [one for (source, _), some in real.items() if source == station for one in spread(some, _REAL_STEPS)]
        if not all(map(step.admits, taken)):
            return None
        checked.links.extend((station, target) for target in step.arrives)
        reached += [target for target in step.arrives if target != ENDED and target not in reached]
    return checked


def _holds(step: SymbolicStep, goal: Goal) -> bool:
    missed = violation(step, goal)
    if missed is not step.terms.no and step.solver.is_possible([missed], _CONFLICTS) is not False:
        return False
    step.solver.require(step.terms.negate(missed))  # which may shorten the next proof
    return True
