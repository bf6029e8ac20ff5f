"""This module keeps the machine code of the compiled loops on disk, and loads it with llvmlite alone.

A loop's file is named after a digest of everything that went into it: the loop's code, its helpers and constants, the
compiler and the processor. So no edit and no upgrade can leave stale code. The file holds a checksum and then an object
file, since a damaged object file would crash the process.
"""

import ctypes
import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from sci0.errors import Sci0Error
from sci0.files import write_bytes

_PACKAGE = Path(__file__).parent
_DIGEST_LENGTH = 16  # hexadecimal digits in a file's name
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def name_of(function: Any) -> str:
    """This function returns the name of a loop's file, which is also the name of the symbol in it."""
    digest = hashlib.sha256(_digest_of_compiler() + _digest(function))
    for annotation in function.__annotations__.values():
        digest.update(_described(annotation).encode())
    return f"{function.__name__}_{digest.hexdigest()[:_DIGEST_LENGTH]}"


def read(name: str) -> bytes | None:
    """This function returns a loop's machine code, or None if no folder has an undamaged file of it."""
    for folder in _folders():
        with suppress(OSError):
            data = (folder / name).read_bytes()
            if data[:_CHECKSUM_BYTES] == hashlib.sha256(code := data[_CHECKSUM_BYTES:]).digest():
                return code
    return None


def write(name: str, code: bytes) -> bool:
    """This function keeps a loop's machine code in the first folder that takes it, and says if there was one."""
    for folder in _folders():
        with suppress(OSError, Sci0Error):
            write_bytes(folder / name, hashlib.sha256(code).digest() + code)
            return True
    return False


def is_writable() -> bool:
    return write("probe", b"")


def load(name: str, code: bytes) -> Callable[..., Any]:
    """This function makes a built-in function of a loop's machine code, which then stays in memory for good."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), new_target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    definition = engine.get_global_value_address(name)
    engine.detach()
    new_function = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(("PyCFunction_NewEx", ctypes.pythonapi))
    function: Callable[..., Any] = new_function(definition, None, None)
    return function


def new_target_machine() -> Any:
    """This function returns LLVM's description of this computer, for code that is loaded into a running process."""
    triple, processor, features = _host()
    return llvm.Target.from_triple(triple).create_target_machine(processor, features, opt=3, jit=True)


@cache
def _host() -> tuple[str, str, str]:
    """This function sets LLVM up, and returns its names for the system, the processor and the processor's features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.add_symbol("_Py_NoneStruct", id(None))
    for name in ("PyExc_TypeError", "PyExc_IndexError"):  # numba's code takes these symbols for the classes themselves
        llvm.add_symbol(name, ctypes.c_void_p.in_dll(ctypes.pythonapi, name).value)
    features = ""
    with suppress(RuntimeError):  # LLVM cannot list the features of every processor
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _folders() -> Iterator[Path]:
    """The cache is where NUMBA_CACHE_DIR says, or else beside the source, or else in the user's cache folder."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "sci0")
        return
    yield _PACKAGE / "__pycache__" / "loops"
    from platformdirs import user_cache_path

    yield user_cache_path("sci0") / "loops"


@cache
def _digest_of_compiler() -> bytes:
    versions = (sys.implementation.cache_tag, llvmlite.__version__, *_host())
    return hashlib.sha256(repr(versions).encode() + (_PACKAGE / "jit_numba.py").read_bytes()).digest()


@cache
def _digest(function: FunctionType) -> bytes:
    return hashlib.sha256(b"\n".join(_compiled_inputs(function.__code__, function.__globals__))).digest()


def _compiled_inputs(code: CodeType, scope: dict[str, Any]) -> Iterator[bytes]:
    """This function yields all that numba builds into a loop: its code, its helpers' code, and their globals."""
    yield code.co_code + repr(code.co_names).encode()
    values = [*code.co_consts, *(scope[name] for name in code.co_names if name in scope)]
    for value in values:
        if isinstance(value, CodeType):
            yield from _compiled_inputs(value, scope)
        elif isinstance(value, FunctionType):
            yield _digest(value)
        elif isinstance(value, np.ndarray):
            yield repr((value.dtype, value.shape)).encode() + value.tobytes()
        elif isinstance(value, ModuleType | type):  # such as an enum: any name in the code may be its attribute
            values += [vars(value)[name] for name in code.co_names if name in vars(value) and value is not np]
        else:
            yield repr(value).encode()


def _described(annotation: Any) -> str:
    """This function spells an annotation out, with the fields of any named tuple in it."""
    parts = annotation.__annotations__.values() if hasattr(annotation, "_fields") else get_args(annotation)
    return repr(annotation) + "".join(map(_described, parts))
