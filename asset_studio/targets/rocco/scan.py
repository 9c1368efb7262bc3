"""The folder scan: the names that the engine lists at startup, and the files that it passes over."""

import re
from collections.abc import Iterator

from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.sources import FolderEntry
from asset_studio.formats.table import kind_of
from asset_studio.targets.bookkeeping import is_bookkeeping
from asset_studio.targets.rocco.dialects import EXTENSIONS, FOLDERS, NEWEST, PREFIXES, Dialect
from asset_studio.targets.rocco.remedies import advise
from asset_studio.targets.rocco.words import NOUNS, error_words, quoted
from asset_studio.targets.verdict import Asset, Kind, Scan

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def scan_folder(assets: Assets, dialect: Dialect) -> Scan:
    listed: list[Asset] = []
    linked: list[Asset] = []
    log: list[str] = []
    for kind in dialect.kinds:
        try:
            entries = assets.source.entries(FOLDERS[kind])
        except AssetError as error:
            if error.code == "unlistable":
                return Scan((), advice=(advise("unlistable", "rocco finds its names by listing a folder"),))
            if error.code != "missing":
                why = error_words(error)
                log.append(
                    f"cannot read {assets.root}{FOLDERS[kind]}: {why}; no {NOUNS[kind]} can load from it"
                )
            continue
        files = _files_by_stem(entries, kind)
        for stem in sorted(files, key=_bytewise):
            name, (winner, *losers) = PREFIXES[kind] + stem, files[stem]
            listed.append(Asset(name, kind, f"{FOLDERS[kind]}/{winner}"))
            if losers:
                folder = assets.root + FOLDERS[kind]
                log.append(f"{folder} holds {winner} and {losers[0]}; {quoted(name)} loads {winner}")
        if kind is Kind.SKY:
            linked += _linked_skies(entries)
    ignored = sorted((*linked, *_passed_over(assets, dialect, listed + linked)), key=lambda each: each.path)
    return Scan(tuple(listed), tuple(ignored), tuple(log), tuple(_folder_advice(listed, ignored, dialect)))


def _bytewise(name: str) -> bytes:
    return name.encode("utf-8", "surrogateescape")


def _files_by_stem(entries: list[FolderEntry], kind: Kind) -> dict[str, list[str]]:
    # The engine does not follow a link to see what it is: any link counts as a file.
    names = [each.name for each in entries if (each.is_dir and not each.is_link) == (kind is Kind.SKY)]
    files: dict[str, list[str]] = {}
    for extension in EXTENSIONS[kind]:
        for name in names:
            stem = name.removesuffix(extension)
            if name.endswith(extension) and _is_name(stem, kind):
                files.setdefault(stem, []).append(name)
    return files


def _is_name(stem: str, kind: Kind) -> bool:
    return bool(_IDENTIFIER.fullmatch(stem) if kind is Kind.SHADER else stem)


def _linked_skies(entries: list[FolderEntry]) -> Iterator[Asset]:
    why = advise("linked-sky", "The engine does not take a link for a sky's folder")
    for entry in entries:
        if entry.is_dir and entry.is_link:
            yield Asset(f"sky/{entry.name}", Kind.SKY, f"sky/{entry.name}", why)


def _passed_over(assets: Assets, dialect: Dialect, known: list[Asset]) -> Iterator[Asset]:
    paths = {asset.path for asset in known}
    shadowed = advise("shadowed-sound", "An .ogg has the same name, and the engine loads that one")
    try:
        for path in assets.source.walk():
            in_sky = path.startswith("sky/") and "/".join(path.split("/")[:2]) in paths
            if path not in paths and not in_sky and not is_bookkeeping(path):
                yield Asset(path, kind_of(path), path, why_ignored(path, dialect) or shadowed)
    except AssetError:
        return  # the root is missing or cannot be listed, which the engine's own lines cover


def why_ignored(path: str, dialect: Dialect) -> Advice | None:
    """Going by the path alone. None for a file that would be listed, or that lies in a sky's folder."""
    *folders, name = path.split("/")
    kind = kind_of(path)
    if len(folders) == 2 and folders[0] == FOLDERS[Kind.SKY] and kind is Kind.IMAGE:
        return None
    return _why_unused(kind, folders, dialect) or _why_misnamed(kind, name) or _why_misplaced(kind, folders)


def _why_unused(kind: Kind, folders: list[str], dialect: Dialect) -> Advice | None:
    if kind is Kind.FILE:
        return advise("not-an-asset", "The engine has no loader for this kind of file")
    if kind is Kind.IMAGE and folders[:1] == [FOLDERS[Kind.MESH]]:
        return advise("loose-texture", "The engine reads no picture from beside a mesh")
    if kind is Kind.IMAGE and folders == [FOLDERS[Kind.SKY]]:
        return advise("loose-sky", "A sky is a folder of six faces, not one picture")
    if kind not in dialect.kinds:
        return advise("needs-rocco-next", f"The rocco target has no {NOUNS[kind]}s")
    return None


def _why_misnamed(kind: Kind, name: str) -> Advice | None:
    stem, _, extension = name.rpartition(".")
    if f".{extension.lower()}" not in EXTENSIONS[kind]:
        taken = " and ".join(EXTENSIONS[kind])
        return advise("wrong-format", f"The engine lists only {taken} in {FOLDERS[kind]}/, not .{extension}")
    if extension != extension.lower():
        return advise("extension-case", f"The engine matches .{extension.lower()} exactly, not .{extension}")
    if not _is_name(stem, kind):
        return advise("bad-name", "The engine lists no empty name, and no Shader that is not an identifier")
    return None


def _why_misplaced(kind: Kind, folders: list[str]) -> Advice | None:
    home = FOLDERS[kind]
    if folders[:1] != [home]:
        return advise("wrong-folder", f"The engine looks for {NOUNS[kind]} files only in {home}/")
    if len(folders) > 1:
        return advise("subfolder", f"The engine does not look in folders inside {home}/")
    return None


def _folder_advice(listed: list[Asset], ignored: list[Asset], dialect: Dialect) -> Iterator[Advice]:
    unread = {f"{FOLDERS[kind]}/" for kind in NEWEST.kinds if kind not in dialect.kinds}
    if newer := sorted(unread & {asset.path.partition("/")[0] + "/" for asset in ignored}):
        yield advise("needs-rocco-next", f"The rocco target does not read {' or '.join(newer)}")
    elif not listed and any(asset.kind is not Kind.FILE for asset in ignored):
        yield advise("not-laid-out", "The engine finds no asset in this folder")
