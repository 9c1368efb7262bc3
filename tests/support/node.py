"""The npm packages that judge our output, as `npm ci --prefix .ci` installs them."""

import os
import shutil
from pathlib import Path

import pytest

NEEDS_NODE = "needs node, and npm ci --prefix .ci"
_PACKAGES = Path(__file__).parents[2] / ".ci" / "node_modules"


def node_package(name):
    """Its folder. The test is skipped without it, except in CI. GLTF_VALIDATOR names another installation."""
    validator = os.environ.get("GLTF_VALIDATOR")
    folders = [*([Path(validator).resolve().parent] if validator else []), _PACKAGES]
    found = next((each / name for each in folders if (each / name).exists()), None)
    if not (found and shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NEEDS_NODE)
    return found
