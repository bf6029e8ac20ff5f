"""`test`, `check` and `explore` leave no worker behind when they are killed, and survive the loss of a worker."""

import signal
from pathlib import Path

import pytest

from sci0.authoring import pool
from tests.processes import command, needs_signals, output_of
from tests.support import DEMO

# The calling process leaves every task to its one worker, and kills itself while that is at work on the first.
KILL_THE_PARENT = """
import os, signal, time
from sci0.authoring import pool

def run(worker, item):
    worker._pipe.send(item)
    time.sleep(1)
    os.kill(os.getpid(), signal.SIGKILL)

pool.cores = lambda: 2
pool.ProcessPool._caller_may_run = lambda pool, task: False
pool._WorkerProcess.run = run
"""

COMMANDS = {
    "test": ["test", ".", "--game", DEMO, "--no-limit"],
    "check": ["check", DEMO, "--notes"],
    "explore": ["explore", DEMO, 2, "--turns", 12, "--out", "found"],
}


def save_scenes(folder, *texts):
    for number, text in enumerate(texts):
        Path(folder, f"{number}.scene").write_text(text)


@needs_signals
@pytest.mark.parametrize("name", COMMANDS)
def test_no_worker_outlives_a_killed_command(tmp_path, name):
    save_scenes(tmp_path, "(repeat 0)", "(repeat 0)")  # These keep a worker of `test` busy for ever.
    with command(*COMMANDS[name], cwd=tmp_path, prologue=KILL_THE_PARENT) as process:
        _, errors = output_of(process)
    assert (process.returncode, errors) == (-signal.SIGKILL, "")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_killed_worker_changes_no_result(sci0, monkeypatch, name):
    save_scenes(".", "(Assert TRUE)", "(Assert FALSE)", "(Assert TRUE)", "(Assert FALSE)")
    monkeypatch.setattr(pool, "cores", lambda: 1)
    alone = sci0(*COMMANDS[name])
    sent = []
    run = pool._WorkerProcess.run

    def kill_during_the_third_task(worker, item):
        sent.append(item)
        if len(sent) != 3:
            return run(worker, item)
        worker._pipe.send(item)
        worker.kill()
        worker._process.join()
        return run(worker, item)

    may_run = pool.ProcessPool._caller_may_run
    monkeypatch.setattr(pool, "cores", lambda: 2)
    monkeypatch.setattr(pool, "START_DELAY", 0)
    monkeypatch.setattr(pool._WorkerProcess, "run", kill_during_the_third_task)
    monkeypatch.setattr(
        pool.ProcessPool, "_caller_may_run", lambda self, task: may_run(self, task) and (len(sent) > 2 or task.done())
    )
    assert sci0(*COMMANDS[name]) == alone
    assert len(sent) >= 3
