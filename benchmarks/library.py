"""The window beside generated libraries of 5,000 and 50,000 assets: its search, start, stalls and memory."""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.big_game import make_big_game
from benchmarks.browse import probe
from benchmarks.harness import Row, main
from benchmarks.library_files import make_library

_SIZES = (5_000, 50_000)
_STARTS = 5
_PROBE = "benchmarks.library_probe"


def run(_corpus: Path) -> list[Row]:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise SystemExit("This benchmark opens the window: run it under xvfb-run.")
    with tempfile.TemporaryDirectory() as scratch:
        game = make_big_game(Path(scratch, "game"), 20)
        return [row for count in _SIZES for row in _measure(Path(scratch), game, count)]


def _measure(folder: Path, game: Path, count: int) -> list[Row]:
    home, library = folder / f"home-{count}", make_library(folder / f"library-{count}", count)
    added = probe(home, "add", game, library, module=_PROBE)
    used = probe(home, "use", game, module=_PROBE)
    assert added["items"] == used["items"] == count and added["reads"] and used["matches"], (added, used)
    # By turns, so that both meet the same machine.
    homes = (home, folder / "home-without") * _STARTS
    starts = [probe(each, "up", game, module=_PROBE)["up"] for each in homes]
    beside, without = min(starts[::2]), min(starts[1::2])
    keys = [wall * 1000 for wall, _, _ in used["keys"]]
    stall = max(added["stall"], used["stall"])
    memory, title = max(added["memory"], used["memory"]), f"Library of {count:,}"
    print(f"{title}: slowest key {max(used['keys'])}, worst stall {stall}", file=sys.stderr)

    def capped(what: str, value: float, unit: str, most: int) -> Row:
        return Row(f"{title}: {what}", value, None, unit, goal=f"at most {most}", met=value <= most)

    return [
        Row(f"{title}: first tiles after adding", added["first"], None, "s"),
        Row(f"{title}: every asset indexed", added["indexed"], None, "s"),
        Row(f"{title}: a key to its results painted, median", statistics.median(keys), None, "ms"),
        capped("the slowest key", max(keys), "ms", 50),
        Row(f"{title}: the slowest while indexing", max(added["keys_meanwhile"])[0] * 1000, None, "ms"),
        Row(
            f"{title}: window up", beside, without, "s", "no library", "at most 1.1x", beside <= 1.1 * without
        ),
        Row(f"{title}: every tile back, after that", used["indexed"], None, "s"),
        capped("jobs that read assets for the index on reopening", used["reads"], "jobs", 0),
        capped("worst stall", stall[0] * 1000, "ms", 100),
        capped("peak memory, all processes", memory, "MB", 700),
    ]


if __name__ == "__main__":
    main(run)
