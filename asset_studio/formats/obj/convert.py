"""Wavefront OBJ to a self-contained `.glb`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.material import StatedMaterial
from asset_studio.formats.mesh.writer import MeshWriter, ShadedPart, leave_map_coordinates
from asset_studio.formats.obj.geometry import read_parts
from asset_studio.formats.obj.library import MtlEntry, find_libraries, namesake_library, parse_library
from asset_studio.formats.obj.materials import stated_material
from asset_studio.formats.obj.statements import obj_text, sort_lines
from asset_studio.formats.reading import InputFile
from asset_studio.formats.side_files import SideFileFinder

_NO_MATERIAL = ("", "(null)", "None", "default")


def obj_to_glb(context: MeshContext) -> bytes:
    refuse_by_signature(context.file.data)
    text = obj_text(context.file.data)
    parts = read_parts(*sort_lines(text), context)
    leave_map_coordinates(list(parts.values()), context)
    materials = _materials(text, dict.fromkeys(owner.material for owner in parts), context)
    objects: dict[str, dict[str, list[ShadedPart]]] = defaultdict(lambda: defaultdict(list))
    for owner, part in parts.items():
        objects[owner.object_name][owner.group].append((part, materials[owner.material]))
    writer = MeshWriter(context)
    for name, groups in objects.items():
        is_parent = name and groups.keys() - {"", name}
        parent = writer.draft.add_node({"name": name}) if is_parent else None
        for group, shaded in groups.items():
            writer.add_object(group or name or context.stem, shaded, parent)
    return writer.draft.pack()


def obj_pictures(file: InputFile) -> Iterator[str]:
    finder = SideFileFinder(file.source)
    libraries, _ = find_libraries(obj_text(file.data), file.path, finder.find)
    for library in libraries or filter(None, [namesake_library(file.path, finder.find)]):
        with suppress(AssetError):
            for entry in parse_library(file.source.read(library), library):
                for name, _ in entry.maps.values():
                    yield finder.found_or_meant(name, library)


def _materials(text: bytes, used: Iterable[str], context: MeshContext) -> dict[str, StatedMaterial]:
    """By the name that follows `usemtl`, which is empty for faces that come before any."""
    file, names = context.file, list(used)
    libraries, missing = find_libraries(text, file.path, context.find)
    if not libraries and (missing or any(names)) and (namesake := namesake_library(file.path, context.find)):
        libraries, missing = [namesake], []
        context.note("Took its materials from {}, which has its name.", namesake)
    if missing:
        context.lose("Its materials are plain grey, because {} was not found.", *missing)
    entries: dict[str, MtlEntry] = {}
    for path in libraries:
        try:
            entries |= {each.name: each for each in parse_library(file.source.read(path), path)}
        except AssetError as error:
            missing.append(path)
            context.lose(f'It goes without the materials of "{path}": {error.cause}.')
    loosely = {_loose(name): entry for name, entry in entries.items()}
    chosen: dict[str, MtlEntry | None] = {
        name: entries.get(name) or loosely.get(_loose(name)) for name in names
    }
    if not any(chosen.values()) and len(entries) == len(names) == 1:
        chosen = {names[0]: next(iter(entries.values()))}
        context.note("Took {}, its only material, for faces that do not name it.", *entries)
    elif chosen == {"": None} and entries:
        context.lose('No face has a "usemtl", so it goes without the materials {}.', *entries)
    for name, entry in chosen.items():
        if entry is None and not missing and name not in _NO_MATERIAL:
            context.lose("The materials {} are plain grey, because no .mtl file defines them.", name)
    return {
        name: stated_material(entry, context) if entry else StatedMaterial(name)
        for name, entry in chosen.items()
    }


def _loose(name: str) -> str:
    return name.strip('"').replace(" ", "_").casefold()
