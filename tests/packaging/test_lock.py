import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_the_lock_file_pins_every_dependency_and_names_no_host():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    text = (ROOT / "requirements.lock").read_text()
    pins = [Requirement(line) for line in text.splitlines() if not line.startswith("#")]
    for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        versions = [
            each.version
            for pin in pins
            if pin.name == canonicalize_name(wanted.name)
            for each in pin.specifier
        ]
        assert versions and all(version in wanted.specifier for version in versions), (
            f"{wanted}: run packaging/lock"
        )
    assert "://" not in text + (ROOT / ".ci" / "package-lock.json").read_text()
