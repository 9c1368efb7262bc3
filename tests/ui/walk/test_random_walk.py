import os
from pathlib import Path
from random import Random

import pytest
from PySide6.QtGui import QDesktopServices

import asset_studio.ui
from asset_studio.render.quality import Quality
from tests.ui.walk import games
from tests.ui.walk.areas import AREAS, area_of
from tests.ui.walk.commands import LEFT_OUT, MAKERS, CommandLog, command_of
from tests.ui.walk.walker import Walker

SEED, STEPS = os.environ.get("WALK_SEED", "1"), int(os.environ.get("WALK_STEPS", 100))


def modules_with_commands():
    folder = Path(asset_studio.ui.__file__).parent
    texts = {
        ".".join(file.relative_to(folder).with_suffix("").parts): file.read_text("utf-8")
        for file in folder.rglob("*.py")
    }
    return {
        module
        for module, text in texts.items()
        if any(maker in text for maker in MAKERS) and not any(f"def {maker}(" in text for maker in MAKERS)
    }


def files_of(game):
    return {path: path.read_bytes() for path in (game / "assets").rglob("*") if path.is_file()}


def test_every_module_that_makes_a_command_belongs_to_an_area_of_the_walk():
    modules = modules_with_commands()
    assert [module for module in modules if not area_of(module)] == []
    assert modules >= {command.module for command in LEFT_OUT}


def run_each_command(walker, scene, log, is_wanted):
    """A command may spoil the scene for the others, so it is set again until it offers nothing new."""

    def next_command():
        found = [
            each for each in walker.commands() if is_wanted(it := command_of(each)) and it not in log.run
        ]
        return walker.random.choice(found) if found else None

    while True:
        walker.undo_all()
        scene(walker)
        walker.close_dialogs()
        if not (action := next_command()):
            return
        while action:
            walker.run(action)
            action = next_command()


@pytest.mark.parametrize("name", AREAS)
def test_each_command_and_random_steps_raise_nothing_and_undo_restores_everything(
    name, open_window, qtbot, tmp_path, monkeypatch
):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(Quality, "sampling", lambda *_, **__: (0.25, 0))  # nobody looks at these frames
    area, log = AREAS[name], CommandLog(monkeypatch)
    game = area.game(tmp_path)
    window = open_window(game)
    walker = Walker(window, qtbot, Random(name), games.downloads(tmp_path / "downloads"))
    files, packs = files_of(game), window.workspace.project.packs.state

    def is_wanted(command):
        return command is not None and area_of(command.module) == name and command not in LEFT_OUT

    for scene in area.scenes:
        run_each_command(walker, scene, log, is_wanted)
    hint = "give it a scene in areas.py, or a reason in LEFT_OUT"
    missed = sorted(filter(is_wanted, log.made - log.run))
    assert not missed, f"{missed}: {hint}"
    unseen = modules_with_commands() - {command.module for command in log.made}
    assert [module for module in unseen if area_of(module) == name] == [], hint
    assert {command for command in LEFT_OUT if area_of(command.module) == name} <= log.made

    walker.random.seed(f"{SEED} {name}")
    for scene in area.scenes:
        walker.undo_all()
        scene(walker)
        walker.settle()
        walker.is_hasty = "WALK_HASTY" in os.environ
        for _ in range(STEPS // len(area.scenes)):
            walker.step(area.panels(window.view), is_wanted)

    walker.undo_all()
    assert window.workspace.project.packs.state == packs
    assert files_of(game) == files
    window.workspace.project.packs.save()
    assert games.COMMENT in (game / "packs.toml").read_text()
