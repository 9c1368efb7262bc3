import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import pytest

from asset_studio.core.errors import AssetError
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.workers.foreground import ForegroundWorkers


@pytest.fixture
def workers():
    with closing(ForegroundWorkers(int)) as workers:
        yield workers


@pytest.fixture
def start_endless(workers, tmp_path):
    """Gives the future of a call whose job is under way in a worker, and never ends."""
    with ThreadPoolExecutor(1) as caller:

        def start(progress):
            sign = tmp_path / "started"
            job = partial(exec, f"open({str(sign)!r}, 'w').close(); import time; time.sleep(600)", {})
            future = caller.submit(workers.runner(progress), job, "endless.glb")
            while not (sign.exists() or future.done()):
                time.sleep(0.01)
            return future

        yield start
        workers.close()


def wait_for(condition):
    while not condition():
        time.sleep(0.01)


def worker_ids():
    return {each.pid for each in multiprocessing.active_children()}


@pytest.mark.slow
def test_one_worker_is_ready_before_the_first_job_and_a_second_after_it(workers):
    workers.start()
    wait_for(worker_ids)
    ready, run = worker_ids(), workers.runner(Progress())
    assert {run(os.getpid, "a") for _ in range(20)} == ready
    wait_for(lambda: len(worker_ids()) == 2)
    assert {run(os.getpid, "a")} == ready


def test_it_has_the_priority_of_the_window(workers):
    worker = psutil.Process(workers.runner(Progress())(os.getpid, "a"))
    assert worker.nice() == psutil.Process().nice()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "limit", "code"),
    [(partial(os._exit, 3), 60, "worker-crashed"), (partial(time.sleep, 600), 0.2, "worker-hung")],
)
def test_a_lost_worker_names_its_file_and_is_replaced_unasked(workers, job, limit, code):
    first = workers.runner(Progress())(os.getpid, "a")
    with pytest.raises(AssetError) as raised:
        workers.runner(Progress(), limit)(job, "meshes/bad.glb")
    assert (raised.value.code, raised.value.path) == (code, "meshes/bad.glb")
    wait_for(worker_ids)
    assert workers.runner(Progress())(os.getpid, "a") in worker_ids() - {first}


def test_a_call_does_not_wait_for_a_job_that_never_ends(workers, start_endless):
    endless = start_endless(Progress())
    assert workers.runner(Progress())(partial(abs, -2), "a") == 2
    assert not endless.done()


@pytest.mark.slow
def test_a_cancel_frees_the_caller_and_then_ends_the_job(workers, start_endless):
    progress = Progress()
    endless, busy = start_endless(progress), worker_ids()
    progress.cancel()
    assert isinstance(endless.exception(), Cancelled)
    with pytest.raises(Cancelled):
        workers.runner(progress)(int, "a")
    wait_for(lambda: busy.isdisjoint(worker_ids()))
    assert workers.runner(Progress())(partial(abs, -2), "a") == 2


def test_closing_ends_the_calls_and_the_workers(workers, start_endless):
    endless = start_endless(Progress())
    workers.close()
    assert isinstance(endless.exception(), Cancelled) and not worker_ids()
    with pytest.raises(Cancelled):
        workers.runner(Progress())(int, "a")


def test_a_worker_that_cannot_start_is_not_blamed_on_the_file():
    with closing(ForegroundWorkers(partial(os._exit, 1))) as workers, pytest.raises(AssetError) as raised:
        workers.runner(Progress())(int, "a")
    assert raised.value.code == "worker-failed"
