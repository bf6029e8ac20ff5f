"""This is the process pool, which `test`, `check`, `explore` and the room tester use to work on several cores.

A pool has one function, and each task is a call of that function with one item. The calling process takes part: while
it waits for a result, it runs tasks itself. Workers are started only after a delay, so work that ends sooner never
pays for a process. Each worker gets a pickled copy of the function, which may be a bound method with caches of its own.

A task must give the same result in whichever process it runs, and it must be safe to run twice. The pool relies on
that for all its error handling. When a worker is killed, its task is run again and a new worker is started. When a task
raises an exception in a worker, the calling process runs it again, and so gets that exception at first hand.

No worker outlives the calling process, however that ends. Each has a thread that waits for the end of its parent, and
the compiled loops return within moments, so that thread gets to run even while the worker is busy.
"""

import gc
import logging
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Generic, Self, TypeVar

from sci0.jit import compile_imported_loops

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

START_DELAY = 1.0  # seconds. A new process costs about this much, so work that ends sooner is better done alone.
_FEW_ITEMS = 10  # With more items than this, the work is likely to last, and the delay is cut in proportion.
_MOST_LOSSES = 3  # A worker that has been lost this often is not started again, since the system is short of something.
_POLL_INTERVAL = 0.1  # seconds. On Windows, Ctrl-C does not interrupt a wait, so no wait may be long.
_LOWEST_PRIORITY = 19  # for `os.nice`


def cores() -> int:
    """This function returns the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_order(function: Callable[[ItemT], ResultT], items: Sequence[ItemT], processes: int) -> Iterator[ResultT]:
    """This function works as `map` does, on up to `processes` processes, counting the calling one."""
    delay = START_DELAY * _FEW_ITEMS / max(len(items), _FEW_ITEMS)
    with ProcessPool(function, min(processes, len(items)) - 1, delay) as pool:
        tasks = [pool.submit(item) for item in items]
        for task in tasks:
            yield task.result()


@dataclass
class _Reply(Generic[ResultT]):
    """A reply is a task's result, with the warnings that a worker logged while it ran the task."""

    result: ResultT
    warnings: list[logging.LogRecord] = field(default_factory=list)


@dataclass(eq=False)
class Task(Generic[ItemT, ResultT]):
    """A task is one call of a pool's function, which `ProcessPool.submit` has queued."""

    item: ItemT
    worker: int | None  # the number of the process that should run it, where 0 is the calling one; or None for any
    help_or_wait: "Callable[[Task[ItemT, ResultT]], None]"
    answer: _Reply[ResultT] | None = None

    def done(self) -> bool:
        """This method says whether the task has its answer, or is left for the calling process to run in `result`."""
        return self.answer is not None or self.worker == 0

    def advance(self) -> bool:
        """This method runs one of the pool's queued tasks, or waits briefly, and says if this task has its answer."""
        self.help_or_wait(self)
        return self.answer is not None

    def result(self) -> ResultT:
        """This method returns the function's result, and runs the pool's queued tasks meanwhile."""
        while self.answer is None:
            self.advance()
        while self.answer.warnings:
            logging.getLogger("sci0").handle(self.answer.warnings.pop(0))
        return self.answer.result


