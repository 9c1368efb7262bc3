"""Some files' clips, playing on the previewed model while the user chooses among them."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.model import Model
from asset_studio.jobs.preview.clip_trial import IS_PROP, FittedClips, fit_clips
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.repair.clips.patterns import matches, step_name
from asset_studio.repair.request import RecipeStep, place_for
from asset_studio.repair.retarget.clip_names import free_names
from asset_studio.repair.retarget.joint_map import JointMap
from asset_studio.repair.step_values.clip_file import ClipFile
from asset_studio.ui.clip_roster import ADD, without_edits_of
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.steps.changes import fault
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.preview.step_input import StepInput


@dataclass(eq=False)
class TriedFile:
    """One file of a trial, with what the user chose of it."""

    value: ClipFile
    """As it was opened, but for the corrections, which are the present ones."""
    step: RecipeStep | None = None
    """The hero's step that it changes, if it has one for this file."""
    fitted: FittedClips | None = None
    is_current: bool = False
    """Whether `fitted` is for the hero on show, with the present corrections."""
    error: AssetError | None = None
    unticked: set[str] = field(default_factory=set)
    joint_map: JointMap | None = None
    """As the step will pair them. None until that is known."""

    @property
    def title(self) -> str:
        return posixpath.basename(self.value.file.replace("\\", "/"))

    @property
    def names(self) -> tuple[str, ...]:
        return self.fitted.names if self.fitted and not self.error else ()

    @property
    def ticked(self) -> list[str]:
        return [name for name in self.names if name not in self.unticked and self.fits(name)]

    def fits(self, name: str) -> bool:
        """As far as is known."""
        return self.fitted is not None and self.fitted.matches and name not in self.fitted.failures

    def taken_by(self, patterns: Sequence[str]) -> list[str]:
        return [name for name in self.names if not patterns or any(matches(each, name) for each in patterns)]

    def new_step(self) -> RecipeStep | None:
        """Patterns stay while they give just what is ticked: they take in the next export's clips."""
        is_same = self.taken_by(self.value.clips) == self.ticked
        clips = self.value.clips if is_same else () if self.ticked == list(self.names) else tuple(self.ticked)
        return RecipeStep(ADD, str(replace(self.value, clips=clips))) if self.ticked else None


