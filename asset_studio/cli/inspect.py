"""Show what a model, sound, image or sky folder holds, and what the engine makes of it."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from asset_studio.cli.options import (
    add_clip_options,
    add_json,
    add_target,
    chosen_clip,
    chosen_target,
    open_file,
)
from asset_studio.cli.output import Style, paint, print_json, say
from asset_studio.cli.sizes import download_text, sizes_json
from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice, AssetError, naming
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.pose import Pose, pose_at
from asset_studio.core.sky import SEAM_LIMIT, seam_errors
from asset_studio.core.sources import is_url
from asset_studio.core.text import format_bytes, percent, plural
from asset_studio.formats.load import load_audio, load_image, load_model, reading_advice
from asset_studio.formats.table import format_of, readable_kind
from asset_studio.jobs.cache.stamps import RecordingSource
from asset_studio.jobs.gzip_sizes import gzipped_sizes
from asset_studio.jobs.judging import with_files
from asset_studio.project.location import ASSETS
from asset_studio.repair.clips.motion import ClipMotion, MotionGauge
from asset_studio.targets.findings import Severity, findings
from asset_studio.targets.looks.measure import measure_look
from asset_studio.targets.looks.report import LookReport, look_json
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Verdict

EXAMPLES = """\
asset-studio inspect assets/meshes/hero.glb
asset-studio inspect assets/meshes/hero.glb --clip walk --time 0.4 --json
asset-studio inspect assets/sky/day --target rocco-next
"""

_KEYS = (
    "kind",
    "nodes",
    "animations",
    "pose",
    "variants",
    "instances",
    "hidden",
    "node_names",
    "sound",
    "image",
    "sky",
    "advice",
)
_ENGINE_KEYS = {
    Kind.MESH: ("vertices", "triangles", "joints", "clips", "box"),
    Kind.SOUND: ("duration",),
    Kind.IMAGE: ("size",),
    Kind.SKY: ("size",),
}
_STYLES: dict[Severity, Style] = {Severity.FAILS: "bad", Severity.NOTE: "note", Severity.ADVICE: "dim"}
_MOST_SHOWN = 12


@dataclass
class _Inspection:
    """What the file holds, whatever the engine says."""

    values: dict[str, Any] = field(default_factory=dict)
    rows: list[tuple[str, str]] = field(default_factory=list)
    advice: tuple[Advice, ...] = ()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a model, a sound, an image, or the folder of a sky")
    add_clip_options(parser)
    add_target(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    assets, path = open_file(args.file)
    kind = Kind.SKY if Path(args.file).is_dir() else readable_kind(path)
    asset = Asset(path, kind or Kind.MESH, path)
    target = chosen_target(assets, args)
    try:
        with naming(path):
            contents, error = _READERS[asset.kind](assets, asset, target, args), None
    except AssetError as failure:
        if failure.code in ("unknown-clip", "unreadable") or (
            failure.code == "missing" and is_url(args.file)
        ):
            raise  # bad usage, or a path that cannot be read
        contents, error = None, failure
    ignored = _ignored(assets, asset, target)
    source = RecordingSource(assets.source)
    verdict = with_files(source, target, asset, target.judge(Assets(source), asset))
    gzipped = gzipped_sizes(source, verdict.files)
    if contents and kind not in (None, Kind.SKY) and not format_of(path).for_games and not verdict.loads:
        # The engine's remedies are for a damaged or misnamed file, which this is not.
        verdict = replace(verdict, remedy="Import it, which converts it.", advice=())
    verdict = _with_all_advice(verdict, contents, ignored)
    look = measure_look(assets, asset, target, verdict) if contents and verdict.loads else None
    if args.json:
        sizes = sizes_json(verdict, gzipped)
        more = {"look": look_json(look), **(sizes if contents else dict.fromkeys(sizes))}
        print_json(_as_json(asset.kind, contents, verdict, error) | more)
    else:
        rows = contents.rows if contents else [("Error", str(error))]
        size = download_text(verdict.files, gzipped) if verdict.files else ""
        size += f", in {len(verdict.files)} files" if len(verdict.files) > 1 else ""
        _say_contents(args.file, [*rows, ("Size", size)])
        _say_verdict(verdict, target, bool(ignored))
        if look:
            _say_look(look)
    return 1 if error else 0


def _ignored(assets: Assets, asset: Asset, target: Target) -> Advice | None:
    """Outside an assets folder, where the file lies is not yet a fault."""
    advice = None if asset.kind is Kind.SKY else target.why_ignored(asset.path.removeprefix("./"))
    in_game = Path(assets.source.root).absolute().name == ASSETS
    return advice if advice and (in_game or advice.code != "wrong-folder") else None


def _with_all_advice(verdict: Verdict, contents: _Inspection | None, ignored: Advice | None) -> Verdict:
    """Where the target and the core advise on the same thing, the target's words stand."""
    said = {each.code for each in verdict.advice}
    unsaid = (each for each in (contents.advice if contents else ()) if each.code not in said)
    return replace(verdict, advice=(*filter(None, [ignored]), *verdict.advice, *unsaid))


