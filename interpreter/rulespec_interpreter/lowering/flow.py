"""Lowers the nodes of the graph to blocks."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import partial

from rulespec_interpreter.analysis import liveness
from rulespec_interpreter.graph.expressions import Expr, Local, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import (
    Action,
    Assign,
    BeginTurn,
    Branch,
    Call,
    Change,
    Effect,
    End,
    Ending,
    Fail,
    Graph,
    Jump,
    Move,
    Node,
    NotePosition,
    Offer,
    Return,
    Shuffle,
    Swap,
    Switch,
    Tell,
    Tone,
    Write,
    blanks,
)
from rulespec_interpreter.graph.things import NONE, Kind
from rulespec_interpreter.lowered import (
    CHANCE,
    ENDED,
    OVER,
    Emit,
    Extra,
    Goto,
    Mark,
    Only,
    Pause,
    Program,
    Put,
    Register,
    Turn,
    Value,
)
from rulespec_interpreter.lowering.audit import lower_audit
from rulespec_interpreter.lowering.changes import make_change
from rulespec_interpreter.lowering.code import Code, Operand, lift
from rulespec_interpreter.lowering.component_layouts import Components, smallest_layout
from rulespec_interpreter.lowering.equal_copies import EqualCopies, find_equal_copies
from rulespec_interpreter.lowering.histories import Histories
from rulespec_interpreter.lowering.loop_guards import LoopGuards
from rulespec_interpreter.lowering.offers import Tickets, count_tickets, require_a_sound_question, tickets_by_the_odds
from rulespec_interpreter.lowering.position_copies import PositionCopies, is_apart
from rulespec_interpreter.lowering.ranges import Ranges
from rulespec_interpreter.lowering.readings import lower_readings
from rulespec_interpreter.lowering.renumbering import Renumberer, is_required, lowest_alike
from rulespec_interpreter.lowering.sampling import sample_first
from rulespec_interpreter.lowering.stacks import CallStack
from rulespec_interpreter.lowering.values import Values
from rulespec_interpreter.secrecy.observations import listeners

_DEEPEST_INLINING = 20


def lower(
    graph: Graph, one_pass: Callable[[Graph, liveness.Liveness, Ranges, EqualCopies], Lowering] | None = None
) -> Lowering:
    ranges = Ranges()
    live = liveness.analyse(graph)
    equal_copies = find_equal_copies(graph, live)
    while ranges.next_pass():
        lowering = (one_pass or Lowering)(graph, live, ranges, equal_copies)
    return lowering


def usual_payoff(code: Code, winners: Value, drawn: Value, seat: int) -> Value:
    """An ending that names no payoff gives 1 for a win, 0 for a draw and -1 for a loss."""
    return code.select(code.has(winners, seat), 1, code.sub(code.has(drawn, seat), 1))


def _new_program(graph: Graph, pauses: int) -> Program:
    """It has only the registers that every game has."""
    seats = graph.players.size
    everyone = graph.players.everything
    return Program(
        pause=Register("pause", 0, max(pauses, 1), starts=(0,)),
        actor=Register("actor", OVER, seats - 1, starts=(OVER,)),
        ending=Register("ending", NONE, max(len(graph.endings) - 1, 0), starts=(NONE,)),
        winners=Register("winners", 0, everyone, starts=(0,)),
        drawn=Register("drawn", 0, everyone, starts=(0,)),
        turns=Register("turns", 0, 1 << 61, starts=(0,)),
        first=Register("first", NONE, seats - 1, starts=(NONE,)),
        state=[],
        payoffs=[Register("payoff", 0, 0, starts=(0,)) for _ in range(seats) if graph.has_payoffs],
    )


class Lowering:
    """One pass over the graph. The last pass is kept, to lower questions about a state."""

    def __init__(self, graph: Graph, live: liveness.Liveness, ranges: Ranges, equal_copies: EqualCopies) -> None:
        self.graph = graph
        self.liveness = live
        self.equal_copies = equal_copies
        self.program = program = _new_program(graph, len(live.live))
        # Copies are kept apart only for a game that was saved in format 1, which had no limit on its bytes.
        self.values = Values(graph.stores, program.faults, ranges, graph.merges_copies, self.layout_of)
        self.code = self.values.code
        self.storage = self.values.storage
        self.values.histories = Histories(self.values, graph.histories, graph.forgotten)
        self.copies = PositionCopies(self.storage, graph.togethers)
        self._entrances = Counter([*graph.starts, *(to for node in graph.nodes() for to in node.onward_and_inward())])
        self._loop_guards = LoopGuards(graph, self.values)
        self._blocks: dict[Node, int] = {}
        self._waiting: deque[tuple[int, Callable[[], None]]] = deque()
        self.stacks = {in_state: CallStack(self.values, live.saved, in_state) for in_state in (True, False)}
        self._resumptions: dict[tuple[CallStack, int], list[int]] = {}  # by address, a block for each way to resume
        self._returns: dict[Return, int] = {}

        self._has_turn_begun = Register("has turn begun", 0, 1)
        self._readings = self._new_block() if graph.readings else None
        if self._readings is not None:
            program.blocks[self._readings] = lower_readings(self.values, graph.readings, program, self._has_turn_begun)
        self._audit = self._lower_invariants()
        self.renumbering = self._new_block() if equal_copies.renumberings else None
        for start in graph.starts:
            program.starts.append(self._new_block())
            with self.code.aside() as program.blocks[-1]:
                self._set_off(remember=True)
                self.code.emit(Goto(self._block(start)))
        while self._waiting:
            block, lower_block = self._waiting.popleft()
            with self.code.aside() as program.blocks[block]:
                self.values.moment += 1
                lower_block()
        for back, block in self._returns.items():
            with self.code.aside() as program.blocks[block]:
                self._return(back)
        self._lower_renumbering()

        self._complete_the_state()

    def _complete_the_state(self) -> None:
        """Which registers it has is known only once all is lowered."""
        program = self.program
        kept = [self.values.register(local) for local in self.liveness.kept]
        for register in kept:
            register.starts = (0,)
        outcome = [program.pause, program.actor, program.ending, program.winners, program.drawn, *program.payoffs]
        copies = [*self.storage.previous.values(), *self.copies.registers]
        program.stack = self.stacks[True].registers
        program.state = [
            *outcome,
            *self.storage.registers,
            *self.values.histories.registers,
            *copies,
            *kept,
            *program.stack,
        ]
        program.floor = self.values.ranges.floor

    def layout_of(self, kind: Kind) -> type[Components]:
        return smallest_layout(kind)

    def _new_block(self) -> int:
        self.program.blocks.append([])
        return len(self.program.blocks) - 1

    def _later(self, lower_block: Callable[[], None]) -> int:
        self._waiting.append((self._new_block(), lower_block))
        return self._waiting[-1][0]

    def _block(self, node: Node) -> int:
        if node not in self._blocks:
            self._blocks[node] = self._later(partial(self._follow, node, 0))
        return self._blocks[node]

    def _lower_invariants(self) -> int | None:
        audit = lower_audit(self.values, self.graph)
        if not audit:
            return None
        block = self._new_block()
        with self.code.aside() as pausing:
            self._pause(None)
        self.program.blocks[block] = audit + pausing
        return block

    def _pause(self, pause: int | None) -> None:
        if self._readings is not None:
            self.code.emit(Only(Extra.READINGS, [Goto(self._readings)]))
        self.code.emit(Pause(pause))

    def _lower_renumbering(self) -> None:
        """One block serves every pause, so it is lowered when all are known."""
        code, program = self.code, self.program
        if self.renumbering is None:
            return
        with code.aside() as program.blocks[self.renumbering]:
            for kind, plan in self.equal_copies.renumberings.items():
                pause = code.load(program.pause)
                Renumberer(self.values, kind, plan, self.liveness, program.pauses, pause).emit(self.copies)
            if self._audit is not None:
                with code.only(Extra.INVARIANTS), code.when(code.ne(code.load(program.actor), CHANCE)):
                    code.emit(Goto(self._audit))
            self._pause(None)

    def _renumber(self, node: Node) -> None:
        code = self.code
        plans = self.equal_copies.renumberings
        if self.renumbering is not None and not is_apart(node):
            with code.when(code.union_of(is_required(self.values, kind, plans[kind], node) for kind in plans)):
                code.emit(Goto(self.renumbering))
            with code.only(Extra.RENUMBERING), code.when(code.op("argument", (), 0, 1)):
                code.emit(Goto(self.renumbering))

    def _set_off(self, remember: bool) -> None:
        self.code.put(self.values.rounds, 0)
        if self._readings is not None:
            self.code.put(self._has_turn_begun, 0)
        self._loop_guards.begin_step()
        self.stacks[False].empty()
        if remember and self.storage.previous:
            with self.code.only(Extra.INVARIANTS):
                for register, remembered in self.storage.previous.items():
                    for index in self.code.indices(register):
                        self.code.put(remembered, self.code.load(register, index), index)

    def _enter(self, node: Node, depth: int) -> None:
        if self._entrances[node] == 1 and depth < _DEEPEST_INLINING:
            self._follow(node, depth + 1)
        else:
            self.code.emit(Goto(self._block(node)))

    def _follow(self, node: Node, depth: int) -> None:
        code = self.code
        value = self.values.value
        while True:
            self._loop_guards.enter(node)
            self._effects_of(node)
            match node.exit:
                case Jump(to):
                    node = to
                case Branch(condition, then, otherwise) as branch:
                    with self.copies.source_of(node):
                        holds = value(condition)
                    if not holds.is_const:
                        with code.aside() as first:
                            self._mark((branch, True))
                            self._enter(then, depth)
                        with code.aside() as second:
                            self._mark((branch, False))
                            self._enter(otherwise, depth)
                        code.branch(holds, first, second)
                        return
                    self._mark((branch, bool(holds.lo)))
                    node = then if holds.lo else otherwise
                case Call() as call:
                    self._call(node, call)
                    node = call.entry
                case Return() as back:
                    self._clear_stale(node)
                    if back not in self._returns:
                        self._returns[back] = self._new_block()
                    code.emit(Goto(self._returns[back]))
                    return
                case Fail(site, detail):
                    code.fail(site, value(detail) if detail else 0)
                    return
                case _:
                    self._arrive(node)
                    return
            if self._entrances[node] > 1:
                code.emit(Goto(self._block(node)))
                return

    def _call(self, node: Node, call: Call) -> None:
        stack = self.stacks[call.can_pause]
        stack.push(call, partial(self._kept_on_stack, call))
        self._clear_stale(node)
        if (key := (stack, stack.address(call))) not in self._resumptions:
            self._resumptions[key] = [self._later(partial(self._go_on_after, call, one)) for one in call.resumes]

    def _kept_on_stack(self, call: Call, local: Local, value: Value) -> Value:
        """Renumbering does not reach there. No exact copy waits there while play pauses."""
        if call.can_pause and local.type.is_component and local.type.kind in self.equal_copies.renumberings:
            value = lowest_alike(self.code, local.type, value)
            self.values.ranges.admit(local, value.lo, value.hi)
        return value

    def _go_on_after(self, call: Call, node: Node) -> None:
        self.stacks[call.can_pause].pop(call)
        self.code.emit(Goto(self._block(node)))

    def _return(self, back: Return) -> None:
        """Lowered last, when it is known which of its calls are ever made."""
        stack = self.stacks[back.can_pause]
        made = (address for address in map(stack.address, back.calls) if (stack, address) in self._resumptions)
        stack.dispatch({address: self._resumptions[stack, address][back.way] for address in made})

    def _clear_stale(self, node: Node) -> None:
        self.code.body += [Put(self.values.register(local), lift(0), lift(0)) for local in self.liveness.stale[node]]

    def _arrive(self, node: Node) -> None:
        code = self.code
        program = self.program
        value = self.values.value
        stop = node.exit
        actor: Operand
        if isinstance(stop, End):
            pause, actor = ENDED, OVER
            self._mark(stop.ending)
            winners = value(stop.winners)
            drawn = code.without(value(stop.drawn), winners)
            code.put(program.drawn, drawn)
            code.put(program.winners, winners)
            self._pay(stop, winners, drawn)
            self.stacks[True].empty()
            code.put(program.ending, self.graph.endings.index(stop.ending))
        else:
            assert isinstance(stop, Offer)
            pause = len(program.pauses)
            actor = CHANCE
            if stop.actor:
                site = FaultSite(Trouble.NOBODY, stop.actor.at)
                actor = code.within(value(stop.actor), 0, self.graph.players.size - 1, site)
            elif stop.actions[0].label.subject:
                value(stop.actions[0].label.subject)  # a draw to no place faults now, and not when its card is named
            program.pauses.append(node)
            program.resumes[pause] = self._later(partial(self._resume, node))
        code.put(program.pause, pause)
        code.put(program.actor, actor)
        self._clear_stale(node)
        self._renumber(node)
        if self._audit is not None and (isinstance(stop, End) or stop.actor) and not is_apart(node):
            with code.only(Extra.INVARIANTS):
                code.emit(Goto(self._audit))
        if is_apart(node):
            code.emit(Pause(pause))
        else:
            self._pause(pause)

    def _pay(self, end: End, winners: Value, drawn: Value) -> None:
        code = self.code
        for seat, register in enumerate(self.program.payoffs):
            payoff = self.values.value(end.payoffs[seat]) if end.payoffs else usual_payoff(code, winners, drawn, seat)
            # No rule reads these registers, so they can widen without another pass.
            register.lo = min(register.lo, payoff.lo)
            register.hi = max(register.hi, payoff.hi)
            code.put(register, payoff)

    def _resume(self, node: Node) -> None:
        code = self.code
        offer = node.exit
        assert isinstance(offer, Offer)
        self._set_off(remember=offer.actor is not None and not is_apart(node))
        actor = (
            code.known(code.load(self.program.actor), 0, self.graph.players.size - 1) if offer.actor else lift(CHANCE)
        )
        sample_first(self.values, offer, actor, self.equal_copies.merges, self._go_on_with)
        ends, split, actions = self._tickets(node, offer, actor)
        code.body.append(Only(Extra.SPANS, [Emit(0, tuple(ends))]))
        ticket = Value("choose", (actor, ends[-1], split), 0, max(ends[-1].hi - 1, 1))
        code.emit(ticket)
        for position, action in enumerate(offer.actions):
            last = position == len(offer.actions) - 1
            with code.when(lift(1) if last else code.lt(ticket, ends[position + 1])):
                if actions:
                    own = code.sub(ticket, ends[position])
                    with self.copies.source_of(node):
                        actions[position].take(actions[position].as_ticket(own))
                self._mark(action)
                self._tell(action.label, [pick.local for pick in action.picks])
                self._enter(action.then, 0)

    def _tickets(self, node: Node, offer: Offer, actor: Value) -> Tickets:
        if offer.odds:
            return tickets_by_the_odds(self.values, offer)
        with self.copies.source_of(node):
            tickets = count_tickets(self.values, offer, self.equal_copies.merges)
        for choices in tickets.choices:
            self.program.numbered_by_offset |= choices.numbered_by_offset
        require_a_sound_question(self.values, offer, actor, tickets.ends[-1])
        return tickets

    def _effects_of(self, node: Node) -> None:
        for effect in node.effects:
            self._effect_of(node, effect)
            self.values.moment += not isinstance(effect, Tell)

    def _go_on_with(self, action: Action) -> None:
        self._tell(action.label, [pick.local for pick in action.picks])
        self._entrances[action.then] += 1
        self.code.emit(Goto(self._block(action.then)))

    def _effect_of(self, node: Node, effect: Effect) -> None:
        if not isinstance(effect, Change):
            with self.copies.source_of(node):
                self._effect(effect)
            return
        if is_apart(node):
            with self.copies.reading(self.copies.shared):
                self._effect(effect)
            self.values.moment += 1
        self._effect(effect)

    def _effect(self, effect: Effect) -> None:
        code = self.code
        value = self.values.value
        match effect:
            case Assign(local, expr):
                self.values.assign(local, value(expr))
            case Write() | Move() | Swap() | Shuffle():
                make_change(self.values, effect)
            case NotePosition(mover):
                self.values.histories.note(value(mover))
            case Tell():
                self._tell(effect)
            case Switch():
                self.copies.switch(effect)
            case BeginTurn():
                program = self.program
                active = self.storage.variables[self.graph.active].read(lift(0))
                code.emit(Turn())
                if self._readings is not None:
                    code.put(self._has_turn_begun, 1)
                turns = code.load(program.turns)
                with code.when(code.eq(turns, 0)):
                    code.put(program.first, active)
                code.put(program.turns, code.add(turns, 1))

    def _mark(self, reached: Action | Ending | tuple[Branch, bool]) -> None:
        if not isinstance(reached, tuple) or reached[0].at:
            self.program.marks.append(reached)
            self.code.emit(Only(Extra.COVERAGE, [Mark(len(self.program.marks) - 1)]))

    def _tell(self, tell: Tell, picks: Sequence[Local] = ()) -> None:
        # The blanks are worked out in every run, so that a fault in one does not depend on who is listening.
        filled = [self.values.value(blank) for blank in blanks(tell.text)]
        if tell.tone is Tone.SHOW:
            self._aside(tell.to)  # the rules say to whom, so that can be at fault too
        with self.code.only(Extra.NARRATION):
            self.program.tells.append(tell)
            asides = map(self._aside, [*listeners(tell, self.graph.players), *tell.asides(), *map(use, picks)])
            self.code.emit(Emit(len(self.program.tells) - 1, (*filled, *asides)))

    def _aside(self, expr: Expr | None) -> Value:
        return self.values.value(expr) if expr else lift(NONE)
