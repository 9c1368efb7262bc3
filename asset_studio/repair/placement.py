"""The marked node above a scene, which holds the turn, scale and lift that were asked for."""

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.model import Model, Node
from asset_studio.core.gltf.pose import pose_at

MARK = {"assetStudio": "placement"}
_PROP = "prop "


def placement_node(model: Model) -> Node | None:
    roots = model.scene.children
    return roots[0] if [root.extras for root in roots] == [MARK] else None


def scale_factor(model: Model) -> float:
    """The value of a `scale` step that would leave the model as it is."""
    node = placement_node(model)
    return float(node.scale[0]) if node and node.scale[0] > 0 else 1.0


def prop_mark(what: str) -> dict[str, str]:
    """The extras of the node that `attach` adds."""
    return {"assetStudio": _PROP + what}


def own_bounds(model: Model) -> tuple[Floats, Floats] | None:
    """At rest, without the props that were attached: a hero is no taller for its spear."""
    own = [(node, part) for node, part in model.parts if not _is_prop(node)]
    return pose_at(model).bounds(own or None)


def _is_prop(node: Node) -> bool:
    return isinstance(node.extras, dict) and str(node.extras.get("assetStudio")).startswith(_PROP)
