"""Writes exports from the window, off its thread."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock

from asset_studio.jobs.judging import examine
from asset_studio.jobs.workers.running import Runner
from asset_studio.project.source.export_contents import ExportContents
from asset_studio.project.source.export_formats import ExportFormat
from asset_studio.project.source.exports import write_export
from asset_studio.ui.workspace import Workspace

_WRITING = Lock()


def contents_job(
    workspace: Workspace, entries: Collection[str] | None = None
) -> Callable[[Runner], ExportContents]:
    """Takes the packs as they are now. The job judges what has no verdict yet, of `entries` or of all."""
    project = workspace.project
    known, source, target = ExportContents.of(project), project.assets.source, project.target
    wanted, scan = (
        known.state.packed if entries is None else entries,
        partial(project.listing.scan, target, project.assets),
    )

    def complete(run: Runner) -> ExportContents:
        listed = {asset.name: asset for asset in known.assets.values()}
        if any(entry not in known.assets for entry in wanted):  # it may have been renamed a moment ago
            listed |= {asset.name: asset for asset in scan().assets}
        assets = {entry: asset for entry in wanted if (asset := listed.get(target.naming.asset_name(entry)))}
        contents, verdicts = replace(known, assets=assets), dict(known.verdicts)
        for asset in contents.unjudged:
            if verdict := run(partial(examine, source, target, asset, False), asset.path).verdict:
                verdicts[asset.name] = verdict
        return replace(contents, verdicts=verdicts)

    return complete


def export_job(
    workspace: Workspace, find: Callable[[], Mapping[Path, ExportFormat]]
) -> Callable[[Runner], list[Path]]:
    """The job writes the files that `find` gives, and returns those that it changed."""
    known, complete = ExportContents.of(workspace.project), contents_job(workspace)

    def write(run: Runner) -> list[Path]:
        with _WRITING:  # so that an earlier Save cannot finish after a later one
            exports = find()
            contents = complete(run) if any(form.reads_assets for form in exports.values()) else known
            return [path for path, form in exports.items() if write_export(path, form, contents)]

    return write
