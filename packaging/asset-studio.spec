# A folder that runs without Python: pyinstaller packaging/asset-studio.spec
import sys
from importlib.metadata import version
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
    # Workers find their jobs by name, as PyOpenGL does its platform, the renderer its calls and Qt the icon font.
    hiddenimports=[
        *collect_submodules("asset_studio"),
        *collect_submodules("OpenGL.platform"),
        *collect_submodules("OpenGL.raw.GL.VERSION"),
        "qtawesome",
        "_cffi_backend",
    ],
    excludes=["readline", "tkinter"],
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(list_of_exceptions=CARRIED)

icon = None if sys.platform == "linux" else str(ROOT / "resources" / "icons" / "asset-studio.png")
code = PYZ(analysis.pure)
# One program for the commands, and one that opens the window with no console. frozen_main.py goes by the name.
commands, window = (
    EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("asset-studio", True), ("asset-studio-window", False))
)
# The last program says whether the app is one with windows, or runs in the background only.
folder = COLLECT(commands, window, analysis.binaries, analysis.datas, name="asset-studio")

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Asset Studio.app",
        icon=icon,
        bundle_identifier="asset-studio",
        version=version("asset-studio"),
        info_plist={"CFBundleExecutable": "asset-studio-window"},  # or it would be the first by name
    )
