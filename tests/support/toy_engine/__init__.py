"""A third engine, whole in one folder. It loads `things/NAME.glb` as "thing:NAME", if it is small."""

import posixpath
from dataclasses import dataclass

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.look import Look
from asset_studio.targets.findings import refused
from asset_studio.targets.hosting import BaseHost
from asset_studio.targets.naming import Naming
from asset_studio.targets.steps import Entry, Load, LogLine, Manifest
from asset_studio.targets.target import EngineView
from asset_studio.targets.traits import Traits, Wording
from asset_studio.targets.verdict import Asset, Kind, Scan, Verdict

MOST_TRIANGLES = 1
REMEDIES = {"too-detailed": "Make it plainer.", "no-thing": "Export it as .glb."}


class ToyNaming(Naming):
    def kind_of(self, name):
        return Kind.MESH

    def name_at(self, kind, base, suffix):
        return f"thing:{posixpath.basename(base)}"

    def why_unloadable(self, kind):
        return None if kind is Kind.MESH else AssetError("no-thing", "the toy loads only models")


class ToyHost(BaseHost):
    def _run(self, commands):
        loaded = []
        for command in commands:
            if isinstance(command, Load):
                entries = tuple(self._entry(command.pack, name) for name in command.assets)
                self.manifests[command.pack] = Manifest(command.pack, entries)
                loaded.append(self.manifests[command.pack])
            else:
                self.manifests.pop(command.pack, None)
        return loaded

    def _entry(self, pack, name):
        known = name in self._listed
        reason = (self._verdict_of(name) or Verdict()).reason if known else "there is no such thing"
        if reason is None:
            return Entry(name, url=f"toy://{name}")
        failure = "failed" if known else "missing"
        self.log.append(LogLine(f"{name} falls over: {reason}", failure, pack, name))
        return Entry(name, failure=failure, reason=reason)


@dataclass(frozen=True)
class ToyTarget:
    name: str
    has_ids = False
    look = Look()
    naming = ToyNaming(folders={Kind.MESH: "things"}, prefixes=("thing:",), listed_only=True)
    traits = Traits()
    wording = Wording("falls over", "fall over", "falls over", "fallen")

    def scan(self, assets):
        found = {path: self.why_ignored(path) for path in sorted(assets.source.walk())}
        things = [path for path, why in found.items() if not why]
        listed = (Asset(self.naming.name_at(Kind.MESH, path[:-4], ""), Kind.MESH, path) for path in things)
        ignored = (Asset(path, Kind.FILE, path, why) for path, why in found.items() if why)
        return Scan(tuple(listed), tuple(ignored))

    def why_ignored(self, path):
        is_thing = posixpath.dirname(path) == "things" and path.endswith(".glb")
        return None if is_thing else Advice.of("not-an-asset", "It is no thing", "Put a .glb in things/.")

    def judge(self, assets, asset):
        try:
            return self.judge_bytes(assets.load(asset.path), asset.kind, asset.path)
        except AssetError as error:
            return refused("no-thing", error.cause, REMEDIES)

    def judge_bytes(self, data, kind, path):
        try:
            model = decode_model(data)
        except AssetError as error:
            return refused("no-thing", error.cause, REMEDIES)
        if model.triangles > MOST_TRIANGLES:
            return refused("too-detailed", "it has too many triangles", REMEDIES)
        return Verdict(vertices=model.vertices, triangles=model.triangles)

    def engine_view(self, assets, asset):
        reason = self.judge(assets, asset).reason
        return EngineView(None if reason else assets.load_model(asset.path), reason)

    def builtin_meshes(self):
        return {}

    def host(self, listed, verdict_of, root, capacity, after_load):
        return ToyHost(listed, verdict_of, root)

    def read_log(self, text):
        return []
