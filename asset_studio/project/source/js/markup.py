"""Finds the paths and the scripts in HTML, and the paths in CSS."""

import html
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from asset_studio.project.source.js.files import PAGES, is_foreign
from asset_studio.project.source.js.paths import HOLE, Base, Certainty, CodePath, is_remote, local_path
from asset_studio.project.source.js.syntax import Script, children, find, parse, text_of

_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|^[ \t]*//[^\n]*", re.DOTALL | re.MULTILINE)
_CSS_URL = re.compile(r"""(?i)\burl\(\s*(?:"([^"\n]{1,999})"|'([^'\n]{1,999})'|([^\s"'()]{1,999}))\s*\)""")
_SRC = re.compile(r"""\bsrc=(?:"([^"\n]{1,999})"|'([^'\n]{1,999})')""")
_QUOTED = re.compile(r"""["'`]([^"'`\n]{1,300}\.\w{2,10})(?=[?#"'`\\])""")
_QUOTED_FOLDER = re.compile(r"""["'`]((?:\$\{\w*\})?[\w./@-]{0,200}\w\w/)["'`]""")
_ADDED_PATH = re.compile(r"""\+ ?["'](?=/\w)""")
_PROPERTY = re.compile(r"(?:^|;)\s*(\w+)\s*:\s*(?!//)([^;]+)")
_PLACEHOLDER = re.compile(r"<%.*?%>|[$#@]?\{+.*?\}+|%[A-Z_]{3,}%|%sveltekit\.\w+%|\$\w+")
_REQUIRE = re.compile(r"""\brequire\(\s*["']([^"']+)""")
_NO_TEMPLATE = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL)
_LOADING = ("src", "srcset", "poster", "data", "url", "gltf-model", "environment-image", "skybox-image")
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript", "text/babel", "module-shim")


@dataclass
class Page:
    """What an HTML file, or a Vue or Svelte component, holds."""

    file: str
    folder: str
    """What its URLs are relative to."""
    paths: list[CodePath] = field(default_factory=list)
    scripts: list[Script] = field(default_factory=list)
    reaches_out: bool = False
    """Whether it runs a script from outside its own folder."""


def read_page(file: str, text: str) -> Page:
    page = Page(file, posixpath.dirname(file))
    for tag in find(parse(text, "html"), "html", "[(start_tag) (self_closing_tag)] @tag").get("tag", ()):
        name = text_of(tag.named_child(0)).lower() if tag.named_child_count else ""
        attributes = {key: (value, line) for key, value, line in _attributes(tag)}
        values = {key: value for key, (value, _) in attributes.items()}
        if name == "base":
            if "href" in values and not is_remote(values["href"]) and values["href"][:1] != "/":
                page.folder = posixpath.normpath(posixpath.join(page.folder, values["href"]))
            continue
        page.reaches_out |= name == "script" and values.get("src", "").startswith(("../", "/"))
        for key, (value, line) in attributes.items():
            page.paths += _of_attribute(page, name, key, value, line, values.get("rel", ""))
        body = tag.next_named_sibling
        if body and body.type == "raw_text":
            _read_inline(page, name, values, text_of(body), body.start_point[0] + 1)
    if not file.endswith(PAGES):  # a template's expressions are not HTML
        for line, url in _matches(_QUOTED, _without(_NO_TEMPLATE, text), 1):
            page.paths += _path(file, line, url, Base.ANY, Certainty.NAMED)
    return page


def _read_inline(page: Page, tag: str, attributes: dict[str, str], text: str, line: int) -> None:
    if tag == "style":
        page.paths += paths_in_style(page.file, line, text)
    elif attributes.get("type", "").lower() not in _SCRIPT_TYPES or is_foreign("", text):
        page.paths += paths_in_foreign(page.file, line, text)
    else:
        language = attributes.get("lang", "")
        page.scripts.append(
            Script.parsed(page.file, text, language if language in ("ts", "tsx") else "js", line)
        )


def _attributes(tag: Node) -> Iterator[tuple[str, str, int]]:
    for each in children(tag):
        if each.type == "attribute" and len(parts := children(each)) == 2:
            value = text_of(parts[1])
            value = value[1:-1] if parts[1].type == "quoted_attribute_value" else value
            yield text_of(parts[0]).lower(), html.unescape(value), parts[1].start_point[0] + 1