class ClipTrial(QObject):
    """Has workers fit the files' clips to the previewed model, the one that plays first. It writes nothing.

    It follows the selection, so that the same clips can be tried on one hero after another.
    """

    changed = Signal()

    def __init__(
        self, workspace: Workspace, controller: PreviewController, playback: Playback, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.files: list[TriedFile] = []
        self.hero: Model | None = None
        self.hero_name: str | None = None
        self.current: tuple[TriedFile, str] | None = None
        """The clip that plays, or will once it is ready."""
        self.labels: dict[tuple[TriedFile, str], str] = {}
        """What each clip is called on the hero."""
        self.may_be_prop = False
        self._workspace, self._controller, self._playback = workspace, controller, playback
        self._guests: dict[tuple[TriedFile, str], Clip] = {}
        self._starts = False
        self._given: Model | None = None
        """The hero as the step gets it. None until a worker has read it."""
        self._own_clips: list[str] = []
        """Those that it has by then."""
        controller.changed.connect(self._follow_hero)
        playback.state_changed.connect(self._follow_playback)
        workspace.steps.changed.connect(self._on_steps_changed)

    @property
    def is_fitting(self) -> bool:
        return self._due() is not None or (self.hero is not None and self._given is None)

    @property
    def importable(self) -> list[str]:
        """The files from outside the assets that may be characters themselves."""
        root = (self._workspace.project.location.assets_folder or Path()).absolute()
        paths = [
            each.value.file for each in self.files if each.error or (each.fitted and each.fitted.has_mesh)
        ]
        return [each for each in paths if Path(each).is_absolute() and not Path(each).is_relative_to(root)]

    def open(self, files: Iterable[TriedFile], may_be_prop: bool = False) -> None:
        """They join those that are being tried."""
        known = {each.value.file for each in self.files}
        if new := [each for each in files if each.value.file not in known]:
            self.may_be_prop = may_be_prop and not known and len(new) == 1
            self.files += new
            self.current, self._starts = (new[0], ""), True
            self.hero_name = self._workspace.steps.name
            self._follow_hero()

    def play(self, file: TriedFile, name: str) -> None:
        self.current, self._starts = (file, name), True
        self._play_current()
        self.changed.emit()

    def tick(self, clips: Iterable[tuple[TriedFile, str]], ticked: bool) -> None:
        for file, name in clips:
            file.unticked = file.unticked - {name} if ticked else file.unticked | {name}
        self._name_clips()
        self.changed.emit()

    def correct(self, file: TriedFile, joints: tuple[tuple[str, str], ...]) -> None:
        """For every file with the same rig, since a site such as Mixamo gives one file a clip."""
        for each in self.files:
            if _rig(each) == _rig(file):
                each.value, each.is_current = replace(each.value, joints=joints), False
        self._go_on()

    def add(self) -> None:
        """Makes the ticked clips steps of the hero's draft. They play on until its preview is made."""
        steps = list(self._workspace.steps.open)
        for file in (each for each in self.files if each.fitted and each.fitted.matches):
            new = file.new_step()
            if file.step in steps:
                row = steps.index(file.step)
                later = without_edits_of(steps[row + 1 :], self._taken_back(file))
                steps[row:] = [new, *later] if new else later
            elif new and new not in steps:
                row = place_for(steps, new)
                labels = [self.labels[file, name] for name in file.ticked]
                steps.insert(len(steps) if _drops_any(steps[row:], labels) else row, new)
        is_change = tuple(steps) != self._workspace.steps.open
        new_clips = {(each, name) for each in self.files if not each.step for name in each.ticked}
        kept = {key: clip for key, clip in self._guests.items() if key in new_clips and is_change}
        for key, clip in kept.items():
            clip.name = self.labels[key]
        self._workspace.steps.set(steps)
        self.close(kept)

    def close(self, kept: dict[tuple[TriedFile, str], Clip] | None = None) -> None:
        self._workspace.tasks.cancel(self)
        self.files, self.current, self.hero, self.labels, self._given = [], None, None, {}, None
        self._show(kept or {})
        self.changed.emit()

    def _taken_back(self, file: TriedFile) -> list[str]:
        """What the hero calls the clips that the file's step adds, and that are now unticked."""
        had = file.taken_by(file.value.clips)
        labels = zip(had, free_names(had, self._own_clips), strict=True)
        return [label for name, label in labels if name in file.unticked and self._given]

    def _on_steps_changed(self) -> None:
        if self.files:
            self._follow_hero()
        elif self._guests:
            self._show({})

    def _follow_hero(self) -> None:
        mesh, name = self._controller.mesh, self._workspace.steps.name
        hero = mesh.model if mesh and name and not mesh.error else None
        hero = hero if hero and hero.parts else None
        if not self.files:
            return
        is_other = name != self.hero_name or hero is not self.hero
        if name != self.hero_name:
            self.hero_name, self._starts = name, True
            for each in self.files:
                each.value, each.step, each.joint_map = replace(each.value, joints=()), None, None
        if hero is not self.hero:
            self.hero, self._starts = hero, self._starts or self._playback.playing
            self._show({})
            for each in self.files:
                each.is_current = False
        if is_other:
            self._given = None
        if is_other and hero:
            self._read_given(hero)
        self._go_on()

    def _read_given(self, hero: Model) -> None:
        self._given = None
        step = next((each.step for each in self.files if each.step), RecipeStep(ADD))
        self._workspace.steps.read_before(step, partial(self._take_given, hero), self)

    def _take_given(self, hero: Model, found: "StepInput | AssetError") -> None:
        if hero is self.hero:
            given = None if isinstance(found, AssetError) else found.model
            self._given = replace(given or hero, animations=())
            self._own_clips = [step_name(clip) for clip in (given or hero).animations]
            if all(each.is_current or each.error for each in self.files):  # else a first clip is on its way
                self._go_on()

    def _due(self) -> tuple[TriedFile, bool] | None:
        """The file to fit next, and whether all of it: one clip of each comes before the rest of any."""
        files = sorted(self.files, key=lambda each: not (self.current and each is self.current[0]))
        sound = [each for each in files if not each.error]
        firsts = [(each, False) for each in sound if not each.is_current]
        short = (
            each for each in sound if each.fitted and not (each.fitted.is_whole and each.fitted.is_steps_map)
        )
        rests = [(each, True) for each in short if self._given]
        return next(iter((*firsts, *rests)), None)

    def _go_on(self) -> None:
        self._workspace.tasks.cancel(self)
        if due := self._due():
            file, whole = due
            first = self.current[1] if self.current and self.current[0] is file else ""
            game = self._workspace.project.location.game or Path()
            hero = self.hero and replace(self.hero, animations=())
            fit = partial(fit_clips, game, file.value, hero, None if whole else first, self._given)
            self._workspace.decode(
                lambda run: run(fit, file.title),
                partial(self._take, file),
                partial(self._fail, file),
                key=self,
                time_limit=CONVERSION_TIME_LIMIT,
            )
        self.changed.emit()

    def _take(self, file: TriedFile, fitted: FittedClips) -> None:
        is_first, file.fitted, file.is_current = file.fitted is None, fitted, True
        self.may_be_prop = False
        if fitted.is_steps_map or fitted.joint_map is None:
            file.joint_map = fitted.joint_map
        if file.step is None and self._take_up_step(file, fitted):
            is_first = True
            if self.hero:
                self._read_given(self.hero)
        if is_first:
            file.unticked = set(file.names) - set(file.taken_by(file.value.clips))
        if fitted.clips and (self.current is None or not self.current[1]):
            self.current = file, next(iter(fitted.clips))
        ready = ((each, each.fitted.clips) for each in self.files if each.fitted and each.is_current)
        self._show({(each, name): clip for each, clips in ready for name, clip in clips.items()})
        self._go_on()

    def _take_up_step(self, file: TriedFile, fitted: FittedClips) -> bool:
        """A file that the hero has a step for reopens that step, or its clips would be added twice."""
        for step in self._workspace.steps.open:
            if step.file in (file.value.file, fitted.recorded_as) and isinstance(
                value := step.value, ClipFile
            ):
                file.is_current = value.joints == file.value.joints
                file.step, file.value = step, value
                return True
        return False

    def _fail(self, file: TriedFile, error: AssetError) -> None:
        is_prop, self.may_be_prop, file.error = self.may_be_prop and error.code == IS_PROP, False, error
        if is_prop:
            self.close()
            self._workspace.prop_offered.emit(file.value.file)
        else:
            self._go_on()

    def _show(self, guests: dict[tuple[TriedFile, str], Clip]) -> None:
        self._name_clips()
        was_shown = any(clip in self._playback.guests for clip in self._guests.values())
        self._guests = {}  # or a clip that the list falls back on would count as the user's choice
        first = len(self._playback.clips) - len(self._playback.guests)
        for place, (key, clip) in enumerate(guests.items(), first):
            clip.index, clip.name = place, self.labels.get(key, clip.name)
        if guests or was_shown:
            self._playback.set_guests(list(guests.values()))
        self._guests = guests
        self._play_current()

    def _name_clips(self) -> None:
        own = [clip.name for clip in self.hero.animations] if self.hero else []
        new = [(each, name) for each in self.files if not each.step for name in each.names]
        new.sort(key=lambda clip: clip[1] in clip[0].unticked)  # one that is left out takes no name
        self.labels = dict(zip(new, free_names((name for _, name in new), own), strict=True))

    def _play_current(self) -> None:
        if self.current and (clip := self._guests.get(self.current)):
            self._playback.choose(clip)
            if self._starts:
                self._starts = False
                self._playback.play()

    def _follow_playback(self) -> None:
        """A clip may be chosen under the viewport too."""
        chosen = next((key for key, clip in self._guests.items() if clip is self._playback.clip), None)
        if self.files and chosen and chosen != self.current and not self._starts:
            self.current = chosen
            self.changed.emit()


def _drops_any(steps: Iterable[RecipeStep], names: Sequence[str]) -> bool:
    lists = (step.value for step in steps if step.code == "drop-clips" and not fault(step))
    return any(matches(each, *names) for patterns in lists if isinstance(patterns, list) for each in patterns)


def _rig(file: TriedFile) -> object:
    return frozenset(file.fitted.joint_map.source_joints) if file.fitted and file.fitted.joint_map else file
