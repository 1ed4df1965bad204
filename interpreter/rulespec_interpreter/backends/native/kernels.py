"""Compiles loops that are the same for every game, written in a small part of Python, to machine code.

A kernel has numbers, arrays, records, `if`, `while` and `for ... in range`. It may call other kernels and intrinsics,
and read the numeric constants of its module. `array[start:]` points into an array. It does what it would do in Python,
or is refused when it is compiled, with three exceptions:

- Whole numbers have 64 bits and wrap, and an array keeps only the bits that it has room for.
- Nothing raises. Where Python would, as for an index out of bounds or a division by zero, anything may happen.
- An index does not count from the end.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar, cast

from rulespec_interpreter.backends.native.compiler import Compiled
from rulespec_interpreter.backends.native.shared import (
    Entry,
    Flags,
    Indices,
    Reals,
    Shared,
    Singles,
    Words,
    from_word,
    to_word,
)
from rulespec_interpreter.backends.native.translator import Intrinsic, signature_of, translate

__all__ = ["Entry", "Flags", "Indices", "Reals", "Shared", "Singles", "Words"]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_compiling = threading.RLock()


class Kernel:
    """Is compiled when Python first calls it, and runs without the GIL."""

    def __init__(self, function: Callable[..., Any]) -> None:
        update_wrapper(self, function)
        self.function = function
        self._compiled: Compiled | None = None

    def compiled(self) -> Compiled:
        with _compiling:
            if not self._compiled:
                source = translate(self.function)
                parameters, _ = signature_of(self.function)
                self._compiled = Compiled(source, len(parameters))
            return self._compiled

    def __call__(self, *arguments: Any) -> Any:
        parameters, result = signature_of(self.function)
        if len(arguments) != len(parameters):
            raise TypeError(f"{self.function.__name__} takes {len(parameters)} arguments, not {len(arguments)}.")
        word = (self._compiled or self.compiled()).call(*map(to_word, arguments, parameters))
        return from_word(word, result) if result else None


def kernel(function: _Function) -> _Function:
    return cast(_Function, Kernel(function))


def compiled(entry: Callable[..., Any]) -> Compiled:
    """A kernel's machine code, which other kernels can call as an `Entry`."""
    return cast(Kernel, entry).compiled()


def written_in_llvm(source: str) -> Callable[[_Function], _Function]:
    """Makes a function an intrinsic: Python runs its body, and kernels run the function of that name in `source`."""

    def mark(function: _Function) -> _Function:
        vars(function)["intrinsic"] = Intrinsic(function.__name__, source, *signature_of(function))
        return function

    return mark


@written_in_llvm("""
define internal void @prefetch(ptr %array) alwaysinline {
  call void @llvm.prefetch.p0(ptr %array, i32 0, i32 3, i32 1)
  ret void
}""")
def prefetch(array: Words) -> None:
    """Starts loading the first word of an array into the processor's cache. It changes nothing."""
