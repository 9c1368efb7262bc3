"""Reads an author and a licence from prose. What a text does not say plainly stays unknown."""

import re
from collections.abc import Iterator

from asset_studio.project.credits.credit import Credit
from asset_studio.project.words import clean_tag

LONGEST_TEXT = 64_000
_LONGEST_FIELD = 600
_LONGEST_NAME = 80

_TERMS = {"non": "NC", "nc": "NC", "share": "SA", "sa": "SA", "no": "ND", "nd": "ND"}
_TERM = r"(?:non[- ]?commercial|share[- ]?alike|no[- ]?deriv\w*|nc|sa|nd)\b"
_ATTRIBUTION = re.compile(
    r"(?:\bcc[-_ ]?by(?![a-z])|creativecommons\.org/licenses/by|creative commons[ (:-]{1,3}attribution"
    rf"|\battribution(?=(?:[- ]{_TERM}){{0,2}} [1-4]\.[05]\b))"
    rf"(?P<terms>(?:[-_ ,]{{1,3}}{_TERM}){{0,2}})(?:[-_ /(]{{1,2}}v?(?P<version>[1-4]\.[05])\b)?",
    re.IGNORECASE,
)
_OTHERS = {
    name: re.compile(pattern, re.IGNORECASE)
    for name, pattern in {
        "CC0-1.0": r"\bcc[- ]?(?:0|zero)\b|creative commons (?:zero|0)\b|\.org/publicdomain/zero",
        "MIT": r"\bMIT licen[cs]e\b|\blicen[cs]e: MIT\b|^MIT$|"
        r"permission is hereby granted, free of charge, to any person obtaining a "
        r"copy of this software",
        "Apache-2.0": r"\bapache(?: licen[cs]e)?[-, ]{1,2}(?:version |v)?2\.0",
        "OFL-1.1": r"\bopen font licen[cs]e,? (?:version |v)?1\.1",
        "OGA-BY-3.0": r"\boga[- ]by[- ]3\.0",
        "GPL": r"\bL?GPL|\bgeneral public licen[cs]e",
    }.items()
}
# The legal code of every Creative Commons licence ends by putting its own wording under CC0.
_ABOUT_THE_TEXT = re.compile(r"text of the Creative Commons public licenses is dedicated.{0,80}?CC0", re.I)
_DENIAL = re.compile(r"(?:\bnot|n't|\bnever|\bno longer|\bunlike|\bexcept|\bnon)\b[^.;:!]{0,30}$", re.I)
_EXCEPTION = re.compile(r"[^.]{0,60}?\b(?:except|excluding|(?:does|do) not (?:apply|cover))\b", re.I)
_LEGAL_CODE = re.compile(r"creative commons corporation|terms and conditions for use, reproduction", re.I)

_FIELD = re.compile(r"^[\s*#>-]{0,12}([a-z][a-z ()]{2,14}?)[*\s]{0,4}:[* \t]*(\S.*)$", re.I | re.M)
_AUTHOR_FIELDS = ("author", "authors", "author(s)", "artist", "creator", "created by")
_LICENCE_FIELDS = ("license type", "license", "licence", "license(s)")
_WHOLE_NAME = re.compile(
    r"public domain|royalty[- ]free|all rights reserved|(?:the )?unlicense|wtfpl|zlib|bsd-[23]-clause", re.I
)
_URL_FIELDS = ("source", "url", "link")
_MADE = r"created|distributed|made|designed|composed|recorded|models?|mesh|textures?|art|assets|music|sounds?"
_BYLINES = (
    re.compile(rf"(?i:\b(?:{_MADE}) {{1,3}}by:?|\bthe work of) {{1,3}}@?([^\W\d_][^\n]*)"),
    re.compile(r"(?:^[ \t]{0,20}|\) {1,3})[bB]y {1,3}@?([A-Z][^\n]*)", re.M),
    re.compile(r"\bby {1,3}@?([A-Z][^\n(]{1,40}\((?:www\.|https?://|[\w-]+\.[a-z]{2,4}\)))"),
    re.compile(r"(?i:copyright|©|\(c\))(?: {1,3}(?:©|\([cC]\)))? {0,3}\d{4}[-\d, ]{0,20}(?:by )?([^\n]+)"),
)
_NAME_END = re.compile(
    r" *[(<\[|;]|,(?! Inc\b| Ltd\b)|(?<!\b[A-Z])(?<!Inc)(?<!Ltd)\.(?: |$)| - |https?://|www\.|\bCC[-0 ]"
    r"|(?i: (?:is |are )?(?:licen[cs]ed|released|under|for|all rights)\b)"
)
_NO_NAME = re.compile(r"(?:the|an?|me|us|you|our|my|this|hand|unknown|using|CC)\b", re.I)
_URL = re.compile(r"https?://[^\s)>]+")
_LINK = re.compile(r"(?:https?://|www\.)[^\s)>]+")


