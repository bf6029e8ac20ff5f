"""How we use numba. The only module that imports it."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# The loops allocate nothing, so reference counting (_nrt) would only slow them and their compilation.
_OPTIONS: dict[str, Any] = {"boundscheck": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def _say_once(level: int, message: str) -> None:
    logging.getLogger("sci0").log(level, message)


class _Cache(FunctionCache):
    """numba's own cache sets up its whole compiler before each load. That doubles our start-up,
    and loops that allocate nothing need none of it."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            if loaded := self._load_overload(sig, target_context):
                return loaded
        _say_once(logging.INFO, "compiling pixel loops; this takes a few seconds and happens once")
        target_context.refresh()
        return None


def register_helper(function: Callable[..., Any]) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(function)


def compile_loop(function: F) -> F:
    """The cache lies beside the source or, where that is read-only, in the user's cache folder."""
    loop: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    try:
        loop._cache = _Cache(function)
    except RuntimeError:
        _say_once(
            logging.WARNING, "no cache folder is writable, so every run compiles; set NUMBA_CACHE_DIR to one that is"
        )
    compiled: F = loop
    return compiled
