"""Advice on the names that a game's Roc asks for and will not get. The engine is silent on most of them."""

from collections.abc import Collection, Iterator

from asset_studio.core.near_names import did_you_mean, pick_instead
from asset_studio.core.text import listing
from asset_studio.project.project import Project
from asset_studio.project.source.findings import MISSING, CodeFinding
from asset_studio.project.source.roc.lookups import Lookup, find_lookups
from asset_studio.project.source.roc.program import Program
from asset_studio.project.source.roc.reader import read_game_source, read_program
from asset_studio.targets.verdict import Kind

_OUTCOMES = {
    "clip": "so its id is 0 and the mesh stays still",
    "joint": "so what is attached to it is not drawn",
    "foot": "so that foot is not grounded",
}


def missing_names(project: Project) -> Iterator[CodeFinding]:
    """Until there are packs to check, the source's own Loads are held against the files."""
    game = project.location.game
    if game is None or project.packs.exists or project.packs.state.packs:
        return
    listed = dict.fromkeys(asset.name for asset in project.catalogue.assets)
    for pack in read_game_source(game, list(listed)).packs:
        for name in dict.fromkeys(pack.assets):
            if name not in listed and name not in project.target.naming.builtins:
                remedy = did_you_mean(name, listed) or "Add the file, or take the name out."
                message = f'pack "{pack.name}" lists "{name}", and no asset has that name'
                yield CodeFinding(MISSING, pack.file, pack.line, message, remedy, fails=True)


def name_findings(project: Project) -> Iterator[CodeFinding]:
    """It reads the source, and the verdicts known so far: a mesh that has none is not held to anything."""
    game = project.location.game
    if game is None or project.packs.error:
        return
    program, listed = Program(game), [asset.name for asset in project.catalogue.assets]
    lookups = find_lookups(program, listed)
    if not lookups:
        return
    source = read_program(program, listed)
    packed = dict.fromkeys(
        (*project.packs.state.packed, *(name for each in source.packs for name in each.assets))
    )
    # A Load that cannot be read may list any file, unless packs.toml stands in for it.
    may_load = set(listed) if source.unresolved and not project.packs.exists else set()
    for lookup in lookups:
        if lookup.what != "asset":
            if finding := _lacking(project, lookup, lookup.meshes or [*packed, *may_load]):
                yield finding
        elif lookup.name not in packed and lookup.name not in may_load:
            yield _unpacked(project, lookup, packed)


def _unpacked(project: Project, lookup: Lookup, packed: Collection[str]) -> CodeFinding:
    name, listed = lookup.name, project.catalogue.assets
    if project.catalogue.get(name) or name in project.target.naming.builtins:
        remedy = "Add it to a pack."
    elif offer := did_you_mean(name, packed):
        remedy = offer
    elif offer := did_you_mean(name, [asset.name for asset in listed]):
        remedy = f"{offer} That is in no pack either."
    else:
        remedy = "No asset has that name. Add the file and pack it, or take the line out."
    message = f'"{name}" is in no pack, so its id is 0'
    return CodeFinding("roc-unpacked-name", lookup.file, lookup.line, message, remedy)


def _lacking(project: Project, lookup: Lookup, meshes: Collection[str]) -> CodeFinding | None:
    """Only where none of the meshes that it may mean has the name."""
    catalogue, noun = project.catalogue, "clip" if lookup.what == "clip" else "joint"
    names: dict[str, list[str]] = {}
    for mesh in meshes:
        asset, verdict = catalogue.get(mesh), catalogue.verdict(mesh)
        if asset is None or asset.kind is not Kind.MESH:
            if lookup.meshes:
                return None  # the name of the mesh is what is wrong
        elif verdict is None or not verdict.loads:
            if lookup.meshes or verdict is None:
                return None
        else:
            names[mesh] = [clip.name for clip in verdict.clips] if noun == "clip" else [*verdict.node_names]
    real = dict.fromkeys(name for each in names.values() for name in each)
    if lookup.name in real or not names:
        return None
    holders = lookup.meshes or [mesh for mesh, each in names.items() if each]
    if len(holders) == 1:
        lacks = f'"{holders[0]}" has no {noun}'
    else:
        lacks = f"none of {listing(holders)} has a {noun}" if holders else f"no packed mesh has a {noun}"
    skinless = all((verdict := catalogue.verdict(mesh)) and not verdict.joints for mesh in names)
    return CodeFinding(
        f"roc-unknown-{lookup.what}",
        lookup.file,
        lookup.line,
        f'{lacks} "{lookup.name}", {_OUTCOMES[lookup.what]}',
        f"Only a mesh with a skin has {noun}s." if skinless else pick_instead(lookup.name, real, f"{noun}s"),
        asset=holders[0] if len(holders) == 1 else None,
    )
