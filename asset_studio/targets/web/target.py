"""The `web` target. A file's extension picks the loader that a game would call for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar
from urllib.parse import quote

from asset_studio.core.assets import Assets
from asset_studio.core.audio import decode_audio
from asset_studio.core.errors import Advice, AssetError, naming
from asset_studio.core.file_signatures import explain_signature
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.model import Model
from asset_studio.core.images import decode_image
from asset_studio.core.look import Look, ToneMap
from asset_studio.core.sky import face_paths
from asset_studio.core.sources import Source, is_url
from asset_studio.targets.bookkeeping import is_bookkeeping
from asset_studio.targets.findings import unchecked
from asset_studio.targets.hosting import BaseHost
from asset_studio.targets.intake import Intake
from asset_studio.targets.looks.report import Cause
from asset_studio.targets.loop_click import loop_advice
from asset_studio.targets.memory import sound_memory
from asset_studio.targets.steps import PastedLine, VerdictOf
from asset_studio.targets.target import EngineView
from asset_studio.targets.traits import Traits, Wording
from asset_studio.targets.verdict import Asset, Kind, Scan, Verdict
from asset_studio.targets.web.host import WebHost
from asset_studio.targets.web.model import load_model
from asset_studio.targets.web.remedies import advise, load_failed
from asset_studio.targets.web.urls import WebNaming, asset_at, case_advice, url_advice
from asset_studio.targets.web.words import WebReason

_BY_KIND = {Kind.MESH: WebReason.BAD_MODEL, Kind.IMAGE: WebReason.BAD_IMAGE, Kind.SOUND: WebReason.BAD_AUDIO}
_BY_CODE = {"needs-decoder": WebReason.NEEDS_DECODER, "missing": WebReason.MISSING_BUFFER}
_LOOK_FINDINGS: dict[str, tuple[Cause, ...]] = {
    "specular-glossiness": (Cause.SPECULAR_GLOSSINESS,),
    "drawn-though-hidden": (Cause.HIDDEN,),
    "material-extension": (),
    "variants": (),
}
TRAITS = Traits(
    intake=Intake(has_lossy_forms=True), renames_nodes=True, has_moments=True, look_findings=_LOOK_FINDINGS
)


@dataclass(frozen=True, slots=True)
class WebTarget:
    """Answers for a three.js game that fetches its files by path."""

    name: str
    base_url: str | None = None
    """Where the root is served. Without one, a URL starts with the root as it was given."""
    traits: Traits = TRAITS
    has_ids: ClassVar[bool] = False
    look: ClassVar[Look] = Look(ToneMap.NONE)  # three.js's default
    naming: ClassVar[WebNaming] = WebNaming(in_urls=True)
    wording: ClassVar[Wording] = Wording()

    def scan(self, assets: Assets) -> Scan:
        try:
            assets.source.entries("")
            paths = sorted(path for path in assets.source.walk() if not is_bookkeeping(path))
        except AssetError as error:
            unlistable = error.code == "unlistable"
            return Scan((), advice=(advise("unlistable", "A server does not list its files"),) * unlistable)
        return Scan(tuple(map(asset_at, paths)))

    def why_ignored(self, path: str) -> Advice | None:
        return None

    def judge(self, assets: Assets, asset: Asset) -> Verdict:
        if asset.kind is Kind.SKY:
            return self._judge_faces(assets, asset.path)
        try:
            verdict = _judge(_read(assets, asset.path), asset.kind, asset.path, assets.source, self.traits)
        except AssetError as error:
            return _unreadable(error)
        advice = (*verdict.advice, *url_advice(asset.path), *case_advice(assets.source, verdict.side_files))
        return replace(verdict, advice=advice)

    def judge_bytes(self, data: bytes, kind: Kind, path: str) -> Verdict:
        return _judge(data, kind, path, None, self.traits)

    def engine_view(self, assets: Assets, asset: Asset) -> EngineView:
        try:
            with naming(asset.path):
                data = _read(assets, asset.path)
                loaded = load_model(
                    Document.parse(data, asset.path, assets.source), data, self.traits.decoders
                )
        except AssetError:
            return EngineView(None, self.judge(assets, replace(asset, kind=Kind.MESH)).reason)
        return EngineView(loaded.model, node_names=loaded.node_names)

    def builtin_meshes(self) -> Mapping[str, Model]:
        return {}

    def host(
        self,
        listed: Mapping[str, Asset],
        verdict_of: VerdictOf,
        root: str,
        capacity: Mapping[str, int],
        after_load: Callable[[], object],
    ) -> BaseHost:
        if self.base_url is not None:
            root = self.base_url and f"{self.base_url.removesuffix('/')}/"
        return WebHost(listed, verdict_of, root=root)

    def read_log(self, text: str) -> list[PastedLine]:
        return []  # the engine has no log

    def _judge_faces(self, assets: Assets, folder: str) -> Verdict:
        """The engine has no skies, so a game loads one as six images."""
        paths = face_paths(folder)
        faces = [self.judge(assets, asset_at(path)) for path in paths]
        whole = replace(faces[0], memory=sum(face.memory for face in faces))
        return replace(next((face for face in faces if not face.loads), whole), side_files=paths)


def _read(assets: Assets, path: str) -> bytes:
    """`path` is a file's name, so a server must be asked for it in escaped form."""
    return assets.load(quote(path, errors="replace") if is_url(assets.root) else path)


def _unreadable(error: AssetError) -> Verdict:
    if error.code == "too-large":
        return unchecked(error)
    if error.code == "missing":
        return load_failed(WebReason.MISSING)
    return load_failed(WebReason.UNREADABLE, error.cause)


def _judge(data: bytes, kind: Kind, path: str, source: Source | None, traits: Traits) -> Verdict:
    side_files: tuple[str, ...] = ()
    try:
        with naming(path):
            if kind is Kind.MESH:
                document = Document.parse(data, path, source)
                side_files = document.side_files
                verdict = load_model(document, data, traits.decoders).verdict()
            else:
                verdict = _judge_plain(data, kind, path)
    except AssetError as error:
        if error.code == "too-large":
            verdict = unchecked(error)
        else:
            verdict = load_failed(_BY_CODE.get(error.code) or _BY_KIND[kind], error.cause, data, path)
    return replace(verdict, side_files=side_files)


def _judge_plain(data: bytes, kind: Kind, path: str) -> Verdict:
    if kind is Kind.IMAGE:
        image = decode_image(data)
        return Verdict(size=(image.width, image.height), memory=image.pixels.nbytes)
    if kind is Kind.SOUND:
        audio = decode_audio(data)
        if not len(audio.samples):
            raise AssetError("bad-sound", "it holds no audio")
        memory = sound_memory(audio.duration, audio.channels)
        return Verdict(duration=audio.duration, memory=memory, advice=loop_advice(data, audio))
    # The generic loader takes any bytes, even these, which are never what the game meant.
    found = explain_signature(data, path)
    stand_in = found and found.code in ("lfs-pointer", "macos-companion")
    return Verdict(advice=(found,) if found and stand_in else (), memory=len(data))