def _of_attribute(page: Page, tag: str, key: str, value: str, line: int, rel: str) -> Iterator[CodePath]:
    if "url(" in value:
        yield from paths_in_style(page.file, line, value)
    elif required := _REQUIRE.search(value):
        yield from _path(page.file, line, required[1], Base.FILE, Certainty.LOADED)
    elif key.startswith((":", "@", "v-", "on")):
        page.scripts.append(Script.parsed(page.file, f"_ = {value}", "js", line))
    elif key not in _LOADING and (properties := _PROPERTY.findall(value)):  # A-Frame's sound="src: a.ogg"
        for name, url in properties:
            certainty = Certainty.NAMED if name in ("src", "obj", "mtl") else Certainty.MAYBE
            yield from _path(page.file, line, url, Base.ANY, certainty)
    elif key != "download":
        certainty = Certainty.LOADED if key in _LOADING else Certainty.MAYBE
        if tag == "link" and key == "href":
            certainty = Certainty.LOADED if rel in ("preload", "prefetch") else Certainty.OPTIONAL
        base = Base.PAGE if page.file.endswith(PAGES) and certainty > Certainty.MAYBE else Base.ANY
        is_list = key == "srcset" and "data:" not in value
        for each in [one.split()[0] for one in value.split(",") if one.strip()] if is_list else [value]:
            yield from _path(page.file, line, each, base, certainty)


def paths_in_style(file: str, first_line: int, text: str) -> Iterator[CodePath]:
    bare = _without(_CSS_COMMENT, text)
    # A preprocessor's URLs are relative to wherever its output goes.
    base = Base.FILE if file.endswith((".css", *PAGES)) else Base.ANY
    for line, url in _matches(_CSS_URL, bare, first_line):
        is_font = re.search(r"\.(woff2?|[ot]tf|eot)\b|\.svg#", url)  # a browser takes the first that it finds
        certainty = Certainty.OPTIONAL if is_font else Certainty.LOADED
        yield from _path(file, line, url, Base.ROOT if url[0] == "/" else base, certainty)
    yield from paths_in_foreign(file, first_line, _without(_CSS_URL, bare))  # image-set, or a variable


def paths_in_text(file: str, first_line: int, text: str) -> Iterator[CodePath]:
    """For the HTML or CSS in a script's string."""
    for pattern in (_CSS_URL, _SRC):
        for line, url in _matches(pattern, text, first_line):
            yield from _path(file, line, url, Base.ANY, Certainty.NAMED)


def paths_in_foreign(file: str, first_line: int, text: str) -> Iterator[CodePath]:
    """A library or a bundle keeps the files and folders that it names in use, and is not held to the rest."""
    text = _ADDED_PATH.sub(r"\g<0>${}", text.replace(HOLE, ""))  # base + "/a.png" is `${base}/a.png`
    for pattern, rest in ((_QUOTED, ""), (_QUOTED_FOLDER, HOLE)):
        for line, url in _matches(pattern, text, first_line):
            if path := local_path(re.sub(r"\$\{.*?}", HOLE, url) + rest):
                yield CodePath(file, line, path, Base.ANY, Certainty.MAYBE)


def _without(pattern: re.Pattern[str], text: str) -> str:
    """The lines keep their numbers."""
    return pattern.sub(lambda found: "\n" * found[0].count("\n"), text)


def _matches(pattern: re.Pattern[str], text: str, line: int) -> Iterator[tuple[int, str]]:
    at = 0
    for found in pattern.finditer(text):
        line, at = line + text.count("\n", at, found.start()), found.start()
        yield line, found[found.lastindex or 0]


def _path(file: str, line: int, url: str, base: Base, certainty: Certainty) -> Iterator[CodePath]:
    url = re.sub(r"^[@~]/", f"{HOLE}/", url[:2000])
    if not url.startswith("~") and (path := local_path(_PLACEHOLDER.sub(HOLE, url))):
        yield CodePath(file, line, path, base, certainty, file)
