"""Memory and download size, as the commands give them."""

from collections.abc import Iterable, Mapping

from asset_studio.cli.output import paint, progress_bar
from asset_studio.core.text import format_bytes
from asset_studio.jobs.gzip_sizes import gzipped_sizes
from asset_studio.project.project import Project
from asset_studio.targets.verdict import Verdict


def sizes_json(verdict: Verdict, gzipped: Mapping[str, int] | None) -> dict[str, object]:
    """`gzipped` is by path, and None where it was not asked for."""
    memory = verdict.memory if verdict.loads else None
    return {"memory": memory, "download": _download_json(verdict.files, gzipped)}


def _download_json(files: Mapping[str, int], gzipped: Mapping[str, int] | None) -> dict[str, object]:
    return {"bytes": sum(files.values()), "gzipped": _gzipped(files, gzipped), "files": list(files)}


def download_text(files: Mapping[str, int], gzipped: Mapping[str, int] | None, width: int = 0) -> str:
    packed = _gzipped(files, gzipped)
    text = f"{format_bytes(sum(files.values())):>{width}} to download"
    return text if packed is None else f"{text}, {format_bytes(packed):>{width}} gzipped"


def _gzipped(files: Mapping[str, int], gzipped: Mapping[str, int] | None) -> int | None:
    return None if gzipped is None else sum(gzipped.get(path, size) for path, size in files.items())


class CheckedSizes:
    """Tells the sizes of what a check has judged. With `gzip`, it first reads the files."""

    def __init__(self, project: Project, verdicts: Iterable[Verdict], gzip: bool) -> None:
        self._overview = project.rehearsal.overview
        self._files = {path: size for verdict in verdicts for path, size in verdict.files.items()}
        self._gzipped = None
        if gzip:
            with progress_bar() as progress:
                self._gzipped = gzipped_sizes(project.assets.source, self._files, progress)

    def asset_json(self, verdict: Verdict) -> dict[str, object]:
        return sizes_json(verdict, self._gzipped)

    def pack_json(self, name: str) -> dict[str, object]:
        pack = self._overview.state.by_name[name]
        return {
            "memory": self._overview.usage(pack).memory,
            "download": _download_json(self._overview.files(pack.assets), self._gzipped),
            "budget": pack.budget.bytes if pack.budget else None,
        }

    def total_json(self) -> dict[str, object]:
        return {"bytes": sum(self._files.values()), "gzipped": _gzipped(self._files, self._gzipped)}

    def pack_text(self, name: str) -> str:
        """Of one width for every pack, but for the budget."""
        pack = self._overview.state.by_name[name]
        text = download_text(self._overview.files(pack.assets), self._gzipped, 6)
        if pack.budget is None:
            return text
        budget = f"(budget {format_bytes(pack.budget.bytes)})"
        return f"{text} {paint(budget, 'bad' if self.is_over_budget(name) else 'dim')}"

    def is_over_budget(self, name: str) -> bool:
        return self._overview.over_budget(self._overview.state.by_name[name]) is not None

    def total_text(self) -> str:
        return download_text(self._files, self._gzipped)
