"""Decodes a file's animations. A broken channel costs that channel, with advice, and never the model."""

from functools import partial

import numpy as np

from asset_studio.core.arrays import Floats, frozen
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.accessors import read_floats
from asset_studio.core.gltf.clip import Channel, Clip, Decoded
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.schema import invalid, pick

_WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}


def build_clips(document: Document) -> tuple[Clip, ...]:
    return tuple(_clip(document, at, animation) for at, animation in enumerate(document.gltf.animations))


def _clip(document: Document, index: int, animation: schema.Animation) -> Clip:
    name = animation.name or f"animation_{index}"
    clip = Clip(index, name, partial(_decode, document, index, name))
    clip.is_named, clip.extras = bool(animation.name), animation.extras
    return clip


def _decode(document: Document, index: int, name: str) -> Decoded:
    animation = document.gltf.animations[index]
    channels, causes = [], {}
    times: dict[int, Floats] = {}
    for at in range(len(animation.channels)):
        try:
            channels.append(_channel(document, animation, at, times))
        except AssetError as error:
            causes[error.cause] = error.remedy
    advice = [
        Advice.of("channel-not-played", f'A channel of the clip "{name}" is not played: {cause}', remedy)
        for cause, remedy in list(causes.items())[:3]
    ]
    return channels, advice


def _channel(document: Document, animation: schema.Animation, at: int, known: dict[int, Floats]) -> Channel:
    target = animation.channels[at].target
    if target.node is None or target.path not in (*_WIDTHS, "weights"):
        cause = "it moves neither a node's transform nor its morph weights"
        raise AssetError("bad-gltf", cause, "Animate it in the game's code instead.")
    node = pick(document.gltf.nodes, target.node, "node")
    sampler = pick(animation.samplers, animation.channels[at].sampler, "sampler")
    interpolation = sampler.interpolation or "LINEAR"
    if interpolation not in ("LINEAR", "STEP", "CUBICSPLINE"):
        raise invalid(f'its interpolation, "{interpolation}", is unknown')
    if sampler.input not in known:
        known[sampler.input] = _times(document, sampler.input)
    times = known[sampler.input]
    values = read_floats(document, sampler.output)
    width = _WIDTHS.get(target.path) or _morph_count(document, node)
    per_key = (3, width) if interpolation == "CUBICSPLINE" else (width,)
    if values.size != len(times) * width * (3 if len(per_key) == 2 else 1):
        raise invalid("its key times do not match its values")
    if not np.isfinite(values).all():
        raise invalid("a key is NaN or infinite")
    return Channel(at, target.node, target.path, interpolation, times, frozen(values.reshape(-1, *per_key)))


def _times(document: Document, accessor: int) -> Floats:
    times = read_floats(document, accessor).reshape(-1)
    if not len(times) or not np.isfinite(times).all() or (times[1:] < times[:-1]).any():
        raise invalid("its key times are missing or do not rise")
    return frozen(times)


def _morph_count(document: Document, node: schema.Node) -> int:
    primitives = () if node.mesh is None else document.gltf.meshes[node.mesh].primitives
    if count := max((len(primitive.targets) for primitive in primitives), default=0):
        return count
    raise invalid("it moves the morph weights of a node that has none")
