"""Compiles an LLVM module for this processor. Run as a program, it turns IR on its input into object code."""

from __future__ import annotations

import ctypes
import os
import re
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

import llvmlite.binding as llvm

# Lowering has done most of what LLVM's own pipeline would. These give nearly its speed in half the time.
_PASSES = (
    "always_inliner",
    "sroa",
    "simplify_cfg",
    "instruction_combine",
    "simplify_cfg",
    "loop_rotate",
    "loop_deletion",
    "aggressive_dce",
    "simplify_cfg",
)
# Without these, two passes take time with the square of a function's length.
_OPTIONS = ("-cgpp-huge-func=500", "-grow-region-complexity-budget=1000")
# The time to optimise grows with the square of a module's weight, and is about a second at this weight.
_WEIGHT_OF_A_SECOND = 20_000
_LIGHT = 12_000
_OPTIMISING_SHARE = 0.25  # of the time allowed
_STACK_BYTES = 64 << 20

_Result = TypeVar("_Result")
_starting_a_thread = threading.Lock()


class OutOfTime(Exception):
    """A module could not be compiled in the time allowed."""


@cache
def _processor(portable: bool) -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    for option in _OPTIONS:
        llvm.set_option("rulespec", option)
    return ("generic", "") if portable else (llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


def processor() -> tuple[str, str]:
    """The name and features to compile for. RULESPEC_PORTABLE asks for none beyond the architecture's own."""
    return _processor(bool(os.environ.get("RULESPEC_PORTABLE")))


def can_deposit_bits() -> bool:
    return "+bmi2" in processor()[1].split(",")


def on_a_large_stack(work: Callable[[], _Result], daemon: bool = False) -> Future[_Result]:
    """Starts the work on a thread of its own, whose stack does not depend on the system or the caller."""
    future = Future[_Result]()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    with _starting_a_thread:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            threading.Thread(target=run, daemon=daemon).start()
        finally:
            threading.stack_size(usual)
    return future


class Compiled:
    """The function `@entry` of a module. Keep this object for as long as `call` or `address` is in use.

    It takes so many `arguments`, each a number or an address, and gives a number. With only so many `seconds` to
    compile in, a large module may be left unoptimised, and must then be called `on_a_large_stack`.
    """

    def __init__(self, source: str, arguments: int, seconds: float | None = None) -> None:
        object_code = None
        if seconds is not None and (weight := _weight(source)) > _LIGHT:
            can_optimise = (weight / _WEIGHT_OF_A_SECOND) ** 2 < _OPTIMISING_SHARE * seconds
            source, object_code = "", _compile_in_another_process(source, can_optimise, seconds)
        # LLVM recurses as deeply as the code is long.
        self.address = on_a_large_stack(lambda: self._load(source, object_code)).result()
        self.call = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)(self.address)

    def _load(self, source: str, object_code: bytes | None) -> int:
        machine = _target_machine(optimise=True)
        context = llvm.create_context()
        engine = llvm.create_mcjit_compiler(_module(source, machine, context, optimise=True), machine)
        weakref.finalize(self, _free, engine, context).atexit = False
        if object_code:
            engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
        engine.finalize_object()
        return int(engine.get_function_address("entry"))


def _free(engine: Any, context: Any) -> None:
    """The engine owns the module, which must go before its context does."""
    engine.close()
    context.close()


def _target_machine(optimise: bool) -> Any:
    name, features = processor()
    target = llvm.Target.from_default_triple()
    return target.create_target_machine(cpu=name, features=features, opt=int(optimise), jit=True)


def _module(source: str, machine: Any, context: Any, optimise: bool) -> Any:
    module = llvm.parse_assembly(source, context)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    module.verify()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
    passes = llvm.create_new_module_pass_manager()
    for name in _PASSES if optimise else ["always_inliner"]:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, builder)
    return module


def _weight(source: str) -> int:
    """About how many instructions there are, once those on wide integers are split into words."""
    wide_words = sum(int(bits) // 64 for bits in re.findall(r" i(\d{3,})", source))
    return source.count("\n") + 2 * wide_words


def _compile_in_another_process(source: str, optimise: bool, seconds: float) -> bytes:
    """LLVM cannot be interrupted, but a process can be ended."""
    command = [sys.executable, "-P", __file__, *(["--optimise"] if optimise else [])]
    try:
        return subprocess.run(command, input=source.encode(), capture_output=True, timeout=seconds, check=True).stdout
    except subprocess.TimeoutExpired:
        raise OutOfTime from None


def _write_object_code(optimise: bool) -> None:
    machine = _target_machine(optimise)
    context = llvm.get_global_context()
    module = _module(sys.stdin.read(), machine, context, optimise)
    sys.stdout.buffer.write(machine.emit_object(module))


if __name__ == "__main__":
    on_a_large_stack(lambda: _write_object_code("--optimise" in sys.argv)).result()
