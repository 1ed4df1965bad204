"""Runs kernels as the Python that they are written in, and holds their machine code to the same results."""

import ast
import inspect
import textwrap
import threading
from contextlib import nullcontext
from functools import cache

import numpy as np

from rulespec_interpreter.backends.native.compiler import Compiled
from rulespec_interpreter.backends.native.kernels import Kernel
from rulespec_interpreter.backends.native.shared import Shared, fields_of, shared_at, wrapped

natively = Kernel.__call__
halting_after = Shared.halting_after


def _plain(value):
    if isinstance(value, int | np.integer):
        return wrapped(int(value))
    return float(value) if isinstance(value, np.float64) else value


def _from_the_start(index):
    assert index >= 0, "In a kernel, an index does not count from the end."
    return index


class _Wrapping(ast.NodeTransformer):
    """Makes whole numbers wrap at 64 bits, which is all that sets a kernel apart."""

    def through(self, helper, node):
        return ast.Call(ast.Name(helper.__name__, ast.Load()), [node], [])

    def visit_BinOp(self, node):
        return self.through(_plain, self.generic_visit(node))

    visit_UnaryOp = visit_BinOp

    def visit_Name(self, node):
        return self.visit_BinOp(node) if isinstance(node.ctx, ast.Load) and node.id.isupper() else node

    def visit_Subscript(self, node):
        self.generic_visit(node)
        if isinstance(node.slice, ast.Slice):
            node.slice.lower = self.through(_from_the_start, node.slice.lower)
        else:
            node.slice = self.through(_from_the_start, node.slice)
        return self.through(_plain, node) if isinstance(node.ctx, ast.Load) else node

    def visit_AugAssign(self, node):
        self.generic_visit(node)
        if not isinstance(node.target, ast.Name):
            return node
        result = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, node.value)
        return ast.Assign([node.target], self.through(_plain, result))


@cache
def in_python(kernel):
    function = kernel.function
    tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
    ast.increment_lineno(tree, function.__code__.co_firstlineno - 1)
    tree.body[0].decorator_list = []
    tree = ast.fix_missing_locations(_Wrapping().visit(tree))
    names = {**function.__globals__, "_plain": _plain, "_from_the_start": _from_the_start}
    exec(compile(tree, function.__code__.co_filename, "exec"), names)
    return names[function.__name__]


def _word(value):
    return value.ctypes.data if isinstance(value, np.ndarray) else getattr(value, "address", value)


def _memory(value, found):
    """Collects every array that a kernel can reach from a value, by its address and length."""
    if isinstance(value, Shared):
        if (value.address, value.slots.size) not in found:
            _memory(value.slots, found)
            for name in fields_of(type(value)):
                _memory(vars(value).get(name), found)
    elif isinstance(value, np.ndarray):
        found[value.ctypes.data, value.size] = value
        for word in value.ravel().tolist() if value.dtype == np.int64 and value.size < 200 else ():
            try:
                _memory(shared_at(word), found)
            except KeyError:
                break
    return found


class Comparison:
    """While it lasts, each call of a kernel from Python is made both ways, from the same memory.

    Other threads are left alone: `check` does not wait for a slow job, so an earlier test may have left one running.
    """

    def __init__(self, monkeypatch, kernels=()):
        self.kernels, self.compared, self._is_inside = kernels, set(), False
        self._thread = threading.current_thread()
        monkeypatch.setattr(Kernel, "__call__", lambda kernel, *given: self._call(kernel, *given))
        monkeypatch.setattr(Compiled, "__call__", lambda code, *given: self._enter(code, *given), raising=False)
        monkeypatch.setattr(Shared, "halting_after", lambda *given: self._halting_after(*given))

    def _halting_after(self, *given):
        """The clock would stop the two at different points."""
        return nullcontext() if threading.current_thread() is self._thread else halting_after(*given)

    def _enter(self, code, *given):
        for kernel in self.kernels:
            if kernel._compiled is code:
                return self._call(kernel, *given)
        return code.call(*map(_word, given))

    def _call(self, kernel, *given):
        if threading.current_thread() is not self._thread:
            return natively(kernel, *given)
        self.compared.add(kernel)
        if self._is_inside:
            return in_python(kernel)(*map(_plain, given))
        found = {}
        for value in given:
            _memory(value, found)
        arrays = list(found.values())
        before = [array.copy() for array in arrays]
        self._is_inside = True
        try:
            expected = self._call(kernel, *given)
        finally:
            self._is_inside = False
        after = [array.tobytes() for array in arrays]
        for array, old in zip(arrays, before, strict=True):
            array[...] = old
        result = natively(kernel, *given)
        assert result == expected, f"{kernel.__name__}{given} gives {result}, but {expected} in Python"
        is_same = [array.tobytes() for array in arrays] == after
        assert is_same, f"{kernel.__name__} leaves other values in memory than it does in Python"
        return result
