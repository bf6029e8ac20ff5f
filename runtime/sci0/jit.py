"""These decorators mark the plain Python loops that numba compiles, and this module has them compiled when needed.

A loop is compiled once on each computer, by `jit_numba.py`, and after that `jit_cache.py` loads it without numba. When
a loop is missing from the cache, the others that have been imported are likely to be needed next. So all of them are
compiled at once, in a process for each core. Those processes only fill the cache. If that fails, for any reason, each
loop is compiled in the process that calls it.
"""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache, cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar

if TYPE_CHECKING:
    from sci0.jit_process import CompilerProcess

P = ParamSpec("P")
R = TypeVar("R")

ShowProgress = Callable[[float], None]  # is given the share of the work that is done, from 0 to 1

_MOST_PROCESSES = 3  # the largest loop takes a third of the time, so more processes would end no sooner

_helpers: list[Callable[..., Any]] = []
_loops: list["Loop[..., Any]"] = []


def helper(function: Callable[P, R]) -> Callable[P, R]:
    """This decorator lets compiled loops call a function. Called from Python, the function runs as plain Python."""
    _helpers.append(function)
    return function


class Loop(Generic[P, R]):
    """This decorator has a function compiled. `plain` is the same function as Python.

    The loop is compiled for the types in its annotations. A parameter is an int, a contiguous array, or a tuple or
    named tuple of those. An array has one dimension, unless `Annotated` gives another number, as `TwoD` does. For an
    array of records, `Annotated` gives the dtype. The result is None, an int, a bool, or a tuple of those.
    """

    def __init__(self, function: Callable[P, R], rare: bool = False) -> None:
        self.plain = function
        self.rare = rare
        self.compiler: CompilerProcess | None = None  # the process that has been given this loop to compile
        _loops.append(self)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.compiled(*args, **kwargs)

    @cached_property
    def compiled(self) -> Callable[P, R]:
        """This is the compiled function. Hot code calls it directly, which saves the call of `__call__`."""
        from sci0 import jit_cache

        if not (code := jit_cache.read(self.name)):
            compile_imported_loops(self)
            code = jit_cache.read(self.name) or self.compile()
        return jit_cache.load(self.name, code)

    @cached_property
    def name(self) -> str:
        """This is the loop's name in the cache."""
        from sci0 import jit_cache

        return jit_cache.name_of(self.plain)

    @property
    def is_cached(self) -> bool:
        from sci0 import jit_cache

        return jit_cache.read(self.name) is not None

    @property
    def is_being_compiled(self) -> bool:
        return self.compiler is not None and self.compiler.is_running and not self.is_cached

    def compile(self) -> bytes:
        """This method compiles the loop in this process, and returns the machine code that it has put in the cache."""
        from sci0 import jit_cache, jit_numba

        code = jit_numba.machine_code(self.plain, _helpers, self.name, jit_cache.new_target_machine())
        if not jit_cache.write(self.name, code):
            _log_once(
                logging.WARNING,
                "the cache cannot be written, so sci0 must compile at every start; "
                "set NUMBA_CACHE_DIR to a folder that can be written",
            )
        return code


def rare_loop(function: Callable[P, R]) -> Loop[P, R]:
    """This decorator marks a loop that few runs need. It is compiled last, and only its own caller waits for that."""
    return Loop(function, rare=True)


@contextmanager
def _no_progress() -> Iterator[ShowProgress]:
    yield lambda share: None


# This context lasts while the process waits for the compiler. A command that has a window puts its own here.
showing_progress: Callable[[], AbstractContextManager[ShowProgress]] = _no_progress


def compile_imported_loops(*wanted: Loop[..., Any]) -> None:
    """This function has the cache filled with the loops that have been imported, and waits for that.

    Of the rare loops, it waits only for those that are `wanted`.
    """
    start_compiling()
    awaited = [loop for loop in _loops if (loop in wanted or not loop.rare) and loop.is_being_compiled]
    if not awaited:
        return
    _log_once(logging.INFO, "compiling for this computer, which takes a few seconds and happens once")
    functions = {(loop.compiler, function.__name__) for loop in awaited for function in _with_helpers(loop.plain)}
    with showing_progress() as show_progress:
        for loop in awaited:
            while loop.compiler and loop.is_being_compiled:
                done = sum(compiler.has_translated(name) for compiler, name in functions if compiler)
                show_progress(done / len(functions))
                loop.compiler.wait_briefly()


def start_compiling() -> None:
    """This function starts processes for the imported loops that the cache lacks, and does not wait for them."""
    from sci0 import jit_cache

    missing = [loop for loop in _loops if not loop.compiler and not loop.is_cached]
    if not missing or not jit_cache.is_writable():
        return
    from sci0.jit_process import CompilerProcess

    for share in _shares(missing):
        with suppress(OSError):
            compiler = CompilerProcess([f"{loop.plain.__module__}:{loop.name}" for loop in share])
            for loop in share:
                loop.compiler = compiler


def _shares(loops: list[Loop[..., Any]]) -> list[list[Loop[..., Any]]]:
    """This function divides loops among processes, so that each has about as much code to compile.

    Rare loops follow the largest one, whose helpers they are likely to share.
    """
    sizes = {loop: sum(len(part.__code__.co_code) for part in _with_helpers(loop.plain)) for loop in loops}
    shares: list[list[Loop[..., Any]]] = [[] for _ in range(min(os.cpu_count() or 1, _MOST_PROCESSES))]
    for loop in sorted(loops, key=lambda loop: (loop.rare, -sizes[loop])):
        share = shares[0] if loop.rare else min(shares, key=lambda share: sum(sizes[other] for other in share))
        share.append(loop)
    return [share for share in shares if share]


def _with_helpers(function: Any) -> set[Any]:
    """This function returns a function together with the helpers that it calls by name, at any depth."""
    called = (function.__globals__.get(name) for name in function.__code__.co_names)
    return {function}.union(*(_with_helpers(value) for value in called if callable(value) and value in _helpers))


def compile_named_loops() -> None:
    """A `CompilerProcess` runs this function. Each argument has a module, a colon and the name of a loop there."""
    from sci0.jit_numba import on_each_function

    on_each_function(partial(print, flush=True))
    for argument in sys.argv[1:]:
        module, name = argument.split(":")
        import_module(module)
        loop = next(loop for loop in _loops if loop.name == name)
        if not loop.is_cached:
            loop.compile()


@cache
def _log_once(level: int, message: str) -> None:
    logging.getLogger("sci0").log(level, message)
