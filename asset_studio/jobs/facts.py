"""Reads the facts about a file. It decodes more than a verdict needs, so `check` never calls it."""

import hashlib
from contextlib import suppress
from dataclasses import replace

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.memory import gpu_memory
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.images import image_size
from asset_studio.jobs.cache.stamps import RecordingSource, own_files
from asset_studio.project.facts import Facts
from asset_studio.project.model_info import LARGEST_INFO, info_path, info_words
from asset_studio.targets.verdict import Asset, Kind, Verdict


def gather_facts(source: RecordingSource, asset: Asset, verdict: Verdict | None) -> Facts:
    """A file that does not decode still has a size."""
    loaded = verdict if verdict and verdict.loads else None
    files = own_files(asset)
    facts = Facts()
    # An ignored file of no known kind is often a huge work file, and nothing in it is wanted.
    if not (asset.ignored and asset.kind is Kind.FILE):
        for path in files:
            with suppress(AssetError):
                source.read(path)
        with suppress(AssetError):
            facts = _decode(Assets(source), asset, loaded)
    return replace(
        facts,
        file_size=sum(stamp[1] for path in files if (stamp := source.stamp(path))),
        digest=digest_of(list(source.contents.values())),
        memory=loaded.memory if loaded and loaded.memory else facts.memory,
        # After the digest, since two copies of a model are the same whatever is said of them.
        keywords=keywords_of(source, asset.path) if asset.kind is Kind.MESH else (),
    )


def keywords_of(source: RecordingSource, path: str) -> tuple[str, ...]:
    stamp = source.stamp(info := info_path(path))
    with suppress(AssetError):
        if stamp and stamp[1] <= LARGEST_INFO:
            return info_words(source.read(info))
    return ()


def _decode(assets: Assets, asset: Asset, loaded: Verdict | None) -> Facts:
    match asset.kind:
        case Kind.MESH:
            return model_facts(assets.load_model(asset.path))
        case Kind.SOUND if loaded and loaded.duration:
            return Facts(duration=loaded.duration)
        case Kind.SOUND:
            audio = assets.load_audio(asset.path)
            return Facts(duration=audio.duration, memory=audio.samples.nbytes)
        case Kind.IMAGE | Kind.SKY:
            files = own_files(asset)
            width, height = image_size(assets.load(files[0]))
            return Facts(pixels=(width, height), memory=width * height * 4 * len(files))
    return Facts()


def model_facts(model: Model) -> Facts:
    return Facts(
        triangles=model.triangles,
        vertices=model.vertices,
        joints=len(model.joints),
        clips=len(model.animations),
        duration=max((clip.duration for clip in model.animations), default=None),
        memory=gpu_memory(model),
        clip_names=tuple(dict.fromkeys(clip.name for clip in model.animations if clip.name)),
        node_names=tuple(dict.fromkeys(model.nodes)),
        size=size_of(model),
    )


def size_of(model: Model) -> tuple[float, float, float] | None:
    """At rest, as the preview shows it. Rounded, so that 1.8 m in 32-bit floats is not a hair less."""
    if (bounds := pose_at(model).bounds()) is None:
        return None
    width, height, depth = (float(f"{each:.6g}") for each in bounds[1] - bounds[0])
    return width, height, depth


def digest_of(contents: list[bytes]) -> str:
    if not any(contents):
        return ""
    whole = hashlib.sha256()
    for data in contents:
        whole.update(data)
    return whole.hexdigest()[:32]
