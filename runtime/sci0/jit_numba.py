"""This module turns a loop of `jit.py` into machine code that runs without numba. No other module imports numba.

numba compiles the loop itself. Its own way of calling the result needs all of numba, which takes longer to import than
the rest of sci0 takes to start. So each loop gets an entry of its own here, which is what a C extension would have: a
function that takes Python's arguments apart, checks them, calls the loop and makes a Python object of the result. The
entry needs nothing but Python's C API.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from inspect import get_annotations
from typing import Annotated, Any, get_args, get_origin
from unittest.mock import patch

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable
from numba.np.arrayobj import populate_array

# The loops allocate nothing, so `_nrt` turns numba's reference counts off. With them, the loops take 2.5 times as long.
_OPTIONS: dict[str, Any] = {"boundscheck": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_LOOP_OPTIONS: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}

# These are from Python's C API.
_POINTER = cgutils.voidptr_t
_SIZE = cgutils.intp_t
_INT = cgutils.int32_t
_PY_BUFFER = ir.LiteralStructType([_POINTER, _POINTER, _SIZE, _SIZE, _INT, _INT, _POINTER, *[_SIZE.as_pointer()] * 4])
_DATA, _OWNER, _LENGTH, _ITEM_SIZE, _READ_ONLY, _DIMENSIONS, _FORMAT, _SHAPE, _STRIDES = range(9)  # its fields
_PYBUF_C_CONTIGUOUS = 0x38
_METH_FASTCALL = 0x80


def machine_code(function: Callable[..., Any], helpers: list[Callable[..., Any]], symbol: str, target: Any) -> bytes:
    """This function compiles a loop into an object file, whose one symbol is the PyMethodDef of the loop's entry."""
    for helper in helpers:
        _register_helper(helper)
    parameters = get_annotations(function, eval_str=True)
    signature = tuple(_numba_type(annotation) for name, annotation in parameters.items() if name != "return")
    with _only_translating():
        loop = numba.njit([signature], **_LOOP_OPTIONS)(function)
    module = llvm.parse_assembly(loop.inspect_llvm(signature))
    module.link_in(llvm.parse_assembly(str(_Entry(loop.overloads[signature], symbol).module)))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"  # so that the optimiser drops each helper once it is inlined
    passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    return bytes(target.emit_object(module))


def on_each_function(listener: Callable[[str], object]) -> None:
    """From now on, the listener is given the name of each loop and helper as numba finishes with it."""

    class CompileListener(event.Listener):
        def on_start(self, _: Any) -> None:
            pass

        def on_end(self, compiled: Any) -> None:
            listener(compiled.data["dispatcher"].py_func.__name__)

    event.register("numba:compile", CompileListener())


@cache
def _register_helper(function: Callable[..., Any]) -> None:
    """This function tells numba to compile a helper into each loop that calls it."""
    register_jitable(forceinline=True, **_OPTIONS)(function)


@contextmanager
def _only_translating() -> Iterator[None]:
    """Within this context numba stops at LLVM's IR, which halves the time that a loop takes to compile.

    Otherwise it would optimise each helper and make machine code of it, and then do so again in each of its callers.
    numba has no option for this. If a later version renames these steps, compiling is only slower.
    """
    steps = ("_optimize_functions", "_optimize_final_module", "_finalize_specific", "_add_module", "set_env")
    skipped: dict[str, Any] = dict.fromkeys(steps, lambda *_: None)
    with (
        global_compiler_lock,
        patch.multiple(codegen.JITCodeLibrary, create=True, **skipped),
        patch.multiple(codegen.JITCPUCodegen, create=True, **skipped),
    ):
        yield


def _numba_type(annotation: Any) -> Any:
    """This function returns numba's type for a parameter's annotation. `Loop` says which annotations there are."""
    if annotation in (int, bool):
        return types.int64
    if get_origin(annotation) is tuple:
        return types.Tuple([_numba_type(item) for item in get_args(annotation)])
    if hasattr(annotation, "_fields"):
        return types.NamedTuple([_numba_type(field) for field in get_annotations(annotation).values()], annotation)
    item, *notes = get_args(annotation) if get_origin(annotation) is Annotated else (annotation,)
    while get_args(item):
        item = get_args(item)[-1]
    dimensions = next((note for note in notes if isinstance(note, int)), 1)
    record = next((note for note in notes if isinstance(note, np.dtype)), None)
    return types.Array(numba.from_dtype(np.dtype(item) if record is None else record), dimensions, "C")


