"""What a new process does to put the window up."""

import json
import subprocess
import sys

import pytest

from tests.support.games import make_game

HEAVY = {"DracoPy", "OpenEXR", "OpenGL", "PIL", "contourpy", "fast_simplification", "meshopt", "miniaudio"}
HEAVY |= {"pygltflib", "pyqtgraph", "qtawesome", "rapidfuzz", "resvg_py", "shapely", "soundfile", "tinytag"}
HEAVY |= {"tqdm", "tree_sitter", "ufbx", "watchfiles", "asyncio", "ssl", "http"}
HEAVY |= {f"asset_studio.{each}" for each in ("repair.pipeline", "jobs.importing.conversion", "jobs.ship")}

SCRIPT = """
import json, sys
from PySide6.QtWidgets import QApplication, QDialog, QWidget
from asset_studio.cli.main import main
from asset_studio.ui.widgets.basic import paint_now
from asset_studio.ui.window import MainWindow

def sizes(window):
    paint_now(window)
    return sorted(
        (type(each).__name__, each.accessibleName(), each.minimumHeight(), each.geometry().getRect())
        for each in window.findChildren(QWidget) if each.isVisible()
    )

def look(_app):
    from asset_studio.project.opening import open_game

    (first,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
    paint_now(first)
    found = {"modules": list(sys.modules), "first": sizes(first)}
    found["dialogs"] = [each.__name__ for each in QDialog.__subclasses__() if "PySide" not in each.__module__]
    second = MainWindow(open_game(sys.argv[1]))
    second.show()
    print(json.dumps(found | {"second": sizes(second)}))
    first.close_now()
    second.close_now()
    return 0

QApplication.exec = look
main([sys.argv[1]])
"""


@pytest.mark.slow
def test_the_first_window_needs_nothing_heavy_and_is_laid_out_like_any_other(tmp_path):
    """Only the first is built before the style sheet is set."""
    command = [sys.executable, "-c", SCRIPT, make_game(tmp_path, '[packs.all]\nassets = ["crate"]')]
    found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert "asset_studio.ui.game_view" in found["modules"]
    assert HEAVY.intersection(found["modules"]) == set()
    assert set(found["dialogs"]) <= {"TextDialog", "TagsDialog"}  # these have no module of their own
    assert len(found["first"]) > 50
    assert [each for each in zip(found["first"], found["second"], strict=True) if each[0] != each[1]] == []
