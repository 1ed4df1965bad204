"""The search of one game: one variant, for one number of players. It is done a slice at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rulespec.interface.game import Game
from rulespec.verify.holes import Hole
from rulespec.verify.properties import ALWAYS_A_CHOICE, CAN_END, properties, property_at
from rulespec.verify.readings import machine_with_readings
from rulespec.verify.traps import TrapFinder
from rulespec.verify.verdicts import Budget, Findings, Limit, SearchEffort
from rulespec_interpreter.backends.native.compiler import OutOfTime
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.nodes import Ending
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.search.distances import MeasuredMoves
from rulespec_interpreter.search.exits import first_trap
from rulespec_interpreter.search.moves import CHOICES, GAME_OVER, MARKS, MoveGenerator
from rulespec_interpreter.search.shrinking import shrunk
from rulespec_interpreter.search.space import Space
from rulespec_interpreter.search.steering import Steering
from rulespec_interpreter.search.walks import Sampler

if TYPE_CHECKING:
    from rulespec_interpreter.induction.proof import Proof

_WIDE_STATES_A_SECOND = 100_000  # of the budget: a space that still doubles at each step past this is not listed
_UNSUSPECTED = 0.3  # the interest in a fault that a first try at a proof has no doubt about
_SHRINKING_SHARE = 0.06  # of the budget, for each hole
_MOST_HOLES = 5
_SHORT_STORY = 40  # steps
_SECONDS_TO_COMPILE = 2  # at most, only to shorten a story

Site = tuple[Trouble, Span, str]  # a rule is written out wherever it is called, so many faults can share a site


def _site_of(site: FaultSite) -> Site:
    return site.trouble, site.at, site.subject


class _WayToFault(NamedTuple):
    fault: int
    way: list[int]


class Case:
    def __init__(self, game: Game, budget: Budget, seconds_to_compile: float | None = None) -> None:
        self.game = game
        self._machine = machine_with_readings(game)
        self.moves = MoveGenerator(self._machine, checking=True, seconds_to_compile=seconds_to_compile)
        self.space: Space | None = None
        self.proof: Proof | None = None  # the latest from induction, which another thread sets
        self.is_complete = self.has_ended = False
        self.effort = SearchEffort(seed=budget.seed)
        self._shrinking_seconds = _SHRINKING_SHARE * budget.seconds
        self._widest = _WIDE_STATES_A_SECOND * budget.seconds
        self._reached = self.moves.opening_report[MARKS:].copy()
        self._ways: dict[Site, _WayToFault] = {}  # the shortest known
        self._trap: list[int] | None = None
        self._is_trap_nearest = False
        self._traps = TrapFinder(self._machine, self.moves)
        self._sampler: Sampler | None = None
        self._steering: Steering | None = None
        self._is_too_large_to_steer = False
        if self.moves.opening < 0:
            self._note_fault(-1 - self.moves.opening, [])
            self.is_complete = True
        else:
            self.space = Space(self.moves, self.moves.root, self.moves.opening)

    @property
    def broken(self) -> set[str]:
        """The properties that are known to be broken so far."""
        faults = self.moves.program.faults
        broken = {property_at(faults[fault]) for fault, _ in self._ways_to_holes().values()}
        return broken if self._trap is None else broken | {CAN_END}

    def _ways_to_holes(self) -> dict[Site, _WayToFault]:
        """In a large game, a search can always walk off an endless map. That is a limit of ours, and no hole."""
        ways = list(self._ways.items())  # a search may be under way
        return {site: way for site, way in ways if site[0] is not Trouble.PAST_REACH or self.is_complete}

    @property
    def has_only_shortest_ways(self) -> bool:
        return all(self._is_shortest(*found) for found in self._ways.values()) and self._trap is None

    @property
    def is_too_wide(self) -> bool:
        return self.still_doubles_past(self._widest)

    @property
    def can_steer(self) -> bool:
        steering = self._steering
        return steering.has_work(self._interest()) if steering else not (self._is_too_large_to_steer or self.broken)

    def still_doubles_past(self, states: float) -> bool:
        space = self.space
        return space is not None and space.found > states and 2 * space.waiting > space.found

    def expect_growth(self) -> None:
        """The same rules had too many states to list for fewer players."""
        self._widest = 0

    def explore(self, seconds: float, most_states: int) -> None:
        space = self.space
        assert space
        space.explore(seconds, most_states)
        self.effort = replace(self.effort, states=space.found, depth=space.depth)
        for fault, way in space.ways_to_faults().items():
            self._note_fault(fault, way)
        if space.is_complete or space.is_full:
            self.stop_exploring(Limit.MEMORY)

    def stop_exploring(self, limit: Limit) -> None:
        """Takes what there is to learn from the states found so far, and frees their memory."""
        space = self.space
        self.space = None
        if space is None:
            return
        self.is_complete = space.is_complete
        self.has_ended |= space.endings > 0
        self.effort = replace(self.effort, limit=limit)
        self._reached |= space.report[MARKS:]
        if (trap := first_trap(space)) is not None:
            way = space.way_to(trap)
            if self._trap is None or len(way) <= len(self._trap):
                self._trap = way
                self._is_trap_nearest = space.is_complete

    def sample(self, seconds: float, way: list[int] | None = None) -> None:
        """With a way, it takes just one walk, from the end of that."""
        sampler = self._sampler = self._sampler or Sampler(self.moves, self.effort.seed)
        may_probe = self._trap is None
        for fault in sampler.sample(seconds) if way is None else sampler.walk_on_from(way, seconds):
            if fault is not None:
                self._note_fault(fault, sampler.way())
            elif may_probe:
                may_probe = False  # once in a slice
                self._trap = self._traps.way_into(sampler.key, sampler.way)
        self._count_steps()
        self._reached |= sampler.report[MARKS:]
        self.has_ended |= sampler.endings > 0

    def steer(self, seconds: float, seconds_to_compile: float | None = None) -> None:
        if steering := self._compiled_steering(seconds_to_compile):
            for way in steering.steer(seconds, self._interest()):
                self._follow(way, seconds)
            self._count_steps()

    def _compiled_steering(self, seconds_to_compile: float | None) -> Steering | None:
        if self._steering is None and not self._is_too_large_to_steer:
            passed = self._reached | self.space.report[MARKS:] if self.space else self._reached
            try:
                self._steering = Steering(MeasuredMoves(self._machine, passed, seconds_to_compile), self.effort.seed)
            except (OutOfTime, TooLarge):
                self._is_too_large_to_steer = True
        return self._steering

    def _count_steps(self) -> None:
        steps = sum(search.steps for search in (self._sampler, self._steering) if search)
        self.effort = replace(self.effort, games=self._sampler.games if self._sampler else 0, steps=steps)

    def _interest(self) -> Callable[[FaultSite | None], float]:
        """In each fault, or for None in each guard. There is none in what is found, or is proved not to happen."""
        proof = self.proof
        found = set(self._ways)
        in_doubt = {_site_of(doubt.site) for doubt in proof.doubts} if proof else set()
        elsewhere = 1.0
        if proof:
            elsewhere = 0.0 if proof.is_checked else _UNSUSPECTED

        def interest(site: FaultSite | None) -> float:
            if site is None:
                return 1.0
            if _site_of(site) in found:
                return 0.0
            return 1.0 if _site_of(site) in in_doubt else elsewhere

        return interest

    def _follow(self, way: list[int], seconds: float) -> None:
        """Notes the fault that the way ends in, or else walks on from there."""
        key = self.moves.root
        report = self.moves.new_report()
        for step, choice in enumerate(way):
            key, actor = self.moves.after(key, choice, report)
            if actor < GAME_OVER:
                self._note_fault(-1 - actor, way[: step + (report[CHOICES] > 0)])
                return
        self.sample(seconds, way)

    def _note_fault(self, fault: int, way: list[int]) -> None:
        site = self._site(fault)
        if site not in self._ways or len(way) < len(self._ways[site].way):
            self._ways[site] = _WayToFault(fault, way)

    def _site(self, fault: int) -> Site:
        return _site_of(self.moves.program.faults[fault])

    def _is_shortest(self, fault: int, way: list[int]) -> bool:
        # An invariant breaks only on a choice. Other faults can also come before one, a level further on.
        is_invariant = self.moves.program.faults[fault].trouble is Trouble.INVARIANT
        return self.is_complete or len(way) <= self.effort.depth + is_invariant

    def conclude(self) -> Findings:
        walked_into = self._trap
        self.stop_exploring(Limit.GROWTH if self.is_too_wide else Limit.TIME)
        if self._trap and self._trap is walked_into and not self._is_trap_nearest:
            steering = self._compiled_steering(_SECONDS_TO_COMPILE) if len(self._trap) > _SHORT_STORY else None
            self._trap = self._traps.shortened(self._trap, self._shrinking_seconds, steering)
        self._sampler = self._steering = None
        holes = self._holes()
        effort = self.effort
        if holes or self.is_complete:
            effort = replace(effort, limit=Limit.HOLE if holes else None)
        reached = frozenset(np.flatnonzero(self._reached).tolist())
        return Findings(self.game, effort, holes, self._proved_by_listing(), reached, self.has_ended, self.proof)

    def _holes(self) -> list[Hole]:
        """The nearest first."""
        holes = [self._hole(site) for site in self._sites_to_show()]
        holes += [other for hole in holes for other in hole.others_there()]
        if not holes and not any(isinstance(mark, Ending) for mark in self.moves.program.marks):
            self._trap = []  # the ranges of the values rule out every ending
        if self._trap is not None:
            holes.append(Hole(self.game, self._trap, None, self._is_trap_nearest or not self._trap))
        return sorted(holes, key=lambda hole: len(hole.way))

    def _proved_by_listing(self) -> frozenset[str]:
        """Nothing follows a player who is stuck. Past any other fault lies play that was never seen."""
        if not self.is_complete or any(trouble is not Trouble.NO_CHOICE for trouble, _, _ in self._ways):
            return frozenset()
        return frozenset(properties(self.game)) - ({ALWAYS_A_CHOICE, CAN_END} if self._ways else set())

    def _sites_to_show(self) -> list[Site]:
        """The nearest few, and the nearest of each other property: one that is known to break is never `not found`."""
        faults = self.moves.program.faults
        sites = sorted(self._ways_to_holes(), key=lambda site: len(self._ways[site].way))
        nearest = {property_at(faults[self._ways[site].fault]): site for site in reversed(sites)}
        return [site for place, site in enumerate(sites) if place < _MOST_HOLES or site in nearest.values()]

    def _hole(self, site: Site) -> Hole:
        fault, way = self._ways[site]
        faults = self.moves.program.faults
        if not self._is_shortest(fault, way):
            alike = (other for other in range(len(faults)) if self._site(other) == site)
            way, fault = shrunk(self.moves, way, alike, self._shrinking_seconds)
        return Hole(self.game, way, faults[fault], self._is_shortest(fault, way))
