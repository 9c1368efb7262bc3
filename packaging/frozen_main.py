"""Where the PyInstaller build starts."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    # A worker process is this same program, started again: it must turn off here.
    multiprocessing.freeze_support()

    # So is the process that reads an FBX file.
    from asset_studio.formats.fbx import binding

    if sys.argv[1:] == [binding.FLAG]:
        binding.serve()

    from asset_studio.cli.main import main, windowed

    sys.exit(windowed() if Path(sys.executable).stem.endswith("-window") else main())
