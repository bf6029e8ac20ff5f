"""How we use numba. The only module that imports it."""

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

# The loops allocate nothing, so reference counts are off, as register_jitable's manual shows: they would cost 2.5x.
_OPTIONS: dict[str, Any] = {"boundscheck": True, "error_model": "numpy", "_nrt": False}


def register_helper(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(function)


def dispatcher(function: Any) -> Any:
    """A loop that runs whatever state numba's cache is in.

    The cache lies beside the source or, where that is read-only, in the user's cache folder. numba names its files
    after the function and notices edits only in the function's own file, so the name carries a digest of the rest.
    """
    digest = hashlib.sha256(b"\n".join(_ingredients(function.__code__, function.__globals__))).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:12]}"
    try:
        loop = _jit(function, cached=True)
        loop.compile = partial(_load_or_compile, loop, loop.compile)  # numba calls this for each new signature
    except (RuntimeError, OSError):
        loop = _jit(function, cached=False)
        _warn_of_cache("no cache folder is writable")
    if not _cache_files(loop):
        _say_once(logging.INFO, "compiling for this computer, which takes about ten seconds and happens once")
    return loop


def _jit(function: Any, cached: bool) -> Any:
    return numba.njit(nogil=True, cache=cached, **_OPTIONS)(function)


def _cache_files(loop: Any) -> list[Path]:
    folder = loop.stats.cache_path
    return list(Path(folder).glob(f"*.{loop.py_func.__qualname__}-*.nb[ic]")) if folder else []


def _load_or_compile(loop: Any, through_cache: Callable[[Any], Any], signature: Any) -> Any:
    """A damaged cache file is a pickle, and may raise anything."""
    with suppress(Exception):
        return through_cache(signature)
    if signature not in loop.signatures:  # or else only saving it failed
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


def _ingredients(code: CodeType, scope: dict[str, Any]) -> Iterator[bytes]:
    """All that numba builds into a function: its code, its helpers' code and the values of the globals they name."""
    yield code.co_code + repr(_OPTIONS).encode()
    values = [*code.co_consts, *(scope[name] for name in code.co_names if name in scope)]
    for value in values:
        if isinstance(value, CodeType):
            yield from _ingredients(value, scope)
        elif isinstance(value, FunctionType):
            yield from _ingredients(value.__code__, value.__globals__)
        elif isinstance(value, np.ndarray):
            yield repr((value.dtype, value.shape)).encode() + value.tobytes()
        elif isinstance(value, ModuleType | type):  # such as an enum: any name in the code may be its attribute
            values += [vars(value)[name] for name in code.co_names if name in vars(value) and value is not np]
        else:
            yield repr(value).encode()


@cache
def _say_once(level: int, message: str) -> None:
    logging.getLogger("sci0").log(level, message)


def _warn_of_cache(problem: str) -> None:
    _say_once(logging.WARNING, f"{problem}, so every run compiles; NUMBA_CACHE_DIR names another folder")
