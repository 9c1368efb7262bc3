"""The marked node above a scene, which holds the turn, scale and lift that were asked for."""

from asset_studio.core.gltf.model import Model, Node

MARK = {"assetStudio": "placement"}


def placement_node(model: Model) -> Node | None:
    roots = model.scene.children
    return roots[0] if [root.extras for root in roots] == [MARK] else None


def scale_factor(model: Model) -> float:
    """The value of a `scale` step that would leave the model as it is."""
    node = placement_node(model)
    return float(node.scale[0]) if node and node.scale[0] > 0 else 1.0
