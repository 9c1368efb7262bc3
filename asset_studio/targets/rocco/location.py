"""Where the host looks for its assets."""

import os
from collections.abc import Mapping


def find_assets(program: str | os.PathLike[str] = "", environ: Mapping[str, str] | None = None) -> str:
    """The assets path for a program started as `program`: a `main.roc`, a binary's path, or its bare name.

    `ROCCO_ASSETS` wins unless it is empty. As in the engine, the result is not made absolute.
    """
    chosen = (os.environ if environ is None else environ).get("ROCCO_ASSETS")
    if chosen:
        return chosen
    folder, slash, _ = os.fspath(program).replace(os.sep, "/").rpartition("/")
    return f"{folder}{slash}assets"
