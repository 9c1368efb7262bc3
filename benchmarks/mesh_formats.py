"""A look at an FBX beside one at its .glb, and the other mesh readers beside trimesh."""

import os
import shutil
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import trimesh

from asset_studio.core import Assets
from asset_studio.core.folders import HOME_VARIABLE, cache_folder
from asset_studio.formats.load import load_model
from asset_studio.render.prepared import prepare
from benchmarks.harness import Row, best_of, main


def run(corpus: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, {HOME_VARIABLE: home}):
        return [*_fbx(corpus.parent / "downloads" / "fbx", Path(home)), *_beside_trimesh(Path(home))]


def _look(assets: Assets, path: str) -> None:
    """All that a preview does before it draws."""
    prepare(load_model(assets, path)[0])


def _uncached(assets: Assets, path: str) -> None:
    shutil.rmtree(cache_folder(), ignore_errors=True)
    load_model(assets, path)


def _fbx(folder: Path, scratch: Path) -> list[Row]:
    originals, copies = Assets(folder), Assets(scratch)
    paths = [each.relative_to(folder).as_posix() for each in folder.rglob("*.fbx")]
    if not paths:
        return []
    first = second = glb = 0.0
    for path in paths:
        first += best_of(3, partial(_uncached, originals, path)) * 1000
        (scratch / "copy.glb").write_bytes(load_model(originals, path)[1].content)
        second += best_of(20, partial(_look, originals, path)) * 1000
        glb += best_of(20, partial(_look, copies, "copy.glb")) * 1000
    what = f"{len(paths)} FBX files"
    return [
        Row(f"Converting {what}", first, None, "ms"),
        Row(f"A second look at {what}", second, glb, "ms", "as .glb", "at most 1", second <= glb),
    ]


def _beside_trimesh(scratch: Path) -> list[Row]:
    ball, rows = trimesh.creation.icosphere(7), []
    for suffix in ("obj", "ply", "stl"):
        ball.export(file := scratch / f"ball.{suffix}")
        ours = best_of(3, partial(_uncached, Assets(scratch), file.name)) * 1000
        peer = best_of(3, partial(_trimesh_to_glb, file)) * 1000
        what = f"{suffix.upper()} of {len(ball.faces):,} triangles to .glb"
        rows.append(Row(what, ours, peer, "ms", "trimesh"))
    return rows


def _trimesh_to_glb(file: Path) -> None:
    """Without normals, which ours makes: trimesh takes minutes over them unless SciPy is installed."""
    trimesh.load(file).export(file_type="glb")


if __name__ == "__main__":
    main(run)
