"""One placed copy of a model, with a skeleton of its own."""

import math
from collections.abc import Iterable, Sequence

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.feet import bound_joints, find_feet, ground, sinks
from asset_studio.core.gltf.model import Model, Node
from asset_studio.core.gltf.pose import Pose, synced_time


def find_clip(model: Model, which: str | int) -> Clip:
    """By index, or the first of that name."""
    for clip in model.animations:
        if which == (clip.index if isinstance(which, int) else clip.name):
            return clip
    names = ", ".join(f'"{clip.name}"' for clip in model.animations)
    wanted = which if isinstance(which, int) else f'"{which}"'
    remedy = f"Its clips are {names}." if names else "It has no clips."
    raise AssetError("unknown-clip", f"the model has no clip {wanted}", remedy)


class _TransformField:
    """One of a handle's three fields. Reads are copies, so assign the whole of it."""

    def __init__(self, path: str, width: int) -> None:
        self._path, self._width = path, width

    def __get__(self, handle: "NodeHandle", _: type | None = None) -> tuple[float, ...]:
        return tuple(handle._instance.pose().local[self._path][handle.index].tolist())

    def __set__(self, handle: "NodeHandle", value: Sequence[float]) -> None:
        if len(value) != self._width:
            raise ValueError(f"a {self._path} has {self._width} numbers, not {len(value)}")
        handle._instance._placed[handle.index, self._path] = tuple(map(float, value))


class NodeHandle:
    """A node of one instance, relative to its parent. A playing clip wins on what it animates."""

    position = _TransformField("translation", 3)
    rotation = _TransformField("rotation", 4)
    """A quaternion: x, y, z, w."""
    scale = _TransformField("scale", 3)

    def __init__(self, instance: "ModelInstance", node: Node) -> None:
        self._instance = instance
        self.index = node.index
        self.name = node.name


