"""The verdicts on an Image and on a sky."""

from collections.abc import Iterator
from dataclasses import replace

from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.images import is_turned
from asset_studio.core.sky import face_paths
from asset_studio.core.text import listing
from asset_studio.formats.table import kind_of
from asset_studio.targets.rocco.png import PngFault, check_png
from asset_studio.targets.rocco.remedies import advise, file_refused, unreadable
from asset_studio.targets.rocco.words import FileReason
from asset_studio.targets.verdict import Kind, Verdict

_FACES = face_paths("")


def judge_image(data: bytes, shown: str) -> Verdict:
    """`shown` is the file's path as the engine prints it."""
    try:
        width, height = check_png(data)
    except PngFault as fault:
        return file_refused(FileReason.BAD_PNG, shown, where=f"It {fault}", data=data)
    turned = b"eXIf" in data[: data.find(b"IDAT")] and is_turned(data)
    advice = (advise("exif-orientation", "The engine ignores its EXIF orientation, and draws it as stored"),)
    return Verdict(advice=advice * turned, size=(width, height), memory=width * height * 4)


def judge_sky(assets: Assets, folder: str) -> Verdict:
    paths = face_paths(folder)
    verdict = _judge_faces(assets, paths)
    return replace(verdict, advice=(*verdict.advice, *_naming_advice(assets, folder)), side_files=paths)


def _judge_faces(assets: Assets, paths: tuple[str, ...]) -> Verdict:
    side = 0
    for path in paths:
        shown = assets.root + path
        try:
            face = judge_image(assets.load(path), shown)
        except AssetError as error:
            return unreadable(error, f"{shown}: ", f"A sky needs all of {', '.join(_FACES)}")
        width, height = face.size
        if not face.loads:
            return face
        if width != height:
            return file_refused(FileReason.FACE_NOT_SQUARE, shown, width, height)
        if side and width != side:
            return file_refused(FileReason.FACE_SIZE, shown, width, side)
        side = width
    return Verdict(size=(side, side), memory=len(paths) * side * side * 4)


def _naming_advice(assets: Assets, folder: str) -> Iterator[Advice]:
    try:
        names = [entry.name for entry in assets.source.entries(folder)]
    except AssetError:
        return
    if odd := [name for name in names if name.lower() in _FACES and name.lower() not in names]:
        yield advise("face-case", f"The engine finds {listing(odd)} only on a disk that ignores letter case")
    absent = set(_FACES) - {name.lower() for name in names}
    pictures = (name for name in names if kind_of(name) is Kind.IMAGE)
    if other := [name for name in pictures if f"{name.lower().rpartition('.')[0]}.png" in absent]:
        yield advise("face-format", f"The engine opens only .png faces, not {listing(other)}")
