"""Turns records into the words of native code, and back."""

from __future__ import annotations

import numpy as np

from rulespec_interpreter.backends.native.shared import Words
from rulespec_interpreter.backends.native.widths import width
from rulespec_interpreter.backends.python import Record
from rulespec_interpreter.lowered import Program


class RecordCodec:
    def __init__(self, program: Program) -> None:
        self._sizes = [width(register) // 8 for register in program.record for _ in range(register.size)]
        self._signed = [register.lo < 0 for register in program.record for _ in range(register.size)]

    def to_words(self, record: Record) -> Words:
        parts = (
            value.to_bytes(size, "little", signed=value < 0) for value, size in zip(record, self._sizes, strict=True)
        )
        return np.frombuffer(bytearray().join(parts), np.int64)

    def to_record(self, words: Words) -> Record:
        data = words.tobytes()
        start = 0
        values = []
        for size, signed in zip(self._sizes, self._signed, strict=True):
            values.append(int.from_bytes(data[start : start + size], "little", signed=signed))
            start += size
        return tuple(values)
