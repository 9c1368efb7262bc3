"""Finds a kit's items, and reads their facts. These are jobs for a worker."""

import hashlib
import os
import posixpath
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from asset_studio.core.errors import AssetError, naming
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.images import image_size
from asset_studio.core.sources import Source
from asset_studio.formats.gltf_links import relinked
from asset_studio.formats.kind import Kind
from asset_studio.formats.load import read_for_games
from asset_studio.formats.readers import light_size
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import format_of
from asset_studio.jobs.cache.stamps import RecordingSource, stamp_all
from asset_studio.jobs.facts import digest_of, keywords_of, model_facts
from asset_studio.jobs.importing.candidate import Candidate
from asset_studio.jobs.importing.discovery import discover_among, guess_among
from asset_studio.jobs.importing.models import folder_words
from asset_studio.jobs.library.candidates import source_of
from asset_studio.project.facts import Facts
from asset_studio.project.library.items import Kit, KitPlan, LibraryItem, Obstacle, library_key
from asset_studio.project.library.owned import item_hashes
from asset_studio.project.model_info import info_path

_SLICE = 0.25
"""Seconds of reading in one job, so that what comes on screen does not wait."""


def list_kit(plan: KitPlan) -> list[LibraryItem]:
    """From the names alone. Raises `AssetError` for a zip that does not open.

    A kit that `is_surveyed` gets no other look, so no picture is held back.
    """
    kit = plan.kit
    found = guess_among(source_of(kit), Path(kit.root), None if kit.is_zip else plan.files, kit.is_surveyed)
    return _items(kit, found)


def survey_kit(plan: KitPlan, before: Sequence[LibraryItem]) -> list[LibraryItem]:
    """As an import would find them. Those of `before` whose files have not changed keep their facts."""
    kit, known = plan.kit, {each.key: each for each in before if each.stamp}
    items = _items(kit, discover_among(source_of(kit), Path(kit.root), None if kit.is_zip else plan.files))
    for at, item in enumerate(items):
        old = known.get(item.key)
        if old and old.stamp == _stamp(item, stamp_all(source_of(kit, item.zips), _files(item, old))):
            items[at] = item.with_facts_of(old)
    return items


def read_some(kit: Kit, items: Sequence[LibraryItem]) -> list[LibraryItem]:
    """The first few of `items`, with their facts."""
    done: list[LibraryItem] = []
    end = time.monotonic() + _SLICE
    for item in items:
        done.append(_with_facts(kit, item))
        if time.monotonic() > end:
            break
    return done


def _items(kit: Kit, candidates: Iterable[Candidate]) -> list[LibraryItem]:
    found = (
        _item(kit, each) for each in candidates if not (each.problem and each.problem.code == "no-assets")
    )
    return list({each.key: each for each in found}.values())


def _item(kit: Kit, candidate: Candidate) -> LibraryItem:
    # What is no model in a zip inside the kit has that zip for its source.
    inner = candidate.source.root[len(kit.root) :].replace(os.sep, "/").lstrip("/")
    paths = tuple(inner + each for each in candidate.paths)
    pieces = paths[0].split("/")[:-1]
    zips = ("/".join(pieces[:end]) for end, each in enumerate(pieces, 1) if each.lower().endswith(".zip"))
    folders = pieces[kit.folder.count("/") + 1 :] if kit.folder else pieces
    return LibraryItem(
        library_key(kit.root, paths[0]),
        kit.key,
        candidate.kind,
        candidate.stem,
        "/".join(each for each in folders if folder_words(each)),
        paths,
        kit.stamp,
        candidate.copies,
        tuple(each for each in zips if not _is_folder(kit, each)),
        candidate.can_be_sky,
        Obstacle.of(candidate.problem),
    )


def _is_folder(kit: Kit, path: str) -> bool:
    """For a name that ends in `.zip`. Some tools unpack into a folder called so."""
    if not kit.is_zip:
        return Path(kit.root, path).is_dir()
    with suppress(AssetError):
        source_of(kit).entries(path)
        return True
    return False


def _with_facts(kit: Kit, item: LibraryItem) -> LibraryItem:
    source, facts = RecordingSource(source_of(kit, item.zips)), Facts()
    with suppress(AssetError), naming(item.paths[0]):  # its verdict says why
        for path in () if item.problem else item.paths:
            source.read(path)
        facts = facts if item.problem else _decode(source, item)
    contents = {posixpath.normpath(path): data for path, data in source.contents.items()}
    facts = replace(
        facts,
        file_size=sum(stamp[1] for path in item.paths if (stamp := source.stamp(path))),
        digest=digest_of(list(contents.values())),
        keywords=keywords_of(source, item.paths[0]) if item.kind is Kind.MESH else (),
    )
    others = sorted(source.stamps.keys() - {*item.paths, info_path(item.paths[0])})
    item = structs.replace(item, facts=facts, hashes=item_hashes(contents), side_files=tuple(others))
    # A side file that is missing may turn up anywhere near.
    is_whole = source.repeatable and all(map(source.stamps.get, others))
    return structs.replace(
        item, stamp=_stamp(item, stamp_all(source, _files(item, item))) if is_whole else ""
    )


def _decode(source: Source, item: LibraryItem) -> Facts:
    path = item.paths[0]
    data, found = source.read(path), format_of(path)
    if item.kind is Kind.MESH:
        gltf = (
            relinked(InputFile(data, path, source))[0] if found.for_games else read_for_games(source, path)[0]
        )
        return model_facts(decode_model(gltf, path, source))
    if item.kind is Kind.SOUND:
        from asset_studio.core.audio import decode_audio

        audio = decode_audio(data)
        return Facts(duration=audio.duration, memory=audio.samples.nbytes)
    return Facts(
        pixels=light_size(data) if found.holds_light else image_size(read_for_games(source, path)[0])
    )


def _files(item: LibraryItem, read: LibraryItem) -> tuple[str, ...]:
    return (*item.paths, *item.copies, *read.side_files, info_path(item.paths[0]))


def _stamp(item: LibraryItem, stamps: object) -> str:
    return hashlib.sha256(ascii((item.kind.value, stamps)).encode()).hexdigest()[:16]
