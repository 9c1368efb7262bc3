"""Keeps, drops or takes out parts, and reports each name or pattern that matches none."""

from contextlib import suppress

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.build import build_model
from asset_studio.core.text import plural
from asset_studio.repair.clips.patterns import DROPPED_EARLIER, no_match
from asset_studio.repair.geometry.own_origin import stand_at_origin
from asset_studio.repair.geometry.part_outline import PartOutline
from asset_studio.repair.gltf.references import LIGHTS, extension
from asset_studio.repair.gltf.removal import remove_nodes
from asset_studio.repair.gltf.tree import Tree
from asset_studio.repair.work import Done, Work, cannot, the_named


def drop_parts(work: Work) -> Done | None:
    choice = _PartChoice(work)
    named = choice.under(choice.matching(may_be_gone=True))
    return choice.leave(choice.parts - named, choice.outside(choice.parts - named, named))


def keep_parts(work: Work) -> Done | None:
    return _keep(work, at_origin=False)


def take_part(work: Work) -> Done | None:
    return _keep(work, at_origin=True)


def _keep(work: Work, at_origin: bool) -> Done | None:
    choice = _PartChoice(work)
    if not (tops := choice.matching(may_be_gone=False)):
        return None  # a misspelt name would otherwise cost every part
    named = choice.under(tops)
    kept = choice.parts & named
    choice.show_a_scene_with(kept)
    # An empty on a joint or on a part that stays is a socket, which the game may look for.
    wanted = named | choice.empties_on(choice.joints(kept))
    unwanted = choice.outside(kept, set(range(len(choice.nodes))) - wanted)
    return choice.leave(kept, unwanted, tops if at_origin else None)


class _PartChoice:
    """Works out, by index, which nodes of a draft stay when some of its parts go."""

    def __init__(self, work: Work) -> None:
        self._work, self._draft = work, work.draft
        self._outline = PartOutline.of_model(work.draft.model)
        self._numbers = list(self._outline.nodes)
        work.draft.leave_nothing_unused()
        self._tree = Tree(work.draft)
        self.nodes = self._tree.nodes
        self.parts = {index for index, node in enumerate(self.nodes) if node.get("mesh") is not None}
        self._was_shown = {node.index for node, _ in work.draft.model.parts}

    def matching(self, may_be_gone: bool) -> set[int]:
        found = {pattern: self._outline.find(pattern) for pattern in self._work.value}
        idle = [pattern for pattern, numbers in found.items() if not numbers]
        first = self._first_outline() if idle else self._outline
        for pattern in idle:
            # What an earlier step dropped is gone as was wished.
            if not first.find(pattern):
                self._work.problems.append(self._unmatched(pattern))
            elif not may_be_gone:
                self._work.problems.append(self._unmatched(pattern, DROPPED_EARLIER))
        return {self._outline.nodes[number].index for numbers in found.values() for number in numbers}

    def under(self, tops: set[int]) -> set[int]:
        walked = self._outline.walk(self._numbers[index] for index in tops)
        return {self._outline.nodes[number].index for number in walked}

    def joints(self, parts: set[int]) -> set[int]:
        """Of the skins that these parts use."""
        skins = {self.nodes[index].get("skin") for index in parts} - {None}
        return {
            joint
            for at, skin in enumerate(self._draft.all("skins"))
            if at in skins
            for joint in skin["joints"]
        }

    def empties_on(self, joints: set[int]) -> set[int]:
        """What lies under the joints, and neither holds a part nor belongs to one."""
        below = self.under(joints)
        return below - self.under(self.parts & below - joints) - self._tree.with_ancestors(self.parts)

    def outside(self, kept: set[int], unwanted: set[int]) -> set[int]:
        """The unwanted nodes that can go, with the groups and the rigs that only served the parts that go."""
        skins = self._draft.all("skins")
        in_use = {node.get("skin") for node in self.nodes}
        free_rigs = {joint for at, skin in enumerate(skins) if at not in in_use for joint in skin["joints"]}
        joints = self.joints(kept) | free_rigs
        spent = self.joints(self.parts - kept) - joints
        unwanted = unwanted | spent | (self.empties_on(spent) - self.under(kept | joints))
        groups = self._tree.with_ancestors(unwanted)
        others = set(range(len(self.nodes))) - groups
        cared_for = {index for index in groups - unwanted if self._is_more_than_a_group(index)}
        return groups - self._tree.with_ancestors(kept | joints | others | cared_for)

    def show_a_scene_with(self, kept: set[int]) -> None:
        """Where all that is kept lies in other scenes, the first of those becomes the one that is drawn."""
        holders = self._tree.with_ancestors(kept)
        if holders.isdisjoint(self._tree.roots):
            for at, scene in enumerate(self._draft.all("scenes")):
                if not holders.isdisjoint(scene.get("nodes") or ()):
                    self._draft.json["scene"], self._tree.roots, self._was_shown = at, scene["nodes"], kept
                    return

    def leave(self, kept: set[int], gone: set[int], tops: set[int] | None = None) -> Done | None:
        """With `tops`, what is left stands at the origin of those nodes."""
        dropped = self.parts - kept
        if (dropped or tops) and kept.isdisjoint(self._was_shown or self.parts):
            raise cannot("no part would be left to draw", "Keep at least one, or delete the asset.")
        tree, moved = self._tree, False
        stilled: set[int] = set()
        if tops:
            above, stilled, moved = stand_at_origin(self._draft, tree, tops, kept, self.joints(kept))
            gone = gone | above
        if not (dropped or gone or moved or stilled & tree.moving):
            return None
        others = gone - tree.with_ancestors(dropped) - self.joints(dropped)
        losses: list[str] = []
        for noun, nodes in (("part", dropped), ("joint", gone & self.joints(dropped)), ("node", others)):
            losses += the_named(noun, map(self._label, sorted(nodes)))
        clips = remove_nodes(self._draft, gone, dropped - gone, self._numbers, stilled)
        losses += the_named("clip", clips, ", with nothing left to move")
        what = plural(len(dropped), "part") if dropped or not gone else plural(len(gone), "empty node")
        message = f"Dropped {what}, which leaves {plural(len(kept), 'part')}"
        return Done(message + " at its own origin" * bool(tops) + ".", tuple(losses), deliberate=True)

    def _label(self, index: int) -> str:
        return self._outline.label(self._numbers[index])

    def _is_more_than_a_group(self, index: int) -> bool:
        node = self.nodes[index]
        return bool(node.get("extras") or node.get("camera") is not None or extension(node, LIGHTS))

    def _first_outline(self) -> PartOutline:
        """As it was before the first step."""
        if self._draft.model.dropped_nodes:
            with suppress(AssetError):
                return PartOutline.of_model(build_model(self._work.first_document()))
        return self._outline

    def _unmatched(self, pattern: str, remedy: str = "") -> AssetError:
        outline = self._outline
        names = [outline.pattern_for(each) for each in outline.parts]
        return no_match("part", pattern, names, remedy)
