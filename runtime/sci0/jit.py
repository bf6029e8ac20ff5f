"""Plain Python loops that numba compiles on first use. numba is not imported until then."""

import logging
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

# The loops allocate nothing, so reference counting (_nrt) would only slow them and their compilation.
_OPTIONS: dict[str, Any] = {"boundscheck": True, "error_model": "numpy", "_nrt": False}
_unregistered: list[Callable[..., Any]] = []


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Let loops call this function. Keep it in their file: numba's cache watches no other."""
    _unregistered.append(function)
    return function


class Loop(Generic[P, R]):
    """A decorator. Calls run the compiled loop; `plain` is the same loop as Python."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.plain = function

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.compiled(*args, **kwargs)

    @cached_property
    def compiled(self) -> Callable[P, R]:
        numba = _load_numba()
        while _unregistered:
            numba.extending.register_jitable(forceinline=True, **_OPTIONS)(_unregistered.pop())
        loop = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(self.plain)
        try:
            loop.enable_caching()
        except RuntimeError:
            _say_once("no cache folder is writable, so every run compiles; set NUMBA_CACHE_DIR to one that is")
        compiled: Callable[P, R] = loop
        return compiled


@cache
def _say_once(message: str) -> None:
    logging.getLogger("sci0").info(message)


@cache
def _load_numba() -> Any:
    import numba
    from numba.core import event

    class Announcer(event.Listener):
        def on_start(self, event: object) -> None:
            _say_once("compiling pixel loops; this takes a few seconds and happens once")

        def on_end(self, event: object) -> None:
            pass

    event.register("numba:compile", Announcer())  # type: ignore[no-untyped-call]
    return numba
