"""What an asset holds when a step gets it, for the lists that the step's value is picked from.

These functions decode, so they belong in a worker.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.model import Model
from asset_studio.core.sources import MemorySource
from asset_studio.formats.load import load_audio, load_model
from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.importing.conversion import convert
from asset_studio.jobs.making import BuildJob, starting_point, step_files
from asset_studio.jobs.preview.previews import SoundPreview
from asset_studio.jobs.preview.waveform import Waveform
from asset_studio.jobs.step_files import with_step_files
from asset_studio.repair.placement import own_bounds, scale_factor
from asset_studio.repair.planner import Planner
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

_FLAT = 1e-6  # of the longest side
_NEED_NO_MODEL = frozenset(("scale", "height", "keep-variant", "settle-glass"))
_TO_READ_IT = frozenset(("pack-glb", "embed-textures", "set-suffix"))
"""No other repair is made: a bake would take long, and leave no glass to choose for."""


@dataclass(frozen=True, slots=True)
class StepInput:
    """The names and figures of an asset after some steps."""

    variants: tuple[str, ...] = ()
    glass: tuple[str, ...] = ()
    height: float = 0.0
    """In metres, at `scale=1`. It is 0 for a flat model."""
    factor: float = 1.0
    """The scale that it has already."""
    sound: SoundPreview | None = None
    model: Model | None = field(default=None, compare=False, repr=False)
    """The whole mesh, for all steps but those that need only the above."""
    game: Path = Path()
    """What the files that steps name are named from."""

    @property
    def duration(self) -> float:
        return self.sound.waveform.audio.duration if self.sound else 0.0


def recipe_input(job: BuildJob, earlier: Sequence[RecipeStep], code: str) -> StepInput:
    """For a step `code`. `earlier` are the steps before it, short of those that are locked."""
    request = step_files(job, Request(steps=tuple(earlier))).request
    return _after(*starting_point(job), job.target, request, code)


def import_input(
    conversion: Conversion, target: Target, earlier: Sequence[RecipeStep], code: str
) -> StepInput:
    request = with_step_files(replace(conversion.request, steps=tuple(earlier))).request
    alone = replace(conversion.candidate, copies=())
    converted = convert(replace(conversion, candidate=alone, steps=(), only=_TO_READ_IT), target)
    for tail, data in converted.files.items():
        asset = Asset("new", conversion.kind, f"new{tail}")
        return _after(Assets(MemorySource({asset.path: data})), asset, target, request, code)
    verdict = converted.outcome.after
    raise AssetError(verdict.code, verdict.reason or "it cannot be read", verdict.remedy)


def present_factors(assets: Assets, paths: Sequence[str]) -> dict[str, float]:
    """The scale that each mesh has on the disk. One that does not read has none."""
    factors = {}
    for path in paths:
        try:
            factors[path] = scale_factor(load_model(assets, path)[0])
        except AssetError:
            factors[path] = 1.0
    return factors


def _after(assets: Assets, asset: Asset, target: Target, request: Request, code: str) -> StepInput:
    if request.steps:
        planner = Planner(assets, target, replace(request, lossy=False, only=_TO_READ_IT))
        end = planner.finish(planner.start(asset))
        assets, asset = planner.root(end.files), end.asset
    return replace(_read(assets, asset.path, asset.kind, code), game=request.game.folder or Path())


def _read(assets: Assets, path: str, kind: Kind, code: str) -> StepInput:
    if kind is Kind.SOUND:
        return StepInput(sound=SoundPreview(Waveform(load_audio(assets, path)[0])))
    if kind is not Kind.MESH:
        return StepInput()
    model = load_model(assets, path)[0]
    glass: tuple[str, ...] = ()
    if code == "settle-glass":  # it decodes the textures
        from asset_studio.repair.surface.glass import glass_names

        glass = glass_names(model)
    bounds, factor = own_bounds(model), scale_factor(model)
    size = (0.0, 0.0, 0.0) if bounds is None else (bounds[1] - bounds[0]).tolist()
    return StepInput(
        tuple(model.variants),
        glass,
        size[1] / factor if size[1] > _FLAT * max(size) else 0.0,
        factor,
        model=None if code in _NEED_NO_MODEL else model,
    )
