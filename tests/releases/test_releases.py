"""Flags, calls and JSON keys may only grow, and a stored game always undoes."""

import inspect
import json
import pkgutil
import re

import pytest

from asset_studio.cli.main import main
from tests.support.folders import read_tree
from tests.support.releases import each_release, unpack

pytestmark = each_release

QUESTIONS = {
    "list": ["GAME"],
    "check": ["GAME"],
    "simulate": ["GAME", "--scenario", "swap"],
    "inspect": ["GAME/assets/meshes/clip-step.glb"],
}


@pytest.fixture
def surface(release):
    return json.loads((release / "surface.json").read_text(encoding="utf-8"))


@pytest.fixture
def stored(release, tmp_path):
    return unpack(release / "stored.zip", tmp_path)


def narrowed(answer, promised):
    """`answer` without the keys that were added since."""
    if isinstance(answer, dict) and isinstance(promised, dict):
        return {key: narrowed(answer[key], promised[key]) for key in promised if key in answer}
    if isinstance(answer, list) and isinstance(promised, list) and len(answer) == len(promised):
        return list(map(narrowed, answer, promised))
    return pytest.approx(answer) if isinstance(answer, float) else answer


def test_every_flag_is_still_offered(surface, capsys):
    for command, flags in surface["flags"].items():
        with pytest.raises(SystemExit) as stopped:
            main([*command.split(), "--help"])
        options = re.findall(r"^  (-\S.*?)(?:  |$)", capsys.readouterr().out, re.MULTILINE)
        assert stopped.value.code == 0
        assert set(flags) <= set(re.findall(r"--[a-z-]+", " ".join(options))), command


def test_every_call_still_takes_its_arguments(surface):
    for name, promised in surface["python"].items():
        found = pkgutil.resolve_name(name)
        if promised:
            parameters = list(inspect.signature(found).parameters.values())
            assert [each.name for each in parameters[: len(promised)]] == promised, name
            assert all(each.default is not each.empty for each in parameters[len(promised) :]), name


def test_every_answer_is_the_same_but_for_new_keys(surface, stored, monkeypatch, capsys):
    monkeypatch.chdir(stored)
    (stored / "game").rename("GAME")
    for command, promised in surface["answers"].items():
        main([command, *QUESTIONS[command], "--json"])
        assert narrowed(json.loads(capsys.readouterr().out), promised) == promised, command


def test_its_store_still_undoes(stored):
    game = str(stored / "game")
    assert main(["import", "--undo", "--into", game]) == 0
    assert main(["fix", game, "--undo"]) == 0
    assert read_tree(stored / "game") == read_tree(stored / "original")