class ModelInstance:
    """One copy of a model, to pose and to animate.

    Shares the model's geometry and textures, and never changes it. A given `animation` starts looping.
    With `bind_pose`, skinned vertices are as stored while no clip shows, as in rocco.
    """

    def __init__(self, model: Model, animation: str | int | None = None, *, bind_pose: bool = False) -> None:
        self.model = model
        self.clip: Clip | None = None
        self.loop = True
        self.speed = 1.0
        self.grounded = False
        """Whether `pose` is lifted out of its `sink`."""
        self._bind_pose = bind_pose
        self._feet: tuple[str, ...] | None = None
        self._time = self._fade_time = self._fade = 0.0
        self._fade_clip: Clip | None = None
        self._fade_seconds: float | None = None
        """That a timed change takes from end to end, while one runs."""
        self._sync = False
        self._placed: dict[tuple[int, str], tuple[float, ...]] = {}
        self._handles: dict[int, NodeHandle] = {}
        if animation is not None:
            self.play(animation)

    def play(self, clip: str | int, *, loop: bool = True, speed: float = 1.0) -> None:
        """Starts from 0, with no blend. An unknown clip raises, and what was playing carries on."""
        self.clip = find_clip(self.model, clip)
        self.loop, self.speed, self._time = loop, speed, 0.0
        self._end_fade()

    def stop(self) -> None:
        """Returns to the pose from before the clip."""
        self.clip, self._time = None, 0.0
        self._end_fade()

    def mix(self, clip: str | int | None, fade: float, *, sync: bool = False) -> None:
        """Mixes a second clip, from 0, into the one that plays, and holds the fade. None is no clip."""
        self._fade_clip = None if clip is None else find_clip(self.model, clip)
        self._sync, self._fade_time = sync, 0.0
        self.fade = fade

    def fade_to(self, clip: str | int | None, seconds: float, *, sync: bool = False) -> None:
        """Changes to a clip as `advance` passes `seconds`. It is then the one that plays.

        Two clips mix at most. So in a fade, asking for either of them goes on from the present mix,
        and a third takes the place of the one that shows less.
        """
        wanted = None if clip is None else find_clip(self.model, clip)
        self._fade_time = self.fade_time
        if self._fade == 0 or wanted is not self._fade_clip:
            if wanted is self.clip and self._fade == 0:
                self._end_fade()
                return
            if wanted is self.clip or self._fade > 0.5:
                self._swap_clips()
            if self._fade == 0 or wanted is not self._fade_clip:
                self._fade_clip, self._fade_time, self._fade = wanted, 0.0, 0.0
        self._sync, self._fade_seconds = sync, seconds
        self._move_fade(0.0)

    @property
    def fade(self) -> float:
        """From 0, all of the clip that plays, to 1, all of the second. Setting it ends a timed change."""
        return self._fade

    @fade.setter
    def fade(self, amount: float) -> None:
        self._fade, self._fade_seconds = min(max(0.0, amount), 1.0), None

    @property
    def fade_animation(self) -> str | None:
        """The name of the second clip."""
        return self._fade_clip.name if self._fade_clip else None

    @property
    def fade_time(self) -> float:
        """Seconds into the second clip. In sync it follows `time`, and ignores writes."""
        return synced_time(self._time, self.clip, self._fade_clip) if self._sync else self._fade_time

    @fade_time.setter
    def fade_time(self, seconds: float) -> None:
        self._fade_time = self._bounded(seconds, self._fade_clip)

    @property
    def feet(self) -> tuple[str, ...]:
        """The joints that `sink` measures. Until they are set, those that carry the soles."""
        if self._feet is None:
            self._feet = find_feet(self.model)
        return self._feet

    @feet.setter
    def feet(self, names: Iterable[str]) -> None:
        feet, joints = (names,) if isinstance(names, str) else tuple(names), bound_joints(self.model)
        for name in feet:
            if name not in joints:
                listed = ", ".join(f'"{each}"' for each in joints)
                remedy = f"Its joints are {listed}." if listed else "It has no skin."
                raise AssetError("unknown-joint", f'the model has no joint "{name}"', remedy)
        self._feet = feet

    @property
    def sink(self) -> float:
        """How far the lowest foot is below its height in the bind pose, before grounding. Never negative."""
        return float(sinks(self._faded_pose(), self.feet).max(initial=0))

    @property
    def animation(self) -> str | None:
        """The name of the clip that plays, or that holds its last pose."""
        return self.clip.name if self.clip else None

    @property
    def time(self) -> float:
        """Seconds into the clip. With none playing it reads 0 and ignores writes."""
        return self._time

    @time.setter
    def time(self, seconds: float) -> None:
        self._time = self._bounded(seconds, self.clip)

    def advance(self, seconds: float) -> None:
        self.time += seconds * self.speed
        self.fade_time += seconds * self.speed
        self._move_fade(max(seconds, 0.0))

    def node(self, which: str | int) -> NodeHandle | None:
        """By glTF index, or the first of that name in traversal order. The same handle each time."""
        nodes = self.model.scene.walk()
        node = next((n for n in nodes if which == (n.index if isinstance(which, int) else n.name)), None)
        return None if node is None else self._handles.setdefault(node.index, NodeHandle(self, node))

    def pose(self) -> Pose:
        pose = self._faded_pose()
        if self.grounded:
            ground(pose, self.feet)
        return pose

    def _faded_pose(self) -> Pose:
        pose = Pose(self.model, self._bind_pose)
        for (node, path), value in self._placed.items():
            pose.place(node, path, value)
        pose.fade(self.clip, self._time, self._fade_clip, self.fade_time, self._fade)
        return pose

    def _bounded(self, seconds: float, clip: Clip | None) -> float:
        duration = clip.duration if clip else 0.0
        wraps = self.loop and duration > 0 and not 0 <= seconds <= duration
        return seconds % duration if wraps else min(max(seconds, 0.0), duration)

    def _move_fade(self, seconds: float) -> None:
        if self._fade_seconds is not None:
            self._fade += seconds / self._fade_seconds if self._fade_seconds > 0 else 1
            if self._fade >= 1 or math.isclose(self._fade, 1):
                self._swap_clips()
                self._end_fade()

    def _swap_clips(self) -> None:
        self._time, self._fade_time = self.fade_time, self._time
        self.clip, self._fade_clip, self._fade = self._fade_clip, self.clip, 1 - self._fade

    def _end_fade(self) -> None:
        self._fade_clip = self._fade_seconds = None
        self._fade_time, self._fade, self._sync = 0.0, 0.0, False
