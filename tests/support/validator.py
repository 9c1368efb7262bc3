"""Runs the Khronos glTF validator."""

import json
import subprocess
import tempfile
from pathlib import Path

from tests.support.node import node_package

_SCRIPT = """
const fs = require("fs"), path = require("path");
const validator = require(process.argv[1]);
(async () => {
  const reports = [];
  for (const file of process.argv.slice(2)) {
    const externalResourceFunction = async (uri) =>
      new Uint8Array(fs.readFileSync(path.resolve(path.dirname(file), decodeURIComponent(uri))));
    const options = { uri: file, maxIssues: 0, externalResourceFunction };
    try {
      const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), options);
      reports.push([...new Set(report.issues.messages.filter((m) => m.severity === 0).map((m) => m.code))]);
    } catch (error) {
      reports.push(["NOT_READABLE"]);
    }
  }
  console.log(JSON.stringify(reports));
})();
"""


def validator_errors(*files):
    """For each path, or each file's bytes, the set of error codes. One run serves them all."""
    package = node_package("gltf-validator")
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for index, file in enumerate(files):
            paths.append(Path(folder, f"{index}.glb") if isinstance(file, bytes) else Path(file))
            if isinstance(file, bytes):
                paths[-1].write_bytes(file)
        command = ["node", "-e", _SCRIPT, package, *paths]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [set(codes) for codes in json.loads(output)]
