"""The steps from a model's authored shape to the one that an engine draws."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from asset_studio.core.gltf.model import Model, Node, with_nodes
from asset_studio.targets.looks.report import Cause


def reshaped(model: Model, drawn: Model) -> Iterator[tuple[Cause, Model, Callable[[Node], bool]]]:
    """The authored model, as it loses one by one the things that the engine's view lacks.

    With each step comes a test for the nodes that it concerns.
    """
    if model.hidden_meshes and not drawn.hidden_meshes:
        hidden = {node.index for node in model.hidden_meshes}
        model = with_nodes(model, lambda node: replace(node, hidden=False))
        yield Cause.HIDDEN, model, lambda node: node.index in hidden
    copied = {node.index for node in model.scene.walk() if node.instances}
    if copied and not any(node.instances for node in drawn.scene.walk()):
        model = with_nodes(model, lambda node: replace(node, instances=None))
        yield Cause.INSTANCES, model, lambda node: node.index in copied
    shaped = {node.index for node, _ in model.parts if any(node.morph_weights)}
    if shaped and not any(part.morphs for _, part in drawn.parts):
        model = with_nodes(model, lambda node: replace(node, morph_weights=()))
        yield Cause.MORPHS, model, lambda node: node.index in shaped
    if model.skins and drawn.stored_bind_pose and not model.stored_bind_pose:
        yield Cause.POSE, replace(model, stored_bind_pose=True), lambda node: node.skin is not None
