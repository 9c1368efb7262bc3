"""Where a job that decodes one file is run: here, or in a worker."""

import os
from collections.abc import Callable
from typing import Protocol, TypeVar

Value = TypeVar("Value")


class Runner(Protocol):
    """Runs a job that decodes the file at `path`. A batch takes one, and so pays for a crash file by file."""

    def __call__(self, job: Callable[[], Value], path: str, /) -> Value:
        """The job and its value must pickle. A crash or a hang is an `AssetError` that names `path`."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_here(job: Callable[[], Value], _path: str, /) -> Value:
    """The `Runner` of the command line, and of code that is in a worker already."""
    return job()
