"""The native entry point that runs ahead of a long stretch of play in Python, to see whether it ever ends."""

from __future__ import annotations

from rulespec_interpreter.backends.native.playouts import FAULTED
from rulespec_interpreter.backends.native.records import RecordCodec
from rulespec_interpreter.backends.native.writer import Writer
from rulespec_interpreter.backends.python import Record
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.lowered import CHANCE, Program, Value


class Lookahead:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._codec = RecordCodec(program)
        self._code = _LookaheadWriter(program).compile()

    def _run(self, record: Record, block: int, ticket: int, chance_events: int) -> int:
        words = self._codec.to_words(record)
        return int(self._code.call(words.ctypes.data, block, ticket, chance_events))

    def endless_loop(self, record: Record, block: int, ticket: int) -> FaultSite | None:
        """Where the step that begins at this block loops without end, if it does."""
        status = self._run(record, block, ticket, chance_events=0)
        site = self._program.faults[FAULTED - status] if status <= FAULTED else None
        return site if site and site.trouble is Trouble.ENDLESS_LOOP else None

    def endless_chance(self, record: Record, block: int) -> int | None:
        """A pause at which chance goes round and round, if a sample of play comes to no decision within the limit."""
        status = self._run(record, block, 0, limits.STEPS_IN_A_TURN)
        return status if status > 0 else None


class _LookaheadWriter(Writer):
    """`entry(source, block, ticket, chance_events)` takes a ticket, and then lets chance act up to so many times.

    It returns 0 at a decision or the end, FAULTED - n, or the pause at which chance would act once more.
    """

    parameters = "ptr %source, i64 %block, i64 %ticket, i64 %chance_events"

    def __init__(self, program: Program) -> None:
        super().__init__(program, invariants=False)
        self._stream = self.allocate("i64")
        self._events = self.allocate("i64")
        self.lines += [f"store i64 0, ptr {self._stream}", f"store i64 0, ptr {self._events}"]
        self.copy_record("%source", inward=True)
        blocks = [*program.starts, *program.resumes.values()]
        cases = " ".join(f"i64 {block}, label %{self.label(block)}" for block in blocks)
        self.end(f"switch i64 %block, label %stopped [{cases}]")
        self.write_blocks()
        self.lines += ["stopped:", "ret i64 0", "unfinished:"]
        self.lines.append(f"ret i64 {self.read(program.pause)}")

    def choose(self, actor: Value, tickets: Value, split: Value) -> str:
        let = self.let
        is_first = let(f"icmp eq i64 {let(f'load i64, ptr {self._events}')}, 0")
        drawn = let(f"call i64 @below(ptr {self._stream}, i64 {self.operand(tickets)})")
        return let(f"select i1 {is_first}, i64 %ticket, i64 {drawn}")

    def pause(self, pause: int | None) -> None:
        let = self.let
        self.leave_if(let(f"icmp ne i64 {self.read(self.program.actor)}, {CHANCE}"), "stopped")
        events = let(f"load i64, ptr {self._events}")
        self.leave_if(let(f"icmp sge i64 {events}, %chance_events"), "unfinished")
        self.lines.append(f"store i64 {let(f'add i64 {events}, 1')}, ptr {self._events}")
        self.play_on(pause, "stopped")

    def fail(self, fault: int, value: str) -> None:
        self.end(f"ret i64 {FAULTED - fault}")
