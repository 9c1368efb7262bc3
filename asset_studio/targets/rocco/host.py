"""The rocco host: packs in, ids and log lines out."""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import filterfalse, repeat
from typing import Any

from msgspec import structs

from asset_studio.core.assets import Assets
from asset_studio.targets.hosting import BaseHost
from asset_studio.targets.ids import Meaning
from asset_studio.targets.memory import unshared_memory
from asset_studio.targets.registry import get_target
from asset_studio.targets.rocco.admission import Admission, EntryColumns
from asset_studio.targets.rocco.capacity import Capacity, check_capacity
from asset_studio.targets.rocco.dialects import FOLDERS, dialect_of, path_of_name
from asset_studio.targets.rocco.drawing import Draw, Drawn, Frame, Scene, meaning_of
from asset_studio.targets.rocco.location import find_assets
from asset_studio.targets.rocco.slots import ShaderTable, SlotTable
from asset_studio.targets.rocco.words import quoted
from asset_studio.targets.steps import (
    ClipEntry,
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
        self._settled = {name: Entry(name, slot) for slot, name in enumerate(dialect.builtins)}
        self._holds: Counter[str] = Counter()
        self._loaded_verdicts: dict[str, Verdict] = {}
        self._uncounted: list[Admission] = []
        """Those that are not in the two above yet, which only an Unload needs."""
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
        return self._settled.get(name)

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
        pack, names, settled = command.pack, command.assets, self._settled
        new = tuple(filterfalse(settled.__contains__, names))
        admission = self._recall(
            pack, (names, new), lambda: self._admit(pack, names, new), lambda known: known.fits(self.tables)
        )
        self._give_ids(admission)
        self._held[pack] = admission.held
        self._uncounted.append(admission)
        self.memory += admission.memory
        self._count_textures(admission.textures, 1)
        entries = tuple(map(settled.__getitem__, names))
        for name in admission.no_room:  # a later Load may find room
            del settled[name]
        manifest = self.manifests[pack] = Manifest(pack, entries)
        self._announce()
        if self._loaded:
            self.model = self._loaded(self.model, pack, manifest)
        return manifest

    def _admit(self, pack: str, names: Sequence[str], new: Sequence[str]) -> Admission:
        """Logs and announces each of the `new` names, and takes no slot yet."""
        admission, settled = Admission(), self._settled
        for name in dict.fromkeys(new):
            if (asset := self._listed.get(name)) is None:
                admission.failed[name] = self._missing(pack, name)
                continue
            table = self.tables[asset.kind]
            if asset.kind not in admission.columns:
                admission.columns[asset.kind] = EntryColumns()
            if len(admission.columns[asset.kind].names) >= table.room:
                admission.no_room[name] = self._full(pack, asset, table)
                continue
            verdict = self._verdict_of(name) or _UNJUDGED
            self._outcomes.append(PendingEvent(asset.path, verdict.reason))
            if verdict.reason is not None:
                self._log_zero("failed", pack, name, f"{self._dialect.bad_file} {verdict.reason}")
                admission.failed[name] = Entry(name, failure="failed", reason=verdict.reason)
                continue
            for note in verdict.notes:
                self.log.append(LogLine(f"{self.root}{asset.path} loaded, but {note}", "note", pack, name))
            admission.add(name, asset.kind, verdict)
        admission.held = {
            name: None
            for name in names
            if name in admission.loading
            or (name in settled and not settled[name].failure and name not in self._dialect.builtins)
        }
        return admission

    def _give_ids(self, admission: Admission) -> None:
        """A table at a time, with no Python for each name: a replay may give ten thousand."""
        settled = self._settled
        settled.update(admission.failed)
        settled.update(admission.no_room)
        for kind, columns in admission.columns.items():
            names = columns.names
            ids = self.tables[kind].take_all(names)
            entries = map(Entry, names, ids, repeat(()), columns.durations, columns.sizes)
            settled.update(zip(names, entries, strict=True))
        for name in admission.animated:
            clips = admission.loading[name].clips
            numbered = [
                ClipEntry(clip.name, at, clip.duration) for at, clip in enumerate(clips, self._next_clip)
            ]
            settled[name] = structs.replace(settled[name], clips=tuple(numbered))
            self._next_clip += len(clips)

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
        for admission in self._uncounted:
            holds.update(admission.held.keys())
            self._loaded_verdicts |= admission.loading
        self._uncounted.clear()
        for name in self._held.pop(pack):
            holds[name] -= 1
            if not holds[name]:
                verdict = self._loaded_verdicts.pop(name)
                self.memory -= unshared_memory(verdict)
                self._count_textures(verdict.shared_textures.items(), -1)
                self.tables[self._listed[name].kind].release(self._settled.pop(name).id, name)

    def _draw_mesh(self, draw: Draw) -> Drawn:
        mesh = self._use(Kind.MESH, draw.mesh, draw.id) or self._dialect.builtins[0]
        clip = next((clip.name for clip in self._settled[mesh].clips if clip.id == draw.clip), None)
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
