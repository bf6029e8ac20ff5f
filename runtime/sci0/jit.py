"""These decorators mark the plain Python loops that numba compiles.

numba takes long to import, so nothing here imports it until a loop is first run. A command that runs none never pays.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

_unregistered_helpers: list[Callable[..., Any]] = []


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """This decorator lets compiled loops call a function. Called from Python, the function runs as plain Python."""
    _unregistered_helpers.append(function)
    return function


class Loop(Generic[P, R]):
    """This decorator has a function compiled when it is first called. `plain` is the same function as Python."""

    def __init__(self, function: Callable[P, R]) -> None:
        self.plain = function

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.compiled(*args, **kwargs)

    @cached_property
    def compiled(self) -> Callable[P, R]:
        """This is the compiled function. Hot code calls it directly, which saves the call of `__call__`."""
        from sci0.jit_numba import compile_loop, register_helper

        while _unregistered_helpers:
            register_helper(_unregistered_helpers.pop())
        return cast("Callable[P, R]", compile_loop(self.plain))

    @property
    def awaits_compiling(self) -> bool:
        """A loop awaits compiling if its first call will take seconds, and will then fill the cache for all others."""
        from sci0.jit_numba import has_empty_cache

        return has_empty_cache(self.compiled)
