"""Draws models, skies and pictures into PNG files. It needs no display."""

import argparse
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from asset_studio.cli.options import (
    Files,
    add_clip_options,
    add_target,
    chosen_clip,
    chosen_target,
    names_folder,
    open_file,
)
from asset_studio.cli.output import say, warn, warn_error
from asset_studio.core.arrays import Pixels
from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.files import write_atomic
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.images import encode_png
from asset_studio.core.look import Look
from asset_studio.core.sky import Sky, face_paths
from asset_studio.core.sources import FolderSource
from asset_studio.formats.load import load_image, load_model
from asset_studio.formats.table import readable_kind
from asset_studio.render.camera import Camera, View
from asset_studio.render.portraits import model_portrait, picture_portrait, sky_portrait
from asset_studio.render.scene import TRANSPARENT, Color, RenderScene
from asset_studio.render.sky import PreparedSky, prepare_sky
from asset_studio.targets.verdict import Asset, Kind

if TYPE_CHECKING:
    from asset_studio.render.headless import Headless
    from asset_studio.render.headless_pool import HeadlessPool
    from asset_studio.targets.target import Target

EXAMPLES = """\
asset-studio render assets/meshes/hero.glb -o hero.png --clip Walk --time 0.4
asset-studio render assets/meshes/hero.glb -o hero.png --as-engine --sky assets/sky/day
asset-studio render assets/meshes/hero.glb -o hero.png --sky beach_4k.exr
asset-studio render assets/meshes/chair.glb -o chair.png --variant Velvet
asset-studio render assets/meshes/*.glb assets/sky/* -o thumbnails/ --size 256x256 --background transparent"""

_LONGEST_SIDE = 8192
_FILES_AHEAD = 4  # how many are decoded while one is drawn


@dataclass(frozen=True, slots=True)
class _Shot:
    """One file, ready to be drawn."""

    subject: tuple[RenderScene, Camera] | Pixels
    """A picture needs no drawing, and is here as it will be saved."""
    warnings: Sequence[str]


