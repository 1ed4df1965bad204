"""What kernels can call besides each other: random draws, copying, and records that lie in arrays."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from rulespec_interpreter.backends import streams
from rulespec_interpreter.backends.native.kernels import written_in_llvm
from rulespec_interpreter.backends.native.runtime import RANDOM
from rulespec_interpreter.backends.native.shared import (
    ArrayRow,
    KernelKind,
    Shared,
    Words,
    fields_of,
    shared_at,
    wrapped,
)
from rulespec_interpreter.backends.native.translator import Intrinsic

_Record = TypeVar("_Record")
_Shared = TypeVar("_Shared", bound=Shared)

_ROW_AT = """
define internal ptr @row_at.{size}(ptr %words, i64 %index) alwaysinline {{
  %row = getelementptr [{size} x i64], ptr %words, i64 %index
  ret ptr %row
}}"""
_SHARED_AT = """
define internal ptr @shared_at(i64 %address) alwaysinline {
  %shared = inttoptr i64 %address to ptr
  ret ptr %shared
}"""


@written_in_llvm(RANDOM)
def mixed(word: int) -> int:
    """A hash."""
    return wrapped(streams._mixed(word & streams.WORD))


@written_in_llvm(RANDOM)
def below(stream: Words, bound: int) -> int:
    """The next draw of the stream whose state is the array's first word. The bound is at least 1."""
    draws = object.__new__(streams.Stream)
    draws.word = int(stream[0]) & streams.WORD
    drawn = draws.below(bound)
    stream[0] = wrapped(draws.word)
    return drawn


@written_in_llvm("""
define internal i64 @count_ones(i64 %word) alwaysinline {
  %ones = call i64 @llvm.ctpop.i64(i64 %word)
  ret i64 %ones
}""")
def count_ones(word: int) -> int:
    """Of all 64 bits. `bit_count` is no use for a set that has the highest: it counts those of the absolute value."""
    return (word & streams.WORD).bit_count()


@written_in_llvm("""
define internal void @copy(ptr %target, ptr %source, i64 %words) alwaysinline {
  %bytes = shl i64 %words, 3
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %target, ptr align 8 %source, i64 %bytes, i1 false)
  ret void
}""")
def copy(target: Words, source: Words, words: int) -> None:
    """The two may overlap."""
    target[:words] = source[:words]


def row_size(record: type) -> int:
    """In words. A record is a class of annotated fields."""
    return len(fields_of(cast(Hashable, record)))


def rows_of(record: type[_Record], array: KernelKind = Words) -> Callable[[Any, int], _Record]:
    """An intrinsic that takes an array of such records and an index, and gives one of them."""
    size = row_size(record)

    def row_at(words: Any, index: int) -> _Record:
        return cast(_Record, ArrayRow(record, words.reshape(-1).view("int64")[index * size :]))

    vars(row_at)["intrinsic"] = Intrinsic(f"row_at.{size}", _ROW_AT.format(size=size), [array, int], record)
    return row_at


def by_address(shared: type[_Shared]) -> Callable[[int], _Shared]:
    """An intrinsic that takes the address of such an object, and gives the object."""

    def object_at(address: int) -> _Shared:
        return cast(_Shared, shared_at(address))

    vars(object_at)["intrinsic"] = Intrinsic("shared_at", _SHARED_AT, [int], shared)
    return object_at
