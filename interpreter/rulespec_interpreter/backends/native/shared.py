"""The kinds of value that kernels have, and the memory that they share with Python."""

from __future__ import annotations

import inspect
import struct
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from rulespec_interpreter.backends.native.compiler import Compiled

Words = NDArray[np.int64]
Indices = NDArray[np.int32]
Flags = NDArray[np.int8]
Reals = NDArray[np.float64]
Singles = NDArray[np.float32]
Entry = Any  # a `Compiled`, whose `@entry` a kernel calls as a function

KernelKind = Any  # int, float, np.float32, Entry, one of the arrays above, or a class of annotated fields
ELEMENTS: dict[KernelKind, type] = {
    Words: np.int64,
    Indices: np.int32,
    Flags: np.int8,
    Reals: np.float64,
    Singles: np.float32,
}
NUMBERS = (int, float, np.float32)

_SIGN_BIT = 1 << 63
_by_address: WeakValueDictionary[int, Shared] = WeakValueDictionary()


class Field(NamedTuple):
    position: int  # in words
    kind: KernelKind


def wrapped(number: int) -> int:
    """What a kernel's 64 bits make of a number."""
    return (number + _SIGN_BIT) % (2 * _SIGN_BIT) - _SIGN_BIT


def name_of(kind: KernelKind) -> str:
    if kind in ELEMENTS:
        return f"an array of {ELEMENTS[kind].__name__}"
    return "Entry" if kind is Entry else getattr(kind, "__name__", str(kind))


def kinds_of(annotated: Any) -> dict[str, KernelKind]:
    """The annotations of a function or a class. Only a function's result can be None."""
    kinds = inspect.get_annotations(annotated, eval_str=True)
    for name, kind in kinds.items():
        is_record = isinstance(kind, type) and any(map(inspect.get_annotations, kind.__mro__))
        if not (kind in (*NUMBERS, *ELEMENTS, Entry) or is_record or (name, kind) == ("return", None)):
            raise TypeError(f"`{name}` of {annotated.__name__} is {name_of(kind)}, which kernels do not have.")
    return kinds


@cache
def fields_of(record: Any) -> dict[str, Field]:
    kinds = {name: kind for base in record.__mro__ for name, kind in kinds_of(base).items()}
    if np.float32 in kinds.values():
        raise TypeError(f"A field of {record.__name__} is float32, but every field takes a whole word.")
    return {name: Field(position, kind) for position, (name, kind) in enumerate(kinds.items())}


def to_word(value: Any, kind: KernelKind) -> int:
    """The 64 bits that stand for a value. One of another kind is refused, as native code would misread it."""
    is_whole = isinstance(value, int | np.integer | np.bool_)
    if kind is int and is_whole and -_SIGN_BIT <= int(value) < 2 * _SIGN_BIT:
        return wrapped(int(value))
    if kind in (float, np.float32) and (is_whole or isinstance(value, float | np.floating)):
        return int(struct.unpack("q", struct.pack("d", value))[0])
    if isinstance(value, np.ndarray):
        if value.dtype.type is ELEMENTS.get(kind) and value.flags.c_contiguous:
            return int(value.ctypes.data)
        gaps = "" if value.flags.c_contiguous else " with gaps"
        raise TypeError(f"A kernel needs {name_of(kind)} here, not an array of {value.dtype}{gaps}.")
    if (kind is Entry and isinstance(value, Compiled)) or (isinstance(value, Shared) and type(value) is kind):
        return value.address
    raise TypeError(f"A kernel needs {name_of(kind)} here, not {value!r}.")


def from_word(word: int, kind: KernelKind) -> Any:
    """The number that 64 bits stand for."""
    return word if kind is int else kind(struct.unpack("d", struct.pack("q", word))[0])


class Shared:
    """Annotated fields that Python and kernels both read and write. A long kernel returns soon after `halt` is set."""

    halt: int

    def __init__(self) -> None:
        self.__dict__["slots"] = np.zeros(len(fields_of(cast(Hashable, type(self)))), np.int64)
        _by_address[self.address] = self

    @property
    def address(self) -> int:
        return int(self.__dict__["slots"].ctypes.data)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            field = fields_of(type(self)).get(name)
            if not field or field.kind not in NUMBERS:
                raise AttributeError(name)
            return from_word(self.slots.item(field.position), field.kind)

        def __setattr__(self, name, value):
            field = fields_of(type(self)).get(name)
            if field:
                self.slots[field.position] = to_word(value, field.kind)
            if not field or field.kind not in NUMBERS:
                self.__dict__[name] = value  # which also keeps its memory alive

    @contextmanager
    def halting_after(self, seconds: float) -> Iterator[None]:
        """Native code ignores Ctrl-C and the clock, so it is run in slices."""
        self.halt = 0
        timer = threading.Timer(seconds, setattr, (self, "halt", 1))
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def shared_at(address: int) -> Shared:
    return _by_address[address]


class ArrayRow:
    """How Python sees the fields of a record that lies in an array."""

    def __init__(self, record: type, words: Words) -> None:
        self.__dict__.update(_fields=fields_of(record), _words=words)

    def __getattr__(self, name: str) -> Any:
        field = self._fields[name]
        return from_word(self._words.item(field.position), field.kind)

    def __setattr__(self, name: str, value: Any) -> None:
        field = self._fields[name]
        self._words[field.position] = to_word(value, field.kind)
