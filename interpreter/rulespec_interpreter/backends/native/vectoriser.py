"""Gives a small module LLVM's whole pipeline, which turns loops over arrays into vector instructions."""

import llvmlite.binding as llvm

from rulespec_interpreter.backends.native.compiler import processor


def vectorised(source: str) -> str:
    """No sum is reordered and no operations are fused, so every processor gets the same bits."""
    name, features = processor()
    machine = llvm.Target.from_default_triple().create_target_machine(cpu=name, features=features, opt=3)
    with llvm.create_context() as context, llvm.parse_assembly(source, context) as module:
        module.triple = machine.triple
        module.data_layout = str(machine.target_data)
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_vectorization = True
        options.loop_unrolling = False  # a short loop would be unrolled first, and then be no loop to vectorise
        builder = llvm.create_pass_builder(machine, options)
        builder.getModulePassManager().run(module, builder)
        return str(module)
