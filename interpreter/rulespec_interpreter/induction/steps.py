"""All that can happen from one station to the next, as terms, with a solver to ask about them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from rulespec_interpreter.graph.faults import Trouble
from rulespec_interpreter.induction.block_order import BlockCycle
from rulespec_interpreter.induction.counting import CountingTerms
from rulespec_interpreter.induction.execution import TURNS_BEGUN, Execution
from rulespec_interpreter.induction.formulas import OPERATIONS, Formula
from rulespec_interpreter.induction.paths import Contents, SymbolicMemory, SymbolicPath
from rulespec_interpreter.induction.sampling import Transition
from rulespec_interpreter.induction.solver import Solver
from rulespec_interpreter.induction.stations import START, Station, Stations, station_of_loop
from rulespec_interpreter.induction.terms import Term, Unsupported
from rulespec_interpreter.lowered import ENDED, Emit, Extra, Goto, Only

_MOST_OPEN_ROUNDS = 12
_MOST_ROUNDS = 200
_CONFLICTS_FOR_A_ROUND = 5_000
_CONFLICTS_FOR_A_REAL_STEP = 50_000


class LoopTooLong(Exception):
    """The head of this loop must become a station."""

    def __init__(self, block: int) -> None:
        self.block = block


class SymbolicState:
    """Gives formulas their terms, in the state at one end of a step."""

    def __init__(self, step: SymbolicStep, station: Station, written: Contents) -> None:
        self._step = step
        self._station = station
        self._written = written
        self._terms = step.terms
        self._known: dict[Formula, Term] = {}

    def __call__(self, formula: Formula) -> Term:
        if formula not in self._known:
            self._known[formula] = self._term(formula)
        return self._known[formula]

    def _term(self, formula: Formula) -> Term:
        terms, step = self._terms, self._step
        match formula:
            case int():
                return terms.const(formula)
            case str():
                register, item = step.stations.cells[formula]
                return step.memory.read(self._written, register)[item]
            case ("was", earlier):
                return step.before(earlier)
            case ("turns",):
                return step.memory.read(self._written, TURNS_BEGUN)[0]
            case ("invariant", name):
                return self._invariants.get(name, terms.yes)
            case ("ready",):
                tickets = self._counting.term(step.stations.offer(self._station)[1].args[1])
                return terms.all(self._counting.is_alive, terms.lt(terms.no, tickets))
            case ("offered", action):
                return self._is_offered(action)
            case ("options", number):
                return self._counting.term(step.stations.sets_picked_from(self._station)[number])
            case ("count", bits) if not terms.is_traceable(self(bits)):
                terms.compare_counts(self(bits), step.before(bits))
        op, *operands = formula
        return OPERATIONS[op](terms, *[self(operand) for operand in operands])

    def _execution(self) -> tuple[Execution, SymbolicPath]:
        return Execution(self._step.stations, self._step.memory), SymbolicPath(self._terms.yes, dict(self._written))

    @cached_property
    def _invariants(self) -> dict[str, Term]:
        terms = self._terms
        execution, path = self._execution()
        execution.run(self._step.stations.audit, path)
        holding: dict[str, Term] = {}
        for fault, is_raised in execution.faults.items():
            site = execution.program.faults[fault]
            if site.trouble is Trouble.INVARIANT:
                holding[site.subject] = terms.all(holding.get(site.subject, terms.yes), terms.negate(is_raised))
        names = (site.subject for site in execution.program.faults if site.trouble is Trouble.INVARIANT)
        return {name: terms.all(execution.is_alive, holding.get(name, terms.yes)) for name in names}

    @cached_property
    def _counting(self) -> Execution:
        """Of the code that counts the choices."""
        execution, path = self._execution()
        if not execution.run(self._step.stations.offer(self._station)[0], path):
            raise Unsupported("choices that are never counted")
        return execution

    def _is_offered(self, action: int) -> Term:
        for statement in self._step.stations.offer(self._station)[0] if self._station > ENDED else ():
            match statement:
                case Only(Extra.SPANS, [Emit(_, ends)]) if action + 1 < len(ends):
                    return self._terms.lt(self._counting.term(ends[action]), self._counting.term(ends[action + 1]))
        return self._terms.no


class SymbolicStep:
    """The lemmas only say how far to unroll its loops. It covers a real step unless something `excluded` holds."""

    def __init__(self, stations: Stations, station: Station, lemmas: Sequence[Formula]) -> None:
        self.stations = stations
        self.station = station
        self.terms = terms = CountingTerms()
        self.solver = Solver(terms)
        program = stations.program
        blank = {register: tuple(map(terms.const, register.starts)) for register in program.record}
        self.memory = SymbolicMemory(terms, blank if station == START else {}, stations.tallies)
        self.before = SymbolicState(self, station, {})
        for theorem in stations.theorems:
            self.solver.require(self.before(theorem))
        self._assumed = [self.before(lemma) for lemma in lemmas]
        self.execution = execution = Execution(stations, self.memory, self._is_possible)
        self._waiting: dict[int, list[SymbolicPath]] = defaultdict(list)
        self._arrivals: dict[Station, list[SymbolicPath]] = defaultdict(list)
        if terms.no in self._assumed:
            execution.excluded.append(terms.yes)
        else:
            first = stations.first_block(station)
            self._waiting[first].append(SymbolicPath(terms.yes, {}))
            self._run(stations.order_from(first))
        self.excluded = terms.any(*execution.excluded)
        paths = {target: self.memory.joined(paths) for target, paths in self._arrivals.items()}
        self.arrives = {target: terms.all(path.guard, execution.is_alive) for target, path in paths.items()}
        self.after = {target: SymbolicState(self, target, path.written) for target, path in paths.items()}
        for target, after in self.after.items():
            for theorem in stations.closing_theorems:
                self.solver.require(terms.implies(self.arrives[target], after(theorem)))

    def _is_possible(self, truth: Term) -> bool:
        return self.solver.is_possible([truth, *self._assumed], _CONFLICTS_FOR_A_ROUND) is not False

    def _run(self, order: list[int | BlockCycle]) -> None:
        for part in order:
            if isinstance(part, BlockCycle):
                self._go_round(part)
            else:
                for path in self._entering(part):
                    self._run_block(part, path)

    def _entering(self, block: int) -> list[SymbolicPath]:
        """Paths that are bound for different pauses stay apart, in the blocks that every pause shares."""
        by_pause = defaultdict(list)
        for path in self._waiting.pop(block, ()):
            by_pause[path.written.get(self.stations.program.pause)].append(path)
        return [self.memory.joined(paths) for paths in by_pause.values()]

    def _go_round(self, cycle: BlockCycle) -> None:
        checked, open_rounds = None, 0
        for round_ in range(_MOST_ROUNDS):
            for path in self._entering(cycle.head):
                is_open = round_ > 0 and path.guard is not checked
                checked = path.guard
                open_rounds = open_rounds + is_open
                if not is_open or self.execution.can_be_taken(path):
                    self._run_block(cycle.head, path)
            self._run(cycle.order)
            if cycle.parts.isdisjoint(self._waiting):
                return
            if open_rounds > _MOST_OPEN_ROUNDS:
                break
        raise LoopTooLong(cycle.head)

    def _run_block(self, block: int, start: SymbolicPath) -> None:
        execution = self.execution
        program = self.stations.program
        if stray := execution.run(program.blocks[block], start):
            execution.excluded.append(self.terms.all(stray.guard, execution.is_alive))
        departures = execution.departures
        execution.departures = []
        for departure, path in departures:
            if isinstance(departure, Goto) and departure.block not in self.stations.cuts:
                self._waiting[departure.block].append(path)
            elif isinstance(departure, Goto):
                self._arrivals[station_of_loop(departure.block)].append(path)
            elif (pause := self.memory.read(path.written, program.pause)[0]).is_const:
                self._arrivals[pause.lo].append(path)
            else:
                raise Unsupported("a pause that depends on the state")

    def admits(self, real: Transition) -> bool:
        """Whether the terms can do what the interpreter did."""
        if real.target not in self.arrives:
            return False
        terms, stations = self.terms, self.stations
        cells = [cell for register in stations.program.state for cell in stations.names[register]]
        facts = [self.arrives[real.target], terms.eq(self.execution.ticket, terms.const(real.ticket))]
        for reading, values in ((self.before, real.before), (self.after[real.target], real.after)):
            facts += [terms.eq(reading(cell), terms.const(values[stations.slot(cell)])) for cell in cells]
        return bool(self.solver.is_possible(facts, _CONFLICTS_FOR_A_REAL_STEP))
