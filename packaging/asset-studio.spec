# A folder that runs without Python: pyinstaller packaging/asset-studio.spec
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

ROOT = Path(SPECPATH).parent

# The graphics driver is the machine's own, and needs the machine's own versions of these.
DRIVER_LIBRARIES = ("libstdc++", "libgcc_s", "libGL", "libEGL", "libgbm", "libdrm", "libX11", "libxcb.so")

analysis = Analysis(
    [str(ROOT / "packaging" / "frozen_main.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "resources"), "asset_studio/resources"),
        (str(ROOT / "LICENSE"), "."),
        *collect_data_files("qtawesome", includes=["fonts/materialdesignicons6*"]),
    ],
    # Commands, repairs and the workers' tasks are imported by name.
    hiddenimports=[*collect_submodules("asset_studio"), *collect_submodules("OpenGL.platform"), "_cffi_backend"],
    excludes=["tkinter"],
)
if sys.platform == "linux":
    analysis.binaries = [each for each in analysis.binaries if not each[0].startswith(DRIVER_LIBRARIES)]

program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="asset-studio",
    icon=None if sys.platform == "linux" else str(ROOT / "resources" / "icons" / "asset-studio.png"),
)
COLLECT(program, analysis.binaries, analysis.datas, name="asset-studio")
