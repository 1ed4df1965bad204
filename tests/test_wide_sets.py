"""Native code does to sets of any width what `MEANINGS` says, in place and in routines."""

import random
from dataclasses import replace

import numpy as np
import pytest

import rulespec
from rulespec_interpreter.backends.native import routines
from rulespec_interpreter.backends.native.advance import AdvanceCall, Alteration
from rulespec_interpreter.backends.native.records import RecordCodec
from rulespec_interpreter.lowered import Register
from rulespec_interpreter.lowering.code import Code, lift


def results(code, bits, one, other, member):
    """Constants fold by `MEANINGS`, so for them this gives what is right."""
    everything = (1 << bits) - 1
    some = code.union(one, code.bit(member))
    return [
        code.both(one, other),
        code.without(one, other),
        code.both(one, 0xF0F0),
        code.select(code.has(one, member), other, some),
        code.rest(one),
        code.below(member),
        code.op("shl", (one, member), 0, everything << bits),
        code.op("shr", (one, member), 0, everything),
        *(code.shift(one, by, everything) for by in (1, 64, 77, -1, -64, -77, 1 - bits)),
        code.op("add", (one, other), 0, 2 * everything),
        code.table([0, everything, 1 << bits - 1], code.mod(member, lift(3))),
        code.count(one),
        code.eq(one, other),
        code.any(one),
        code.first(one),
        code.last(one),
        code.lowest(some),
        code.nth(some, code.mod(member, code.max(code.count(some), 1))),
    ]


def samples(bits):
    dice = random.Random(bits)
    sets = [0, 1, 1 << bits - 1, (1 << bits) - 1, dice.getrandbits(bits), 1 << 64 | 1 << dice.randrange(bits)]
    return [(one, dice.choice(sets), member) for one in sets for member in (0, 63, 64, dice.randrange(bits), bits - 1)]


def compiled(registers, body):
    """Gives a function from the registers' values before the body to those after it."""
    program = replace(rulespec.load("tic_tac_toe").machine.program, state=registers)
    codec, entry, run = RecordCodec(program), Alteration(program, body).compile(), AdvanceCall()

    def altered(*values):
        words = codec.to_words((*values, *[0] * (len(registers) + 2 - len(values))))
        target = np.zeros_like(words)
        assert entry.call(words.ctypes.data, target.ctypes.data, run.address) == 0
        return list(codec.to_record(target)[:-2])

    return altered


@pytest.mark.parametrize(("bits", "is_portable"), [(130, False), (513, False), (1024, True), (4200, False)])
def test_each_operation_gives_what_it_means(bits, is_portable, monkeypatch):
    monkeypatch.setenv("RULESPEC_PORTABLE", "1" if is_portable else "")
    given = [
        Register("one", 0, (1 << bits) - 1),
        Register("other", 0, (1 << bits) - 1),
        Register("member", 0, bits - 1),
    ]
    code, kept = Code([]), []
    for result in results(code, bits, *map(code.load, given)):
        kept.append(Register("result", result.lo, result.hi))
        code.put(kept[-1], result)
    altered = compiled([*given, *kept], code.body)
    for sample in samples(bits):
        assert altered(*sample)[3:] == [one.lo for one in results(Code([]), bits, *map(lift, sample))]


def test_a_register_is_read_and_written_in_order():
    everything = (1 << 2 * routines.HUGE) - 1
    wide, narrow, copy, was_there = (Register("", 0, hi) for hi in (everything, 255, 255, 1))
    code = Code([])
    old = code.load(wide)
    code.put(wide, 0)
    code.put(narrow, old)
    code.put(copy, code.load(narrow))
    code.put(was_there, code.has(old, code.load(narrow)))
    assert compiled([wide, narrow, copy, was_there], code.body)(0b10, 7) == [0, 0b10, 0b10, 0]
    assert compiled([wide, narrow, copy, was_there], code.body)(0, 7) == [0, 0, 0, 0]
