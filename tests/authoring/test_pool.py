"""The process pool gives every result in order, whatever happens to its workers."""

import logging
import multiprocessing
import os
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from sci0.authoring import pool
from sci0.authoring.pool import ProcessPool, map_in_order
from sci0.errors import Sci0Error
from tests.processes import wait_until


@dataclass
class SharedWork:
    """The calling process holds its first item until a worker has taken one, which then does as `fate` says."""

    caller: int
    flag: Path
    fate: str

    def __call__(self, number):
        if os.getpid() != self.caller:
            self.flag.touch()
            logging.getLogger("sci0").warning("item %d", number)
            if self.fate == "exits":
                os._exit(1)
            if self.fate == "raises":
                raise Sci0Error("only in a worker")
        wait_until(self.flag.exists)
        return number


def process_id(_):
    return os.getpid()


def refuse(item):
    raise Sci0Error(f"no {item}")


def exit_in_a_worker(item):
    if multiprocessing.parent_process():
        os._exit(1)
    return item


@pytest.mark.parametrize("fate", ["answers", "exits", "raises"])
def test_a_worker_takes_a_share_and_no_result_is_lost(tmp_path, caplog, capfd, fate):
    work = SharedWork(os.getpid(), tmp_path / "flag", fate)
    assert list(map_in_order(work, range(200), 2)) == list(range(200))
    assert work.flag.exists()
    assert ("item 1" in caplog.messages) == (fate == "answers")
    assert "Traceback" not in capfd.readouterr().err
    assert multiprocessing.active_children() == []


def test_short_work_starts_no_process(monkeypatch):
    started = []
    monkeypatch.setattr(pool, "START_DELAY", 600)
    monkeypatch.setattr(pool, "_WorkerProcess", lambda: started.append(True))
    assert list(map_in_order(process_id, range(5), 4)) == [os.getpid()] * 5
    assert list(map_in_order(process_id, [], 4)) == []
    assert started == []


def test_tasks_of_one_affinity_stay_with_one_process():
    with ProcessPool(process_id, 1, delay=0) as processes:
        wait_until(processes.submit(None, affinity=1).done)
        tasks = [processes.submit(None, affinity=number) for number in range(8)]
        ids = [task.result() for task in tasks]
    assert ids == ids[:2] * 4
    assert ids[0] == os.getpid() != ids[1]


def test_an_exception_in_a_worker_is_raised_in_the_caller():
    with ProcessPool(refuse, 1, delay=0, background=True) as processes:
        task = processes.submit("tea")
        wait_until(task.done)
        for _ in range(2):
            with pytest.raises(Sci0Error, match="no tea"):
                task.result()


def test_the_caller_takes_over_from_a_worker_that_is_lost_again_and_again():
    with ProcessPool(exit_in_a_worker, 1, delay=0, background=True) as processes:
        for item in ("first", "second"):
            task = processes.submit(item)
            wait_until(task.done)
            assert task.result() == item


def test_leaving_the_pool_ends_a_busy_worker():
    with ProcessPool(time.sleep, 1, delay=0) as processes:
        wait_until(processes.submit(0, affinity=1).done)
        endless = processes.submit(3600, affinity=1)
        assert not any(endless.advance() for _ in range(3))
    assert multiprocessing.active_children() == []


def test_leaving_the_pool_ends_a_worker_that_is_still_starting():
    """On Windows, such a worker's pipe does not close when it is killed."""
    with ProcessPool(process_id, 1, delay=0) as processes:
        processes.submit(None, affinity=1)
        wait_until(multiprocessing.active_children)
    assert multiprocessing.active_children() == []


def test_urgent_tasks_come_first_and_cancelled_ones_never_run():
    ran = []
    with ProcessPool(ran.append, 0) as processes:
        processes.submit("cancelled")
        processes.submit("urgent", urgent=True).result()
        processes.cancel_queued()
        processes.submit("last").result()
    assert ran == ["urgent", "last"]
