"""Shares one budget of time and memory among all the ways to play a game, on every core.

Each case gets a first look. Then most of the time goes to the proof that seems nearest, and the rest to sampling,
most of which is steered toward the faults that are not ruled out.
Beside that, the cases that the first look did not settle are tried by induction, in order.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import NamedTuple

from rulespec.interface.game import Game
from rulespec.verify.case import Case
from rulespec.verify.deadline import Deadline
from rulespec.verify.properties import properties
from rulespec.verify.prover_process import ProverProcess
from rulespec.verify.verdicts import Budget, Findings, Limit, SearchEffort, proved_by
from rulespec_interpreter.backends.native.compiler import OutOfTime, on_a_large_stack
from rulespec_interpreter.running.cores import usable_cores

_SLICE = 0.1
_FIRST_LOOK = 0.03
_FIRST_STATES = 100_000
_FIRST_TRIES = 10
_LEAST_WORK = 2000  # states, and sampled steps
_SAMPLING_SHARE = 0.4
_SHARE_IF_FAR_OFF = 0.7  # while the most hopeful space is large, and still doubles with each step
_STEERED_SLICES = 3  # for each slice of other sampling
_AFTER_A_HOLE = 0.04  # the share of the budget that a case then gets, to find other holes
_FOR_A_SHORTER_WAY = 0.15
_LEAST_GROWTH = 0.01  # a space that has less room than this to grow in is out of memory
_FOUND_WEIGHT = 0.01  # in the distance to a proof, beside a state that is waiting
_GROWTH_A_SEAT = 3.0
_LEAST_CORES = 2  # one for induction, and one for the search
_RESTART_SECONDS = 1  # about what a new process for induction costs
_PARTING_SECONDS = 2  # for the jobs in hand, after an interruption

Listener = Callable[[int, int], None]


class _Job(NamedTuple):
    case: Case | None  # None while it is being compiled
    run: Callable[[], None]


def search(games: Sequence[Game], budget: Budget, deadline: Deadline, tell: Listener | None = None) -> list[Findings]:
    """`tell` hears, several times a second, how many cases are settled and how many states have been seen."""
    return _Schedule(games, budget, deadline).run(tell or (lambda settled, states: None))


class _Schedule:
    def __init__(self, games: Sequence[Game], budget: Budget, deadline: Deadline) -> None:
        self.games = games
        self.budget = budget
        self.deadline = deadline
        self.uncompiled = deque(sorted(games, key=lambda game: game.players))
        self.compiled = deque[Case]()
        self.open: list[Case] = []
        self.findings: dict[Game, Findings] = {}
        self.running: dict[Future[None], Case | None] = {}
        self.cores = max(usable_cores(), _LEAST_CORES)
        self.unproved: list[Case] = []  # those that induction has yet to try
        self.looked_at: set[Case] = set()
        self.provers = [ProverProcess() for _ in range(self.cores // _LEAST_CORES)]
        self.proving: dict[Future[None], ProverProcess] = {}
        self.is_over = False
        # The slices that each case has had
        self.sampled = Counter[Case]()
        self.explored = Counter[Case]()
        self.since_hole = Counter[Case]()

    def run(self, tell: Listener) -> list[Findings]:
        try:
            while self._start_jobs():
                finished = wait([*self.running, *self.proving], _SLICE, FIRST_COMPLETED).done
                for future in finished:
                    del (self.proving if future in self.proving else self.running)[future]
                    future.result()
                if self.deadline.is_too_late_to_finish and not finished:
                    self._abandon_slow_jobs()
                settled = [findings.effort.states for findings in list(self.findings.values())]
                tell(len(settled), sum(settled) + sum(case.effort.states for case in self.open))
        finally:
            self.is_over = True
            wait([*self.running, *self.proving], _PARTING_SECONDS)
            for prover in self.provers:
                prover.close()
        never_opened = SearchEffort(seed=self.budget.seed)
        return [self.findings.get(game) or Findings(game, never_opened, []) for game in self.games]

    def _start_jobs(self) -> bool:
        """Tells whether any are running."""
        for prover in self.provers:
            if prover not in self.proving.values() and (case := self._next_to_prove()):
                self.unproved.remove(case)
                self.proving[on_a_large_stack(partial(self._prove, prover, case), daemon=True)] = prover
        while len(self.running) + len(self.proving) < self.cores and (job := self._next_job()):
            self.running[on_a_large_stack(job.run, daemon=True)] = job.case
        return bool(self.running)

    def _wants_proof(self, case: Case) -> bool:
        return case in self.open and not (case.is_complete or case.broken or self.deadline.is_past or self.is_over)

    def _next_to_prove(self) -> Case | None:
        """One that comes earlier is waited for until it has had its first look, as a proof may take all the time."""
        wanted = filter(self._wants_proof, self.unproved)
        case = min(wanted, key=lambda case: self.games.index(case.game), default=None)
        return case if case in self.looked_at else None

    def _prove(self, prover: ProverProcess, case: Case) -> None:
        last_wanted = monotonic()

        def may_go_on() -> bool:
            """To stop a proof is to end its process. While others wait for that, it is cheaper to let it finish."""
            nonlocal last_wanted
            if self._wants_proof(case):
                last_wanted = monotonic()
                return True
            return monotonic() < last_wanted + _RESTART_SECONDS and any(map(self._wants_proof, list(self.unproved)))

        for proof in prover.proofs(case.game, may_go_on):
            case.proof = proof

    def _abandon_slow_jobs(self) -> None:
        """One move can take very long, and cannot be interrupted. A hole or a proof is always waited for."""
        for future, case in list(self.running.items()):
            if case in self.open and not case.broken:
                del self.running[future]
                self.open.remove(case)
                effort = SearchEffort(case.effort.states, case.effort.depth, seed=self.budget.seed)
                self.findings[case.game] = Findings(case.game, effort, [], proof=case.proof)

    def _next_job(self) -> _Job | None:
        if self.compiled:
            case = self.compiled.popleft()
            self.open.append(case)
            self.unproved.append(case)
            return _Job(case, partial(self._first_look, case))
        # LLVM compiles one game at a time, so only one core waits for it.
        if self.uncompiled and None not in self.running.values() and not self.deadline.is_too_late_to_begin:
            return _Job(None, partial(self._compile, self.uncompiled.popleft()))
        idle = [case for case in self.open if case not in self.running.values()]
        for case in idle:
            if self.deadline.is_past or self._is_settled(case):
                self.open.remove(case)
                return _Job(case, partial(self._conclude, case))
        if not idle:
            return None
        self._expect_growth()
        hopeful = sorted(filter(self._is_hopeful, idle), key=_distance)
        slices = self.sampled.total() + self.explored.total()
        is_far_off = hopeful and hopeful[0].still_doubles_past(_FIRST_STATES)
        if hopeful and self.sampled.total() >= (_SHARE_IF_FAR_OFF if is_far_off else _SAMPLING_SHARE) * slices:
            return self._exploring(hopeful[0], idle)
        case = min(idle, key=self._sampling_had)
        self.sampled[case] += 1
        self.since_hole[case] += bool(case.broken)
        if self.sampled[case] % (_STEERED_SLICES + 1) != 1 and case.can_steer:
            return _Job(case, partial(case.steer, _SLICE, self.deadline.seconds_to_wait))
        return _Job(case, partial(case.sample, _SLICE))

    def _expect_growth(self) -> None:
        for wide in [case.game for case in self.open if case.is_too_wide]:
            for case in self.open:
                if case.game.variants == wide.variants and case.game.players > wide.players:
                    case.expect_growth()

    def _sampling_had(self, case: Case) -> float:
        """Most holes are in every way to play, so the first gets more than all the others together."""
        return self.sampled[case] / (len(self.games) if case.game is self.games[0] else 1)

    def _exploring(self, case: Case, idle: list[Case]) -> _Job | None:
        """With no memory left, the furthest proof is given up, as soon as its case is idle."""
        spaces = {other: space for other in list(self.open) if (space := other.space)}
        free_bytes = self.budget.memory - sum(space.found * space.state_bytes for space in spaces.values())
        found = spaces[case].found
        more = free_bytes // spaces[case].state_bytes // (len(self.running) + 1)
        if more <= _LEAST_GROWTH * found:
            furthest = max(spaces, key=_distance)
            return _Job(furthest, partial(furthest.stop_exploring, Limit.MEMORY)) if furthest in idle else None
        self.explored[case] += 1
        self.since_hole[case] += bool(case.broken)
        return _Job(case, partial(case.explore, _SLICE, found + more))

    def _is_hopeful(self, case: Case) -> bool:
        return case.space is not None and not case.is_too_wide

    def _is_settled(self, case: Case) -> bool:
        if proved_by(case.proof, case.game) == set(properties(case.game)) and not self._is_hopeful(case):
            return True
        share = _AFTER_A_HOLE if case.has_only_shortest_ways else _FOR_A_SHORTER_WAY
        return case.is_complete or self.since_hole[case] * _SLICE >= min(share * self.budget.seconds, 1 / share)

    def _compile(self, game: Game) -> None:
        with suppress(OutOfTime):
            self.compiled.append(Case(game, self.budget, self.deadline.seconds_to_wait))

    def _first_look(self, case: Case) -> None:
        most = min(_FIRST_STATES, self.budget.memory // case.space.state_bytes) if case.space else 0
        for _ in range(_FIRST_TRIES):  # on a busy computer, a slice can pass with nothing done
            if case.space and case.effort.states < min(most, _LEAST_WORK):
                case.explore(_FIRST_LOOK, most)
            if not case.is_complete and case.effort.steps < _LEAST_WORK:
                case.sample(_FIRST_LOOK)
            if self.deadline.is_too_late_to_begin:
                return
        self.looked_at.add(case)

    def _conclude(self, case: Case) -> None:
        self.findings[case.game] = case.conclude()


def _distance(case: Case) -> float:
    """How far off a proof seems. A nearly complete space has few states waiting, and each seat multiplies a space."""
    space = case.space
    return (space.waiting + _FOUND_WEIGHT * space.found) * _GROWTH_A_SEAT**case.game.players if space else 0
