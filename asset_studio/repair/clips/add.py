"""Adds the clips of another file, fitted to this model's joints."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import Channel, Clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.text import listing, plural
from asset_studio.repair.clips.patterns import matches, no_match
from asset_studio.repair.gltf.channels import clip_name
from asset_studio.repair.gltf.draft import FLOAT, Draft
from asset_studio.repair.retarget.clip_names import clip_names, free_names
from asset_studio.repair.retarget.retargeter import Retargeter
from asset_studio.repair.step_values.clip_file import ClipFile
from asset_studio.repair.work import Done, Work, cannot

_TYPES = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}


def add_clips(work: Work) -> Done | None:
    value: ClipFile = work.value
    source, file = work.read_model(value.file), posixpath.basename(value.file)
    if not source.animations:
        raise cannot(f'"{file}" has no clips', "Choose a file that holds animation.")
    wanted = _wanted(work, source, file)
    if not wanted:
        return None
    retargeter = Retargeter(work.draft.model, source, value.joints)
    retargeter.require_match()
    for name in retargeter.joint_map.unknown:
        cause = f'the joint map names "{name}", which is no joint of its rig'
        work.problems.append(AssetError("no-match", cause, "Correct the joint map again."))
    taken = [clip_name(each, index) for index, each in enumerate(work.draft.all("animations"))]
    held, added = {clip.name: clip for clip in work.draft.model.animations}, {}
    twins = []
    for index, name in zip(wanted, free_names(wanted.values(), taken), strict=True):
        try:
            clip = retargeter.clip(index, name)
        except AssetError as error:
            work.problems.append(error)
            continue
        # An earlier run may have added it, under its own name or with a number.
        namesakes = (each for key, each in held.items() if key.startswith(wanted[index]))
        if any(_keys(each) == _keys(clip) for each in namesakes):
            twins.append(wanted[index])
        else:
            _write(work.draft, clip)
            added[index] = name
    if not added:
        return None
    message = f'Added {plural(len(added), "clip")} from "{file}": {listing(added.values())}. '
    if renamed := [name for index, name in added.items() if name != wanted[index]]:
        message += f"A name that was taken got a number: {listing(renamed)}. "
    if twins:
        message += f"It already had {listing(twins)}, key for key. "
    losses = tuple(_losses(retargeter, source, list(added)))
    return Done(message + retargeter.joint_map.message, losses, deliberate=True)


def _wanted(work: Work, source: Model, file: str) -> dict[int, str]:
    """The names of the clips to take, by their index."""
    names, patterns = clip_names(source, file), work.value.clips or ("*",)
    chosen: set[int] = set()
    for pattern in patterns:
        # A name that was picked from a list means that clip alone, whatever it holds.
        hits = [names.index(pattern)] if pattern in names else []
        hits = hits or [
            at for at, clip in enumerate(source.animations) if matches(pattern, names[at], clip.name)
        ]
        chosen.update(hits)
        if not hits:
            work.problems.append(no_match("clip", pattern, names, of=file))
    return {index: names[index] for index in sorted(chosen)}


def _losses(retargeter: Retargeter, source: Model, indices: Sequence[int]) -> Iterator[str]:
    lost = [each for index in indices for each in retargeter.left_out(index)]
    kinds = {"motion": ("translation", "rotation"), "scaling": ("scale",), "morph keys": ("weights",)}
    for kind, paths in kinds.items():
        if names := [name for path, name in lost if path in paths]:
            yield f"the {kind} of {listing(names)} in the added clips"
    if broken := [source.animations[index].name for index in indices if source.animations[index].advice]:
        yield f"the channels of {listing(broken)} that are broken, or move no node"


def _keys(clip: Clip) -> list[tuple[int, str, bytes, bytes]]:
    return [(each.node, each.path, each.times.tobytes(), each.values.tobytes()) for each in clip.channels]


def _write(draft: Draft, clip: Clip) -> None:
    """With one view for the clip, since a view for each accessor would weigh more than the keys."""
    data, view = bytearray(), len(draft.all("bufferViews"))
    accessors: dict[tuple[bytes, str], int] = {}

    def accessor(content: bytes, kind: str, **fields: object) -> int:
        if (key := (content, kind + "".join(fields))) not in accessors:
            entry = {"bufferView": view, "byteOffset": len(data), "componentType": FLOAT, "type": kind}
            accessors[key] = draft.append("accessors", entry | fields)
            data.extend(content)
        return accessors[key]

    samplers, channels = [], []
    for at, each in enumerate(clip.channels):
        times, kind = each.times, _TYPES[each.path]
        bounds = {"min": [float(times[0])], "max": [float(times[-1])]}
        count = each.values.size if kind == "SCALAR" else len(times)
        samplers.append(
            {
                "input": accessor(times.tobytes(), "SCALAR", count=len(times), **bounds),
                "output": accessor(each.values.tobytes(), kind, count=count),
            }
        )
        channels.append({"sampler": at, "target": {"node": each.node, "path": each.path}})
    draft.add_view(bytes(data))
    draft.append("animations", {"name": clip.name, "channels": channels, "samplers": samplers})
    _free_of_matrices(draft, clip.channels)


def _free_of_matrices(draft: Draft, channels: Iterable[Channel]) -> None:
    """A node that has a matrix may not be keyed."""
    for index in {each.node for each in channels}:
        entry, node = draft.json["nodes"][index], draft.model.all_nodes[index]
        if entry.pop("matrix", None):
            entry.update(
                translation=list(node.translation), rotation=list(node.rotation), scale=list(node.scale)
            )
