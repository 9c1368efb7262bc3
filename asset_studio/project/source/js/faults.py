"""Says which of the code's paths are at fault, and how badly."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from asset_studio.core.near_names import near_name
from asset_studio.core.text import listing
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import kind_of, suffix_of
from asset_studio.project.source.findings import MISSING, WRONG_CASE, CodeFinding
from asset_studio.project.source.js.files import SOURCE_SUFFIXES
from asset_studio.project.source.js.paths import DATA_SUFFIXES, HOLE, Base, Certainty
from asset_studio.project.source.js.reader import WebCode
from asset_studio.project.source.js.resolver import PathResolver, Reach

UNSURE, UNREAD = "code-unsure", "code-unread"
_MOST_SUGGESTIONS = 50


def path_findings(
    code: WebCode, resolver: PathResolver, reaches: Sequence[Reach], root: str
) -> list[CodeFinding]:
    """One for each path at each line."""
    found = {
        (file, 0, ""): CodeFinding(UNREAD, file, 0, f"{cause}, so its paths were not checked")
        for file, cause in code.unreadable.items()
    }
    live_groups = {(each.path.file, each.path.group) for each in reaches if each.files}
    settled = {(each.path.file, each.path.line) for each in reaches if _is_plain(each)}
    for each in sorted(reaches, key=lambda each: -each.path.certainty):
        path = each.path
        key = (path.file, path.line, posixpath.basename(path.spelt))
        if key in found or not path.user or not _is_checked(each, resolver):
            continue
        if each.wrong_case:
            if path.certainty > Certainty.MAYBE:
                found[key] = _wrong_case(each, root)
        elif each.guessed:
            if path.certainty is Certainty.LOADED and key[:2] not in settled:
                message = (
                    f'"{path.text}" may mean {listing(each.files)}, but no code is seen to add that folder'
                )
                found[key] = CodeFinding(UNSURE, path.file, path.line, message, "Check the path.")
        elif (
            code.uses_vite
            and each.files
            and not path.from_file
            and path.spelt.lstrip("./").startswith("public/")
        ):
            message = f'only the dev server finds "{path.text}", since a build has no public/'
            found[key] = CodeFinding(UNSURE, path.file, path.line, message, "Leave public/ out of the path.")
        elif not each.files and path.certainty > Certainty.MAYBE and not resolver.lies_outside(path):
            in_live_group = path.group is not None and (path.file, path.group) in live_groups
            if (fails := _fails(each, code, resolver, in_live_group)) is not None:
                found[key] = _missing(
                    each, fails, resolver.files if len(found) < _MOST_SUGGESTIONS else (), root
                )
    return sorted(found.values(), key=lambda each: (each.file, each.line))


def decoder_findings(code: WebCode, listed: Sequence[str]) -> Iterator[CodeFinding]:
    """Only where the game makes its own loader: a library's may bring decoders."""
    lacking = [name for name in listed if name not in code.decoders]
    for file, lines in code.texts.items() if lacking else ():
        for number, line in enumerate(lines, 1):
            if re.search(r"^[^/]*\bnew (THREE\.)?GLTFLoader\b", line):
                message = f"packs.toml lists {listing(lacking)}, for which no code registers a decoder"
                remedy = "Register it on this loader, or take it out of decoders."
                yield CodeFinding("code-no-decoder", file, number, message, remedy)
                return


def _is_plain(reach: Reach) -> bool:
    return bool(reach.files) and not reach.guessed and reach.path.is_whole


def _is_checked(reach: Reach, resolver: PathResolver) -> bool:
    """A bare suffix is no path, and a server may make up data of its own."""
    path = reach.path
    if posixpath.basename(path.spelt).startswith("."):
        return False
    if path.is_media or (path.is_folder and path.certainty is Certainty.OPTIONAL):
        return True
    if path.certainty is not Certainty.LOADED:
        return False
    suffix = suffix_of(path.spelt)
    is_file = path.base is Base.PAGE and path.is_whole and suffix not in ("", ".php", *SOURCE_SUFFIXES)
    is_data = suffix in DATA_SUFFIXES or (is_file and resolver.has_folder_of(path))
    return reach.wrong_case or (is_data and "api/" not in path.spelt)


def _fails(reach: Reach, code: WebCode, resolver: PathResolver, in_live_group: bool) -> bool | None:
    """For a path that reaches nothing: True if the game is broken, False if it may be, else None."""
    path, is_local = reach.path, not code.has_remote_folder
    is_loaded, has_folder = path.certainty is Certainty.LOADED, "/" in path.spelt.lstrip(HOLE)
    if path.certainty is Certainty.OPTIONAL:
        return False
    if path.certainty is Certainty.LISTED:
        return is_local if in_live_group or resolver.has_folder_of(path) else None
    if path.from_file:
        return True
    if path.spelt[0] == HOLE:  # which may be another server
        if has_folder or is_loaded:
            return path.is_media and resolver.has_folder_of(path) and is_local
        return None
    if path.base is not Base.ANY or in_live_group or (resolver.has_folder_of(path) and path.is_media):
        return True
    if " " in path.spelt and not is_loaded:
        return None
    if is_loaded or has_folder:
        return path.is_media and is_local
    if kind_of(path.spelt) in (Kind.MESH, Kind.SOUND) and path.is_whole:
        return is_local and not code.saves_files
    return None if path.group is None else False  # a bare picture's name may be that of a frame in an atlas


def _wrong_case(reach: Reach, root: str) -> CodeFinding:
    path = reach.path
    message = (
        f'it names "{path.text}", but the file is {listing(reach.files)}, and a server heeds letter case'
    )
    remedy = "Spell the path as the file is spelt, or rename the file."
    fails = path.certainty > Certainty.OPTIONAL
    return CodeFinding(WRONG_CASE, path.file, path.line, message, remedy, fails, _asset(reach.files[0], root))


def _missing(reach: Reach, fails: bool, files: Sequence[str], root: str) -> CodeFinding:
    path = reach.path
    message = f'there is no "{path.text}"' if path.is_whole else f'no file fits "{path.text}"'
    remedy = "Add the file, or mend the path."
    by_name = {posixpath.basename(file): file for file in files} if path.is_whole else {}
    name = posixpath.basename(path.spelt)
    if name in by_name:  # of several, the one whose folders end most as the path's do
        namesakes = (file for file in files if posixpath.basename(file) == name)
        by_name[name] = max(
            namesakes, key=lambda file: posixpath.commonprefix((file[::-1], path.spelt[::-1]))
        )
    stem = posixpath.splitext(name)[0]
    alike = [each for each in by_name if suffix_of(each) == suffix_of(name) or each.startswith(f"{stem}.")]
    stems = {posixpath.splitext(each)[0]: by_name[each] for each in alike[:2000]}
    near = by_name.get(name) or stems.get(near_name(stem, stems) or "")
    remedy = f"Did you mean {near}?" if near else remedy
    asset = _asset(near, root) if near else None
    return CodeFinding(MISSING if fails else UNSURE, path.file, path.line, message, remedy, fails, asset)


def _asset(file: str, root: str) -> str | None:
    return file.removeprefix(f"{root}/") if not root or file.startswith(f"{root}/") else None
