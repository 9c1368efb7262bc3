"""What a server is asked for, which is not always the path that the game wrote."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from urllib.parse import quote, unquote

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.paths import check_path
from asset_studio.core.sources import Source
from asset_studio.formats.table import kind_of
from asset_studio.targets.naming import Naming
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.targets.web.remedies import advise

_QUERY_OR_FRAGMENT = re.compile(r"[?#]")


def served_path(path: str) -> str:
    """The file that a request for `path` reaches."""
    if "%" in path or "?" in path or "#" in path:
        path = unquote(_QUERY_OR_FRAGMENT.split(path, maxsplit=1)[0])
    if "./" in path or "//" in path:
        path = "/".join(piece for piece in path.split("/") if piece not in (".", ""))
    return path


def url_advice(file: str) -> tuple[Advice, ...]:
    """For a file whose own path would not reach it, or not on every server."""
    if not any(character in file for character in "%#?"):
        return ()
    escaped = quote(file, errors="replace")
    finding = f'A URL gives %, # and ? a meaning, so once served the game must ask for "{escaped}"'
    return (advise("url-characters", finding),)


def case_advice(source: Source, paths: tuple[str, ...]) -> Iterator[Advice]:
    """Such a side file is found on a disk that ignores letter case, and not by a server."""
    folders: dict[str, dict[str, str]] = {}

    def spelling(path: str) -> str:
        found = ""
        for piece in path.split("/"):
            if found not in folders:
                names = [entry.name for entry in source.entries(found)]
                folders[found] = {name.casefold(): name for name in names} | {name: name for name in names}
            found = posixpath.join(
                found, folders[found].get(piece) or folders[found].get(piece.casefold(), piece)
            )
        return found

    for path in paths:
        try:
            if (actual := spelling(path)) != path:
                yield advise(
                    "letter-case", f'It names "{path}", but the file is "{actual}", and a server heeds case'
                )
        except AssetError:
            continue


def asset_at(file: str) -> Asset:
    kind = kind_of(file)
    return Asset(file, Kind.FILE if kind is Kind.SHADER else kind, file)


def assets_named(paths: Iterable[str]) -> dict[str, Asset]:
    """The files that these paths reach. It stands in for a scan where the root is a URL."""
    named = {}
    for path in paths:
        file = served_path(path)
        try:
            check_path(path, "")
            check_path(file, "")
        except AssetError:
            continue
        named[file] = asset_at(file)
    return named


class WebNaming(Naming):
    """Turns paths into files as a server does: `./a%20b.png` reaches `a b.png`."""

    def asset_name(self, entry: str) -> str:
        return served_path(entry)

    def folder_for(self, kind: Kind, used: Collection[str]) -> str:
        """A site often keeps its models in assets/ under the folder that it serves."""
        inner = [folder.removeprefix("assets/") for folder in used if folder.startswith("assets/")]
        at_top = super().folder_for(kind, used)
        if inner and not any(f"{folder}/".startswith(f"{at_top}/") for folder in used):
            return posixpath.join("assets", super().folder_for(kind, inner)).rstrip("/")
        return at_top

    def candidates(self, names: Iterable[str]) -> Iterator[Sequence[Asset]]:
        return ((asset,) for _, asset in sorted(assets_named(names).items()))
