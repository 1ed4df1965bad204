"""The native entry points for searching a game: play on from any position, and ask a question of one."""

from __future__ import annotations

import inspect

from rulespec_interpreter.backends.native.kernels import Shared, Words
from rulespec_interpreter.backends.native.playouts import CAPPED, FAULTED
from rulespec_interpreter.backends.native.widths import width
from rulespec_interpreter.backends.native.writer import Writer
from rulespec_interpreter.lowered import CHANCE, HASH_BITS, HEADING, Channel, Emit, Extra, Program, Statement, Value

MOST_WORDS = 1 << 12  # of one step; any more overwrite the first
UNLIMITED = 1 << 60
_DIGEST_MULTIPLIER = 9


class AdvanceCall(Shared):
    """The arguments and results of an entry point."""

    ticket: int  # of the first choice; if negative, that one is random too
    steps: int  # stop after so many; on return, how many are left
    max_tickets: int  # after the first choice, stop at a decision that has more tickets than this
    max_turns: int
    listener: int
    stream: Words
    # Where play stopped
    actor: int
    tickets: int
    split: int
    turns: int
    winners: int
    drawn: int
    had_chance: int  # not 0 if chance had a say on the way
    # What the listener noted. The caller clears these.
    words: Words
    length: int
    digest: int
    revealed: int
    action: int
    picked: int
    was_hidden: int
    withheld_words: Words
    withheld_length: int
    unreleased: int  # words withheld since the last release; the caller carries this from step to step


_FIELDS = list(inspect.get_annotations(AdvanceCall))


class _Observing(Writer):
    parameters = "ptr %source, ptr %target, ptr noalias %run"

    def get(self, field: str, type: str = "i64") -> str:
        return self.let(f"load {type}, ptr {self.word('%run', _FIELDS.index(field))}")

    def set(self, field: str, value: str | int) -> None:
        self.lines.append(f"store i64 {value}, ptr {self.word('%run', _FIELDS.index(field))}")

    def argument(self, value: Value) -> str:
        return self.get("listener")

    def emit(self, emitted: Emit) -> None:
        let = self.let
        (value,) = emitted.values
        channel = Channel(emitted.tell)
        field = channel.name.lower()
        bits = width(value)
        whole = self.operand(value, bits)
        for shift in range(0, bits, 64):
            word = whole if bits == 64 else let(f"trunc i{bits} {let(f'lshr i{bits} {whole}, {shift}')} to i64")
            if channel is Channel.WORD:
                self._append("words", "length", word)
            elif channel is Channel.WITHHELD:
                self._append("withheld_words", "withheld_length", word)
                self._add("unreleased", 1)
            elif channel is Channel.RELEASE:
                self._release()
            elif channel is Channel.DIGEST:
                hashed = let(f"call i64 @mixed(i64 {let(f'add i64 {word}, 1')})")
                so_far = let(f"mul i64 {self.get(field)}, {_DIGEST_MULTIPLIER}")
                self.set(field, let(f"add i64 {so_far}, {hashed}"))
            else:
                self.set(field, word if channel is Channel.ACTION else let(f"or i64 {self.get(field)}, {word}"))

    def _add(self, field: str, amount: str | int) -> None:
        self.set(field, self.let(f"add i64 {self.get(field)}, {amount}"))

    def _append(self, words: str, length: str, word: str, count: str | int = 1) -> None:
        place = self.word(self.get(words, "ptr"), self.let(f"and i64 {self.get(length)}, {MOST_WORDS - 1}"))
        self.lines.append(f"store i64 {word}, ptr {place}")
        self._add(length, count)

    def _release(self) -> None:
        let = self.let
        unreleased = self.get("unreleased")
        word = let(f"or i64 {unreleased}, {HEADING << HASH_BITS}")
        is_any = let(f"icmp ne i64 {unreleased}, 0")
        self._append("words", "length", word, let(f"zext i1 {is_any} to i64"))
        self.set("unreleased", 0)

    def fail(self, fault: int, value: str) -> None:
        self.end(f"ret i64 {FAULTED - fault}")


