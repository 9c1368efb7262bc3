"""Runs the TypeScript compiler: the npm package beside the one that GLTF_VALIDATOR names, or in .ci."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

_CI_PACKAGES = Path(__file__).parents[2] / ".ci" / "node_modules"


def _compiler():
    validator = os.environ.get("GLTF_VALIDATOR")
    folders = [*([Path(validator).resolve().parent] if validator else []), _CI_PACKAGES]
    tsc = next((path for each in folders if (path := each / "typescript/bin/tsc").exists()), None)
    if not (tsc and shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs node, and npm ci --prefix .ci")
    return ["node", tsc]


def compile_strictly(folder):
    """Compiles each .ts file in `folder` into `folder/out`. Gives each error's file and line."""
    options = {"strict": True, "target": "es2022", "module": "nodenext", "lib": ["es2022"], "types": []}
    more = {"outDir": "out", "rootDir": ".", "skipLibCheck": True, "noUnusedLocals": True}
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options | more}))
    done = subprocess.run(
        [*_compiler(), "--pretty", "false"], cwd=folder, capture_output=True, text=True, check=False
    )
    errors = {
        (file, int(line)) for file, line in re.findall(r"^(\S+)\((\d+),\d+\): error", done.stdout, re.M)
    }
    assert bool(errors) == bool(done.returncode), done.stdout + done.stderr
    return errors


def exported_values(module):
    """What a compiled module exports, as node sees it."""
    script = "console.log(JSON.stringify(require(process.argv[1])))"
    return json.loads(subprocess.run(["node", "-e", script, module], check=True, capture_output=True).stdout)
