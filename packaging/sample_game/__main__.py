"""Makes the sample game: python packaging/sample_game [meshes] [sky] [sound] [downloads] [--into GAME]"""

import argparse
from pathlib import Path

import soundfile

from character import pip
from frog import fern
from kit import garden_kit
from props import PROPS
from skies import HOURS, sky
from sounds import RATE, SOUNDS

GAME = Path(__file__).resolve().parents[2] / "resources" / "sample"


def write_meshes(folder: Path) -> None:
    for make in (pip, fern, *PROPS):
        (folder / f"{make.__name__}.glb").write_bytes(make())


def write_skies(folder: Path) -> None:
    for name, hour in HOURS.items():
        (folder / name).mkdir(exist_ok=True)
        for face, image in sky(hour).items():
            image.save(folder / name / f"{face}.png", optimize=True)


def write_sounds(folder: Path) -> None:
    for name, make in SOUNDS.items():
        samples = make()
        with soundfile.SoundFile(folder / name, "w", RATE, channels=1) as file:
            for start in range(0, len(samples), RATE):  # one large write can crash the Vorbis encoder
                file.write(samples[start : start + RATE])


def write_downloads(folder: Path) -> None:
    (folder / "garden-kit.zip").write_bytes(garden_kit())


WRITERS = {"meshes": write_meshes, "sky": write_skies, "sound": write_sounds, "downloads": write_downloads}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("kinds", nargs="*", default=list(WRITERS), help="the folders to make; all by default")
parser.add_argument("--into", type=Path, default=GAME, help="the game folder to write")
arguments = parser.parse_args()
for kind in arguments.kinds:
    if kind not in WRITERS:
        parser.error(f"{kind} is not one of {', '.join(WRITERS)}")
    folder = arguments.into / kind if kind == "downloads" else arguments.into / "assets" / kind
    folder.mkdir(parents=True, exist_ok=True)
    WRITERS[kind](folder)
