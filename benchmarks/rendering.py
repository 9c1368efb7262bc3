"""What the rendering benchmarks share: our command and F3D's for one job, and a race between them."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import best_of

F3D = str(Path(__file__).with_name("f3d_peer.py"))


def render_commands(
    files: Sequence[Path], size: tuple[int, int], folder: Path, *options: str
) -> list[list[str]]:
    """Ours writes into `folder`/ours, and F3D's into `folder`/f3d."""
    (folder / "f3d").mkdir(exist_ok=True)
    names, (width, height) = [str(file) for file in files], map(str, size)
    ours = [
        "-m",
        "asset_studio",
        "render",
        *names,
        "-o",
        f"{folder}/ours/",
        "--size",
        f"{width}x{height}",
        *options,
    ]
    return [
        [sys.executable, *ours],
        [sys.executable, F3D, "pictures", width, height, str(folder / "f3d"), *names],
    ]


def race(rounds: int, *commands: Sequence[str]) -> list[float]:
    """Each command's best seconds. They take turns, so a busy spell on the machine slows all alike."""
    times = [
        [best_of(1, lambda command=command: execute(command)) for command in commands] for _ in range(rounds)
    ]
    return [min(column) for column in zip(*times, strict=True)]


def execute(command: Sequence[str]) -> None:
    # An installed program has its bytecode compiled.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
