import subprocess
import sys

SCRIPT = """
import contextlib, sys
from PySide6.QtWidgets import QApplication, QWidget
from asset_studio.ui.overrides import protect_overrides

class Faulty(QWidget):
    def showEvent(self, event):
        raise AttributeError

class Innocent(QWidget):
    def resizeEvent(self, event):
        resized.append(self)

app, resized = QApplication([]), []
protect_overrides()
for kinds in [(Faulty, Innocent, Innocent)] * 5 + [(Innocent,)]:
    window = QWidget()
    children = [kind(window) for kind in kinds]
    with contextlib.suppress(AttributeError):
        window.show()
print(children[0] in resized)
"""


def test_an_exception_in_one_handler_leaves_the_others_working():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "True\n")
