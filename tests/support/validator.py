"""Runs the Khronos glTF validator: the npm package whose folder GLTF_VALIDATOR names."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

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
    package, node = os.environ.get("GLTF_VALIDATOR"), shutil.which("node")
    if not (package and node and Path(package).exists()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs node, and GLTF_VALIDATOR set to the folder of the npm package gltf-validator"
        )
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for index, file in enumerate(files):
            paths.append(Path(folder, f"{index}.glb") if isinstance(file, bytes) else Path(file))
            if isinstance(file, bytes):
                paths[-1].write_bytes(file)
        command = [node, "-e", _SCRIPT, Path(package).resolve(), *paths]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return [set(codes) for codes in json.loads(output)]