class ProcessPool(Generic[ItemT, ResultT]):
    """A pool runs one function on many items, in the calling process and in up to `workers` others.

    The function, its items and its results must be fit for pickle. Workers start `delay` seconds after the first task
    is submitted, if there is still work for them then. Workers of a `background` pool give way to a window: they run at
    the lowest priority, and their warnings are dropped. Leaving the `with` block ends the workers, even busy ones.
    """

    def __init__(
        self, function: Callable[[ItemT], ResultT], workers: int, delay: float = START_DELAY, background: bool = False
    ) -> None:
        if workers > 0 and not background:
            compile_imported_loops()  # or else, on a first run, each worker would compile them for itself
        self._function = function
        self._workers = max(workers, 0)
        self._delay = delay
        # The function is pickled before its first use, and so without anything that it caches.
        pickled_function = pickle.dumps(function) if self._workers else b""
        self._setup = _Setup(pickled_function, gc.get_threshold(), gc.isenabled() or background, background)
        self._changed = threading.Condition()  # guards all that follows
        self._queue: list[Task[ItemT, ResultT]] = []  # the tasks that no process has claimed, oldest first
        self._feeders: list[threading.Thread] = []
        self._processes: dict[int, _WorkerProcess] = {}  # by number; the latest that was started for each
        self._given_up: set[int] = set()  # the numbers of the workers that were lost too often
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
            for process in self._processes.values():
                process.kill()
        for feeder in self._feeders:
            feeder.join()

    def submit(self, item: ItemT, affinity: int | None = None, urgent: bool = False) -> Task[ItemT, ResultT]:
        """This method queues a task, ahead of all others if it is `urgent`.

        Tasks of one `affinity` go to one process if possible, so that they share its caches.
        """
        task = Task(item, None if affinity is None else affinity % (self._workers + 1), self._help_or_wait)
        with self._changed:
            self._queue.insert(0 if urgent else len(self._queue), task)
            self._reassign_orphans()
            self._changed.notify_all()
        while len(self._feeders) < self._workers:
            feeder = threading.Thread(target=self._feed, args=(len(self._feeders) + 1,), daemon=True)
            feeder.start()
            self._feeders.append(feeder)
        return task

    def cancel_queued(self) -> None:
        """This method drops the tasks that no process has begun. Nobody may ask for their results afterwards."""
        with self._changed:
            self._queue.clear()

    # What the calling thread does

    def _help_or_wait(self, awaited: Task[ItemT, ResultT]) -> None:
        with self._changed:
            if awaited.answer:
                return
            task = next(filter(self._caller_may_run, self._queue), None)
            if task is None:
                self._changed.wait(_POLL_INTERVAL)
                return
            self._queue.remove(task)
        try:
            task.answer = _Reply(self._function(task.item))
        except BaseException:
            task.worker = 0
            self._put_back(task)  # so that asking again raises again, rather than waiting for ever
            raise

    def _caller_may_run(self, task: Task[ItemT, ResultT]) -> bool:
        """The calling process may run any task except one that is meant for a worker that has been started."""
        return task.worker not in self._processes

    # What each worker's feeder thread does

    def _feed(self, number: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_closed, self._delay)
        for _ in range(_MOST_LOSSES):
            try:
                self._start_and_feed(number)
                return
            except (OSError, EOFError):  # The process was killed, or could not be started.
                continue
        with self._changed:
            self._given_up.add(number)
            self._reassign_orphans()
            self._changed.notify_all()

    def _start_and_feed(self, number: int) -> None:
        """This method starts a worker as soon as there is work for it, and hands it tasks until the pool is closed."""
        with self._changed:
            if not self._next_task(number):
                return
            process = self._processes[number] = _WorkerProcess()
        try:
            process.prepare(self._setup)
            while True:
                with self._changed:
                    task = self._next_task(number)
                    if not task:
                        return
                    self._queue.remove(task)
                self._run_in(process, task)
        finally:
            with self._changed:
                process.close()

    def _next_task(self, number: int) -> Task[ItemT, ResultT] | None:
        """This method waits for a task that the worker may run. It returns None once the pool is closed."""
        while not self._is_closed:
            for task in self._queue:
                if task.worker in (None, number):
                    return task
            self._changed.wait()
        return None

    def _run_in(self, process: "_WorkerProcess", task: Task[ItemT, ResultT]) -> None:
        try:
            answer = process.run(task.item)
        except (OSError, EOFError):
            self._put_back(task)
            raise
        except Exception:  # The item or the result could not be pickled.
            answer = None
        with self._changed:
            task.answer = answer
            if answer is None:
                task.worker = 0
                self._put_back(task)
            self._changed.notify_all()

    def _put_back(self, task: Task[ItemT, ResultT]) -> None:
        with self._changed:
            self._queue.insert(0, task)
            self._changed.notify_all()

    def _reassign_orphans(self) -> None:
        """This method gives the calling process every queued task that no worker is left to run."""
        if not self._given_up:
            return
        for task in self._queue:
            if task.worker in self._given_up or len(self._given_up) == self._workers:
                task.worker = 0


