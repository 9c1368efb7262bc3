"""Runs the TypeScript compiler."""

import json
import re
import subprocess

from tests.support.node import node_package


def compile_strictly(folder):
    """Compiles each .ts file in `folder` into `folder/out`. Gives each error's file and line."""
    options = {"strict": True, "target": "es2022", "module": "nodenext", "lib": ["es2022"], "types": []}
    more = {"outDir": "out", "rootDir": ".", "skipLibCheck": True, "noUnusedLocals": True}
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options | more}))
    done = subprocess.run(
        ["node", node_package("typescript") / "bin/tsc", "--pretty", "false"],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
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
