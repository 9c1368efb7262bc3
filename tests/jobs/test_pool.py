import multiprocessing
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import numpy as np
import psutil
import pytest

from asset_studio.core.files import read_file
from asset_studio.jobs.workers.messages import pack, receive, send, unpack
from asset_studio.jobs.workers.pool import Pool

pytestmark = pytest.mark.slow


@pytest.fixture
def pool():
    with closing(Pool(2)) as pool:
        yield pool


def outcome_of(pool, job, **options):
    pool.submit("ticket", job, **options)
    while not (outcomes := pool.collect(0.05)):
        pass
    assert [each.ticket for each in outcomes] == ["ticket"]
    return outcomes[0]


def test_one_worker_serves_job_after_job_and_survives_their_errors(pool, tmp_path):
    worker = outcome_of(pool, os.getpid).value
    assert outcome_of(pool, partial(read_file, tmp_path / "nothing")).error.code == "missing"
    error = outcome_of(pool, partial(int, "x")).error
    assert error.code == "worker-failed" and "ValueError" in error.cause
    assert outcome_of(pool, os.getpid).value == worker != os.getpid()


def test_a_job_or_a_value_that_does_not_pickle_costs_only_itself(pool, caplog):
    worker = outcome_of(pool, os.getpid).value
    for job in (lambda: 1, threading.Lock):
        assert outcome_of(pool, job).error.code == "worker-failed"
    assert caplog.text.count("Traceback") == 2
    assert outcome_of(pool, os.getpid).value == worker


@pytest.mark.parametrize("shape", [(), (0, 3), (5, 3), (700, 500, 4)])
@pytest.mark.parametrize("dtype", [np.uint8, np.float64, bool])
def test_arrays_cross_whole_shared_and_read_only(shape, dtype):
    array = np.arange(int(np.prod(shape))).astype(dtype).reshape(shape)
    sent = [array, array.T, array]
    ours, theirs = socket.socketpair()
    with ours, theirs, ThreadPoolExecutor(1) as sender:
        sender.submit(send, theirs, pack(sent))
        arrived = unpack(receive(ours))
    assert arrived[0] is arrived[2]
    for before, after in zip(sent, arrived, strict=True):
        assert np.array_equal(before, after) and after.dtype == dtype
        assert after.flags.aligned and not after.flags.writeable


def test_a_crash_costs_one_job(pool):
    assert outcome_of(pool, partial(os._exit, 3)).error.code == "worker-crashed"
    assert outcome_of(pool, partial(abs, -2)).value == 2


def test_a_worker_that_died_while_idle_costs_no_job(pool):
    worker = outcome_of(pool, os.getpid).value
    (process,) = (each for each in multiprocessing.active_children() if each.pid == worker)
    process.kill()
    process.join()
    assert outcome_of(pool, partial(abs, -2)).value == 2


def test_a_hang_is_stopped_at_the_limit():
    with closing(Pool(1)) as pool:
        assert outcome_of(pool, partial(time.sleep, 600), time_limit=0.3).error.code == "worker-hung"
        assert multiprocessing.active_children() == []


def test_work_goes_on_beside_a_slow_job_and_closing_ends_both(pool):
    pool.submit("slow", partial(time.sleep, 600))
    while not pool.has_room(waiting=1):
        pool.collect(0.05)
    assert outcome_of(pool, partial(abs, -2)).value == 2
    assert pool.running == ["slow"]
    pool.close()
    assert multiprocessing.active_children() == []


def test_workers_end_when_the_program_is_killed():
    script = (
        "import functools, time; from asset_studio.jobs.workers.pool import Pool; pool = Pool();"
        "pool.submit(1, int); pool.collect(60); pool.submit(2, functools.partial(time.sleep, 600));"
        "print('working', flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as program:
        assert program.stdout.readline() == "working\n"
        program.kill()
        # Every process that it started holds this pipe, so it closes only when the last has gone.
        assert program.communicate(timeout=20)[0] == ""


def test_a_background_worker_leaves_the_cores_to_the_window(pool):
    lower = psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else min(psutil.Process().nice() + 10, 19)
    assert psutil.Process(outcome_of(pool, os.getpid).value).nice() == lower
