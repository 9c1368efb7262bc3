"""The window on generated games of 1,000 and 10,000 assets: its start, its stalls and its memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from asset_studio.core.folders import HOME_VARIABLE
from benchmarks.big_game import make_big_game
from benchmarks.check_speed import check
from benchmarks.harness import Row, best_of, main

_PROJECT = Path(__file__).resolve().parents[1]
_SMALL, _LARGE = 1_000, 10_000
_STARTS = 3


def run(corpus: Path) -> list[Row]:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise SystemExit("This benchmark opens the window: run it under xvfb-run.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        f3d = _f3d_first_picture(corpus / "game" / "assets" / "meshes" / "CesiumMan.glb", folder)
        small, small_cost = _measure(folder, _SMALL, f3d)
        large, large_cost = _measure(folder, _LARGE, f3d)
    what = f"First verdicts, time an asset at {_LARGE:,}"
    growth = Row(what, large_cost, small_cost, "ms", f"at {_SMALL:,}", "at most 1x", large_cost <= small_cost)
    return [*small, *large, growth]


def _measure(folder: Path, count: int, f3d: float) -> tuple[list[Row], float]:
    game = make_big_game(folder / f"game-{count}", count)
    cold = min(probe(folder / f"cold-{count}-{at}", "up", game)["up"] for at in range(_STARTS))
    home = folder / f"home-{count}"
    # All the large game's thumbnails would take minutes, so on reopening it only verdicts can be counted.
    checked = best_of(1, lambda: check(game, "rocco", count))
    alone = probe(folder / f"alone-{count}", "judge", game)
    used = probe(home, "fill" if count == _SMALL else "use", game)
    checked = min(checked, best_of(1, lambda: check(game, "rocco", count)))
    again = probe(home, "judge", game)
    reads = sum(again["read"].values()) if count == _SMALL else again["read"].get("verdict", 0)
    assert used["rows"] >= count and used["read"]["verdict"] == count, used
    stall, title = used["stall"] * 1000, f"{count:,} assets"

    def beside_check(what: str, seconds: float) -> Row:
        # Starting the window takes longer than checking the small game, so that has no goal.
        goal, met = ("at most 1.5x", seconds <= 1.5 * checked) if count == _LARGE else ("", None)
        return Row(f"{title}: {what}", seconds, checked, "s", "a cold `check`", goal, met)

    rows = [
        Row(
            f"{title}: window and tree up",
            cold,
            f3d,
            "s",
            "F3D, one model",
            "at most 1.2x",
            cold <= 1.2 * f3d,
        ),
        beside_check("every verdict, first opening, left alone", alone["judged"]),
        beside_check("every verdict, first opening, scrolled and searched", used["judged"]),
        Row(f"{title}: every verdict, reopening", again["judged"], None, "s"),
        Row(f"{title}: assets read on reopening", reads, None, "assets", goal="0", met=reads == 0),
        Row(f"{title}: worst stall while filling", stall, None, "ms", goal="at most 50", met=stall <= 50),
        Row(
            f"{title}: peak memory, all processes",
            used["memory"],
            None,
            "MB",
            goal="under 600",
            met=used["memory"] < 600,
        ),
    ]
    if count == _SMALL:
        rows.append(Row(f"{title}: every thumbnail, first opening", used["ended"], None, "s"))
    return rows, (used["judged"] - used["up"]) / count * 1000


def _f3d_first_picture(model: Path, folder: Path) -> float:
    command = [
        sys.executable,
        _PROJECT / "benchmarks" / "f3d_peer.py",
        "pictures",
        "1280",
        "720",
        folder,
        model,
    ]
    return best_of(_STARTS, lambda: subprocess.run(command, check=True, capture_output=True))


def probe(home: Path, job: str, *paths: Path, module: str = "benchmarks.browse_probe") -> dict:
    """Times are in seconds from the start of the process."""
    command = [sys.executable, "-m", module, job, *paths]
    environment = {**os.environ, HOME_VARIABLE: str(home)}
    start = time.time()
    process = subprocess.Popen(command, cwd=_PROJECT, env=environment, stdout=subprocess.PIPE)
    memory = 0.0
    while job in ("use", "fill", "add") and process.poll() is None:
        memory = max(memory, _megabytes(process.pid))
        time.sleep(1)
    found = json.loads(process.communicate()[0])
    return (
        found
        | {key: found[key] - start for key in ("up", "judged", "ended") if key in found}
        | {"memory": memory}
    )


def _megabytes(pid: int) -> float:
    """Pages that the processes share, such as Mesa's code, count once where the system can tell."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            usage = process.memory_full_info()
            total += getattr(usage, "pss", usage.rss)
    return total / 1e6


if __name__ == "__main__":
    main(run)
