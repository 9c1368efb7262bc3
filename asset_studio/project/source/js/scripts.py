"""Finds the paths in a game's scripts, and how sure it is that each is loaded."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from asset_studio.formats.table import suffix_of
from asset_studio.project.source.js.loaders import LoaderPaths
from asset_studio.project.source.js.markup import paths_in_foreign, paths_in_text
from asset_studio.project.source.js.paths import (
    HOLE,
    MEDIA_SUFFIXES,
    Base,
    Certainty,
    CodePath,
    is_remote,
    is_remote_folder,
    local_path,
)
from asset_studio.project.source.js.scopes import Scopes
from asset_studio.project.source.js.syntax import (
    WRAPPERS,
    Script,
    ancestors,
    arguments_of,
    callee_of,
    children,
    key_of,
    last_name,
    operator_of,
    part,
    text_of,
)
from asset_studio.project.source.js.values import Spelling, Spot, Values, joined, parts_of

_DECODERS = {"setDRACOLoader": "draco", "setMeshoptDecoder": "meshopt", "setKTX2Loader": "ktx2"}
_WHOLE_FOLDERS = ("setDecoderPath", "setTranscoderPath", "setResourcePath", "setLibraryPath")
_FILLED_IN = re.compile(r"(?<![${])\{+\w+\}+")
"""A part that a library fills in, as in "locales/{{lng}}.json" or "tiles/{x}.png"."""
_LOADS = re.compile(r"_?(pre)?load([A-Z_]\w*)?|use(GLTF|Texture|FBX|KTX2|Loader|VideoTexture)")
_NO_LOAD = re.compile(
    r"(ends|starts)With|includes|(lastI|i)ndexOf|replace(All)?|split|test|match|has|alert|confirm|prompt"
    r"|log|warn|error|info|debug|\w*Error|RegExp|File|querySelector(All)?|[gs]etItem|append|file|t"
    r"|(?i:\w*(download|upload|save|export|write|screenshot)\w*)"
)
_NO_LOAD_KEY = re.compile(
    r"(?i:suggestedName|accept|placeholder|title|label|alt|textContent|innerText|original\w*"
    r"|(download|out|output|save|export)_?(as|file|path|dir)?_?(name)?)"
)
_SAVES = re.compile(rb"""\.download\s*=|["']download["']|Exporter\b|saveAs\(|SaveFilePicker""")
_SOURCES = ("src", "poster")
_NO_VALUE = ("literal_type", "switch_case", "subscript_expression", "expression_statement", "module")
_TRANSPARENT = (*WRAPPERS, "ternary_expression")


class ScriptReader:
    """Reads all of a game's scripts together, since one's constants and functions serve another."""

    def __init__(self, scripts: Sequence[Script], packages: Collection[str] | None) -> None:
        """`packages` are those that the game depends on, if it says."""
        self._scripts, self._packages = scripts, packages
        self._scopes = Scopes(scripts)
        self._could, self._does = Values(self._scopes, False), Values(self._scopes, True)
        self._loaders = LoaderPaths(self._scopes, self._does)
        self._rewrites_urls = "setURLModifier" in self._scopes.calls
        self._followed: set[Node] = set()
        """The texts that are accounted for, as a whole path or a piece of one."""
        self.has_remote_folder = False

    @property
    def decoders(self) -> frozenset[str]:
        called = self._scopes.calls
        found = {decoder for name, decoder in _DECODERS.items() if name in called}
        return frozenset(found | ({"draco", "meshopt"} if "useGLTF" in called else set()))  # drei brings both

    @property
    def saves_files(self) -> bool:
        """Whether a file's bare name may be one that the player downloads."""
        return any(_SAVES.search(script.root.text or b"") for script in self._scripts)

    def paths(self) -> list[CodePath]:
        found: list[CodePath] = []
        for script in self._scripts:
            for call in script.all("call"):
                found += self._of_call(Spot(script, call))
            for change in script.all("change"):
                if last_name(part(change, "left")) in _SOURCES and (value := part(change, "right")):
                    found += self._loaded(Spot(script, value), Base.PAGE)
        loaded = self._followed.copy()
        rest = [
            (spelling, path)
            for script in self._scripts
            for node in _texts(script)
            for spelling, path in self._of_text(Spot(script, node), node in loaded)
        ]
        for spelling, path in rest:
            is_piece = spelling is not None and not self._followed.isdisjoint(spelling.made_of[:1])
            found.append(
                replace(path, certainty=Certainty.MAYBE, base=Base.ROOT, user="") if is_piece else path
            )
        return found

    def _of_call(self, call: Spot) -> Iterator[CodePath]:
        callee, arguments = callee_of(call.node), [call.at(each) for each in arguments_of(call.node)]
        if callee is None or not arguments:
            return
        name, owner, first = last_name(callee), part(callee, "object"), arguments[0]
        if name == "URL" and len(arguments) > 1:
            yield from self._of_url(first, arguments[1])
        elif name in ("import", "require") and not owner:
            yield from self._imported(first)
        elif name in ("glob", "globEager") and text_of(owner) == "import.meta":
            yield from self._globbed(first)
        elif (name == "context" and text_of(owner) == "require") or name in _WHOLE_FOLDERS:
            yield from self._folders(first, Base.FILE if name == "context" else Base.PAGE)
        elif name in ("load", "loadAsync") and owner:
            start = self._loaders.path_of(call.at(owner))
            base, prefix = (start, None) if isinstance(start, Base) else (Base.PAGE, start)
            for item in self._does.items(first):
                yield from self._loaded(item, base, prefix)
        elif name in ("replace", "replaceAll"):
            yield from self._endings(arguments[-1])
        elif name in ("fetch", "Audio") and text_of(owner) in ("", "window"):
            yield from self._loaded(first, Base.PAGE)
        elif name == "setAttribute" and key_of(first.node) in _SOURCES:
            yield from (path for each in arguments[1:] for path in self._loaded(each, Base.PAGE))
        elif _LOADS.fullmatch(name) and not self._is_own(call, callee):
            for given in arguments[1:2] if name == "useLoader" else arguments[:1]:
                base = Base.ROOT if len(arguments) == 1 or not self._scopes.calls.get("setPath") else Base.ANY
                yield from (path for item in self._does.items(given) for path in self._loaded(item, base))
        elif _NO_LOAD.fullmatch(name) and re.search("(?i)download|save", name):
            self._followed.update(
                node for each in self._does.spellings(arguments[-1]) for node in each.made_of
            )

    def _folders(self, folder: Spot, base: Base) -> Iterator[CodePath]:
        """One that is missing fails nothing: a bundler may fill a decoder's, or no model may need it."""
        for each in self._could.spellings(folder):
            whole = replace(each, text=f"{each.text.rstrip('/')}/{HOLE}")
            yield from self._path(whole, folder, base, Certainty.OPTIONAL)

    def _endings(self, ending: Spot) -> Iterator[CodePath]:
        """As when one texture's name is made of another's."""
        for each in self._could.spellings(ending):
            if suffix_of(HOLE + each.text) in MEDIA_SUFFIXES:
                yield from self._path(replace(each, text=HOLE + each.text), ending, Base.ANY, Certainty.MAYBE)

    def _is_own(self, call: Spot, callee: Node) -> bool:
        """The game's own function may do anything with a path. Its loads are read where it makes them."""
        if callee.type != "identifier":
            name = last_name(callee)
            return (
                name in self._scopes.methods
                or text_of(part(callee, "object")) == "this"
                or any(self._does.origins(call.at(callee)))
            )
        found = self._scopes.binding(call.script, callee)
        return bool(found and (found.kind != "import" or key_of(found.node).startswith((".", "@/", "~/"))))

    def _of_url(self, path: Spot, against: Spot) -> Iterator[CodePath]:
        spelt = text_of(against.node)
        if spelt == "import.meta.url":
            is_package = key_of(path.node).partition("/")[0] in (self._packages or ())
            if not is_package:
                return self._loaded(path, Base.FILE)
            self._followed.add(path.node)
        if re.search(r"\blocation\b|baseURI", spelt):
            return self._loaded(path, Base.PAGE)
        if all(is_remote(each.text) for each in self._could.spellings(against)):
            self._followed.update(node for each in self._does.spellings(path) for node in each.made_of)
        return iter(())

    def _imported(self, source: Spot) -> Iterator[CodePath]:
        for each in self._both(source):
            self._followed.update(each.made_of)
            text = each.text.rpartition("!")[2].removeprefix("url:")
            if self._is_aliased(text):
                base, text = Base.FILE, f"{HOLE}/{text.partition('/')[2]}"
            else:
                base = Base.FILE if text[:1] == "." else Base.ROOT if text[:1] in ("/", HOLE) else Base.ANY
            certainty = Certainty.MAYBE if base is Base.ANY else Certainty.LOADED
            yield from self._path(replace(each, text=text), source, base, certainty)

    def _is_aliased(self, source: str) -> bool:
        """Whether an import starts with the bundler's name for one of the game's folders."""
        first, *rest = source.split("/")
        if not rest or first[:1] in ("", ".") or HOLE in first or is_remote(source):
            return False
        if first in ("@", "~", "$lib", "@assets"):
            return True
        if self._packages is None or suffix_of(source.partition("?")[0]) not in MEDIA_SUFFIXES:
            return False
        return first.lstrip("~") not in self._packages and f"{first}/{rest[0]}" not in self._packages

    def _globbed(self, patterns: Spot) -> Iterator[CodePath]:
        for each in (one for item in self._does.items(patterns) for one in self._could.spellings(item)):
            self._followed.update(each.made_of)
            text = re.sub(r"\*\*/|[*?]|\[.*?]", HOLE, each.text.replace("@/", "**/"))
            choice = re.search(r"[{(](.*?)[})]", text)
            for option in re.split("[,|]", choice[1]) if choice else [""]:
                one = replace(each, text=text.replace(choice[0], option) if choice else text)
                yield from self._path(
                    one, patterns, Base.FILE if text[:1] == "." else Base.ROOT, Certainty.MAYBE
                )

    def _loaded(self, argument: Spot, base: Base, prefix: Spot | None = None) -> Iterator[CodePath]:
        if self._rewrites_urls and base is not Base.FILE:
            base = Base.ANY
        for values in (self._could, self._does):
            spellings = values.spellings(argument)
            if prefix:
                before = [
                    replace(each, spot=Spot(prefix.script, prefix.node)) for each in values.spellings(prefix)
                ]
                spellings = [
                    replace(each, spot=one.spot)
                    for one in spellings
                    for each in joined([before, [one]], argument)
                ]
            for each in spellings:
                self.has_remote_folder |= is_remote_folder(each.text)
                # What is put after an unknown part is better checked where it stands.
                if each.sure and base is not Base.ANY and not (each.spot.passed and each.text[:1] == HOLE):
                    self._followed.update(each.made_of)
                yield from self._path(each, argument, base, Certainty.LOADED)

    def _of_text(self, spot: Spot, is_loaded: bool) -> Iterator[tuple[Spelling | None, CodePath]]:
        """For a text that was not followed to a loader. It comes with its spelling if it may be a piece."""
        node, parent = spot.node, spot.node.parent
        if (
            parent
            and parent.type in ("import_statement", "export_statement")
            and node == part(parent, "source")
        ):
            yield from ((None, path) for path in self._imported(spot))
            return
        if is_loaded and parts_of(node):
            return
        certainty, group = _role(node)
        file, line = spot.script.file, spot.script.line_of(node)
        if re.search("<[a-zA-Z]", typed := text_of(node)):  # markup, of any length and with any attributes
            yield from ((None, path) for path in paths_in_foreign(file, line, typed))
        could = self._could.spellings(spot)
        for each in could:
            self.has_remote_folder |= is_remote_folder(each.text)
            if "url(" in each.text or "src=" in each.text:
                yield from ((None, path) for path in paths_in_text(file, line, each.text))
            elif certainty:
                sure = (
                    certainty
                    if not re.search(r"[*<>|;=]|: |\.\w+ *,", each.text.partition("?")[0])
                    else Certainty.MAYBE
                )
                yield from (
                    (each, replace(path, group=group)) for path in self._path(each, spot, Base.ANY, sure)
                )
        if certainty is Certainty.NAMED and parts_of(node) and all("/" in each.text[1:] for each in could):
            for each in self._does.spellings(spot):
                paths = list(self._path(each, spot, Base.ANY, certainty))
                if each.sure and (is_remote(each.text) or any(path.is_media for path in paths)):
                    self._followed.update(each.made_of[1:])
                    yield from ((each, path) for path in paths if each.spot.passed)

    def _both(self, spot: Spot) -> list[Spelling]:
        return [*self._could.spellings(spot), *self._does.spellings(spot)]

    def _path(self, spelling: Spelling, use: Spot, base: Base, certainty: Certainty) -> Iterator[CodePath]:
        if (path := local_path(_FILLED_IN.sub(HOLE, spelling.text))) is None:
            return
        spot = spelling.spot
        if base is Base.FILE and spot.script.file != use.script.file:
            spot = use
        certainty = certainty if spelling.sure else Certainty.MAYBE
        line = spot.script.line_of(spot.node)
        yield CodePath(spot.script.file, line, path, base, certainty, spot.caller or use.script.file)


def _texts(script: Script) -> Iterator[Node]:
    """The whole expressions that could be a path: none that is a part of a sum or a template."""
    joins = (each for each in script.all("call") if last_name(callee_of(each)) in ("join", "concat"))
    built = [*script.all("sum"), *(each for each in joins if parts_of(each))]
    pieces: set[Node] = set()
    for node in sorted((*built, *script.all("text")), key=lambda each: (each.start_byte, -each.end_byte)):
        if node.type == "string":
            spelt = node.text or b""
            if node not in pieces and (b"." in spelt or b"/" in spelt):
                yield node
        elif node not in pieces:
            pieces.update(each for each in parts_of(node) if not isinstance(each, str))
            inner = part(node, "left")
            while inner and operator_of(inner) == "+":
                pieces.add(inner)
                inner = part(inner, "left")
            if re.search(rb"[\"'`A-Z]", node.text or b""):
                yield node


def _role(node: Node) -> tuple[Certainty | None, int | str | None]:
    """By what is done with a text; None if it is no path. Also its group, as a `CodePath` has it."""
    table, inner = None, node
    for outer in ancestors(node):
        kind = outer.type
        if kind in ("pair", "jsx_attribute", "assignment_expression", "variable_declarator"):
            key = part(outer, "key") or part(outer, "left") or part(outer, "name") or children(outer)[0]
            if key == inner or _NO_LOAD_KEY.fullmatch(last_name(key) or key_of(key)):
                return Certainty.MAYBE if "/" in text_of(node) or node.type == "string" else None, None
            if kind == "jsx_attribute" and text_of(key) in (*_SOURCES, "url"):
                return Certainty.LOADED, None
            if kind == "jsx_attribute" and table is None:
                return Certainty.NAMED, f"{text_of(key)}="
            if kind != "pair":
                break
        elif kind in ("array", "object"):
            table = outer.start_byte
        elif kind == "arguments" and outer.parent:
            name = last_name(callee_of(outer.parent))
            if not _LOADS.fullmatch(name) and _NO_LOAD.fullmatch(name):
                return Certainty.MAYBE if node.type == "string" else None, None
            if table is None:
                is_loaded = _LOADS.fullmatch(name) or (name != "get" and _goes_to_a_loader(outer.parent))
                return Certainty.LOADED if is_loaded else Certainty.NAMED, f"{name}()"
            break
        elif kind in _NO_VALUE or operator_of(outer) not in ("", "||", "??", "&&"):
            return Certainty.MAYBE if node.type == "string" else None, None
        elif kind == "template_substitution" or last_name(part(outer, "left")) == "name":
            return Certainty.MAYBE, None
        elif kind not in _TRANSPARENT and kind != "binary_expression":
            break
        inner = outer
    return Certainty.NAMED, table


def _goes_to_a_loader(call: Node) -> bool:
    """As `url("a.png")` does in `loader.load(url("a.png"))`."""
    around = call.parent.parent if call.parent and call.parent.type == "arguments" else None
    return bool(around and _LOADS.fullmatch(last_name(callee_of(around))) and arguments_of(around)[0] == call)
