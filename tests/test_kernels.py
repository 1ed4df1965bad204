"""A kernel must do what the same function does in Python."""

from __future__ import annotations

from math import log, sqrt

import numpy as np
import pytest

from interpreter.native.kernels import Flags, Indices, Reals, Shared, Words, kernel

LIMIT = 40


class Tally(Shared):
    count: int
    mean: float
    words: Words
    reals: Reals


@kernel
def _twice(number: int) -> int:
    return 2 * number


@kernel
def whole_numbers(words: Words, indices: Indices, flags: Flags, size: int) -> int:
    total, low = 0, 99
    for n in range(1, size):
        if n % 3 == 0 or (n > LIMIT and not flags[n]):
            continue
        rest = words[n:]
        total, low = total + _twice(rest[0]) - (indices[n] >> 1), min(low, indices[n])
        flags[n] = -1 if total & 4 else n // 7
        while total > 500:
            total -= max(n, 9).bit_count() << 3
            if total == 504:
                break
    return total ^ low


@kernel
def fractions(tally: Tally) -> int:
    for n in range(tally.count):
        tally.reals[n] = abs(sqrt(n) - log(n + 1.5)) * -0.25 + n / 3
        tally.mean += tally.reals[n] / tally.count
        tally.words[n] = int(tally.reals[n] * 10) + (tally.reals[n] < float(n - 2))
    return 0


@kernel
def until_halted(tally: Tally) -> int:
    while not tally.halt:
        tally.count += 1
    return 1


def test_whole_numbers_and_flow_agree_with_python():
    def arguments():
        return np.arange(60) * 7 - 50, (np.arange(60) - 30).astype(np.int32), (np.arange(60) % 2).astype(np.int8), 60

    native, plain = arguments(), [one.tolist() for one in arguments()[:3]]
    assert whole_numbers(*native) == whole_numbers.__wrapped__(*plain, 60)
    assert native[2].tolist() == plain[2]


def test_floats_and_shared_fields_agree_with_python():
    native, plain = Tally(), Tally()
    for tally in (native, plain):
        tally.count, tally.mean, tally.words, tally.reals = 9, 1, np.zeros(9, np.int64), np.zeros(9)
    fractions(native)
    fractions.__wrapped__(plain)
    assert native.mean == pytest.approx(plain.mean, abs=1e-14)
    assert native.words.tolist() == plain.words.tolist()


def test_a_long_kernel_is_halted():
    tally = Tally()
    with tally.halting_after(0.01):
        assert until_halted(tally) == 1


def test_what_a_kernel_cannot_do_is_refused():
    with pytest.raises(SyntaxError, match=r"cannot do this: \[1, 2\]"):
        lists()


@kernel
def lists() -> int:
    return [1, 2]