@dataclass(frozen=True)
class _Setup:
    """A setup is what a worker is told before its first task."""

    pickled_function: bytes
    gc_threshold: tuple[int, int, int]
    collects_garbage: bool  # as the caller does. A background worker always does, since it lasts as long as a window.
    background: bool


class _WorkerProcess:
    """This class starts one worker process and talks to it. If the worker dies, it raises `OSError` or `EOFError`."""

    def __init__(self) -> None:
        import multiprocessing.resource_tracker  # slow to import, and short work does without it

        if hasattr(signal, "pthread_sigmask"):
            # The worker inherits this thread's mask, so Ctrl-C cannot make it print a traceback even while it starts.
            multiprocessing.resource_tracker.ensure_running()  # first, because starting the tracker clears the mask
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        context = multiprocessing.get_context("spawn")  # the only method that is safe on every system
        self._pipe, workers_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(workers_end,), daemon=True)
        with workers_end:
            self._process.start()

    def prepare(self, setup: _Setup) -> None:
        """This method sends the worker its setup and waits until it is ready, so that no task waits for its imports."""
        self._wait_for_start()
        self._pipe.send(setup)
        self._pipe.recv()

    def _wait_for_start(self) -> None:
        """This method waits for the worker's first message, or for its end.

        On Windows, this process holds the worker's end of the pipe until the worker has started and taken it over. So
        the pipe never closes if the worker is killed before that, and reading or writing it would wait for ever.
        """
        from multiprocessing.connection import wait

        if self._process.sentinel in wait([self._pipe, self._process.sentinel]):
            raise EOFError
        self._pipe.recv()

    def run(self, item: object) -> _Reply[Any] | None:
        """This method returns the worker's answer, or None if the task raised an exception."""
        self._pipe.send(item)
        answer: _Reply[Any] | None = self._pipe.recv()
        return answer

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Any) -> None:
    """This function is the main loop of a worker process, which takes its setup and then runs task after task.

    `pipe` is the connection to the calling process, whose class differs from system to system.
    """
    from logging.handlers import QueueHandler

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C, and then ends its workers.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        pipe.send(None)  # The worker has started.
        setup: _Setup = pipe.recv()
        gc.set_threshold(*setup.gc_threshold)
        if not setup.collects_garbage:
            gc.disable()
        if setup.background:
            _take_lowest_priority()
        warnings: SimpleQueue[logging.LogRecord] = SimpleQueue()
        logging.getLogger("sci0").addHandler(logging.NullHandler() if setup.background else QueueHandler(warnings))
        function = pickle.loads(setup.pickled_function)
        pipe.send(None)  # The worker is ready.
        while True:
            pipe.send_bytes(_pickled_answer(function, pipe.recv(), warnings))
    except Exception:  # The parent has gone, or else it will find this worker lost and do without it.
        os._exit(1)


def _take_lowest_priority() -> None:
    if sys.platform == "win32":
        import ctypes
        from subprocess import IDLE_PRIORITY_CLASS

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, IDLE_PRIORITY_CLASS)
    else:
        os.nice(_LOWEST_PRIORITY)


def _pickled_answer(function: Callable[[Any], Any], item: object, warnings: SimpleQueue[logging.LogRecord]) -> bytes:
    try:
        return pickle.dumps(_Reply(function(item), _drained(warnings)))
    except Exception:
        _drained(warnings)  # The parent logs them itself when it runs the task again.
        return pickle.dumps(None)


def _drained(warnings: SimpleQueue[logging.LogRecord]) -> list[logging.LogRecord]:
    return [warnings.get() for _ in range(warnings.qsize())]


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()  # on a process handle under Windows, and elsewhere on a pipe that only the parent holds open
        os._exit(1)
