"""The game's assets, and what is known so far about each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum

from asset_studio.core.signal import Signal
from asset_studio.project.facts import Facts
from asset_studio.project.listing import Listing
from asset_studio.targets.looks.report import LOOKS_WRONG, LookReport
from asset_studio.targets.verdict import Asset, Kind, Scan, Verdict


class Status(StrEnum):
    """How an asset fares under the target, as its badge shows."""

    PENDING = "pending"
    LOADS = "loads"
    """A mesh that loads, and whose look is not known."""
    FINE = "fine"
    LOOKS_WRONG = "looks-wrong"
    FAILS = "fails"
    IGNORED = "ignored"


def status_of(verdict: Verdict | None, kind: Kind, share: float | None = None) -> Status:
    """`share` is how much of a mesh looks different in the engine, if that was measured."""
    if verdict is None:
        return Status.PENDING
    if not verdict.loads:
        return Status.FAILS
    if share is None:
        return Status.LOADS if kind is Kind.MESH else Status.FINE
    return Status.LOOKS_WRONG if share > LOOKS_WRONG else Status.FINE


def has_look(asset: Asset, verdict: Verdict | None) -> bool:
    """Whether there is anything to measure."""
    return asset.kind is Kind.MESH and not asset.ignored and verdict is not None and verdict.loads


def builtin_asset(name: str) -> Asset:
    """Stands for one of the engine's own meshes, which has no file."""
    return Asset(name, Kind.MESH, "")


class Catalogue:
    """Holds the game's assets, with the verdicts, looks and facts known so far.

    Reads no file: jobs fill it in. Use it from one thread; others may read the scan, or a `snapshot`.
    """

    def __init__(self, scan: Scan, listing: Listing | None = None) -> None:
        self.listing = listing or Listing()
        """What the scan has left out."""
        self.rescanned: Signal[()] = Signal()
        """The list changed."""
        self.judged: Signal[frozenset[str]] = Signal()
        """These names' verdicts, looks or facts arrived, or were withdrawn."""
        self.touched: Signal[frozenset[str]] = Signal()
        """These names' files changed on disk, came or went."""
        self.revision = 0
        """Goes up with each change to the scan or to a verdict, which is all that a host knows."""
        self._scan = scan
        self._by_name = _by_name(scan)
        self._verdicts: dict[str, Verdict] = {}
        self._statuses: dict[str, Status] = {}
        """Of the listed assets that are judged. The toolbar counts them several times a second."""
        self._facts: dict[str, Facts] = {}
        self._looks: dict[str, LookReport | None] = {}

    @property
    def scan(self) -> Scan:
        return self._scan

    @property
    def assets(self) -> tuple[Asset, ...]:
        return self._scan.assets

    @property
    def ignored(self) -> tuple[Asset, ...]:
        return self._scan.ignored

    def get(self, name: str) -> Asset | None:
        return self._by_name.get(name)

    def verdict(self, name: str) -> Verdict | None:
        """None until it is judged. A file that the engine ignores never is."""
        return self._verdicts.get(name)

    def facts(self, name: str) -> Facts | None:
        return self._facts.get(name)

    def look(self, name: str) -> LookReport | None:
        """None until it is measured, and if it cannot be."""
        return self._looks.get(name)

    def awaits_look(self, name: str) -> bool:
        asset = self._by_name.get(name)
        return asset is not None and name not in self._looks and has_look(asset, self._verdicts.get(name))

    def status(self, name: str) -> Status:
        if status := self._statuses.get(name):
            return status
        asset = self._by_name.get(name)
        if asset and asset.ignored:
            return Status.IGNORED
        return status_of(self._verdicts.get(name), asset.kind if asset else Kind.MESH)

    def counts(self) -> Counter[Status]:
        """How many of the listed assets have each status."""
        counts = Counter(self._statuses.values())
        counts[Status.PENDING] = self.pending
        return counts

    @property
    def pending(self) -> int:
        """How many of the listed assets have no verdict yet."""
        return len(self.assets) - len(self._statuses)

    def snapshot(self) -> "Catalogue":
        """A copy that later changes do not reach, for another thread to read."""
        copy = Catalogue(Scan(()), self.listing)
        copy._scan, copy._by_name = self._scan, self._by_name  # these are replaced, never changed
        copy._verdicts, copy._statuses = self._verdicts.copy(), self._statuses.copy()
        copy._facts, copy._looks = self._facts.copy(), self._looks.copy()
        return copy

    def set_scan(self, scan: Scan) -> None:
        """Starts afresh, as for another target: every verdict is forgotten."""
        self._scan, self._by_name = scan, _by_name(scan)
        self._verdicts.clear()
        self._statuses.clear()
        self._facts.clear()
        self._looks.clear()
        self.revision += 1
        self.rescanned.emit()

    def follow_disk(self, scan: Scan, changed: Iterable[str] = ()) -> None:
        """Takes a newer scan by the same target. Only the assets that changed lose their verdicts."""
        touched = set(changed)
        relisted = scan is not self._scan and scan != self._scan
        if relisted:
            before, self._by_name, self._scan = self._by_name, _by_name(scan), scan
            touched |= self._by_name.keys() - before.keys()
            for name, asset in before.items():
                now = self._by_name.get(name)
                if now is None or (now is not asset and now != asset):
                    touched.add(name)
                    self._facts.pop(name, None)
        withdrawn = frozenset(name for name in touched if self._verdicts.pop(name, None))
        for name in touched:
            self._statuses.pop(name, None)
            self._looks.pop(name, None)
        self.revision += bool(relisted or withdrawn)
        if relisted:
            self.rescanned.emit()
        if touched:
            self.touched.emit(frozenset(touched))
        if withdrawn:
            self.judged.emit(withdrawn)

    def record(
        self,
        verdicts: Mapping[str, Verdict],
        facts: Mapping[str, Facts] | None = None,
        looks: Mapping[str, LookReport | None] | None = None,
    ) -> None:
        """A name need not be listed: a web pack may name a path under a URL, which has no listing."""
        facts, looks = facts or {}, looks or {}
        known = self._verdicts
        self.revision += any(
            known.get(name) != new or known[name].files != new.files for name, new in verdicts.items()
        )
        self._verdicts.update(verdicts)
        self._facts.update(facts)
        self._looks.update(looks)
        for name in (*verdicts, *looks):
            asset, verdict, look = self._by_name.get(name), self._verdicts.get(name), self._looks.get(name)
            if asset and verdict and not asset.ignored:
                self._statuses[name] = status_of(verdict, asset.kind, look.share if look else None)
        if verdicts or facts or looks:
            self.judged.emit(frozenset((*verdicts, *facts, *looks)))


def _by_name(scan: Scan) -> dict[str, Asset]:
    # Listed assets come last, so that they win over an ignored file whose path spells the same.
    return {asset.name: asset for asset in (*scan.ignored, *scan.assets)}
