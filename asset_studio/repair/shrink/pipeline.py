"""Makes one asset smaller, judges the result, and takes back what is worse or no smaller."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from asset_studio.core.appearance import Appearance
from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.container import MAGIC
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.material import decoding_once
from asset_studio.core.sky import face_paths
from asset_studio.core.text import listing
from asset_studio.repair.movement import measure
from asset_studio.repair.outcome import Remark
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.shrink.mesh import Losses, SmallerMesh, StoredMesh, attempt, outside_buffers
from asset_studio.repair.shrink.png import smaller_png
from asset_studio.repair.shrink.result import Shrunk
from asset_studio.repair.shrink.textures import PictureCoder
from asset_studio.repair.work import guarded
from asset_studio.targets.findings import findings
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Verdict

MOST_LOOK = {False: 0.001, True: 0.01}
"""The share of a mesh that may look different, after safe changes and after lossy ones."""
MOST_MOVEMENT = {False: 0.0002, True: 0.005}
"""The share of its size by which a vertex may move."""

_ATTEMPTS = {
    Losses(geometry=True, pictures=True): "Quantising with WebP",
    Losses(geometry=True): "Quantising",
    Losses(pictures=True): "WebP",
    Losses(): "Storing it anew",
}


def shrink(
    assets: Assets,
    asset: Asset,
    target: Target,
    lossy: bool = False,
    shared: Collection[str] = (),
    verdict: Verdict | None = None,
) -> Shrunk:
    """`shared` are the side files that anything else names too, which stay as they are.

    Give the asset's `verdict` if it is at hand, which spares judging it again.
    It never raises for a bad file, and may run in a worker process.
    """
    shrinker = _Shrinker(assets, asset, target, verdict)
    try:
        with guarded(asset.path), decoding_once():
            if asset.kind is Kind.MESH:
                return shrinker.mesh(lossy and target.traits.intake.has_lossy_forms, shared)
            if asset.kind in (Kind.IMAGE, Kind.SKY):
                return shrinker.pictures(face_paths(asset.path) if asset.kind is Kind.SKY else (asset.path,))
    except AssetError as error:
        return Shrunk(taken_back=(Remark(error.code, f"It is left as it is: {error.cause}."),))
    return Shrunk()


class _Shrinker:
    """Tries the smaller forms of one asset, and holds each against the asset as it is."""

    def __init__(self, assets: Assets, asset: Asset, target: Target, verdict: Verdict | None) -> None:
        self._source = OverlaySource(assets.source, {})  # reads each file once
        self._asset, self._target, self._verdict = asset, target, verdict

    def pictures(self, paths: Iterable[str]) -> Shrunk:
        """Each keeps its very pixels."""
        files = {}
        for path in paths:
            data = self._source.read(path)
            if not self._target.traits.png_fault(data) and len(smaller := smaller_png(data)) < len(data):
                files[path] = smaller
        if files:
            self._require_no_worse(self._target.judge(self._with(files), self._asset))
        return Shrunk(files, (Remark("pack-png", "Compressed its pixels better."),) * bool(files))

    def mesh(self, lossy: bool, shared: Collection[str]) -> Shrunk:
        traits, document = self._target.traits, self._document()
        view = self._target.engine_view(Assets(self._source), self._asset)
        if view.reason is not None or view.model is None:
            raise AssetError("does-not-load", f"the engine does not load it ({view.reason})")
        own = set() if traits.intake.view_is_whole else set(document.side_files) - set(shared)
        buffers = outside_buffers(document)
        if buffers and (buffers[0] not in own or _stored_buffers(document) > 1):
            why = f"Its mesh data is left as it is: {listing(buffers)} is shared, or is not its only buffer."
            pictures = Shrunk()
            with suppress(AssetError):
                pictures = self.pictures(sorted(own - set(buffers)))
            return replace(pictures, taken_back=(Remark("shared-buffer", why),))
        is_binary = self._source.read(self._asset.path).startswith(MAGIC)
        mesh = StoredMesh(is_binary, traits, view, view.model, own, PictureCoder(view.model))
        appearance = Appearance(view.model)
        taken_back: list[Remark] = []
        tried: set[Losses] = set()
        for losses in _ATTEMPTS if lossy else (Losses(),):
            if losses in tried:
                continue
            try:
                with guarded(self._asset.path):
                    made = attempt(mesh, self._document() if tried else document, losses)
                    if (losses := made.made) not in tried:
                        return replace(self._judged(mesh, appearance, made), taken_back=tuple(taken_back))
            except AssetError as error:
                taken_back = [each for each in taken_back if each.code != "no-smaller"]  # once is enough
                taken_back.append(Remark(error.code, f"{_ATTEMPTS[losses]} was taken back: {error.cause}."))
            tried.add(losses)
        return Shrunk(taken_back=tuple(taken_back))

    def _document(self) -> Document:
        return Document.parse(self._source.read(self._asset.path), self._asset.path, self._source)

    def _with(self, files: Mapping[str, bytes]) -> Assets:
        return Assets(OverlaySource(self._source, files))

    def _judged(self, mesh: StoredMesh, appearance: Appearance, made: SmallerMesh) -> Shrunk:
        """Raises `AssetError` with the reason not to keep it."""
        if sum(len(data) - len(self._source.read(path)) for path, data in made.files.items()) >= 0:
            raise AssetError("no-smaller", "it would be no smaller")
        after, lossy = self._with(made.files), made.made != Losses()
        self._require_no_worse(self._target.judge(after, self._asset))
        if (model := self._target.engine_view(after, self._asset).model) is None:
            raise AssetError("does-not-load", "the engine would not draw it")
        movement = measure(mesh.model, model, made.vertex_map)
        if not movement.share <= MOST_MOVEMENT[lossy]:
            raise AssetError(
                "moves-too-far", f"a vertex would move by {movement.share:.2%} of the model's size"
            )
        if not (look := appearance.difference(model)) <= MOST_LOOK[lossy]:
            raise AssetError("looks-different", f"{look:.1%} of it would look different")
        return Shrunk(made.files, made.changes, look=look, movement=movement, lossy=lossy)

    def _require_no_worse(self, after: Verdict) -> None:
        if not after.loads:
            raise AssetError("does-not-load", f"the engine would not load it ({after.reason})")
        before = self._verdict = self._verdict or self._target.judge(Assets(self._source), self._asset)
        if _as_known(after) != _as_known(before):
            raise AssetError("other-names", "its nodes, its clips or its size would change")
        known = {each.code for each in findings(before)}
        if new := [each.message for each in findings(after) if each.code not in known]:
            raise AssetError("new-finding", f"it would have a new finding ({new[0].removesuffix('.')})")


def _stored_buffers(document: Document) -> int:
    return sum(bool(each.uri) for each in document.gltf.buffers) + bool(document.binary)


def _as_known(verdict: Verdict) -> object:
    """What a Manifest tells of an asset, and what a game can ask it for."""
    return verdict.clips, verdict.duration, verdict.size, verdict.node_names
