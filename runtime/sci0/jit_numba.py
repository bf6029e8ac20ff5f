"""How we use numba. The only module that imports it."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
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


class CompiledLoop:
    """A loop that runs whatever state numba's cache is in.

    The cache lies beside the source or, where that is read-only, in the user's cache folder. numba names its files
    after the function and notices edits only in the function's own file, so the name carries a digest of the rest.
    """

    def __init__(self, function: Any) -> None:
        digest = hashlib.sha256(b"\n".join(_ingredients(function.__code__, function.__globals__))).hexdigest()
        self._name = function.__qualname__ = f"{function.__name__}_{digest[:12]}"
        self._function = function
        try:
            self._loop = self._dispatcher(cached=True)
        except (RuntimeError, OSError):
            self._loop = self._dispatcher(cached=False)
            _warn_of_cache("no cache folder is writable")
        if not self._cache_files():
            _say_once(logging.INFO, "compiling for this computer, which takes about ten seconds and happens once")

    def _dispatcher(self, cached: bool) -> Any:
        return numba.njit(nogil=True, cache=cached, **_OPTIONS)(self._function)

    def _cache_files(self) -> list[Path]:
        folder = self._loop.stats.cache_path
        return list(Path(folder).glob(f"*.{self._name}-*.nb[ic]")) if folder else []

    def call(self, *arguments: Any) -> Any:
        try:
            return self._loop(*arguments)
        except Exception as error:
            signature = tuple(map(numba.typeof, arguments))
            if signature in self._loop.signatures and not isinstance(error, OSError):
                raise  # from the loop itself
        self._recompile(signature)
        return self._loop(*arguments)

    def _recompile(self, signature: tuple[Any, ...]) -> None:
        """A cache file could not be read or written. A damaged one is a pickle, and may raise anything."""
        if signature not in self._loop.signatures:
            with suppress(Exception):
                for file in self._cache_files():
                    file.unlink(missing_ok=True)
                self._loop.compile(signature)
                return
        _warn_of_cache("the cache cannot be written")
        if signature not in self._loop.signatures:
            self._loop = self._dispatcher(cached=False)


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
