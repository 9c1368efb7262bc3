"""One placed copy of a model, with a skeleton of its own."""

from collections.abc import Sequence

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.model import Model, Node
from asset_studio.core.gltf.pose import Pose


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
    """

    def __init__(self, model: Model, animation: str | int | None = None) -> None:
        self.model = model
        self.clip: Clip | None = None
        self.loop = True
        self.speed = 1.0
        self._time = 0.0
        self._placed: dict[tuple[int, str], tuple[float, ...]] = {}
        self._handles: dict[int, NodeHandle] = {}
        if animation is not None:
            self.play(animation)

    def play(self, clip: str | int, *, loop: bool = True, speed: float = 1.0) -> None:
        """Starts from 0, with no blend. An unknown clip raises, and what was playing carries on."""
        self.clip = find_clip(self.model, clip)
        self.loop, self.speed, self._time = loop, speed, 0.0

    def stop(self) -> None:
        """Returns to the pose from before the clip."""
        self.clip, self._time = None, 0.0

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
        duration = self.clip.duration if self.clip else 0.0
        wraps = self.loop and duration > 0 and not 0 <= seconds <= duration
        self._time = seconds % duration if wraps else min(max(seconds, 0.0), duration)

    def advance(self, seconds: float) -> None:
        self.time += seconds * self.speed

    def node(self, which: str | int) -> NodeHandle | None:
        """By glTF index, or the first of that name in traversal order. The same handle each time."""
        nodes = self.model.scene.walk()
        node = next((n for n in nodes if which == (n.index if isinstance(which, int) else n.name)), None)
        return None if node is None else self._handles.setdefault(node.index, NodeHandle(self, node))

    def pose(self) -> Pose:
        pose = Pose(self.model)
        for (node, path), value in self._placed.items():
            pose.place(node, path, value)
        if self.clip:
            pose.apply(self.clip, self._time)
        return pose
