"""The rocco host: packs in, ids and log lines out."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, cast

from asset_studio.core.assets import Assets
from asset_studio.targets.hosting import BaseHost
from asset_studio.targets.ids import Meaning
from asset_studio.targets.memory import unshared_memory
from asset_studio.targets.registry import get_target
from asset_studio.targets.rocco.admission import Admission, Arrival, LazyManifest, RunAdmission
from asset_studio.targets.rocco.capacity import Capacity, check_capacity
from asset_studio.targets.rocco.dialects import FOLDERS, dialect_of, path_of_name
from asset_studio.targets.rocco.drawing import Draw, Drawn, Frame, Scene, meaning_of
from asset_studio.targets.rocco.location import find_assets
from asset_studio.targets.rocco.slots import ShaderTable, SlotTable
from asset_studio.targets.rocco.words import quoted
from asset_studio.targets.steps import (
    Command,
    Entry,
    Load,
    LogLine,
    Manifest,
    PendingEvent,
    VerdictOf,
)
from asset_studio.targets.verdict import Asset, Kind, Verdict

LoadedCallback = Callable[[Any, str, Manifest], Any]
ViewCallback = Callable[[Any], Scene | None]

_UNJUDGED = Verdict()


class Host(BaseHost):
    """Plays a rocco game's Loads and Unloads, and gives the ids and log lines that the engine would.

    `listed` holds the names found at startup. A name whose verdict is None counts as loading.
    As in the game, `loaded(model, pack, manifest)` returns the next model and `view(model)` a `Scene`.
    Raises `AssetError` for a capacity that would end the run.
    """

    def __init__(
        self,
        listed: Mapping[str, Asset],
        verdict_of: VerdictOf,
        *,
        target: str = "rocco",
        root: str = "assets/",
        capacity: Capacity | None = None,
        model: Any = None,
        loaded: LoadedCallback | None = None,
        view: ViewCallback | None = None,
    ) -> None:
        super().__init__(listed, verdict_of, root)
        self.model = model
        self.frame = Frame()
        """What the last `view` drew."""
        self._loaded = loaded
        self._view = view
        self._dialect = dialect = dialect_of(target)
        capacity = capacity or Capacity()
        check_capacity(capacity, dialect)
        self.tables: Mapping[Kind, SlotTable] = {
            kind: self._new_table(kind, capacity.of(kind)) for kind in dialect.kinds
        }
        # What a name gets without a file being read: it is loaded, or has failed for good.
        builtins = Admission(new={name: Entry(name, slot) for slot, name in enumerate(dialect.builtins)})
        self._settled = dict.fromkeys(builtins.new, RunAdmission(builtins))
        self._holds: Counter[str] = Counter()
        self._uncounted: list[Collection[str]] = []
        """Holds that wait for an Unload, since nothing else needs their count."""
        self._texture_holds: dict[str, int] = {}
        self._logged: set[Hashable] = set()
        self._next_clip = 1

    @classmethod
    def open(
        cls, root: str | os.PathLike[str] | None = None, *, target: str = "rocco", **options: Any
    ) -> "Host":
        """A host over a folder, which it lists now and reads at each Load. The options are `Host`'s."""
        engine = get_target(dialect_of(target).name)
        assets = Assets(find_assets() if root is None else os.fspath(root))
        scan = engine.scan(assets)
        listed = {asset.name: asset for asset in scan.assets}
        host = cls(
            listed,
            lambda name: engine.judge(assets, listed[name]),
            target=target,
            root=assets.root,
            **options,
        )
        host.log += (LogLine(line, "scan") for line in scan.log)
        return host

    def entry(self, name: str) -> Entry | None:
        """What a name has now, if it is loaded, built in, or has failed for the rest of the run."""
        return placement.entry(name) if (placement := self._settled.get(name)) else None

    def explain(self, kind: Kind, asset_id: int, draw_id: int = 0) -> Meaning:
        return meaning_of(self.tables[kind], asset_id, draw_id)

    def draw(self, scene: Scene) -> Frame:
        """Looks up every id of a scene, and logs each bad one once."""
        return Frame(
            tuple(map(self._draw_mesh, scene.draws)),
            self._use(Kind.SKY, scene.sky),
            tuple(self._use(Kind.SOUND, each) for each in scene.sounds),
            tuple(self._use(Kind.IMAGE, each) for each in scene.images if Kind.IMAGE in self.tables),
        )

    def _new_table(self, kind: Kind, capacity: int) -> SlotTable:
        if kind is Kind.SHADER:
            return ShaderTable(kind, capacity)
        return SlotTable(kind, capacity, self._dialect.builtins if kind is Kind.MESH else ())

    def _run(self, commands: Sequence[Command]) -> list[Manifest]:
        manifests = []
        asked: set[str] = set()
        for command in commands:
            pack = command.pack
            if not isinstance(command, Load):
                self._unload(pack)
                continue
            if pack in self.manifests:
                self._ignore("already-loaded", pack, "is already loaded; ignoring the Load")
            elif pack in asked and self._dialect.one_load_a_step:
                self._ignore("second-load", pack, "has a second Load in one step; ignoring the Load")
            else:
                manifests.append(self._load(command))
            asked.add(pack)
        for table in self.tables.values():
            table.end_step()
        if self._view:
            self.frame = self.draw(self._view(self.model) or Scene())
        return manifests

    def _load(self, command: Load) -> Manifest:
        pack, names, settled, tables = command.pack, command.assets, self._settled, self.tables
        admission = self._recall(
            pack, names, lambda: self._admit(pack, names), lambda known: known.holds(tables, settled)
        )
        # No Python for each name from here on: a replay may place ten thousand.
        ids = {kind: tables[kind].take_all(arrivals) for kind, arrivals in admission.by_kind.items()}
        placement = RunAdmission(
            admission, ids, self._next_clip, tuple(map(settled.__getitem__, admission.known))
        )
        settled.update(dict.fromkeys(admission.new, placement))
        self._next_clip += admission.clips
        self._held[pack] = admission.held
        self._uncounted.append(admission.held)
        self.memory += admission.memory
        self._count_textures(admission.textures, 1)
        manifest = (
            Manifest(pack, placement.entries()) if self._memo is None else LazyManifest(pack, placement)
        )
        self.manifests[pack] = manifest
        self._announce()
        if self._loaded:
            self.model = self._loaded(self.model, pack, manifest)
        return manifest

    def _admit(self, pack: str, names: Sequence[str]) -> Admission:
        """Logs and announces each name that is new, and takes no slot yet."""
        admission = Admission(tuple(names))
        for name in dict.fromkeys(names):
            if placement := self._settled.get(name):
                admission.known.append(name)
                if isinstance(placement.admission.new[name], Arrival):
                    admission.held[name] = None
            elif (asset := self._listed.get(name)) is None:
                admission.new[name] = self._missing(pack, name)
            elif len(admission.by_kind.setdefault(asset.kind, [])) >= self.tables[asset.kind].room:
                admission.no_room[name] = self._full(pack, asset, self.tables[asset.kind])
            elif (verdict := self._read(pack, asset)).reason is None:
                admission.add(name, asset.kind, verdict)
            else:
                admission.new[name] = Entry(name, failure="failed", reason=verdict.reason)
        return admission

    def _read(self, pack: str, asset: Asset) -> Verdict:
        name = asset.name
        verdict = self._verdict_of(name) or _UNJUDGED
        self._outcomes.append(PendingEvent(asset.path, verdict.reason))
        if verdict.reason is not None:
            self._log_zero("failed", pack, name, f"{self._dialect.bad_file} {verdict.reason}")
            return verdict
        for note in verdict.notes:
            self.log.append(LogLine(f"{self.root}{asset.path} loaded, but {note}", "note", pack, name))
        return verdict

    def _count_textures(self, textures: Iterable[tuple[str, int]], change: int) -> None:
        """As their holders come (1) or go (-1). A shared texture counts only with its first and last."""
        for texture, size in textures:
            before = self._texture_holds.get(texture, 0)
            self._texture_holds[texture] = before + change
            if not (before and before + change):
                self.memory += change * size

    def _missing(self, pack: str, name: str) -> Entry:
        kind = self._dialect.kind_of_name(name)
        where = f"not in {self.root}{FOLDERS[kind]}"
        self._log_zero("missing", pack, name, f"which is {where}")
        entry = Entry(name, failure="missing", reason=f"it is {where}")
        self._outcomes.append(PendingEvent(path_of_name(name, kind), entry.reason))
        return entry

    def _full(self, pack: str, asset: Asset, table: SlotTable) -> Entry:
        reason = table.full_reason
        if asset.name not in self._logged:
            self._logged.add(asset.name)
            self._log_zero("full", pack, asset.name, f"but {reason}")
            self._outcomes.append(PendingEvent(asset.path, reason))
        return Entry(asset.name, failure="full", reason=reason)

    def _unload(self, pack: str) -> None:
        if self.manifests.pop(pack, None) is None:
            self._ignore("not-loaded", pack, "is not loaded; ignoring the Unload")
            return
        holds = self._holds
        holds.update(chain.from_iterable(self._uncounted))
        self._uncounted.clear()
        for name in self._held.pop(pack):
            holds[name] -= 1
            if not holds[name]:
                placement = self._settled.pop(name)
                arrival = cast(Arrival, placement.admission.new[name])
                self.memory -= unshared_memory(arrival.verdict)
                self._count_textures(arrival.verdict.shared_textures.items(), -1)
                self.tables[arrival.kind].release(placement.ids[arrival.kind][arrival.at], name)

    def _draw_mesh(self, draw: Draw) -> Drawn:
        mesh = self._use(Kind.MESH, draw.mesh, draw.id) or self._dialect.builtins[0]
        clip = next(
            (clip.name for clip in self._settled[mesh].entry(mesh).clips if clip.id == draw.clip), None
        )
        if draw.clip and clip is None and mesh != self._dialect.builtins[0]:
            text = f"clip id {draw.clip} is not a Clip of mesh {quoted(mesh)}; drawing the bind pose"
            self._log_once(("clip", draw.clip), LogLine(text, "bad-clip-id", name=mesh))
        return Drawn(mesh, clip)

    def _use(self, kind: Kind, asset_id: int, draw_id: int = 0) -> str | None:
        meaning = self.explain(kind, asset_id, draw_id)
        if meaning.line:
            self._log_once((kind, asset_id), LogLine(meaning.line, f"{meaning.state}-id", name=meaning.was))
        return meaning.name

    def _log_zero(self, code: str, pack: str, name: str, why: str) -> None:
        text = f"pack {quoted(pack)} names {quoted(name)}, {why}; its id is 0"
        self.log.append(LogLine(text, code, pack, name))

    def _ignore(self, code: str, pack: str, why: str) -> None:
        self._log_once((code, pack), LogLine(f"pack {quoted(pack)} {why}", code, pack))

    def _log_once(self, key: Hashable, line: LogLine) -> None:
        if key not in self._logged:
            self._logged.add(key)
            self.log.append(line)
