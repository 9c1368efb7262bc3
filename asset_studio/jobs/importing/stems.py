"""Gives each thing in a download a name of its own, and takes identical files once."""

import hashlib
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import suffix_of
from asset_studio.jobs.importing.candidate import Candidate
from asset_studio.jobs.importing.models import folder_words, side_files
from asset_studio.jobs.workers.running import Runner
from asset_studio.project.file_names import name_key, numbered, safe_stem

GENERIC_STEMS = frozenset(("model", "scene", "mesh", "untitled"))
"""What sites and tools call every model."""

GENERIC_FOLDERS = {"model", "models", "mesh", "meshes", "source", "assets", "3d"}
USER_FOLDERS = {"downloads", "desktop", "documents", "tmp", "temp"}
_COPY_MARK = re.compile(r"( ?\(\d+\)|( -)? copy( \d+)?)+$", re.IGNORECASE)


def telling_folder(origin: str) -> str | None:
    """The nearest folder or zip around a file whose name may say what the file is."""
    for folder in Path(os.path.abspath(origin)).parents:  # noqa: PTH100 (keeps links)
        name = folder.name.removesuffix(".zip")
        if not name or name.casefold() in USER_FOLDERS or folder == Path.home():
            break
        if not GENERIC_FOLDERS.issuperset(folder_words(name)):
            return name
    return None


def kit_of(origin: str, given: Iterable[Path]) -> str:
    """The outermost zip around a file, or else the folder among `given` that holds it."""
    file = Path(origin)
    for path in given:
        if file.is_relative_to(path):
            around = [each for each in file.parents if each.is_relative_to(path)]
            if homes := [each for each in around if each.suffix.lower() == ".zip"] or around:
                return _COPY_MARK.sub("", telling_folder(str(homes[-1] / file.name)) or "")
    return ""


def told_apart(candidates: Sequence[Candidate], run: Runner) -> list[Candidate]:
    """Of those that would get one name, identical ones are taken once, and the rest are numbered."""
    namesakes: dict[tuple[Kind, str, str], list[Candidate]] = defaultdict(list)
    kept = [each for each in candidates if each.problem]
    for each in sorted((each for each in candidates if not each.problem), key=_plainness):
        # A sound or a picture under two suffixes is one asset in two formats.
        suffix = "" if each.kind in (Kind.MESH, Kind.SKY) else suffix_of(each.paths[0])
        namesakes[each.kind, _key(_COPY_MARK.sub("", each.stem)), suffix].append(each)
    taken = {(each.kind, _key(each.stem)) for each in candidates}
    for group in namesakes.values():
        used: set[str] = set()
        for each in _distinct(group, run) if len(group) > 1 else group:
            stem = each.stem
            if _key(stem) in used:
                stem = next(other for other in numbered(stem) if (each.kind, _key(other)) not in taken)
                taken.add((each.kind, _key(stem)))
            used.add(_key(stem))
            kept.append(replace(each, stem=stem))
    return kept


def _key(stem: str) -> str:
    """Equal for two stems that may end up as one file name."""
    return name_key(safe_stem(stem, for_url=True))


def _plainness(candidate: Candidate) -> tuple[int, int]:
    return len(candidate.stem), len(Path(candidate.origin).parts)


def _distinct(group: Iterable[Candidate], run: Runner) -> list[Candidate]:
    firsts: dict[object, Candidate] = {}
    for each in group:
        key = _digest(each, run) or each
        first = firsts.setdefault(key, each)
        if first is not each:
            firsts[key] = replace(first, twins=(*first.twins, each.origin))
    return list(firsts.values())


def _digest(candidate: Candidate, run: Runner) -> bytes | None:
    """Of its files and their side files, since two models can differ in a texture alone."""
    source, paths, digest = candidate.source, list(candidate.paths), hashlib.sha256()
    if candidate.kind is Kind.MESH:
        paths += sorted(side_files(source, paths[0], (), run), key=posixpath.basename)
    with suppress(AssetError):
        for path in paths:
            digest.update(hashlib.sha256(source.read(path) if source.stamp(path) else b"").digest())
        return digest.digest()
    return None
