"""Makes the clips of one model for another, one at a time."""

from collections.abc import Iterable
from dataclasses import replace

from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.model import Model
from asset_studio.repair.retarget.joint_map import JointMap, JointPair, RigMatch
from asset_studio.repair.work import cannot


class Retargeter:
    """Matches a source's rig to a hero's, and then makes the source's clips for the hero. It pickles."""

    def __init__(self, hero: Model, source: Model, corrections: Iterable[tuple[str, str]] = ()) -> None:
        self._source = source
        named = {node.name: node.index for node in source.all_nodes}
        chosen = dict(corrections)
        joints = [node for node in hero.scene.walk() if node.index in hero.joints]
        wanted = {node: chosen.get(node.name, node.name) for node in joints}
        self._nodes = {named[name]: node.index for node, name in wanted.items() if name in named}
        pairs = (JointPair(node.name, name * (name in named)) for node, name in wanted.items())
        match = RigMatch.SAME_RIG if self._nodes else RigMatch.NONE
        self.joint_map = JointMap(match, f"{len(self._nodes)} joints match.", tuple(pairs), tuple(named))

    def clip(self, index: int, name: str, place: int = 0) -> Clip:
        """The source's clip of that index, to stand at `place` among the hero's."""
        if self.joint_map.match is RigMatch.NONE:
            raise cannot("the rigs do not match", "")
        channels = self._source.animations[index].channels
        kept = [replace(each, node=self._nodes[each.node]) for each in channels if each.node in self._nodes]
        return Clip(place, name, kept)
