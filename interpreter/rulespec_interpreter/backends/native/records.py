"""Turns records into the words of native code, and back."""

from __future__ import annotations

import numpy as np

from rulespec_interpreter.backends.native.shared import Words
from rulespec_interpreter.backends.native.widths import width
from rulespec_interpreter.backends.python import Record
from rulespec_interpreter.lowered import Program

_LARGEST_SIGNED = (1 << 63) - 1


class RecordCodec:
    """A word has a sign. Values that it cannot hold so are converted by their bytes."""

    def __init__(self, program: Program) -> None:
        starts: list[int] = []
        self._large: dict[int, slice] = {}  # the bytes of each, by its position in the record
        self._size = 0
        for register in program.record:
            size = width(register) // 64
            for _ in range(register.size):
                if register.hi > _LARGEST_SIGNED:
                    self._large[len(starts)] = slice(8 * self._size, 8 * (self._size + size))
                starts.append(self._size)
                self._size += size
        self._starts = np.array(starts)

    def to_words(self, record: Record) -> Words:
        small = list(record)
        for position in self._large:
            small[position] = 0
        words = np.zeros(self._size, np.int64)
        words[self._starts] = small
        data = words.data.cast("B")
        for position, span in self._large.items():
            data[span] = record[position].to_bytes(span.stop - span.start, "little")
        return words

    def to_record(self, words: Words) -> Record:
        data = words.tobytes()
        values = np.frombuffer(data, np.int64)[self._starts].tolist()
        for position, span in self._large.items():
            values[position] = int.from_bytes(data[span], "little")
        return tuple(values)
