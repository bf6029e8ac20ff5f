"""This module compiles the loops of `jit.py` and looks after their cache. No other module imports numba."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

# The loops allocate nothing, so `_nrt` turns numba's reference counts off. With them, the loops take 2.5 times as long.
_OPTIONS: dict[str, Any] = {"boundscheck": True, "error_model": "numpy", "_nrt": False}
_DIGEST_LENGTH = 12  # hexadecimal digits in the name of a cache file


def register_helper(function: Callable[..., Any]) -> None:
    """This function tells numba to compile a helper into each loop that calls it."""
    register_jitable(forceinline=True, **_OPTIONS)(function)


def compile_loop(function: Any) -> Any:
    """This function returns a compiled version of a loop, which works even if the cache is damaged or read-only.

    The cache lies beside the source or, where that is read-only, in the user's cache folder. numba names the cache's
    files after the function, and notices edits only in the function's own file. So the function is renamed here, with
    a digest of the helpers and constants that it uses, and no edit of those can leave stale code.
    """
    digest = hashlib.sha256(b"\n".join(_compiled_inputs(function.__code__, function.__globals__))).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:_DIGEST_LENGTH]}"
    try:
        loop = _jit(function, cached=True)
        loop.compile = partial(_load_or_compile, loop, loop.compile)  # numba calls this for each new signature
    except (RuntimeError, OSError):
        loop = _jit(function, cached=False)
        _warn_of_cache("no cache folder is writable")
    if not _cache_files(loop):
        _log_once(logging.INFO, "compiling for this computer, which takes about ten seconds and happens once")
    return loop


def _jit(function: Any, cached: bool) -> Any:
    return numba.njit(nogil=True, cache=cached, **_OPTIONS)(function)


def _cache_files(loop: Any) -> list[Path]:
    folder = loop.stats.cache_path
    return list(Path(folder).glob(f"*.{loop.py_func.__qualname__}-*.nb[ic]")) if folder else []


def has_empty_cache(loop: Any) -> bool:
    return bool(loop.stats.cache_path) and not _cache_files(loop)


def _load_or_compile(loop: Any, through_cache: Callable[[Any], Any], signature: Any) -> Any:
    """This function tries the cache as it is, then the cache emptied, and then compiles without it.

    A cache file is a pickle, so a damaged one may raise any exception.
    """
    with suppress(Exception):
        return through_cache(signature)
    if signature not in loop.signatures:  # otherwise it was compiled, and only saving it failed
        with suppress(Exception):
            for file in _cache_files(loop):
                file.unlink(missing_ok=True)
            return through_cache(signature)
    if signature not in loop.signatures:
        uncached = _jit(loop.py_func, cached=False)
        uncached.compile(signature)
        loop.add_overload(uncached.overloads[signature])
    _warn_of_cache("the cache cannot be written")
    return loop.get_overload(signature)


def _compiled_inputs(code: CodeType, scope: dict[str, Any]) -> Iterator[bytes]:
    """This function yields all that numba builds into a loop: its code, its helpers' code, and their globals."""
    yield code.co_code + repr(_OPTIONS).encode()
    values = [*code.co_consts, *(scope[name] for name in code.co_names if name in scope)]
    for value in values:
        if isinstance(value, CodeType):
            yield from _compiled_inputs(value, scope)
        elif isinstance(value, FunctionType):
            yield from _compiled_inputs(value.__code__, value.__globals__)
        elif isinstance(value, np.ndarray):
            yield repr((value.dtype, value.shape)).encode() + value.tobytes()
        elif isinstance(value, ModuleType | type):  # such as an enum: any name in the code may be its attribute
            values += [vars(value)[name] for name in code.co_names if name in vars(value) and value is not np]
        else:
            yield repr(value).encode()


@cache
def _log_once(level: int, message: str) -> None:
    logging.getLogger("sci0").log(level, message)


def _warn_of_cache(problem: str) -> None:
    _log_once(
        logging.WARNING,
        f"{problem}, so sci0 must compile at every start; set NUMBA_CACHE_DIR to a folder that can be written",
    )
