"""Lowers expressions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache

from rulespec_interpreter.backends.python import Query, compile_query
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import BINDERS, Expr, Local, Op
from rulespec_interpreter.graph.faults import Fault, FaultSite, Trouble
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Store
from rulespec_interpreter.graph.things import DIRECTIONS, Form, Kind, Type, members
from rulespec_interpreter.lowered import Emit, Put, Register, Statement, Value
from rulespec_interpreter.lowering.boards import Geometry
from rulespec_interpreter.lowering.code import Code, can_fault, lift
from rulespec_interpreter.lowering.component_layouts import Components, smallest_layout
from rulespec_interpreter.lowering.features import FeatureTracer
from rulespec_interpreter.lowering.filters import Filters
from rulespec_interpreter.lowering.footprints import covered
from rulespec_interpreter.lowering.function_steps import FunctionSteps
from rulespec_interpreter.lowering.histories import Histories
from rulespec_interpreter.lowering.ranges import Ranges
from rulespec_interpreter.lowering.recursion import Recursion
from rulespec_interpreter.lowering.storage import Storage
from rulespec_interpreter.lowering.trials import Trials

_UNROLLED_MEMBERS = 8
_UNROLLED_PARTS = 64
_UNROLLED_PARTS_FOR_DIRECTIONS = 1000
_WORTH_LEAVING = 20  # operations in a round, for an early exit to repay its mispredicted branch
_UNCOUNTED_ROUNDS = 20_000


class Values:
    def __init__(
        self,
        stores: list[Store],
        faults: list[FaultSite],
        ranges: Ranges,
        is_limited: bool = True,
        layout_of: Callable[[Kind], type[Components]] = smallest_layout,
    ) -> None:
        self.code = Code(faults)
        self.storage = Storage(self.code, stores, is_limited, layout_of)
        self.ranges = ranges
        for variable in self.storage.variables:
            if variable.type.form is Form.NUMBERS:
                ranges.floor = min(ranges.floor, variable.lowest)
        self.filters = Filters(self)
        self.trials = Trials(self)
        self.histories = Histories(self, [], None)
        self.geometry = cache(lambda kind: Geometry(self.code, kind.board))
        self._recursion = cache(lambda function: Recursion(self, FunctionSteps(function)))
        self.registers: dict[Local, Register] = {}
        self.rounds = Register("rounds", 0, limits.LOOP_ROUNDS + 1)
        self.moment = 0  # counts changes to the state, across which no result may be reused
        self.bound: dict[Local, Value] = {}
        self._copies = 1  # of the code now being lowered, through unrolling
        self._repeats = 1  # at most, through loops

    # Locals

    def register(self, local: Local) -> Register:
        return self.registers.setdefault(local, Register(local.name, 0, 0))

    def assign(self, local: Local, value: Value) -> None:
        self.ranges.admit(local, value.lo, value.hi)
        register = self.register(local)
        register.lo, register.hi = self.ranges.span(local)
        self.code.put(register, value)
        self.moment += 1

    @contextmanager
    def binding(self, local: Local, value: Value) -> Iterator[None]:
        outer = self.bound
        self.bound = {**outer, local: value}
        yield
        self.bound = outer

    # Sets

    def member(self, position: Value, type: Type) -> Value:
        """The member that a bit of a set stands for."""
        return self.code.add(position, self.ranges.floor) if type.form is Form.NUMBER else position

    def single(self, value: Value, type: Type, at: Span) -> Value:
        return self.code.bit(self._position(value, at) if type.form is Form.NUMBER else value)

    def _position(self, number: Value, at: Span) -> Value:
        self.ranges.admit_set_member(number.lo)
        floor = self.ranges.floor
        site = FaultSite(Trouble.SET_MEMBER, at, span=(floor, limits.LARGEST_SET_MEMBER))
        return self.code.sub(self.code.within(number, floor, limits.LARGEST_SET_MEMBER, site), floor)

    def count_round(self, at: Span, is_sure_to_end: bool = False) -> None:
        code = self.code
        rounds = code.add(code.load(self.rounds), 1)
        with code.when(code.lt(limits.LOOP_ROUNDS, rounds)):
            code.fail(FaultSite(Trouble.ENDLESS_LOOP, at), is_a_limit=is_sure_to_end)
        code.put(self.rounds, rounds)

    @contextmanager
    def repeating(self, times: int, at: Span) -> Iterator[None]:
        """Marks the body of a loop. Deep nests count their rounds, so that none can hang the game."""
        outer = self._repeats
        self._repeats *= max(times, 1)
        if self._repeats > _UNCOUNTED_ROUNDS:
            self.count_round(at, is_sure_to_end=True)
        yield
        self._repeats = outer

    def unrolls(self, domain: Value, local: Local, body: Expr) -> bool:
        """Whether to write the body out for each member. That pays most for directions: each step becomes a shift."""
        size = domain.mask.bit_count()
        kind = local.type.kind
        budget = _UNROLLED_PARTS_FOR_DIRECTIONS if kind and kind.names is DIRECTIONS else _UNROLLED_PARTS
        return size <= 1 or (size <= _UNROLLED_MEMBERS and size * self._copies * body.parts <= budget)

    def fold(
        self,
        domain: Value,
        local: Local,
        body: Expr,
        term: Callable[[Value], Value],
        merge: Callable[[Value, Value], Value],
        neutral: int,
        one_will_do: bool = False,
    ) -> Value:
        """Merges a term for each member of the domain. `term` gets the member's bit position, with `local` bound."""
        code = self.code
        size = domain.mask.bit_count()

        def bound_term(position: Value) -> Value:
            with self.binding(local, self.member(position, local.type)):
                return term(position)

        if self.unrolls(domain, local, body):
            result = lift(neutral)
            outer = self._copies
            self._copies *= max(size, 1)
            for position in members(domain.mask):
                taken = code.either(code.has(domain, position), lambda: bound_term(lift(position)), lambda: neutral)
                result = merge(result, taken)
            self._copies = outer
            return result
        with code.aside() as loop, code.each(domain) as current, self.repeating(size, body.at):
            one = bound_term(current)
            scale = size if merge == code.add else 1
            highest = one.mask if merge == code.union else one.hi * scale
            total = Register("total", min(one.lo * scale, neutral), max(highest, neutral))
            code.put(total, merge(code.load(total), one))
            if one_will_do and len(code.body) > _WORTH_LEAVING and not can_fault(code.body):
                code.leave_if(code.any(one))
        code.body += [Put(total, lift(0), lift(neutral)), *loop]
        return code.load(total)

    # Expressions

    def value(self, expr: Expr) -> Value:
        if expr.op is Op.CONST:
            return lift(expr.data)
        source = self.storage.is_looking_back, id(self.code.redirects)
        key = (expr, self.moment, source, *map(self.bound.get, expr.free))
        return self.code.shared(key, lambda: self._value(expr))

    def present(self, expr: Expr, field: str, at: Span) -> Value:
        """A thing that must not be none, because its field is wanted."""
        if expr.type.form is not Form.THING:
            return self.value(expr)
        site = FaultSite(Trouble.FIELD_OF_NONE, at, field)
        return self.code.within(self.value(expr), 0, expr.type.of.size - 1, site)

    def direction(self, step: Expr) -> Value:
        site = FaultSite(Trouble.FIELD_OF_NONE, step.at, "step")
        return self.code.within(self.value(step.args[1]), 0, len(DIRECTIONS) - 1, site)

    def owner(self, store: Store, owner: Expr | None, at: Span) -> Value:
        return self.present(owner, store.name, at) if owner else lift(0)

    def components(self, expr: Expr) -> Components:
        return self.storage.components[expr.type.of]

    def _bounded(self, number: Value, at: Span) -> Value:
        site = FaultSite(Trouble.NUMBER_TOO_LARGE, at)
        return self.code.within(number, -limits.LARGEST_NUMBER, limits.LARGEST_NUMBER, site)

    def _value(self, expr: Expr) -> Value:
        code = self.code
        args = expr.args
        value = self.value
        match expr.op:
            case Op.LOCAL:
                if expr.data in self.bound:
                    return self.bound[expr.data]
                register = self.register(expr.data)
                register.lo, register.hi = self.ranges.span(expr.data)
                return code.load(register)
            case Op.READ:
                variable = expr.data
                stored = self.storage.variables[variable].read(self.owner(variable, expr.owner, expr.at))
                if variable.type.form is Form.NUMBERS:
                    return code.shift(stored, variable.lowest - self.ranges.floor)
                return stored
            case Op.BEFORE:
                with self.storage.looking_back():
                    return value(args[0])
            case Op.LOOKUP:
                return code.table(expr.data[1], self.present(args[0], expr.data[0], expr.at))
            case Op.RETYPE | Op.SEEN_BY | Op.CAPTION | Op.QUOTE:
                return value(args[0])
            case Op.CLAMP:
                return code.min(code.max(value(args[0]), expr.data[0]), expr.data[1])
            case Op.PAIR:
                row = code.mul(self.present(args[0], expr.data, expr.at), args[1].type.of.size)
                return code.add(row, self.present(args[1], expr.data, expr.at))
            case Op.CALL:
                return self._recursion(expr.data).value(expr)
            case Op.LET:
                with self.binding(expr.data, value(args[0])):
                    return value(args[1])
            case Op.AFTER:
                return self.trials.value(expr)
            case Op.REPETITIONS:
                return self.histories.repetitions(expr.data, value(args[0]))
            case Op.COVER:
                return covered(code, self.geometry(expr.type.of).board, expr.data, *map(value, args))
            case Op.TRACE:
                laid = expr.data.laid
                tracer = FeatureTracer(self.geometry(laid.owner), expr.data, self.storage.variables[laid].read)
                return tracer.trace(self.present(args[0], "feature", expr.at))
            case Op.FAIL:
                code.fail(expr.data, *map(value, args))
                return lift(0)
            case Op.ANY if args[0].op is Op.FILTER:
                among, condition = args[0].args
                return code.any(self.filters.keep(value(among), args[0].data, condition, one_will_do=True))
            case Op.NOT:
                return code.negate(value(args[0]))
            case Op.AND:
                return code.either(value(args[0]), lambda: value(args[1]), lambda: 0)
            case Op.OR:
                return code.either(value(args[0]), lambda: 1, lambda: value(args[1]))
            case Op.IF:
                return code.either(value(args[0]), lambda: value(args[1]), lambda: value(args[2]))
            case Op.NEIGHBOUR | Op.STEP | Op.SLIDE | Op.SPREAD | Op.LINE:
                return self._on_board(expr)
            case Op.PLACE | Op.CONTENTS | Op.SHUFFLED | Op.PLACE_OF | Op.TOP | Op.UNDER | Op.ABOVE:
                return self._of_components(expr)
        return self._over_set(expr) if expr.op in BINDERS else self._operation(expr, *map(value, args))

    def _operation(self, expr: Expr, a: Value, b: Value = lift(0)) -> Value:  # noqa: B008
        code = self.code
        at = expr.at
        match expr.op:
            case Op.ADD | Op.SUBTRACT | Op.MULTIPLY:
                return self._bounded(
                    {Op.ADD: code.add, Op.SUBTRACT: code.sub, Op.MULTIPLY: code.mul}[expr.op](a, b), at
                )
            case Op.DIVIDE | Op.REMAINDER:
                code.require(code.ne(b, 0), FaultSite(Trouble.DIVISION_BY_ZERO, at))
                return code.div(a, b) if expr.op is Op.DIVIDE else code.mod(a, b)
            case Op.SINGLE:
                return self.single(a, expr.args[0].type, at)
            case Op.RANGE:
                return code.either(code.le(a, b), lambda: self._range(a, b, at), lambda: 0)
            case Op.MEMBER:
                if expr.args[0].type.form is Form.NUMBER:
                    a = code.min(code.sub(a, self.ranges.floor), b.mask.bit_length())
                return code.has(b, a)
            case Op.COUNT:
                return code.count(a)
            case Op.ANY:
                return code.any(a)
            case Op.FIRST | Op.LAST:
                end = code.first(a) if expr.op is Op.FIRST else code.last(a)
                if expr.type.form is Form.NUMBER:
                    end = code.within(end, 0, max(end.hi, 0), FaultSite(Trouble.EMPTY_SET, at))
                return self.member(end, expr.type)
            case Op.FROM:
                later = code.without(b, code.below(code.max(a, 0)))
                return code.first(code.select(code.any(later), later, b))
        binary = {
            Op.MIN: code.min,
            Op.MAX: code.max,
            Op.EQUAL: code.eq,
            Op.LESS: code.lt,
            Op.UNION: code.union,
            Op.WITHIN: code.both,
            Op.WITHOUT: code.without,
        }
        return binary[expr.op](a, b)

    def _range(self, lowest: Value, highest: Value, at: Span) -> Value:
        code = self.code
        start, end = self._ends(lowest, highest, at)
        return code.without(code.below(code.add(end, 1)), code.below(start))

    def _ends(self, lowest: Value, highest: Value, at: Span) -> tuple[Value, Value]:
        return self._position(lowest, at), self._position(self.code.max(highest, lowest.lo), at)

    def size_of_range(self, lowest: Value, highest: Value, at: Span) -> Value:
        """Faults just where making the set would."""
        code = self.code

        def size() -> Value:
            start, end = self._ends(lowest, highest, at)
            return code.max(code.add(code.sub(end, start), 1), 0)

        return code.either(code.le(lowest, highest), size, lambda: 0)

    def _over_set(self, expr: Expr) -> Value:
        code = self.code
        local = expr.data
        among, body = expr.args
        domain = self.value(among)
        if expr.op is Op.FILTER:
            return self.filters.keep(domain, local, body)
        if expr.op is Op.GATHER:
            return self.fold(domain, local, body, lambda _: self.value(body), code.union, 0)
        if expr.op is Op.SUM:
            return self._bounded(self.filters.total(domain, local, body), expr.at)
        terms: list[Value] = []

        def term(_: Value) -> Value:
            terms.append(self.value(body))
            return terms[-1]

        highest = self.fold(domain, local, body, term, code.max, -limits.LARGEST_NUMBER)
        if expr.op is Op.HIGHEST:
            code.require(code.any(domain), FaultSite(Trouble.EMPTY_SET, expr.at))
            return code.max(highest, min((term.lo for term in terms), default=0))

        def if_best(position: Value) -> Value:
            return code.select(code.eq(self.value(body), highest), code.bit(position), 0)

        return self.fold(domain, local, body, if_best, code.union, 0)

    def _on_board(self, expr: Expr) -> Value:
        source, *others = expr.args
        geometry = self.geometry(source.type.of)
        rest = [self.value(arg) for arg in others]
        match expr.op:
            case Op.NEIGHBOUR:
                return geometry.neighbour(self.value(source), self.direction(expr))
            case Op.STEP if source.op is Op.SINGLE:
                return geometry.step_from(self.value(source.args[0]), rest[0] if rest else None)
            case Op.STEP:
                return geometry.step(self.value(source), rest[0] if rest else None)
            case Op.SLIDE if source.op is Op.SINGLE:
                return geometry.slide_from(self.value(source.args[0]), *rest)
            case Op.SLIDE:
                return geometry.slide(self.value(source), *rest)
            case Op.SPREAD:
                return geometry.spread(self.value(source), *rest)
        return geometry.line(self.value(source), rest[0], expr.data)

    def _of_components(self, expr: Expr) -> Value:
        if expr.op is Op.PLACE:
            return self.code.add(self.owner(expr.data, expr.owner, expr.at), expr.data.first_place)
        components = self.components(expr)
        (subject,) = expr.args
        match expr.op:
            case Op.CONTENTS:
                return components.contents(self.value(subject))
            case Op.SHUFFLED:
                return components.shuffled(self.value(subject))
            case Op.TOP:
                return components.top(self.value(subject))
            case Op.PLACE_OF:
                return components.place_of(self.present(subject, "place", expr.at))
            case Op.UNDER:
                return components.under(self.present(subject, "under", expr.at))
        return components.above(self.present(subject, "above", expr.at))

    # Evaluating

    @contextmanager
    def asking(self) -> Iterator[list[Statement]]:
        """Collects the code of a question about a state."""
        self.moment += 1
        self.code.begin_another()
        with self.code.aside() as body:
            self.code.put(self.rounds, 0)
            yield body

    def question(self, exprs: Sequence[Expr], about: Sequence[Local]) -> list[Statement]:
        """Code that emits the values of the expressions. Its arguments are the values of `about`, never none."""
        with self.asking() as body, ExitStack() as bindings:
            for position, local in enumerate(about):
                span = (0, local.type.of.size - 1) if local.type.form is Form.THING else self.ranges.span(local)
                bindings.enter_context(self.binding(local, self.code.op("argument", (), *span, data=position)))
            self.code.emit(Emit(0, tuple(map(self.value, exprs))))
        return body

    def tabulate(self, expr: Expr, local: Local, things: int) -> dict[int, int] | None:
        """For each of some things, an expression that reads nothing else. None if it faults for any."""
        if expr.op is Op.LOOKUP and expr.args[0].op is Op.LOCAL:
            return {thing: expr.data[1][thing] for thing in members(things)}
        query = fixed_query(expr, local)
        try:
            return {thing: query((), thing)[0] for thing in members(things)}
        except Fault:
            return None


def fixed_query(expr: Expr, *about: Local) -> Query:
    """Evaluates an expression that reads no state, and is not a set of numbers."""
    ranges = Ranges()
    while ranges.next_pass():
        faults: list[FaultSite] = []
        body = Values([], faults, ranges).question([expr], about)
    answer = body[-1]
    if len(body) == 2 and isinstance(answer, Emit) and answer.values[0].is_const:
        return Query(lambda record, arguments: (0, (answer.values[0].lo,)))
    return compile_query(body, {}, faults)
