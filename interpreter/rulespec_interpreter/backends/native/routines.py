"""Gathers each straight run of work on wide sets into a *routine*, which becomes a function of its own.

LLVM takes ten milliseconds over one instruction on a huge set, and its time grows with the square of a function's
length. Runs that are alike share one function, so a game of many cards has one for all its ways to move a card.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rulespec_interpreter.backends.native.widths import words
from rulespec_interpreter.lowered import MEANINGS, Put, Register, Statement, Value, flatten, operands

HUGE = 512  # bits, above which a set is always left to routines
_WIDE = 128  # the same, in a long program
_MOST_WORDS_IN_PLACE = 8_000


@dataclass(eq=False, slots=True)
class Routine:
    statements: list[Value | Put]
    results: list[Value]  # those of its values that later code uses


def bits_of(statement: Value | Put) -> int:
    """Of the widest thing that it touches."""
    own = _register_of(statement) or statement
    return max(one.hi.bit_length() for one in (own, *operands(statement)) if not isinstance(one, Put))


def _register_of(statement: Value | Put) -> Register | None:
    if isinstance(statement, Put):
        return statement.register
    return statement.data if statement.op == "load" else None


def widest_in_place(blocks: Iterable[list[Statement]]) -> int:
    """Code that is written in place runs faster, so a short program keeps all that it can."""
    sizes = (bits_of(one) for body in blocks for one in flatten(body) if isinstance(one, Value | Put))
    return _WIDE if sum(words(bits) for bits in sizes if _WIDE < bits <= HUGE) > _MOST_WORDS_IN_PLACE else HUGE


def with_routines(body: list[Statement], uses: dict[Value, int], widest: int) -> list[Statement | Routine]:
    """Only at the top level of the body. Narrow work that needs nothing from a run goes ahead of it."""
    gathered: list[Statement | Routine] = []
    run: dict[Value | Put, None] = {}
    written: set[Register | None] = set()  # by the run
    for statement in body:
        if isinstance(statement, Value | Put) and _is_pure(statement):
            if bits_of(statement) > widest:
                run[statement] = None
                written.update([statement.register] if isinstance(statement, Put) else [])
                continue
            if _register_of(statement) not in written and not any(operand in run for operand in operands(statement)):
                gathered.append(statement)
                continue
        gathered += [*_as_routine(list(run), uses), statement]
        run, written = {}, set()
    return gathered + _as_routine(list(run), uses)


def _is_pure(statement: Value | Put) -> bool:
    """Whether it depends on nothing but its operands and its own register."""
    if register := _register_of(statement):
        return not register.overlays
    return isinstance(statement, Value) and (statement.op in MEANINGS or statement.op == "table")


def _as_routine(run: list[Value | Put], uses: dict[Value, int]) -> list[Routine]:
    if not run:
        return []
    inside = Counter(operand for statement in run for operand in operands(statement))
    return [Routine(run, [one for one in run if isinstance(one, Value) and uses[one] > inside[one]])]
