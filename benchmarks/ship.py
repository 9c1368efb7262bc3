"""A whole cold `ship --lossy` of the corpus meshes, beside the glTF-Transform library in one Node process.

three.js draws each shipped mesh beside its source, lit and in motion. It needs Node and Chromium.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from asset_studio.core.folders import HOME_VARIABLE
from benchmarks.harness import Row, best_of, main
from benchmarks.looks import GOAL, difference
from benchmarks.looks_browser import browser

PEER = Path(__file__).resolve().parent / "ship_peer"
PEER_NAME = "glTF-Transform"
ROUNDS = 3
TILE = 224
PROGRAM = "import sys; from asset_studio.cli.main import main; sys.exit(main())"


@dataclass(frozen=True)
class Cost:
    """The seconds that a process took on the clock, and on all cores together."""

    wall: float
    cpu: float


def cost_of(*command: object, home: Path | None = None) -> Cost:
    environment = os.environ | ({HOME_VARIABLE: str(home)} if home else {})
    arguments, start = list(map(str, command)), os.times()
    wall = best_of(
        1, lambda: subprocess.run(arguments, env=environment, stdout=subprocess.DEVNULL, check=True)
    )
    end = os.times()
    return Cost(wall, end.children_user + end.children_system - start.children_user - start.children_system)


def make_game(corpus: Path, game: Path) -> list[Path]:
    """A web game with no decoder, whose one pack names each corpus mesh that it can load."""
    shutil.copytree(corpus / "game/assets/meshes", game / "assets", copy_function=shutil.copyfile)
    command = [sys.executable, "-c", PROGRAM, "check", str(game), "--target", "web", "--json"]
    environment = os.environ | {HOME_VARIABLE: str(game.parent / "first-home")}
    judged = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False).stdout)
    names = [each["name"] for each in judged["assets"] if each["kind"] == "mesh" and not each["reason"]]
    (game / "packs.toml").write_text(
        f'format = 1\ntarget = "web"\n\n[packs.all]\nassets = {json.dumps(names)}\n'
    )
    return [game / "assets" / name for name in names]


def megabytes(folder: Path) -> float:
    return sum(each.stat().st_size for each in folder.rglob("*") if each.is_file()) / 1e6


def worst_look(meshes: list[Path], shipped: Path) -> tuple[float, str]:
    with browser() as server:
        return max(
            (difference(*server.draw(each, shipped / each.name, "web", TILE))[0], each.stem)
            for each in meshes
        )


def run(corpus: Path) -> Iterator[Row]:
    if not shutil.which("node"):
        print("ship has no peer: it needs node", file=sys.stderr)
        return
    if not (PEER / "node_modules").is_dir():
        subprocess.run([shutil.which("npm") or "npm", "install", "--no-package-lock"], cwd=PEER, check=True)
    with tempfile.TemporaryDirectory() as folder:
        game, theirs = Path(folder, "game"), Path(folder, "theirs")
        meshes = make_game(corpus, game)
        theirs.mkdir()
        costs: dict[str, list[Cost]] = {"first": [], "second": [], "peer": []}
        for turn in range(ROUNDS):  # in turns, so that a busy spell slows both
            out, home = Path(folder, f"out-{turn}"), Path(folder, f"home-{turn}")
            for which in ("first", "second"):
                costs[which].append(
                    cost_of(sys.executable, "-c", PROGRAM, "ship", game, "-o", out, "--lossy", home=home)
                )
            costs["peer"].append(cost_of("node", PEER / "optimize.js", theirs, *meshes))
        first, second, peer = (
            Cost(min(each.wall for each in found), min(each.cpu for each in found))
            for found in costs.values()
        )
        what, ours, others = (
            f"`ship --lossy` of {len(meshes)} meshes",
            megabytes(out / "assets"),
            megabytes(theirs),
        )
        yield Row(f"{what}: size", ours, others, "MB", PEER_NAME, "under 1", ours < others)
        yield Row(
            f"{what}: time", first.wall, peer.wall, "s", PEER_NAME, "at most 1", first.wall <= peer.wall
        )
        if peer.cpu:  # Windows does not count a child's time
            yield Row(f"{what}: CPU time", first.cpu, peer.cpu, "s", PEER_NAME)
        yield Row("A second `ship --lossy`, with nothing changed", second.wall, first.wall, "s", "the first")
        share, name = worst_look(meshes, out / "assets")
        yield Row(
            f"{what}: most pixels changed ({name})",
            100 * share,
            None,
            "%",
            "",
            f"under {GOAL:.0%}",
            share < GOAL,
        )


if __name__ == "__main__":
    main(run)
