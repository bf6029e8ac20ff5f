"""Work whose parts each stay with one process, as they keep state there. The results come in order."""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any

_MEEKEST = 19
_worker: Any = None  # in each of the other processes


def _begin(pickled: bytes, threshold: tuple[int, int, int]) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process answers Ctrl-C
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    logging.getLogger("sci0").addHandler(logging.NullHandler())
    gc.set_threshold(*threshold)
    _worker = pickle.loads(pickled)


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(method: str, item: object) -> Any:
    return getattr(_worker, method)(item)


def _pool(worker: object, begin: Callable[[bytes, tuple[int, int, int]], None] = _begin) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")  # the only way that is safe on every system
    return ProcessPoolExecutor(1, context, begin, (pickle.dumps(worker), gc.get_threshold()))


def _begin_meekly(pickled: bytes, threshold: tuple[int, int, int]) -> None:
    if hasattr(os, "nice"):
        os.nice(_MEEKEST)
    _begin(pickled, threshold)


@contextmanager
def in_background() -> Iterator[ProcessPoolExecutor]:
    """A process that starts with its first work, and gives way to the window. Work that is left over is dropped."""
    others = set(multiprocessing.active_children())
    with _pool(None, _begin_meekly) as pool:
        try:
            yield pool
        finally:
            for process in set(multiprocessing.active_children()) - others:
                process.terminate()


class Crews:
    """A worker in this process, and a copy of it as it is now in each of the others."""

    def __init__(self, worker: object, processes: int) -> None:
        self.worker, self.pools = worker, [_pool(worker) for _ in range(processes - 1)]

    def __enter__(self) -> "Crews":
        return self

    def __exit__(self, *_: object) -> None:
        for pool in self.pools:
            pool.shutdown(wait=False, cancel_futures=True)

    def in_order(self, method: str, items: Iterable[tuple[int, object]], ahead: int) -> Generator[Any, None, None]:
        """Call a method with each item. Those of one lane go to one process, which works up to `ahead` items on."""
        waiting: deque[tuple[object, Future[Any] | None]] = deque()
        items = iter(items)
        try:
            while True:
                for lane, item in islice(items, ahead - len(waiting)):
                    pool = [None, *self.pools][lane % (len(self.pools) + 1)]
                    waiting.append((item, pool.submit(_call, method, item) if pool else None))
                if not waiting:
                    return
                item, future = waiting.popleft()
                yield future.result() if future else getattr(self.worker, method)(item)
        finally:
            for _, future in waiting:
                if future:
                    future.cancel()
