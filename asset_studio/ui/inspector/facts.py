"""A preview in words: one line of summary, and a table of details."""

from collections.abc import Iterator, Sequence

import numpy as np

from asset_studio.core.text import format_bytes, plural, printable
from asset_studio.jobs.preview.previews import (
    ImagePreview,
    MeshPreview,
    PackPreview,
    Preview,
    SkyPreview,
    SoundPreview,
)
from asset_studio.project.library.items import LibraryItem
from asset_studio.render.prepared import PreparedModel
from asset_studio.targets.verdict import Asset, Kind, Verdict
from asset_studio.ui.wording import codec_name, format_length, format_time, loudness

Fact = tuple[str, str]

_CREDITS = {
    "title": "Title",
    "author": "Author",
    "copyright": "Copyright",
    "license": "Licence",
    "source": "Source",
    "generator": "Made with",
}
_LONGEST_CREDIT = 400


def summary(preview: Preview | None) -> str:
    words: list[str] = []
    match preview:
        case MeshPreview(authored=PreparedModel(model=model)):
            counts = ((len(model.joints), "joint"), (len(model.animations), "clip"))
            words = [plural(model.triangles, "triangle"), *(plural(*each) for each in counts if each[0])]
            words += [_extent(preview)] if len(words) == 1 else []
        case PackPreview():
            words = [plural(len(preview.meshes), "mesh", "meshes"), plural(_triangles(preview), "triangle")]
        case SkyPreview():
            words = (
                [f"{plural(len(preview.faces), 'face')} of {_size(*preview.size)}"] if preview.faces else []
            )
        case SoundPreview(waveform=waveform):
            audio = waveform.audio
            words = [format_time(audio.duration), _channels(audio.channels), codec_name(audio.codec)]
            words += ["clipped"] if len(waveform.clipped_times) else []
        case ImagePreview(image=image):
            words = [_size(image.width, image.height), image.format]
    return " · ".join(word for word in words if word)


def details(
    preview: Preview | None,
    asset: Asset | None,
    verdict: Verdict | None,
    target: str,
    gzipped: int | None = None,
) -> list[Fact]:
    facts = list(_own_facts(preview))
    if verdict and verdict.loads:
        held = [plural(verdict.vertices, "vertex", "vertices")] if verdict.vertices else []
        held += [f"{format_bytes(verdict.memory)} of memory"] if verdict.memory else []
        facts.append((f"In {target}", ", ".join(held)))
    files = verdict.files if verdict else {}
    if files:
        download = format_bytes(sum(files.values())) + (f" in {len(files)} files" if len(files) > 1 else "")
        facts.append(("Download", f"{download}, {format_bytes(gzipped)} gzipped" if gzipped else download))
    if asset:
        facts.append(("Path", printable(asset.path)))
    if preview and preview.file_size is not None and not files:
        facts.append(("On disk", format_bytes(preview.file_size)))
    converted = asset is not None and asset.kind is Kind.FILE  # its only credit would be our own
    if isinstance(preview, MeshPreview) and preview.authored and not converted:
        credits = preview.authored.model.credits
        facts += [(name, printable(credits.get(key, "")[:_LONGEST_CREDIT])) for key, name in _CREDITS.items()]
    return [fact for fact in facts if fact[1]]


def item_summary(kit: str, preview: Preview | None) -> str:
    about = "Sky" if isinstance(preview, SkyPreview) else summary(preview)
    size = _extent(preview) if isinstance(preview, MeshPreview) else ""
    return " · ".join(filter(None, (about, "" if size in about else size, kit and f"from {printable(kit)}")))


def item_details(item: LibraryItem, kit: str, tags: Sequence[str], preview: Preview | None) -> list[Fact]:
    """A sky's preview is a small copy, whose figures are not the file's."""
    shown = Preview(file_size=preview.file_size) if isinstance(preview, SkyPreview) else preview
    formats = ", ".join(item.formats).upper().replace("GLTF", "glTF")
    facts = [("Kit", printable(kit)), ("Formats", formats), ("Tags", printable(", ".join(tags)))]
    facts += details(shown, None, None, "")
    return [fact for fact in (*facts, ("File", printable(item.origin))) if fact[1]]


def _own_facts(preview: Preview | None) -> Iterator[Fact]:
    match preview:
        case MeshPreview(authored=PreparedModel(model=model)):
            yield "Size", _extent(preview)
            yield (
                "Geometry",
                f"{plural(model.triangles, 'triangle')}, {plural(model.vertices, 'vertex', 'vertices')}",
            )
            yield "Tree", f"{plural(len(model.all_nodes), 'node')}, {plural(len(model.parts), 'part')}"
            yield "Instances", f"{model.instances:,} on the GPU" if model.instances else ""
            yield "Hidden", plural(len(model.hidden_meshes), "mesh", "meshes") if model.hidden_meshes else ""
            yield (
                "Surface",
                f"{plural(len(model.materials), 'material')}, {plural(len(model.pictures), 'texture')}",
            )
            yield "Variants", printable(", ".join(model.variants)[:_LONGEST_CREDIT])
            if model.joints or model.animations:
                yield (
                    "Motion",
                    f"{plural(len(model.joints), 'joint')}, {plural(len(model.animations), 'clip')}",
                )
            yield "GPU memory", format_bytes(preview.memory)
        case PackPreview():
            yield "Sky", printable(preview.sky or "")
            yield "Not shown", plural(preview.left_out, "mesh", "meshes") if preview.left_out else ""
            for name, mesh in preview.meshes.items():
                yield printable(name), _extent(mesh) or "no file to show"
        case SkyPreview():
            yield "Faces", _size(*preview.size) if preview.faces else "none"
            yield "Seams", f"{len(preview.bad_seams)} of 12 show" if preview.bad_seams else "all match"
        case SoundPreview(waveform=waveform):
            audio, clipped = waveform.audio, waveform.clipped_times
            yield "Length", f"{format_time(audio.duration)} ({plural(len(audio.samples), 'frame')})"
            yield "Rate", f"{audio.rate:,} Hz"
            yield "Channels", _channels(audio.channels)
            yield "Codec", codec_name(audio.codec)
            yield "Peak", loudness(waveform.peak)
            yield (
                "Clipping",
                f"{plural(len(clipped), 'place')}, from {format_time(clipped[0])}"
                if len(clipped)
                else "none",
            )
        case ImagePreview(image=image):
            yield "Size", _size(image.width, image.height)
            yield "Format", image.format
            yield "Alpha", "has transparency" if preview.has_alpha else "opaque"
            yield "GPU memory", format_bytes(image.pixels.nbytes)
            yield "Also holds", printable("; ".join(image.dropped))
            yield "Note", printable(" ".join(image.notes))


def _extent(mesh: MeshPreview) -> str:
    """Width, height and depth at rest, in the unit that suits the largest."""
    if mesh.authored is None or not mesh.authored.model.parts:
        return ""
    low, high = mesh.authored.bounds
    return format_length(*np.subtract(high, low).tolist())


def _triangles(pack: PackPreview) -> int:
    return sum(mesh.model.triangles for mesh in pack.meshes.values() if mesh.model)


def _size(width: int, height: int) -> str:
    return f"{width} × {height}"


def _channels(count: int) -> str:
    return {1: "mono", 2: "stereo"}.get(count, f"{count} channels")
