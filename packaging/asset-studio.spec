# A folder that runs without Python: pyinstaller packaging/asset-studio.spec
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent

# The graphics driver is the machine's own, and needs the machine's own libraries. So the only system
# libraries that go along are those of Python, and those of Qt that a desktop may lack.
CARRIED = [
    f"lib{name}*"
    for name in (
        *("python", "bz2", "crypto", "ffi", "lzma", "sqlite3", "ssl"),
        *("xcb-cursor", "xcb-icccm", "xcb-image", "xcb-keysyms", "xcb-render-util", "xcb-util"),
    )
]

analysis = Analysis(
    [str(ROOT / "packaging" / "frozen_main.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "asset_studio/resources"),
        (str(ROOT / "LICENSE"), "."),
        *copy_metadata("asset-studio", recursive=True),  # it holds each library's licence
        *collect_data_files("qtawesome", includes=["fonts/materialdesignicons6*"]),
    ],
    # Workers find their jobs by name, as PyOpenGL does its platform and Qt the icon font.
    hiddenimports=[
        *collect_submodules("asset_studio"),
        *collect_submodules("OpenGL.platform"),
        "qtawesome",
        "_cffi_backend",
    ],
    excludes=["readline", "tkinter"],
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(list_of_exceptions=CARRIED)

program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="asset-studio",
    icon=None if sys.platform == "linux" else str(ROOT / "resources" / "icons" / "asset-studio.png"),
)
COLLECT(program, analysis.binaries, analysis.datas, name="asset-studio")
