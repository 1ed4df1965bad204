"""What kernels can call besides each other: random draws, copying, and rows of a table."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from interpreter.native.kernels import Words, written_in_llvm
from interpreter.native.runtime import RANDOM

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _defined(function: _Function, returns: str, parameters: str, *lines: str) -> _Function:
    heading = f"define internal {returns} @{function.__name__}({parameters}) alwaysinline {{"
    return written_in_llvm("\n".join([heading, *lines, "}"]))(function)


@written_in_llvm(RANDOM)
def mixed(word: int) -> int:
    """A hash."""
    raise NotImplementedError


@written_in_llvm(RANDOM)
def below(stream: Words, bound: int) -> int:
    """The next draw of the stream whose state is the array's first word, as `Stream.below`."""
    raise NotImplementedError


def copy(target: Words, source: Words, words: int) -> int:
    """The two may overlap."""
    raise NotImplementedError


_defined(
    copy,
    "i64",
    "ptr %target, ptr %source, i64 %words",
    "%bytes = shl i64 %words, 3",
    "call void @llvm.memmove.p0.p0.i64(ptr align 8 %target, ptr align 8 %source, i64 %bytes, i1 false)",
    "ret i64 0",
)


def row_size(row: type) -> int:
    """In words. A row is a class of annotated fields."""
    return len(inspect.get_annotations(row))


def rows_of(row: type) -> Callable[[_Function], _Function]:
    """Defines `function(words, index)` to give one row of an array."""
    place = f"%row = getelementptr [{row_size(row)} x i64], ptr %words, i64 %index"
    return lambda function: _defined(function, "ptr", "ptr %words, i64 %index", place, "ret ptr %row")


def by_address(function: _Function) -> _Function:
    """Defines `function(address)` to give the `Shared` that lies there."""
    return _defined(function, "ptr", "i64 %address", "%shared = inttoptr i64 %address to ptr", "ret ptr %shared")
