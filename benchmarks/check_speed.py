"""A whole cold `check` process beside the Khronos validator, over the corpus meshes.

Install the peer with `npm install gltf-validator`, and set GLTF_VALIDATOR to its folder.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from asset_studio.core.folders import HOME_VARIABLE
from benchmarks.harness import Row, best_of, main

ROUNDS = 5
GOAL = 0.5
TARGETS = ("rocco", "rocco-next")

# One process validates every file, which is the validator's fastest way.
VALIDATE = """
const fs = require("fs"), validator = require(process.argv[1]);
(async () => {
  let reports = 0;
  for (const file of process.argv.slice(2)) {
    reports += "issues" in await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
  }
  console.log(reports);
})();
"""


def check(game: Path, target: str, count: int, *flags: str) -> None:
    """Cold: with a new home, no verdict is cached."""
    program = "import sys; from asset_studio.cli.main import main; sys.exit(main())"
    with tempfile.TemporaryDirectory() as home:
        result = subprocess.run(
            [sys.executable, "-c", program, "check", str(game), "--target", target, "--json", *flags],
            env=os.environ | {HOME_VARIABLE: home},
            stdout=subprocess.PIPE,
            check=False,  # the status is 1, since some of the meshes fail
        )
    if len(json.loads(result.stdout)["assets"]) != count:
        raise RuntimeError("check did not judge every mesh")


def validate(validator: str, meshes: list[Path]) -> None:
    command = ["node", "-e", VALIDATE, str(Path(validator).resolve()), *map(str, meshes)]
    if int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout) != len(meshes):
        raise RuntimeError("the validator did not report on every mesh")


def run(corpus: Path) -> list[Row]:
    validator = os.environ.get("GLTF_VALIDATOR") if shutil.which("node") else None
    if not validator:
        print("check_speed has no peer: it needs node and GLTF_VALIDATOR", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder)
        (game / "assets/meshes").mkdir(parents=True)
        sources = sorted((corpus / "game/assets/meshes").glob("*.glb"))
        meshes = [Path(shutil.copy(each, game / "assets/meshes")) for each in sources]
        ours: dict[str, list[float]] = {target: [] for target in TARGETS}
        theirs = []
        for _ in range(ROUNDS):  # in turns, so that a busy spell slows both
            for target, times in ours.items():
                times.append(best_of(1, lambda target=target: check(game, target, len(meshes))))
            if validator:
                theirs.append(best_of(1, lambda: validate(validator, meshes)))
        with_looks = best_of(2, lambda: check(game, TARGETS[0], len(meshes), "--look"))
    peer = min(theirs, default=None)
    rows = [
        Row(
            f"Cold `check` of {len(meshes)} meshes, {target}",
            min(times),
            peer,
            "s",
            "gltf-validator",
            f"at most {GOAL}",
            min(times) <= GOAL * peer if peer else None,
        )
        for target, times in ours.items()
    ]
    title = f"Cold `check --look` of {len(meshes)} meshes, {TARGETS[0]}"
    return [*rows, Row(title, with_looks, peer, "s", "gltf-validator")]


if __name__ == "__main__":
    main(run)
