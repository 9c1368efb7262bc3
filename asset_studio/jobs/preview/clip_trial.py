"""Fits the clips of a file to a hero, to be played before they are added. It belongs in a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from asset_studio.core.errors import AssetError, naming
from asset_studio.core.gltf.build import build_model
from asset_studio.core.gltf.clip import Clip, opening_clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.text import as_sentence
from asset_studio.jobs.step_files import locate, taken_in
from asset_studio.repair.clips.patterns import matches
from asset_studio.repair.retarget.clip_names import clip_names
from asset_studio.repair.retarget.joint_map import JointMap, RigMatch
from asset_studio.repair.step_files import read_step_file
from asset_studio.repair.step_values.clip_file import ClipFile
from asset_studio.repair.work import guarded

IS_PROP = "is-prop"
"""The code of the error for a file with a mesh, and neither clips nor a skeleton."""


@dataclass(frozen=True, slots=True)
class FittedClips:
    """The clips of one file, and those of them that are ready to play on a hero."""

    names: tuple[str, ...]
    recorded_as: str
    """The path by which a recipe would name the file."""
    has_mesh: bool
    joint_map: JointMap | None = None
    """None with no hero."""
    clips: Mapping[str, Clip] = field(default_factory=dict)
    failures: Mapping[str, str] = field(default_factory=dict)
    """By name: a sentence on why it cannot be fitted."""
    is_steps_map: bool = False
    """Whether `joint_map` is the one that the step will make, and not that of the hero after its repairs."""

    @property
    def matches(self) -> bool:
        return self.joint_map is not None and self.joint_map.match is not RigMatch.NONE

    @property
    def is_whole(self) -> bool:
        return not self.matches or len(self.clips) + len(self.failures) == len(self.names)


def fit_clips(
    game: Path, value: ClipFile, hero: Model | None, first: str | None = None, given: Model | None = None
) -> FittedClips:
    """All of them, or with `first` only one: that of this name, or else the best to open on.

    They play on `hero`. `given` is that model as the step gets it, with the joints that repairs then drop.
    """
    from asset_studio.repair.retarget.retargeter import Retargeter

    with naming(value.file), guarded(value.file):
        source = build_model(read_step_file(*locate(game, value.file))[0])
        if not source.animations:
            code = IS_PROP if source.parts and not source.joints else "no-clips"
            raise AssetError(code, "it holds no clips", "Choose a glTF or FBX file with animation in it.")
        names = clip_names(source, value.file)
        is_loose = Path(value.file).is_absolute()
        recorded_as = taken_in(game, Path(value.file))[0] if is_loose else value.file
        fitted = FittedClips(tuple(names), recorded_as, bool(source.parts))
        if hero is None:
            return fitted
        retargeter = Retargeter(hero, source, value.joints)
        mapper = Retargeter(given, source, value.joints) if given else retargeter
        fitted = replace(fitted, joint_map=mapper.joint_map, is_steps_map=given is not None)
        clips, failures = {}, {}
        for name in (names if first is None else [_first(names, value, first)]) if fitted.matches else ():
            try:
                clips[name] = retargeter.clip(names.index(name), name)
            except AssetError as error:
                failures[name] = as_sentence(error.cause)
    return replace(fitted, clips=clips, failures=failures)


def _first(names: list[str], value: ClipFile, wanted: str) -> str:
    taken = [name for name in names if any(matches(pattern, name) for pattern in value.clips)]
    opening = opening_clip([Clip(0, name, ()) for name in taken or names])
    return wanted if wanted in names or opening is None else opening.name