@dataclass(frozen=True, slots=True)
class _Rendered:
    """One file's picture, ready to be saved."""

    pixels: Pixels
    warnings: Sequence[str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", action=Files, metavar="FILE", help="a model, a picture, or a sky's folder")
    add("-o", "--output", required=True, metavar="OUT", help="a .png, or a folder to hold one for each file")
    add("--size", type=_size, default=(960, 540), metavar="WxH", help="in pixels (default: 960x540)")
    add_clip_options(parser)
    add("--sky", type=Path, metavar="SKY", help="backdrop and light: a folder of six faces, or a panorama")
    add("--variant", metavar="NAME", help="draw it in the materials of this variant; inspect lists them")
    add("--as-engine", action="store_true", help="draw what the target's engine makes of the file")
    add_target(parser)
    add("--view", choices=[view.name.lower() for view in View], default="default", help="where to look from")
    add(
        "--background",
        type=_color,
        default=RenderScene().background,
        metavar="COLOR",
        help="#RRGGBB or transparent (default: dark grey)",
    )


def run(args: argparse.Namespace) -> int:
    outputs = _output_paths(args.files, args.output)
    _refuse_to_overwrite([*args.files, args.sky] if args.sky else args.files, outputs)
    sky = _backdrop(args.sky) if args.sky else None
    with ThreadPoolExecutor(2) as readers:
        shots = _ahead(readers, partial(_compose, args, sky), args.files)
        # OpenGL is imported and opened while the first files decode.
        from asset_studio.render.headless_pool import HeadlessPool
        from asset_studio.ui.offscreen import open_headless

        try:
            headless = open_headless()
        except AssetError as error:
            warn_error(error)
            return 1
        with HeadlessPool(headless, len(args.files), args.size) as pool:
            return _draw_all(pool, zip(args.files, shots, outputs, strict=True), args)


def _draw_all(
    pool: "HeadlessPool", jobs: Iterable[tuple[Path, Future[_Shot], Path]], args: argparse.Namespace
) -> int:
    statuses = [0]
    with ThreadPoolExecutor(1) as writer:
        started: deque[tuple[Path, Future[_Rendered], Future[Path]]] = deque()
        for file, composing, output in jobs:
            drawing = pool.submit(partial(_draw, args, composing))
            started.append((file, drawing, writer.submit(_save, output, drawing)))
            if len(started) > pool.depth:
                statuses.append(_report(*started.popleft()))
        statuses += [_report(*each) for each in started]
    return max(statuses)


def _draw(args: argparse.Namespace, composing: Future[_Shot], headless: "Headless") -> _Rendered:
    shot = composing.result()
    pixels = headless.picture(*shot.subject, args.size) if isinstance(shot.subject, tuple) else shot.subject
    return _Rendered(pixels[..., : 3 if args.background[3] == 1 else 4], shot.warnings)


def _save(output: Path, drawing: Future[_Rendered]) -> Path:
    write_atomic(output, encode_png(drawing.result().pixels, runs_only=True))
    return output


def _report(file: Path, drawing: Future[_Rendered], saving: Future[Path]) -> int:
    """Returns the file's exit status."""
    try:
        warnings = drawing.result().warnings
    except AssetError as error:
        warn_error(f"{file}: {AssetError(error.code, error.cause, error.remedy)}")
        return 1 if os.access(file, os.R_OK) else 2
    for warning in warnings:
        warn(f"{file}: {warning}")
    say(str(saving.result()))
    return 0


def _ahead(
    pool: ThreadPoolExecutor, work: Callable[[Path], _Shot], files: list[Path]
) -> Iterator[Future[_Shot]]:
    """Starts on the first files at once, and on one more for each that is taken."""
    started = deque(pool.submit(work, file) for file in files[:_FILES_AHEAD])

    def take() -> Iterator[Future[_Shot]]:
        for file in files[_FILES_AHEAD:]:
            started.append(pool.submit(work, file))
            yield started.popleft()
        while started:
            yield started.popleft()

    return take()


def _compose(args: argparse.Namespace, sky: PreparedSky | None, file: Path) -> _Shot:
    assets, path = open_file(file)
    target = chosen_target(assets, args) if args.as_engine else None
    look, view = target.look if target else Look(), View[args.view.upper()]
    if file.is_dir():
        faces = _load_sky(file)
        if target and target.naming.has_skies:
            _require_loads(target, assets, Asset(path, Kind.SKY, path))
        return _Shot(sky_portrait(faces, args.size, look, view), _missing_faces(faces))
    if (kind := readable_kind(path)) is Kind.SOUND:
        raise AssetError("no-picture", "it is a sound, which has no picture", "Use inspect for it.")
    if kind is Kind.IMAGE:
        if target:
            _require_loads(target, assets, Asset(path, kind, path))
        image, reading = load_image(assets, path, enough=max(args.size))
        return _Shot(picture_portrait(image.pixels, args.size, args.background), reading.losses)
    if target:
        model, clip, warnings = _engine_model(target, assets, path, args)
        if args.variant is not None:
            warnings.append(f"{target.name} draws no variant, so these are the default materials")
    else:
        model, reading = load_model(assets, path)
        clip, warnings = chosen_clip(model, args), [*reading.losses, *reading.notes]
        model = model if args.variant is None else model.with_variant(args.variant)
    if not model.parts and model.hidden_meshes:
        warnings.append("every mesh in its scene is hidden, so none is drawn")
    elif not model.parts and not model.animations:
        warnings.append("its scene holds no mesh, so the picture is empty")
    scene, camera = model_portrait(
        model, args.size, clip=clip, time=args.time, look=look, sky=sky, background=args.background, view=view
    )
    drawn = {picture for picture, _ in scene.sides[0].items[0].prepared.textures}
    unset = [
        f'the texture "{each.name}" is left unset: {each.error}'
        for each in model.pictures
        if each not in drawn
    ]
    return _Shot((scene, camera), warnings + unset)


def _engine_model(
    target: "Target", assets: Assets, path: str, args: argparse.Namespace
) -> tuple[Model, Clip | None, list[str]]:
    view = target.engine_view(assets, Asset(path, Kind.MESH, path))
    if view.model is None:
        raise _refused(target, view.reason)
    if view.reason:
        return view.model, None, [f"{target.name} draws its fallback, because {view.reason}"]
    if args.clip is None and args.clip_index is None:
        return view.model, None, []
    asked = chosen_clip(assets.load_model(path), args)
    clip = next((each for each in view.model.animations if asked and each.index == asked.index), None)
    return view.model, clip, [] if clip else [f"{target.name} does not play that clip"]


def _require_loads(target: "Target", assets: Assets, asset: Asset) -> None:
    if reason := target.judge(assets, asset).reason:
        raise _refused(target, reason)


def _refused(target: "Target", reason: str | None) -> AssetError:
    return AssetError(
        "refused", f"{target.name} does not load it: {reason}", "Leave out --as-engine to see it."
    )


def _load_sky(folder: Path) -> Sky:
    assets = Assets(folder)
    assets.source.entries("")  # raises if there is no such folder
    sky = assets.load_sky("")
    if not sky.faces:
        remedy = f"A sky is a folder of {', '.join(face_paths(''))}."
        raise AssetError("not-a-sky", "it holds no sky face that can be read", remedy, str(folder))
    return sky


def _backdrop(place: Path) -> PreparedSky:
    if place.is_file():
        from asset_studio.jobs.preview.backdrops import load_panorama

        return load_panorama(FolderSource(place.parent), place.name)
    sky = _load_sky(place)
    for warning in _missing_faces(sky):
        warn(f"{place}: {warning}")
    return prepare_sky(sky)


def _missing_faces(sky: Sky) -> list[str]:
    return [f"the face {face} is drawn hatched: {error}" for face, error in sky.errors.items()]


def _output_paths(files: list[Path], given: str) -> list[Path]:
    output = Path(given)
    if output.suffix and not names_folder(given):
        if len(files) > 1 or output.suffix.lower() != ".png":
            wanted = "a folder for several files" if len(files) > 1 else "a .png or a folder"
            raise AssetError("usage", f"OUT must be {wanted}", "End a new folder's name with a slash.", given)
        return [output]
    # Names that differ only in case are one file on most desktops.
    paths: dict[str, Path] = {}
    for file in files:
        stem = name = file.resolve().name if file.is_dir() else file.stem
        number = 1
        while name.casefold() in paths:
            number += 1
            name = f"{stem}-{number}"
        paths[name.casefold()] = output / f"{name}.png"
    return list(paths.values())


def _refuse_to_overwrite(inputs: list[Path], outputs: list[Path]) -> None:
    """As `render *.png -o .` would."""
    read = {os.path.realpath(each).casefold() for each in inputs}
    for output in outputs:
        if os.path.realpath(output).casefold() in read and output.exists():
            cause = "it is to be drawn, and its picture would overwrite it"
            raise AssetError("usage", cause, "Give another OUT.", str(output))


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})(?:[xX×](\d{1,9}))?", text)
    size = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if min(size) < 1 or max(size) > _LONGEST_SIDE:
        raise argparse.ArgumentTypeError(f"give a size such as 1280x720, each side from 1 to {_LONGEST_SIDE}")
    return size


def _color(text: str) -> Color:
    if text == "transparent":
        return TRANSPARENT
    if not re.fullmatch(r"#?[0-9a-fA-F]{6}", text):
        raise argparse.ArgumentTypeError("give a colour such as '#30333a', or transparent")
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red / 255, green / 255, blue / 255, 1.0