class _Entry:
    """An _Entry writes the function through which Python calls one compiled loop, as a module of LLVM's IR."""

    def __init__(self, loop: Any, symbol: str) -> None:
        self.context = context = loop.target_context
        self.module = context.create_module("entry")
        entry = ir.Function(self.module, ir.FunctionType(_POINTER, [_POINTER, _POINTER.as_pointer(), _SIZE]), "entry")
        self.builder = builder = ir.IRBuilder(entry.append_basic_block())
        self.python = context.get_python_api(builder)
        self.name = loop.fndesc.qualname

        _, objects, count = entry.args
        kinds = loop.signature.args
        self._require(builder.icmp_signed("==", count, _SIZE(len(kinds))), f"takes {len(kinds)} arguments")
        arguments = [
            self._read(builder.load(builder.gep(objects, [_SIZE(index)])), kind, name)
            for index, (kind, name) in enumerate(zip(kinds, loop.fndesc.args, strict=True))
        ]
        self._pass_on_error(cgutils.is_not_null(builder, self.python.err_occurred()))
        status, result = context.call_internal_no_propagate(builder, loop.fndesc, loop.signature, arguments)
        self._require(builder.not_(status.is_error), "used an index that is out of bounds", "PyExc_IndexError")
        builder.ret(self.python.from_native_value(loop.signature.return_type, result))

        name = context.insert_const_string(self.module, self.name)
        definition = ir.Constant.literal_struct([name, entry, _INT(_METH_FASTCALL), _POINTER(None)])
        ir.GlobalVariable(self.module, definition.type, symbol).initializer = definition

    def _read(self, value: Any, kind: Any, name: str) -> Any:
        """This method writes the code that turns a Python object into a value of one of numba's types."""
        if isinstance(kind, types.Array):
            return self._read_array(value, kind, name)
        if isinstance(kind, types.Integer):
            return self.python.long_as_longlong(value)
        items = []
        for index, item_kind in enumerate(kind):
            item = self.python.tuple_getitem(value, index)
            self._pass_on_error(cgutils.is_null(self.builder, item))
            items.append(self._read(item, item_kind, name))
        return self.context.make_tuple(self.builder, kind, items)

    def _read_array(self, value: Any, kind: Any, name: str) -> Any:
        """An array is read through the buffer protocol, so a bytearray will do too. Its caller keeps it alive."""
        builder = self.builder
        buffer = cgutils.alloca_once(builder, _PY_BUFFER)
        failed = self._call("PyObject_GetBuffer", _INT, value, buffer, _INT(_PYBUF_C_CONTIGUOUS))
        self._pass_on_error(cgutils.is_not_null(builder, failed))
        fields = cgutils.unpack_tuple(builder, builder.load(buffer), len(_PY_BUFFER))
        self._call("PyBuffer_Release", ir.VoidType(), buffer)

        item_size = self.context.get_abi_sizeof(self.context.get_data_type(kind.dtype))
        wanted = f"needs an array of {kind.ndim} dimensions and {item_size}-byte items for `{name}`"
        self._require(builder.icmp_signed("==", fields[_DIMENSIONS], _INT(kind.ndim)), wanted)
        self._require(builder.icmp_signed("==", fields[_ITEM_SIZE], _SIZE(item_size)), wanted)
        shape, strides = (
            [builder.load(builder.gep(fields[field], [_SIZE(axis)])) for axis in range(kind.ndim)]
            for field in (_SHAPE, _STRIDES)
        )
        array = self.context.make_array(kind)(self.context, builder)
        data = builder.bitcast(fields[_DATA], array.data.type)
        populate_array(array, data, shape, strides, _SIZE(item_size), meminfo=None)
        return array._getvalue()

    def _call(self, name: str, result: Any, *arguments: Any) -> Any:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.module, signature, name), arguments)

    def _require(self, condition: Any, problem: str, exception: str = "PyExc_TypeError") -> None:
        """This method writes the code that raises an exception unless a condition holds."""
        with cgutils.if_unlikely(self.builder, self.builder.not_(condition)):
            self.python.err_set_string(exception, f"the loop {self.name} {problem}")
            self.builder.ret(_POINTER(None))

    def _pass_on_error(self, failed: Any) -> None:
        """This method writes the code that returns if a call of Python's has raised an exception."""
        with cgutils.if_unlikely(self.builder, failed):
            self.builder.ret(_POINTER(None))