def _model(assets: Assets, asset: Asset, target: Target, args: argparse.Namespace) -> _Inspection:
    model, reading = load_model(assets, asset.path)
    clip = chosen_clip(model, args)
    pose = _extent(pose_at(model, clip, args.time))
    renamed = target.engine_view(assets, asset).node_names if target.traits.renames_nodes else {}
    names = [(index, model.all_nodes[index].name, name) for index, name in renamed.items()]
    gauge = MotionGauge(model) if model.animations else None
    motions = {each: gauge.measure(each) for each in model.animations if gauge}
    values = {
        "nodes": list(model.nodes),
        "animations": [_clip_json(*each) for each in motions.items()],
        "pose": pose,
        "variants": list(model.variants),
        "instances": model.instances,
        "hidden": [{"index": node.index, "name": node.name} for node in model.hidden_meshes],
        "node_names": [{"index": index, "file": stored, "engine": name} for index, stored, name in names],
    }
    counts = (
        plural(model.vertices, "vertex", "vertices"),
        plural(model.triangles, "triangle"),
        plural(len(model.materials), "material"),
        plural(len(model.pictures), "texture"),
        plural(len(model.joints), "joint"),
        *([plural(model.instances, "GPU instance")] if model.instances else ()),
    )
    when = f'"{clip.name}" at {args.time:g} s' if clip else "at rest"
    rows = [
        ("Holds", ", ".join(counts)),
        ("Nodes", _some(list(model.nodes))),
        ("Hidden", _some([node.label for node in model.hidden_meshes])),
        ("Variants", _some(list(model.variants))),
        ("Renamed", _some([f"{stored or '(unnamed)'} -> {name}" for _, stored, name in names])),
        *(("Clips" * (not each.index), _clip_text(each, motion)) for each, motion in motions.items()),
        ("Bounds", f"{_point(pose['min'])} to {_point(pose['max'])}, {when}" if pose else ""),
        *((key.capitalize(), value) for key, value in model.credits.items()),
    ]
    return _Inspection(values, rows, (*reading_advice(reading), *model.full_advice()))


def _clip_json(clip: Clip, motion: ClipMotion) -> dict[str, object]:
    return {
        "name": clip.name,
        "duration": clip.duration,
        "speed": motion.speed,
        "in_place": motion.in_place,
        "root": motion.root or None,
        "travel": (motion.path[-1] - motion.path[0]).tolist() if motion.travels else None,
        "ends_meet": motion.ends_meet,
        "gap": {"degrees": motion.gap_degrees, "metres": motion.gap_metres},
    }


def _clip_text(clip: Clip, motion: ClipMotion) -> str:
    facts = [
        *[f"travels at {motion.speed:.2f} m/s"] * motion.travels,
        *[f"in place, for {motion.speed:.2f} m/s"] * motion.in_place,
        *[f"ends {motion.gap_words} apart"] * (not motion.ends_meet),
    ]
    remarks = f"  ({'; '.join(facts)})" if facts else ""
    return f"{clip.index:>2}  {clip.duration:6.2f} s  {clip.name}{remarks}"


def _extent(pose: Pose) -> dict[str, list[float]] | None:
    """Part by part, since a mesh that many nodes share would not fit in memory once for each."""
    parts = (np.ascontiguousarray(part.T) for part in pose.each_part() if len(part))
    rows = [(each.min(axis=1), each.max(axis=1), each.sum(axis=1), [each.shape[1]] * 3) for each in parts]
    if not rows:
        return None
    least, most, sums, counts = np.array(rows).swapaxes(0, 1)
    mean = sums.sum(axis=0) / counts.sum(axis=0)
    return {"min": least.min(axis=0).tolist(), "max": most.max(axis=0).tolist(), "mean": mean.tolist()}