class Advance(_Observing):
    """`advance(source, target, run)` plays at random until `run` says to stop, and writes the record there.

    It returns 0 at a pause or the end, CAPPED in the middle of a step, or FAULTED - n.
    """

    def __init__(self, program: Program, invariants: bool = False) -> None:
        super().__init__(program, invariants)
        self.extras |= {Extra.SAMPLING, Extra.CACHES}
        kept = ("ticket", "steps", "max_tickets", "stream", "had_chance", "tickets", "split", "status")
        self._locals = {name: self.allocate("i64") for name in kept}
        stream = self.get("stream", "ptr")
        self._store(ticket=self.get("ticket"), steps=self.get("steps"), stream=self.let(f"load i64, ptr {stream}"))
        self._store(max_tickets=UNLIMITED, had_chance=0, tickets=0, split=0, status=0)
        self.copy_record("%source", inward=True)
        self.resume(otherwise="stopped")
        self.write_blocks()
        self.lines.append("capped:")
        self._store(status=CAPPED)
        self.lines += ["br label %stopped", "stopped:"]
        self.copy_record("%target", inward=False)
        for name in ("actor", "turns", "winners", "drawn"):
            self.set(name, self.read(getattr(program, name)))
        for name in ("steps", "had_chance", "tickets", "split"):
            self.set(name, self._load(name))
        self.lines.append(f"store i64 {self._load('stream')}, ptr {stream}")
        self.lines.append(f"ret i64 {self._load('status')}")

    def _store(self, **values: str | int) -> None:
        self.lines += [f"store i64 {value}, ptr {self._locals[name]}" for name, value in values.items()]

    def _load(self, name: str) -> str:
        return self.let(f"load i64, ptr {self._locals[name]}")

    def choose(self, actor: Value, tickets: Value, split: Value) -> str:
        let = self.let
        count = self.operand(tickets)
        steps, given = self._load("steps"), self._load("ticket")
        self._store(tickets=count, split=self.operand(split))
        stops = let(f"icmp eq i64 {steps}, 0")
        if actor.hi != CHANCE:
            has_too_many = let(f"icmp sgt i64 {count}, {self._load('max_tickets')}")
            stops = let(f"or i1 {stops}, {has_too_many}")
        self.leave_if(stops, "stopped")
        if actor.hi == CHANCE:
            self._store(had_chance=let(f"or i64 {self._load('had_chance')}, {let(f'sub i64 {count}, 1')}"))
        self._store(steps=let(f"sub i64 {steps}, 1"), ticket=-1, max_tickets=self.get("max_tickets"))
        drawn = let(f"call i64 @below(ptr {self._locals['stream']}, i64 {count})")
        return let(f"select i1 {let(f'icmp slt i64 {given}, 0')}, i64 {drawn}, i64 {given}")

    def sample(self, actor: Value, count: Value) -> str:
        """Only deep in a random playout, where nobody needs the ticket. Each try counts as a step."""
        let = self.let
        steps = self._load("steps")
        is_random = let(f"icmp slt i64 {self._load('ticket')}, 0")
        never_stops = let(f"icmp eq i64 {self.get('max_tickets')}, {UNLIMITED}")
        may_sample = let(f"and i1 {let(f'and i1 {is_random}, {never_stops}')}, {let(f'icmp sgt i64 {steps}, 1')}")
        self._store(steps=let(f"sub i64 {steps}, {let(f'zext i1 {may_sample} to i64')}"))
        drawn = let(f"call i64 @below(ptr {self._locals['stream']}, i64 {self.operand(count)})")
        return let(f"select i1 {may_sample}, i64 {drawn}, i64 -1")

    def pause(self, pause: int | None) -> None:
        self.play_on(pause, "stopped")

    def turn(self) -> None:
        self.leave_if(self.let(f"icmp sge i64 {self.read(self.program.turns)}, {self.get('max_turns')}"), "capped")


class Question(_Observing):
    """`question(record, record, run)` runs code that only reads the record. It returns 0 or FAULTED - n."""

    def __init__(self, program: Program, body: list[Statement]) -> None:
        super().__init__(program, False)
        self.read_arrays_in_place("%source", body)
        self.copy_record("%source", inward=True)
        self.write_body(body)
        self.lines.append("ret i64 0")


class Alteration(_Observing):
    """`alteration(source, target, run)` runs code that changes a copy of the record. It returns 0 or FAULTED - n."""

    def __init__(self, program: Program, body: list[Statement]) -> None:
        super().__init__(program, False)
        self.copy_record("%source", inward=True)
        self.write_body(body)
        self.copy_record("%target", inward=False)
        self.lines.append("ret i64 0")
