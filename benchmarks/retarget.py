"""Retargeting a library of clips onto a hero, beside loading that library and decoding its clips."""

from pathlib import Path

from asset_studio.core import Assets
from asset_studio.core.gltf.model import Model
from asset_studio.repair.retarget.retargeter import Retargeter
from benchmarks.harness import Row, best_of, main

_LIBRARY = "quaternius/AnimationLibrary_Godot_Standard.gltf"
_HERO = "mesh2motion/human-male.glb"


def run(corpus: Path) -> list[Row]:
    folder = corpus.parent / "downloads" / "characters"
    if not (folder / _LIBRARY).exists():
        return []
    assets = Assets(folder)
    hero = assets.load_model(_HERO)

    def decode() -> Model:
        library = assets.load_model(_LIBRARY)
        for clip in library.animations:
            _ = clip.channels
        return library

    def retarget(prefix: str) -> None:
        """From the file on the disk, so the peer's work is part of ours."""
        library = assets.load_model(_LIBRARY)
        retargeter = Retargeter(hero, library)
        for clip in library.animations:
            if clip.name.startswith(prefix):
                retargeter.clip(clip.index, clip.name)

    works = (decode, lambda: retarget(""), lambda: retarget("Walk_Loop"))
    # In turns, so that a busy spell of the machine slows all three.
    rounds = [[1000 * best_of(1, work) for work in works] for _ in range(7)]
    peer, every, first = (min(times) for times in zip(*rounds, strict=True))
    count, name = len(decode().animations), "load and decode its clips"
    return [
        Row(f"Load {count} clips and retarget them", every, peer, "ms", name, "at most 5", every <= 5 * peer),
        Row("Load them and retarget one", first, peer, "ms", name),
    ]


if __name__ == "__main__":
    main(run)
