"""Shares one budget of time and memory among all the ways to play a game, on every core.

Each case gets a first look. Then most of the time goes to the proof that seems nearest, and the rest to sampling.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from time import monotonic

from interpreter.cores import usable_cores
from rulespec.game import Game
from rulespec.verify.case import Case
from rulespec.verify.verdicts import Budget, Effort, Findings, Limit

_SLICE = 0.1
_FIRST_LOOK = 0.03
_FIRST_STATES = 100_000
_FIRST_TRIES = 10
_LEAST_WORK = 2000  # states, and sampled steps
_SAMPLING_SHARE = 0.4
_WIDE_STATES_A_SECOND = 100_000  # of the budget: a space that still doubles at each step past this is not listed
_AFTER_A_HOLE = 0.04  # the share of the budget that a case then gets, to find other holes
_FOR_A_SHORTER_WAY = 0.15
_OVERRUN = 2  # first looks go on until so many times the budget, and a second more

Job = tuple[Case | None, Callable[[], None]]  # a first look has no case yet
Listener = Callable[[int, int], None]


def search(games: Sequence[Game], budget: Budget, tell: Listener | None = None) -> list[Findings]:
    """`tell` hears, several times a second, how many cases are settled and how many states have been seen."""
    return _Schedule(games, budget).run(tell or (lambda settled, states: None))


class _Schedule:
    def __init__(self, games: Sequence[Game], budget: Budget) -> None:
        self.games, self.budget, self.began = games, budget, monotonic()
        self.unopened = deque(sorted(games, key=lambda game: game.players))
        self.open: list[Case] = []
        self.findings: dict[Game, Findings] = {}
        self.running: dict[Future[None], Case | None] = {}
        self.sampled, self.explored, self.since_hole = Counter[Case](), Counter[Case](), Counter[Case]()  # slices

    def run(self, tell: Listener) -> list[Findings]:
        cores = usable_cores()
        with ThreadPoolExecutor(cores) as pool:
            while True:
                while len(self.running) < cores and (job := self._next_job()):
                    self.running[pool.submit(job[1])] = job[0]
                if not self.running:
                    break
                for future in wait(self.running, _SLICE, FIRST_COMPLETED).done:
                    del self.running[future]
                    future.result()
                settled = list(self.findings.values())
                tell(
                    len(settled),
                    sum(one.effort.states for one in settled) + sum(one.effort.states for one in self.open),
                )
        never_opened = Effort(seed=self.budget.seed)
        return [self.findings.get(game) or Findings(game, never_opened, []) for game in self.games]

    def _next_job(self) -> Job | None:
        spent = monotonic() - self.began
        # LLVM compiles one game at a time, so only one core waits for it.
        if self.unopened and None not in self.running.values() and spent < _OVERRUN * self.budget.seconds + 1:
            return None, partial(self._first_look, self.unopened.popleft())
        idle = [case for case in self.open if case not in self.running.values()]
        for case in idle:
            if spent >= self.budget.seconds or self._is_settled(case):
                self.open.remove(case)
                return case, partial(self._conclude, case)
        if not idle:
            return None
        hopeful = sorted(filter(self._is_hopeful, idle), key=_distance)
        if hopeful and self.sampled.total() >= _SAMPLING_SHARE * (self.sampled.total() + self.explored.total()):
            return self._exploring(hopeful[0], idle)
        case = min(idle, key=self.sampled.__getitem__)
        self.sampled[case] += 1
        self.since_hole[case] += bool(case.broken)
        return case, partial(case.sample, _SLICE)

    def _exploring(self, case: Case, idle: list[Case]) -> Job | None:
        """With no memory left, the furthest proof is given up, as soon as its case is idle."""
        spaces = {other: space for other in list(self.open) if (space := other.space)}
        free = self.budget.memory - sum(space.found * space.state_bytes for space in spaces.values())
        found, more = spaces[case].found, free // spaces[case].state_bytes // (len(self.running) + 1)
        if more <= found // 100:
            furthest = max(spaces, key=_distance)
            return (furthest, partial(furthest.stop_exploring, Limit.MEMORY)) if furthest in idle else None
        self.explored[case] += 1
        self.since_hole[case] += bool(case.broken)
        return case, partial(case.explore, _SLICE, found + more)

    def _is_hopeful(self, case: Case) -> bool:
        if case.space is None:
            return False
        is_wide = 2 * case.space.waiting > case.space.found > _WIDE_STATES_A_SECOND * self.budget.seconds
        return not is_wide

    def _is_settled(self, case: Case) -> bool:
        share = _AFTER_A_HOLE if case.has_only_shortest_ways else _FOR_A_SHORTER_WAY
        return case.is_complete or self.since_hole[case] * _SLICE >= min(share * self.budget.seconds, 1 / share)

    def _first_look(self, game: Game) -> None:
        case = Case(game, self.budget)
        most = min(_FIRST_STATES, self.budget.memory // case.space.state_bytes) if case.space else 0
        for _ in range(_FIRST_TRIES):  # on a busy computer, a slice can pass with nothing done
            if case.space and case.effort.states < min(most, _LEAST_WORK):
                case.explore(_FIRST_LOOK, most)
            if not case.is_complete and case.effort.steps < _LEAST_WORK:
                case.sample(_FIRST_LOOK)
        self.open.append(case)

    def _conclude(self, case: Case) -> None:
        self.findings[case.game] = case.conclude()


def _distance(case: Case) -> float:
    """How far off a proof seems. A nearly complete space has few states waiting, and each seat multiplies a space."""
    space = case.space
    return (space.waiting + space.found / 100) * 3.0**case.game.players if space else 0
