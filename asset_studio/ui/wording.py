"""Phrases that panels share."""

import math

from asset_studio.core.errors import AssetError
from asset_studio.core.text import as_sentence, capitalised, printable
from asset_studio.jobs.preview.previews import SkyPreview
from asset_studio.project.catalogue import Status
from asset_studio.project.project import Project
from asset_studio.targets.target import Target

_UNITS = (("km", 1000.0), ("m", 1.0), ("cm", 0.01), ("mm", 0.001))
_CODECS = {
    "wav": "WAV",
    "vorbis": "Ogg Vorbis",
    "opus": "Ogg Opus",
    "mp3": "MP3",
    "flac": "FLAC",
    "ogg": "Ogg",
}


def status_words(status: Status, target: Target) -> str:
    return {
        Status.LOADS: "Loads",
        Status.FINE: "Fine",
        Status.LOOKS_WRONG: "Looks wrong",
        Status.FAILS: capitalised(target.wording.fails),
        Status.PENDING: "Not checked yet",
        Status.IGNORED: "Ignored",
    }[status]


def live_id(project: Project, name: str) -> int | None:
    """The id in the rehearsal, or None if no loaded pack names it. A primitive always has its id."""
    builtins = project.target.naming.builtins
    if name in builtins:
        return builtins.index(name)
    entry = project.rehearsal.entry(name)
    return entry.id if entry else None


def id_text(project: Project, name: str, reason: str | None) -> str:
    if reason:
        return project.target.wording.tag
    number = live_id(project, name)
    return "" if number is None else f"id {number}"


def sentence(text: str) -> str:
    return as_sentence(printable(text))


def explanation(error: AssetError) -> str:
    """The cause and the remedy, for where the file's name already stands."""
    return f"{sentence(error.cause)} {error.remedy}".rstrip()


def format_length(*metres: float) -> str:
    """Several lengths share the unit that suits the longest."""
    unit, size = next(((unit, size) for unit, size in _UNITS if max(metres) >= size * 0.9995), _UNITS[-1])
    figures = (each / size for each in metres)
    return (
        " × ".join(f"{each:,.0f}" if each >= 100 else f"{round(each, 2):.3g}" for each in figures)
        + f" {unit}"
    )


def format_time(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def codec_name(codec: str) -> str:
    return _CODECS.get(codec, codec.upper())


def sky_faults(sky: SkyPreview) -> str:
    """Empty for a sound sky."""
    faults = [f"{face}.png is {fault}." for face, fault in sky.faults.items()]
    if sky.bad_seams:
        faults.append(f"Seams show at {', '.join('–'.join(pair) for pair in sky.bad_seams)}.")
    return " ".join(faults)


def loudness(peak: float) -> str:
    return f"{20 * math.log10(peak):.1f} dBFS".replace("-0.0", "0.0") if peak > 0 else "silent"
