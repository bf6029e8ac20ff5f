"""Plain Python loops that numba compiles on first use. numba is not imported until then."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

_unregistered: list[Callable[..., Any]] = []


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """Let loops call this function."""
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
        from sci0.jit_numba import dispatcher, register_helper

        while _unregistered:
            register_helper(_unregistered.pop())
        return cast("Callable[P, R]", dispatcher(self.plain))
