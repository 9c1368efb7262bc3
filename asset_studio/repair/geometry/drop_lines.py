"""Removes the parts that hold no triangles."""

from asset_studio.core.text import listing, plural
from asset_studio.repair.gltf.part import has_triangles, mode_of
from asset_studio.repair.gltf.references import Json
from asset_studio.repair.gltf.tree import remove_primitives
from asset_studio.repair.work import Done, Work, cannot


def drop_lines(work: Work) -> Done | None:
    draft = work.draft
    primitives = list(draft.primitives())
    unwanted = [(mesh, entry) for mesh, _, entry in primitives if not has_triangles(entry)]
    if not unwanted:
        return None
    if len(unwanted) == len(primitives):
        remedy = "In Blender, give them a surface (a curve's Bevel, or the Skin modifier) and export again."
        raise cannot("it holds only lines and points, so nothing would be left", remedy)
    names = listing(draft.json["meshes"][index].get("name") or f"mesh {index}" for index, _ in unwanted)
    remove_primitives(draft, (entry for _, entry in unwanted))
    what = " and ".join(sorted({_what(entry) for _, entry in unwanted}))
    parts = plural(len(unwanted), "part")
    return Done(f"Dropped {parts} with no triangles.", (f"{parts} of {what}, in {names}",))


def _what(entry: Json) -> str:
    if "POSITION" not in (entry.get("attributes") or ()):
        return "no vertices"
    return "lines" if mode_of(entry) else "points"
