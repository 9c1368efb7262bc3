"""Where hand-written Roc and packs.toml have come apart."""

from collections.abc import Iterator
from dataclasses import replace

from asset_studio.core.text import plural
from asset_studio.project.project import Project
from asset_studio.project.source.findings import SourceRemark
from asset_studio.project.source.roc.merge import capacity_changes, pack_changes, source_of

DRIFT, UNREADABLE = "roc-drift", "roc-unreadable"
_REMEDY = "Change the source, or import the packs from it (asset-studio packs import)"


def drift(project: Project) -> Iterator[tuple[str, SourceRemark]]:
    """Each with its code. The game must have source."""
    state, source = project.packs.state, source_of(project)
    first = source.files[0]
    if not project.packs.exists and not state.packs:
        if source.packs:
            found = plural(len(source.packs), "pack")
            message = f"the source has {found}, and there is no packs.toml. Run asset-studio packs import"
            yield DRIFT, SourceRemark(first, 0, message)
        return
    for remark in source.unresolved:
        yield UNREADABLE, replace(remark, message=f"{remark.message}. Compare it with packs.toml yourself")
    for change in pack_changes(state, source):
        pack = change.pack
        # An export that differs is out of date, which is said elsewhere.
        if change.kind == "same" or pack.exported:
            continue
        what = "is not in packs.toml" if change.kind == "new" else f"{change.summary}, against packs.toml"
        yield DRIFT, SourceRemark(pack.file, pack.line, f'pack "{pack.name}" {what}. {_REMEDY}')
    if source.packs and not source.unresolved and not source.exported:
        loaded = {pack.name for pack in source.packs}
        for name in state.by_name:
            if name not in loaded:
                message = f'no Load names pack "{name}" of packs.toml. Add one, or delete the pack'
                yield DRIFT, SourceRemark(first, 0, message)
    for table, (ours, theirs) in capacity_changes(state, source).items():
        message = f"capacity.{table} is {theirs} in the game and {ours} in packs.toml. Make them the same"
        yield DRIFT, SourceRemark(first, 0, message)