def credit_in_text(text: str, is_licence_file: bool = True) -> Credit:
    """A read-me tells of much else, so its words count only if it speaks of a licence."""
    text = text[:LONGEST_TEXT].replace("\r", "\n").replace("\t", " ")
    if not is_licence_file and not re.search(r"licen[cs]e|\bCC0\b", text, re.I):
        return Credit()
    if legal := _LEGAL_CODE.search(text):
        text = text[: legal.start()]  # its title names it, and its clauses name other licences
    fields: dict[str, list[str]] = {}
    for name, value in _FIELD.findall(text):
        fields.setdefault(name.strip().lower(), []).append(value)

    def only(names: tuple[str, ...]) -> str:
        values = {one_line(value) for name in names for value in fields.get(name, ())}
        return values.pop() if len(values) == 1 else ""

    found = licences_in(text)
    stated = only(_LICENCE_FIELDS)
    # After a bare "License:" there may as well be "see the site", or a sentence.
    stated = only(_LICENCE_FIELDS[:1]) or (stated if _WHOLE_NAME.fullmatch(stated) else "")
    licence = found.pop() if len(found) == 1 else "" if found or not stated else licence_name(stated)
    has_authors = any(name in fields for name in _AUTHOR_FIELDS)
    author = without_link(only(_AUTHOR_FIELDS)) if has_authors else _byline(text)
    url = _URL.match(only(_URL_FIELDS))
    return Credit(author, licence, url=url[0] if url else "")


def credit_in_notice(notice: str) -> Credit:
    """For a file's one line of copyright, which is kept whole."""
    found = credit_in_text(notice)
    return Credit(found.author, found.licence, notice=one_line(notice))


def licence_name(stated: str) -> str:
    """For a field that holds a licence and nothing else, such as `CC-BY-4.0 (http://…)`."""
    found = licences_in(stated)
    name = found.pop() if len(found) == 1 else without_link(stated) or one_line(stated)
    return "" if name.casefold() in ("unknown", "none", "n/a", "?") else name


def licences_in(text: str) -> set[str]:
    """Those that it names. A mention that is denied, or has exceptions, counts as one more, with no name."""
    text = _ABOUT_THE_TEXT.sub("", " ".join(text[:LONGEST_TEXT].split()))
    found = set()
    for name, match in _mentions(text):
        is_denied = _DENIAL.search(text[max(0, match.start() - 45) : match.start()])
        found.add("" if is_denied or _EXCEPTION.match(text, match.end()) else name)
    # "CC BY" beside a link to version 4.0 is one licence.
    return found - {name.rpartition("-")[0] for name in found if name[-1:].isdigit()}


def one_line(text: str) -> str:
    return clean_tag(text[:_LONGEST_FIELD].replace("\0", " ").encode(errors="replace").decode())


def without_link(text: str) -> str:
    return one_line(_LINK.sub("", one_line(text)).replace("()", "").replace("<>", ""))


def _mentions(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for match in _ATTRIBUTION.finditer(text):
        terms = {_TERMS[word] for word in re.findall("|".join(_TERMS), match["terms"].lower())}
        yield "-".join(filter(None, ("CC-BY", *sorted(terms), match["version"]))), match
    for name, pattern in _OTHERS.items():
        yield from ((name, match) for match in pattern.finditer(text))


def _byline(text: str) -> str:
    """The first kind of line that gives any name must give only one."""
    for pattern in _BYLINES:
        names = {one_line(_NAME_END.split(one_line(line))[0]) for line in pattern.findall(text)}
        if names := {name for name in names if 0 < len(name) <= _LONGEST_NAME and not _NO_NAME.match(name)}:
            return names.pop() if len(names) == 1 else ""
    return ""