def _sound(assets: Assets, asset: Asset, *_: object) -> _Inspection:
    audio, reading = load_audio(assets, asset.path)
    sound = {key: getattr(audio, key) for key in ("codec", "duration", "rate", "channels", "peak")}
    text = f"{audio.duration:.2f} s of {audio.codec}, {audio.rate:,} Hz, {plural(audio.channels, 'channel')}"
    return _Inspection(
        {"sound": sound}, [("Holds", f"{text}, peak {audio.peak:.2f}")], reading_advice(reading)
    )


def _image(assets: Assets, asset: Asset, *_: object) -> _Inspection:
    image, reading = load_image(assets, asset.path)
    values = {"image": {"format": image.format, "width": image.width, "height": image.height}}
    rows = [("Holds", f"{image.width} x {image.height} pixels of {image.format}")]
    return _Inspection(values, rows, reading_advice(reading))


def _sky(assets: Assets, asset: Asset, *_: object) -> _Inspection:
    sky = assets.load_sky(asset.path)
    for error in sky.errors.values():
        raise AssetError("bad-sky", error.cause, error.remedy, error.path) from error
    faces = {name: {"width": image.width, "height": image.height} for name, image in sky.faces.items()}
    errors = seam_errors({name: image.pixels for name, image in sky.faces.items()})
    seams = [list(edge) for edge, error in errors.items() if error > SEAM_LIMIT]
    rows = [
        ("Faces", ", ".join(f"{name} {image.width} x {image.height}" for name, image in sky.faces.items())),
        ("Seams", ", ".join("/".join(edge) for edge in seams) or "none shows"),
    ]
    return _Inspection({"sky": {"faces": faces, "seams": seams}}, rows)


_READERS: dict[Kind, Callable[[Assets, Asset, Target, argparse.Namespace], _Inspection]] = {
    Kind.MESH: _model,
    Kind.SOUND: _sound,
    Kind.IMAGE: _image,
    Kind.SKY: _sky,
}


def _as_json(
    kind: Kind, contents: _Inspection | None, verdict: Verdict, error: AssetError | None
) -> dict[str, object]:
    engine: dict[str, object] = {"loads": verdict.loads, "reason": verdict.reason, "notes": verdict.notes}
    if verdict.loads:
        engine |= {key: value for key, value in asdict(verdict).items() if key in _ENGINE_KEYS[kind]}
    values: dict[str, object] = dict.fromkeys(_KEYS)
    if contents:
        values |= contents.values | {"kind": kind, "advice": [asdict(each) for each in verdict.advice]}
    return values | {"engine": engine, "error": str(error) if error else None}


def _say_contents(file: str, rows: list[tuple[str, str]]) -> None:
    say(paint(file, "bold"))
    for label, text in rows:
        if text:
            say(f"  {paint(f'{label:<10}', 'dim')} {text}")
    say()


def _say_verdict(verdict: Verdict, target: Target, ignored: bool) -> None:
    if ignored:
        outcome = paint("ignores this file", "bad")
    elif verdict.loads:
        outcome = paint("loads with notes", "note") if verdict.notes else paint("loads", "good")
        outcome += f"; {', '.join(_engine_figures(verdict))}"
    else:
        outcome = paint(target.wording.fails, "bad")
    say(f"{paint(target.name, 'bold')}: {outcome}")
    for finding in findings(verdict):
        mark = paint(f"{finding.severity:<10}", _STYLES[finding.severity])
        say(f"  {mark} {finding.message} {paint(f'[{finding.code}]', 'dim')}")
        if finding.remedy:
            say(f"  {'':<10} {paint(finding.remedy, 'dim')}")


def _say_look(look: LookReport) -> None:
    state = paint("looks wrong", "bad") if look.looks_wrong else paint("fine", "good")
    say()
    say(f"{paint('Look', 'bold')}: {state}; {percent(look.share)} of what is seen differs from as authored")
    for each in look.causes:
        say(f"  {percent(each.share):<10} {each.message} {paint(f'[{each.cause}]', 'dim')}")


def _engine_figures(verdict: Verdict) -> Iterator[str]:
    if verdict.vertices:
        yield plural(verdict.vertices, "vertex", "vertices")
        yield plural(verdict.triangles, "triangle")
        yield plural(verdict.joints, "joint")
        yield plural(len(verdict.clips), "clip")
    yield f"about {format_bytes(verdict.memory)} of memory"


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_SHOWN
    return ", ".join(names[:_MOST_SHOWN]) + (f" and {more:,} more (--json lists all)" if more > 0 else "")


def _point(point: list[float]) -> str:
    return f"({', '.join(f'{round(value, 6) + 0.0:.4g}' for value in point)})"
