"""Work on all cores, with the results in order."""

import gc
import logging
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_START_SECONDS = 1.0  # about what a new process costs, so that work which ends sooner never starts one
_FEW = 10  # items. With more, help is called sooner.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(work: Callable[[T], R], items: Sequence[T], processes: int) -> Iterator[R]:
    """Like `map`. This process begins alone, and others join in if the work lasts. All must be fit for pickle."""
    tasks = [Future[tuple[R, list[logging.LogRecord]] | None]() for _ in items]
    unclaimed = iter(list(zip(items, tasks, strict=True)))  # shared by the threads
    finished = threading.Event()
    pickled = pickle.dumps(work)  # before it is used, and so without anything that it caches

    def feed_a_process() -> None:
        if finished.wait(_START_SECONDS * min(1, _FEW / len(items))):
            return
        import multiprocessing

        context = multiprocessing.get_context("spawn")  # the only way that is safe on every system
        with suppress(OSError, EOFError):  # without this process the work is only slower
            ours, theirs = context.Pipe()
            with ours:
                with theirs:
                    context.Process(target=_serve, args=(pickled, gc.get_threshold(), theirs), daemon=True).start()
                ours.recv()  # it is up
                for item, task in unclaimed:
                    answer = None
                    try:
                        ours.send(item)
                        answer = ours.recv()
                    finally:
                        task.set_result(answer)

    for _ in range(min(processes, len(items)) - 1):
        threading.Thread(target=feed_a_process, daemon=True).start()
    try:
        for item, task in zip(items, tasks, strict=True):
            while not task.done() and (claimed := next(unclaimed, None)):
                claimed[1].set_result((work(claimed[0]), []))
            result, warnings = task.result() or (work(item), [])  # None: its process died
            for record in warnings:
                logging.getLogger("sci0").handle(record)
            yield result
    finally:
        finished.set()
        for _ in unclaimed:
            pass


def _serve(pickled: bytes, threshold: tuple[int, int, int], pipe: Any) -> None:
    from logging.handlers import QueueHandler

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process answers Ctrl-C, and ends this one as it exits
    gc.set_threshold(*threshold)
    records: SimpleQueue[logging.LogRecord] = SimpleQueue()
    logging.getLogger("sci0").addHandler(QueueHandler(records))
    work = pickle.loads(pickled)
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        while True:
            result = work(pipe.recv())
            pipe.send((result, [records.get() for _ in range(records.qsize())]))
