"""Weakens guessed lemmas until those that the goals rest on prove one another.

A goal is tried under every guess at its station. The guesses that its proof used become goals of the steps that lead
there, so one that nothing needs is never proved. None of this has to be right: `recheck` has the last word.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache

from rulespec_interpreter.induction.formulas import Formula
from rulespec_interpreter.induction.goals import Arrival, Coverage, Goal, Safety, violation
from rulespec_interpreter.induction.guesses import Guess
from rulespec_interpreter.induction.stations import START, Station, Stations
from rulespec_interpreter.induction.steps import SymbolicStep
from rulespec_interpreter.induction.terms import Term, Unsupported
from rulespec_interpreter.lowered import ENDED

_CONFLICTS_FOR_A_LEMMA = 30_000
_FEW_CONFLICTS = 6_000
_CONFLICTS = 150_000
_LEMMAS_TO_ADD = (3, 6, 12)
_MOST_GATES = 1_500_000
_MOST_ENCODINGS = 6  # of one step, as weaker lemmas let its loops run longer

Lemmas = Mapping[Station, Sequence[Formula]]


class Prover:
    """`open` has the goals that were missed, or on which the solver gave up."""

    def __init__(self, stations: Stations) -> None:
        self._stations = stations
        self.steps: dict[Station, SymbolicStep] = {}
        self.open: dict[Goal, None] = {}
        self._guesses: Callable[[Station], list[Guess]] = lambda _: []
        self._current: dict[Station, dict[Formula, Term]] = {}  # the lemmas that are guessed now
        self._proofs: dict[Goal, list[Formula]] = {}  # the lemmas that each rests on
        self._needed: dict[Station, dict[Formula, None]] = defaultdict(dict)
        self._encodings: dict[Station, int] = defaultdict(int)

    def guess(self, guesses: Callable[[Station], list[Guess]]) -> None:
        """Begins again from other guesses. What was proved from lemmas that are among them still stands."""
        self._guesses = cache(guesses)
        self._current.clear()
        self._encodings.clear()
        self.open.clear()

    def prove(self, further: Sequence[Goal] = (), gives_up: bool = False) -> bool:
        """Tries for every fault and the further goals. One that `gives_up` does so at the first that it misses."""
        conflicts_for_a_fault = _FEW_CONFLICTS if gives_up else _CONFLICTS
        while unproved := self._unproved(further):
            for goal in unproved:
                is_arrival = isinstance(goal, Arrival)
                conflicts = _CONFLICTS_FOR_A_LEMMA if is_arrival else conflicts_for_a_fault
                self._attempt(goal, is_arrival and goal not in further, conflicts)
                if gives_up and self.open:
                    return False
        return not any(goal in self.open for goal in further or self.open)

    @property
    def lemmas(self) -> Lemmas:
        """Those that the last goals need."""
        return {station: list(lemmas) for station, lemmas in self._needed.items() if lemmas}

    def _guessed(self, station: Station) -> list[Formula]:
        return [guess.lemma for guess in self._guesses(station) if guess.lemma is not None]

    def _step(self, station: Station) -> SymbolicStep:
        if station not in self.steps:
            self._encodings[station] += 1
            if self._encodings[station] > _MOST_ENCODINGS:
                raise Unsupported("a step whose loops have no bound")
            if sum(step.solver.size for step in self.steps.values()) > _MOST_GATES:
                raise Unsupported("steps that would take too much memory")
            self.steps[station] = SymbolicStep(self._stations, station, self._guessed(station))
        return self.steps[station]

    def _assumable(self, station: Station) -> dict[Formula, Term]:
        if station not in self._current:
            self._current[station] = {lemma: self._step(station).before(lemma) for lemma in self._guessed(station)}
        return self._current[station]

    def _reached(self) -> list[Station]:
        reached = [START]
        for station in reached:
            reached += [target for target in self._step(station).arrives if target != ENDED and target not in reached]
        return reached

    def _safety(self, reached: list[Station]) -> Iterator[Goal]:
        for station in reached:
            yield Coverage(station)
            yield from (Safety(station, fault) for fault in self.steps[station].execution.faults)

    def _unproved(self, further: Sequence[Goal]) -> list[Goal]:
        """Lemmas come first, since a goal must be proved again whenever one beneath it gives way."""
        reached = self._reached()
        goals = [*self._safety(reached), *further]
        first_lemma = len(goals)
        self._needed.clear()
        unproved_lemmas: list[Goal] = []
        unproved_goals: list[Goal] = []
        for position, goal in enumerate(goals):
            support = self._proofs.get(goal)
            assumable = self._assumable(goal.station)
            if support is None or not all(lemma in assumable for lemma in support):
                self._proofs.pop(goal, None)
                if position >= first_lemma:
                    unproved_lemmas.append(goal)
                elif goal not in self.open:
                    unproved_goals.append(goal)
            for lemma in support or ():
                if lemma in assumable and lemma not in self._needed[goal.station]:
                    self._needed[goal.station][lemma] = None
                    sources = [source for source in reached if goal.station in self.steps[source].arrives]
                    goals += [Arrival(source, goal.station, lemma) for source in sources]
        return unproved_lemmas or unproved_goals

    def _attempt(self, goal: Goal, is_lemma: bool, conflicts: int) -> None:
        if goal.station not in self.steps:
            return
        step = self.steps[goal.station]
        assumable = self._assumable(goal.station)
        suspects = []
        if isinstance(goal, Arrival) and is_lemma:
            if goal.formula not in self._assumable(goal.target):
                return
            after = step.after[goal.target]
            if goal.formula in assumable and after(goal.formula) is assumable[goal.formula]:
                self._proofs[goal] = [goal.formula]
                return
            # The first state at a station that no sample came to shapes all its guesses.
            suspects = [one for one in self._guesses(goal.target) if one.lemma == goal.formula or goal.formula == 0]
            for guess in suspects:
                for formula in (guess.lemma, *guess.watched) if guess.lemma is not None else ():
                    step.solver.bits(after(formula))
        answer, support = self._ask(step, violation(step, goal), conflicts)
        if answer is False:
            self._proofs[goal] = support
            self._needed[goal.station].update(dict.fromkeys(support))
        elif isinstance(goal, Coverage):
            self._forget_step(goal.station)
        elif isinstance(goal, Arrival) and is_lemma:
            self._weaken(step, goal.target, suspects, is_refuted=bool(answer))
        else:
            self.open[goal] = None

    def _ask(self, step: SymbolicStep, missed: Term, conflicts: int) -> tuple[bool | None, list[Formula]]:
        """Whether the goal can be missed and, if not, the lemmas that say so.

        Each lemma that a proof uses must be proved in turn. So only those that are needed anyway are assumed at first,
        and then the likeliest of those that rule out the solver's state.
        """
        if missed is step.terms.no:
            return False, []
        solver = step.solver
        assumable = self._assumable(step.station)
        lemmas = [lemma for lemma in assumable if lemma in self._needed[step.station]]
        for truth in assumable.values():
            solver.literal(truth)
        for more in (*_LEMMAS_TO_ADD, len(assumable), 0):
            truths = [missed, *[assumable[lemma] for lemma in lemmas]]
            answer = solver.is_possible(truths, conflicts)
            if answer is False:
                return False, [lemmas[position - 1] for position in solver.to_blame(truths) if position]
            broken = [lemma for lemma, truth in assumable.items() if answer and not solver.value(truth)]
            if len(lemmas) == len(assumable) or (answer and not broken):
                break
            is_last = answer is None or more == len(assumable)
            lemmas = list(dict.fromkeys([*lemmas, *(assumable if is_last else broken[:more])]))
        return answer, []

    def _forget_step(self, station: Station) -> None:
        del self.steps[station]
        self._current.pop(station, None)
        self._proofs = {goal: support for goal, support in self._proofs.items() if goal.station != station}
        self.open = {goal: None for goal in self.open if goal.station != station}

    def _weaken(self, step: SymbolicStep, target: Station, suspects: list[Guess], is_refuted: bool) -> None:
        after = step.after[target]
        solver = step.solver

        def read(formula: Formula) -> int:
            return solver.value(after(formula))

        for guess in suspects:
            if not is_refuted:
                guess.lemma = None
            elif guess.lemma is not None and not read(guess.lemma):
                guess.weaken(read)
        self._current.pop(target, None)
