"""Works out the target and the assets folder of a game that has no packs.toml."""

import os
import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file
from asset_studio.core.sources import Source
from asset_studio.project.listing import SHIPPED_MARK
from asset_studio.project.packs.state import PackSet
from asset_studio.targets.registry import TARGETS

ROC_MAIN = "main.roc"
PACKAGE_FILE = "package.json"

_MANUALS_RELEASE = (0, 6)
_RELEASE = r'(?m)^[^#\n]*?\bplatform\s+"[^"\n]*?[/-](v?(\d{1,6})\.(\d{1,6})(?:\.\d+)?)[^"\n]*"'
_NEWER_NAME = r'"(?:image|shader)/'
_STRING_OR_COMMENT = r'"(?:\\.|[^"\\])*+"|#.*'
_BUILT_ON_THREE = ("@types/three", "@react-three/fiber", "@threlte/core", "@tresjs/core", "aframe")


@dataclass(frozen=True, slots=True)
class Detection:
    """The settings that a game's own files imply, and why."""

    settings: PackSet
    """With no packs: what its first packs.toml starts from."""
    why_target: str
    about_root: str = ""

    @property
    def sentence(self) -> str:
        return f"Opened as {self.settings.target}, because {self.why_target}. {self.about_root}".strip()


class _ShippedFor(msgspec.Struct):
    """The keys of a ship's record that name its engine."""

    target: str
    decoders: tuple[str, ...] = ()


def detect_game(game: Path) -> Detection | None:
    """None for a folder with no sign of an engine, which costs two looks at the disk."""
    if os.path.isfile(game / ROC_MAIN):  # noqa: PTH113 (never raises)
        newer = _why_newer(game)
        settings = PackSet("rocco-next" if newer else "rocco", root="assets")
        return Detection(
            settings, newer or f"it has a {ROC_MAIN}", "The engine looks for its assets in assets/."
        )
    if package := _three_in(game / PACKAGE_FILE):
        from asset_studio.project.web_root import web_settings

        settings, about_root = web_settings(game)
        return Detection(settings, f"its {PACKAGE_FILE} has {package}", about_root)
    return None


def detect_ship(source: Source, folder: str = "") -> Detection | None:
    """For the output of a ship, the engine that it was shipped for."""
    with suppress(AssetError, msgspec.DecodeError, UnicodeError, RecursionError):
        mark = msgspec.json.decode(source.read(posixpath.join(folder, SHIPPED_MARK)), type=_ShippedFor)
        if mark.target in TARGETS:
            return Detection(PackSet(mark.target, decoders=mark.decoders), "it was shipped for that")
    return None


def has_signs(folder: Path) -> bool:
    """Whether `detect_game` would find a game. It reads no code."""
    return os.path.isfile(folder / ROC_MAIN) or bool(_three_in(folder / PACKAGE_FILE))  # noqa: PTH113


def is_another_engines(folder: Path) -> bool:
    """Whether it holds a page, or a project that is not rocco's, so that rocco's folders do not belong."""
    marks = (PACKAGE_FILE, "index.html", "project.godot")
    return not os.path.lexists(folder / ROC_MAIN) and any(os.path.lexists(folder / each) for each in marks)


def package_keys(text: str) -> set[str]:
    """The keys of a package.json at any depth, and so its dependencies, even amid a merge conflict."""
    return set(re.findall(r'"([^"\n]+)"\s*:', text))


def _why_newer(game: Path) -> str | None:
    from asset_studio.project.source.roc.sources import roc_files, shown_path

    release = re.search(_RELEASE, _text(game / ROC_MAIN)[:20_000])
    if release and (int(release[2]), int(release[3])) > _MANUALS_RELEASE:
        return f"the header of {ROC_MAIN} has the release {release[1]}"
    for file in roc_files(game):
        text = _text(file)
        for number, line in enumerate(text.split("\n") if re.search(_NEWER_NAME, text) else (), 1):
            for token in re.findall(_STRING_OR_COMMENT, line) if re.search(_NEWER_NAME, line) else ():
                if re.match(_NEWER_NAME, token):
                    return f"{shown_path(file, game)}:{number} names {token[:80]}"
    return None


def _three_in(file: Path) -> str | None:
    """three, or a package that stands for it."""
    names = package_keys(_text(file))
    return next((name for name in ("three", *_BUILT_ON_THREE) if name in names), None)


def _text(file: Path) -> str:
    try:
        return decode_text(read_file(file))
    except AssetError:
        return ""  # whatever reads the code says why
