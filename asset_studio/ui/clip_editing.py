"""The previewed model's clips as its recipe lists them, for the panels that edit them by eye."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.text import printable
from asset_studio.jobs.workers.running import Runner
from asset_studio.repair.clips.patterns import clip_keys, step_name
from asset_studio.ui.clip_roster import ClipRoster, ClipRow
from asset_studio.ui.clip_sources import ClipSources
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.repair.clips.motion import ClipMotion


@dataclass(frozen=True, slots=True)
class ListedClip:
    """One line of the list of clips."""

    name: str
    """As the engine will call it."""
    row: ClipRow | None
    """None if it cannot be edited."""
    clip: Clip | None
    """Among the playback's clips. None while it is dropped, or is not made yet."""
    duration: float | None
    motion: "ClipMotion | None"


class ClipEditing(QObject):
    """Joins the recipe's clips to those on show, and makes each edit a change of the draft's steps."""

    changed = Signal()
    chosen_changed = Signal()

    def __init__(self, workspace: Workspace, controller: PreviewController, playback: Playback) -> None:
        super().__init__(playback)
        self.listed: list[ListedClip] = []
        self._workspace, self._controller, self._playback = workspace, controller, playback
        self._sources = ClipSources(workspace, self)
        self._roster: ClipRoster | None = None
        self._name: str | None = None
        self._model: Model | None = None
        self._rows: dict[Clip, ClipRow] = {}
        """What each of the model's clips was made as. The roster runs ahead until the next preview."""
        self._guests: dict[Clip, ClipRow] = {}
        self._shows_dropped = self._refreshing = False
        self._wanted: int | None = None
        """The number of the chosen row, which outlasts a new name."""
        self._last_clip: Clip | None = None
        self._faded_to: int | None = None
        """The same for the second clip of a fade, which also outlasts being unticked."""
        self._last_fade_clip: Clip | None = None
        self._motions: dict[Clip, ClipMotion] = {}
        self._last_motions: dict[object, ClipMotion] = {}
        """They stand in while a new preview is measured."""
        self._measured: tuple[Clip, ...] = ()
        for signal in (
            controller.changed,
            playback.clips_changed,
            workspace.steps.changed,
            self._sources.changed,
        ):
            signal.connect(self._refresh)
        playback.state_changed.connect(self._follow_choice)
        self._refresh()

    @classmethod
    def of(cls, workspace: Workspace, controller: PreviewController, playback: Playback) -> "ClipEditing":
        """The one that the panels share."""
        return playback.findChild(cls) or cls(workspace, controller, playback)

    @property
    def can_edit(self) -> bool:
        return self._roster is not None

    @property
    def chosen(self) -> ListedClip | None:
        wanted = (each for each in self.listed if each.row and each.row.number == self._wanted)
        return next(wanted, None) or self.listing_of(self._playback.clip)

    def listing_of(self, clip: Clip | None) -> ListedClip | None:
        return next((each for each in self.listed if clip and each.clip is clip), None)

    def is_kept(self, clip: Clip) -> bool:
        listed = self.listing_of(clip)
        return not (listed and listed.row) or listed.row.kept

    def set_kept(self, clip: Clip, kept: bool) -> None:
        if (listed := self.listing_of(clip)) and listed.row:
            self.keep([listed.row], kept)

    def show_dropped(self) -> None:
        """Makes the dropped clips playable, as the playback's guests, until another asset is shown."""
        self._shows_dropped = True
        self._refresh()

    def choose(self, listed: ListedClip | None) -> None:
        if listed is None or listed.clip:
            self._playback.choose(listed.clip if listed else None)
        self._wanted = listed.row.number if listed and listed.row else None
        if listed and not listed.clip:
            self.show_dropped()
        self.chosen_changed.emit()

    def keep(self, rows: Collection[ClipRow], kept: bool) -> None:
        self._shows_dropped |= not kept
        self.change(*(replace(row, kept=kept) for row in rows))

    def rename(self, row: ClipRow, name: str) -> None:
        name, rows = " ".join(name.strip().splitlines()), self._roster.rows if self._roster else ()
        if ":" in name:
            self._workspace.notify("A clip's new name cannot hold a colon.")
        elif any(each.kept and each.name == name and each.number != row.number for each in rows):
            self._workspace.notify(f'Another clip is called "{printable(name)}". Rename or untick it first.')
        elif name:
            self.change(replace(row, name=name))

    def move(self, row: ClipRow, before: ClipRow | None) -> None:
        """None is the end of the list."""
        if self._roster and row != before:
            rows = [each for each in self._roster.rows if each != row]
            rows.insert(rows.index(before) if before in rows else len(rows), row)
            self._write(rows)

    def cut(self, row: ClipRow, start: float, end: float) -> None:
        if self._roster:
            new = self._roster.cut(row, start, end)
            self._wanted = new.number
            self._write([*self._roster.rows, new])

    def remove_cut(self, row: ClipRow) -> None:
        if self._roster:
            self._wanted = row.origin
            # The later cuts move up by a number.
            for clip, made in self._rows.items():
                if made.number >= row.number:
                    self._rows[clip] = replace(
                        made, number=made.number - 1 if made.number > row.number else -1
                    )
            self._write([each for each in self._roster.rows if each != row])

    def change(self, *rows: ClipRow) -> None:
        by_number = {row.number: row for row in rows}
        if self._roster:
            self._write([by_number.get(row.number, row) for row in self._roster.rows])

    def is_up_to_date(self, listed: ListedClip) -> bool:
        """Whether the clip on show has its row's trim, so that times on the timeline mean the same."""
        made = (self._rows.get(listed.clip) or self._guests.get(listed.clip)) if listed.clip else None
        return bool(made and listed.row and made.keys == listed.row.keys)

    def _write(self, rows: Sequence[ClipRow]) -> None:
        if self._roster and list(rows) != self._roster.rows:
            self._workspace.steps.set(self._roster.steps_for(rows))

    @property
    def _fade_clip(self) -> Clip | None:
        return self._playback.fading.clip if self._playback.fading else None

    def _follow_choice(self) -> None:
        if (other := self._fade_clip) is not self._last_fade_clip and not self._refreshing:
            self._last_fade_clip, listed = other, self.listing_of(other)
            self._faded_to = listed.row.number if listed and listed.row else None
        if (clip := self._playback.clip) is not self._last_clip and not self._refreshing:
            self._last_clip, listed = clip, self.listing_of(clip)
            self._wanted = listed.row.number if listed and listed.row else None
            self.chosen_changed.emit()

    def _refresh(self) -> None:
        playback, mesh = self._playback, self._controller.mesh
        model = mesh.model if mesh else None
        own = tuple(playback.clips[: len(playback.clips) - len(playback.guests)])
        if self._refreshing or self._workspace.closed or own != (model.animations if model else ()):
            return
        self._refreshing = True
        try:
            self._follow_recipe(model, bool(mesh and mesh.authored))
            self._bring_guests()
            self._list()
            if (chosen := self.chosen) and chosen.clip and chosen.clip is not playback.clip:
                time = playback.time
                playback.choose(chosen.clip)
                playback.seek(time)
            faded_to = (each.clip for each in self.listed if each.row and each.row.number == self._faded_to)
            if playback.fading is None:
                self._faded_to = None
            elif playback.fading.clip is None and (clip := next(faded_to, None)):
                playback.set_fading(replace(playback.fading, clip=clip))
            if (listed := self.listing_of(self._fade_clip)) and listed.row:
                self._faded_to = listed.row.number
            self._last_clip, self._last_fade_clip = playback.clip, self._fade_clip
            self._wanted = chosen.row.number if chosen and chosen.row else None
        finally:
            self._refreshing = False
        self._measure()
        self.changed.emit()
        self.chosen_changed.emit()

    def _follow_recipe(self, model: Model | None, is_readable: bool) -> None:
        name, last = self._controller.name, self._roster
        if name != self._name:
            self._name, self._shows_dropped, self._last_motions, last = name, False, {}, None
        is_new, self._model = model is not self._model, model
        is_open = is_readable and name == self._workspace.steps.name and not self._controller.is_group
        roster = self._roster = self._sources.roster(model) if model and is_open else None
        is_other = roster is None or last is None or roster.names != last.names
        if is_other:
            self._wanted = self._faded_to = None
        if is_new or is_other:
            self._rows = _paired(model.animations, roster.rows) if model and roster else {}
            self._sources.remember(self._rows)

    def _bring_guests(self) -> None:
        playback, own = self._playback, self._model.animations if self._model else ()
        if any(each not in self._guests for each in playback.guests):
            return  # another file's clips are being tried
        shown = {row.number for row in self._rows.values()}
        rows = self._roster.rows if self._roster and self._shows_dropped else ()
        absent = [row for row in rows if row.number not in shown]
        if self._roster and any(not row.kept and not self._sources.clip(row) for row in absent):
            self._sources.make(self._roster)
        found = [(row, clip) for row in absent if (clip := self._sources.clip(row))]
        was = [(row.number, row.name, row.keys) for row in map(self._guests.__getitem__, playback.guests)]
        if was != [(row.number, row.name, row.keys) for row, _ in found]:
            self._guests = {
                _guest(clip, len(own) + at, row.name): row for at, (row, clip) in enumerate(found)
            }
            playback.set_guests(tuple(self._guests))

    def _list(self) -> None:
        playback = self._playback
        made = {
            clip: row for clip in playback.clips if (row := self._rows.get(clip) or self._guests.get(clip))
        }
        rows = self._roster.rows if self._roster else ()
        # Clips that were just added play on as guests, until the preview has them.
        numbers = {row.number for row in made.values()}
        awaited = {row.name: row for row in rows if row.kept and row.number not in numbers}
        made |= {
            clip: awaited[clip.name] for clip in playback.guests if clip not in made and clip.name in awaited
        }
        clips = {row.number: clip for clip, row in made.items()}
        self.listed = []
        for row in rows:
            clip = clips.pop(row.number, None)
            known = clip if clip in self._rows else self._sources.clip(row)
            keys = made[clip].keys if clip else row.keys
            if motion := known and self._motions.get(known):
                self._last_motions[keys] = motion
            name = self._engine_name(clip) if clip and step_name(clip) == row.name else row.name
            duration = known.duration if known else None
            self.listed.append(ListedClip(name, row, clip, duration, self._last_motions.get(keys)))
        for clip in (each for each in playback.clips if each not in made):
            self.listed.append(
                ListedClip(self._engine_name(clip), None, clip, clip.duration, self._motions.get(clip))
            )

    def _engine_name(self, clip: Clip) -> str:
        mesh = self._controller.mesh
        own = (
            self._playback.clip_of(mesh.engine.model, clip)
            if mesh and mesh.engine and not clip.is_named
            else None
        )
        return (own or clip).name

    def _measure(self) -> None:
        """In a job of its own, so that the picture does not wait for it."""
        absent = (each.row for each in self.listed if each.row and each.clip not in self._rows)
        own = self._model.animations if self._model else ()
        clips = (*own, *filter(None, map(self._sources.clip, absent)))
        if clips == self._measured:
            return
        self._measured = clips
        self._workspace.tasks.cancel(self)
        if self._model and clips:
            work = partial(_measure, self._model, clips, self._name or "")
            self._workspace.decode(work, self._take_motions, lambda _: None, key=self)
        else:
            self._motions = {}

    def _take_motions(self, motions: Sequence["ClipMotion"]) -> None:
        self._motions = dict(zip(self._measured, motions, strict=True))
        self._refresh()


def _measure(model: Model, clips: Sequence[Clip], name: str, run: Runner) -> list["ClipMotion"]:
    from asset_studio.repair.clips.motion import MotionGauge

    return run(partial(MotionGauge(model).measure_all, clips), name)


def _guest(clip: Clip, index: int, name: str) -> Clip:
    """Its channels are not unpacked until it plays."""
    guest = Clip(index, name, lambda: (clip.channels, ()))
    guest.duration = clip.duration
    return guest


def _paired(clips: Sequence[Clip], rows: Sequence[ClipRow]) -> dict[Clip, ClipRow]:
    """By name, since a file on the disk may be older than its steps."""
    kept = [row for row in rows if row.kept]
    by_key = dict(zip(clip_keys([row.name for row in kept]), kept, strict=True))
    keys = clip_keys([step_name(clip) for clip in clips])
    pairs = {clip: by_key[key] for clip, key in zip(clips, keys, strict=True) if key in by_key}
    dropped = {row.name: row for row in rows if not row.kept}
    rest = [clip for clip in clips if clip not in pairs]
    return pairs | {clip: dropped.pop(step_name(clip)) for clip in rest if step_name(clip) in dropped}
