"""Looks for a proof with ever more effort: from kept lemmas, from a few guesses, and from many."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Offer
from rulespec_interpreter.induction.formulas import Formula, Sample, columns, unbroken
from rulespec_interpreter.induction.goals import Enabledness, Goal, Safety
from rulespec_interpreter.induction.guesses import Guess
from rulespec_interpreter.induction.guessing import Guesser
from rulespec_interpreter.induction.probes import Probes
from rulespec_interpreter.induction.prover import Lemmas, Prover
from rulespec_interpreter.induction.rankings import RankingFunctions
from rulespec_interpreter.induction.recheck import Checked, recheck
from rulespec_interpreter.induction.sampling import Transitions, TransitionSampler, spread
from rulespec_interpreter.induction.stations import START, Station, Stations, faults_in, told_apart
from rulespec_interpreter.induction.steps import LoopTooLong
from rulespec_interpreter.induction.termination import TerminationProver
from rulespec_interpreter.induction.terms import Unsupported
from rulespec_interpreter.lowered import Raise, flatten
from rulespec_interpreter.running.machine import TURNS, Machine

NamedLemmas = Mapping[str, Sequence[Formula]]  # by a name for each station, which mostly outlasts an edit


class _Effort(NamedTuple):
    steps: int
    samples: int  # at each station
    is_thorough: bool


_QUICK = _Effort(2_000, 150, is_thorough=False)
_THOROUGH = _Effort(30_000, 1_500, is_thorough=True)


class Doubt(NamedTuple):
    """A fault that could not be ruled out. Its site has no `kind`, so that it is cheap to send to another process."""

    site: FaultSite
    place: str = ""  # the holder that it is about, if that is always the same


@dataclass(frozen=True)
class Proof:
    """If it `is_checked`, play raises no fault but those in `doubts`. Otherwise it says nothing, and they are hints."""

    is_checked: bool
    doubts: list[Doubt]
    lemmas: NamedLemmas = field(default_factory=dict)
    must_end: bool = False
    most_turns: int | None = None


def prove(machine: Machine, kept: NamedLemmas | None = None) -> Iterator[Proof]:
    """Each is at least as good as the one before. Terms nest deeply, so this needs a high limit on recursion."""
    for lemmas in (kept, {}) if kept else ({},):  # those from before an edit may not even make sense now
        with suppress(Exception if lemmas else Unsupported, RecursionError):
            yield from _Attempt(machine).proofs(lemmas)
            return


class _Attempt:
    def __init__(self, machine: Machine) -> None:
        if any(register.is_a_hash for register in machine.program.state):
            raise Unsupported("rules that remember positions")
        self._program = machine.program
        self._stations = stations = Stations(machine.program)
        self._sampler = TransitionSampler(machine, stations)
        self._guesser = Guesser(machine.lowering, stations, Probes(machine, stations))
        self._prover = Prover(stations)
        self._real: Transitions = self._sampler.transitions(_QUICK.steps)
        self._names = self._name_stations()
        states = spread([one.after for some in self._real.values() for one in some], _QUICK.samples)
        for layout in self._guesser.layouts:
            closing = [*layout.totals(), *layout.chains()]
            theorems = [*layout.placement(), *closing]
            if unbroken(theorems, self._columns(states)) != theorems:
                raise Unsupported("components that are not laid out as expected")
            stations.theorems += theorems
            stations.closing_theorems += closing

    def _name_stations(self) -> dict[Station, str]:
        exits = {pause: node.exit for pause, node in enumerate(self._program.pauses) if node}
        names = {pause: offer.name or "chance" for pause, offer in exits.items() if isinstance(offer, Offer)}
        return dict(zip(names, told_apart(names.values()), strict=True))

    def _samples(self, station: Station, most: int) -> list[Sample]:
        """Each way to come there has its share however rare it is, and so has each round of the loops in hand."""
        slots = [self._stations.slot(str(cell)) for cell in self._guesser.vocabulary(station).control]
        groups = defaultdict(list)
        for (source, target), some in self._real.items():
            for step in some if target == station else ():
                groups[source, *[step.after[slot] for slot in slots]].append(step.after)
        states = [state for group in groups.values() for state in spread(group, most // len(groups) + 1)]
        states = spread(states, 2 * most)
        distinct = list({state[:TURNS] if station > START else state: state for state in states}.values())
        random.Random(0).shuffle(distinct)
        return distinct

    def proofs(self, named: NamedLemmas) -> Iterator[Proof]:
        kept = {at: self._plausible(at, named[name]) for at, name in self._names.items() if name in named}
        efforts = (_QUICK, _THOROUGH) if self._guesser.is_small else (_THOROUGH,)
        lemmas: Lemmas = kept
        checked = self._recheck(kept) if kept else None
        if checked and not checked.open_faults:
            self._guess(efforts[0], kept)
        else:
            for effort in efforts:
                if self._search(effort, kept):
                    break
                yield Proof(False, self._doubts())
            lemmas = self._prover.lemmas
            checked = self._recheck(lemmas, self._missed_faults())
        if checked:
            yield self._proof(lemmas, checked)
        if checked and not checked.open_faults:
            with suppress(LoopTooLong):
                yield from self._termination(checked)

    def _recheck(self, lemmas: Lemmas, given_up: Collection[int] = (), further: Sequence[Goal] = ()) -> Checked | None:
        with suppress(LoopTooLong):
            return recheck(self._stations, lemmas, self._real, given_up, further)
        return None

    def _termination(self, safe: Checked) -> Iterator[Proof]:
        measures = RankingFunctions(self._guesser, self._real)
        planner = partial(TerminationProver, safe.links, measures.among, measures.changes)
        if not planner(lambda _: True).termination():
            return  # the samples alone rule it out
        termination = planner(lambda goal: self._prover.prove([goal])).termination()
        if termination is None:
            return
        goals = [*termination.goals, *map(Enabledness, dict(safe.links))]
        checked = self._prover.prove(goals) and self._recheck(self._prover.lemmas, further=goals)
        if checked and not checked.open_faults and set(checked.links) <= set(safe.links):
            yield replace(self._proof(self._prover.lemmas, checked), must_end=True, most_turns=termination.most_turns)

    def _columns(self, states: list[Sample]) -> Callable[[Formula], list[int]]:
        return columns(states, self._stations.slot, self._guesser.probes.value)

    def _plausible(self, station: Station, lemmas: Sequence[Formula]) -> list[Formula]:
        return unbroken(lemmas, self._columns(self._samples(station, _QUICK.samples)))

    def _guess(self, effort: _Effort, kept: Lemmas) -> None:
        def guesses(station: Station) -> list[Guess]:
            samples = self._samples(station, effort.samples)
            return [*map(Guess, kept.get(station, ())), *self._guesser.guesses(station, samples, effort.is_thorough)]

        self._real = self._sampler.transitions(effort.steps)
        self._prover.guess(guesses)

    def _search(self, effort: _Effort, kept: Lemmas) -> bool:
        while True:
            self._guess(effort, kept)
            try:
                return self._prover.prove(gives_up=not effort.is_thorough)
            except LoopTooLong as loop:
                self._stations.cut(loop.block)
                self._prover = Prover(self._stations)

    def _missed_faults(self) -> list[int]:
        return [goal.fault for goal in self._prover.open if isinstance(goal, Safety)]

    def _doubts(self, faults: Sequence[int] = ()) -> list[Doubt]:
        doubts: dict[FaultSite, Doubt] = {}
        for fault in (*self._missed_faults(), *faults):
            site = replace(self._program.faults[fault], kind=None)
            if site not in doubts:
                doubts[site] = Doubt(site, self._place_of(fault))
        return list(doubts.values())

    def _place_of(self, fault: int) -> str:
        site = self._program.faults[fault]
        statements = (statement for body in self._program.blocks for statement in flatten(body))
        place = next(one.value for one in statements if isinstance(one, Raise) and one.fault == fault)
        if site.kind is None or site.trouble not in (Trouble.DRAW_FROM_NOTHING, Trouble.FULL):
            return ""
        names = {holder.name for holder, _ in site.kind.places[max(place.lo, 0) : place.hi + 1]}
        return names.pop() if len(names) == 1 else ""

    def _proof(self, lemmas: Lemmas, checked: Checked) -> Proof:
        # A fault in working out one invariant hides the others, and does not stop play where they are not tested.
        hiding = [fault for fault in faults_in(self._stations.audit) if fault in checked.open_faults]
        is_clear = all(self._program.faults[fault].trouble is Trouble.INVARIANT for fault in hiding)
        named = {self._names.get(station, f"loop {-station}"): some for station, some in lemmas.items()}
        return Proof(is_clear, self._doubts(sorted(checked.open_faults)), named)
