"""Compiles an LLVM module for this processor."""

from __future__ import annotations

import ctypes
import os
import weakref
from functools import cache
from typing import Any

import llvmlite.binding as llvm

# Lowering has done most of what LLVM's own pipeline would. These give nearly its speed in half the time, and unlike
# it, they take time in proportion to the size of the game.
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


@cache
def _processor(portable: bool) -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return ("generic", "") if portable else (llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())


def processor() -> tuple[str, str]:
    """The name and features to compile for. RULESPEC_PORTABLE asks for none beyond the architecture's own."""
    return _processor(bool(os.environ.get("RULESPEC_PORTABLE")))


def can_deposit_bits() -> bool:
    return "+bmi2" in processor()[1].split(",")


class Compiled:
    """The function `@entry` of a module. Keep this object for as long as `call` or `address` is in use.

    It takes so many `arguments`, each a number or an address, and gives a number.
    """

    def __init__(self, source: str, arguments: int) -> None:
        name, features = processor()
        machine = llvm.Target.from_default_triple().create_target_machine(cpu=name, features=features, opt=1, jit=True)
        context = llvm.create_context()
        module = llvm.parse_assembly(source, context)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
        passes = llvm.create_new_module_pass_manager()
        for name in _PASSES:
            getattr(passes, f"add_{name}_pass")()
        passes.run(module, builder)
        engine = llvm.create_mcjit_compiler(module, machine)
        weakref.finalize(self, _free, engine, context).atexit = False
        engine.finalize_object()
        self.address: int = engine.get_function_address("entry")
        self.call = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)(self.address)


def _free(engine: Any, context: Any) -> None:
    """The engine owns the module, which must go before its context does."""
    engine.close()
    context.close()
