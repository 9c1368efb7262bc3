"""Writes CREDITS.md. Nothing from a file or a user is read as markup."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import astuple

from asset_studio.core.text import printable
from asset_studio.project.credits.credit import UNKNOWN, Credit

_MARKUP = re.compile(r"[\\`*\[\]<>~|#]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_PLAIN_URL = re.compile(r"https?://[^\s<>]+")
_ATTRIBUTION = re.compile(r"CC-(BY(?:-NC)?(?:-SA|-ND)?)-([1-4]\.[05])")
_LINKS = {
    "CC0-1.0": "https://creativecommons.org/publicdomain/zero/1.0/",
    "MIT": "https://opensource.org/license/mit",
    "Apache-2.0": "https://www.apache.org/licenses/LICENSE-2.0",
    "OFL-1.1": "https://openfontlicense.org/",
}


def credits_page(credits: Mapping[str, Credit]) -> str:
    """Assets with one credit stand together, and those with no known licence come last."""
    groups: dict[Credit, list[str]] = defaultdict(list)
    for name, credit in sorted(credits.items()):
        groups[credit].append(name)
    order = sorted(
        groups, key=lambda each: (not each.licence, not _heading(each), _heading(each), astuple(each))
    )
    return "\n".join(["# Credits", *(line for each in order for line in _section(each, groups[each]))]) + "\n"


def _heading(credit: Credit) -> str:
    return credit.kit or credit.author or credit.licence


def _section(credit: Credit, names: list[str]) -> Iterator[str]:
    yield from ("", f"## {_text(_heading(credit) or 'Origin unknown')}", "")
    yield f"- Author: {_text(credit.author or UNKNOWN)}"
    link = _licence_link(credit.licence)
    yield f"- Licence: {_text(credit.licence or UNKNOWN)}" + (f" (<{link}>)" if link else "")
    if url := printable(credit.url):
        yield f"- Source: {f'<{url}>' if _PLAIN_URL.fullmatch(url) else _text(url)}"
    if credit.notice:
        yield f"- Copyright: {_text(credit.notice)}"
    yield "- Assets:"
    yield from (f"  - {_code(name)}" for name in names)


def _licence_link(licence: str) -> str | None:
    if found := _ATTRIBUTION.fullmatch(licence):
        return f"https://creativecommons.org/licenses/{found[1].lower()}/{found[2]}/"
    return _LINKS.get(licence)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _code(name: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", name)), default=0) + 1)
    pad = " " * (len(fence) > 1)
    return f"{fence}{pad}{printable(name)}{pad}{fence}"
