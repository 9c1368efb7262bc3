"""Each cause in a user's words."""

from collections.abc import Sequence

from asset_studio.core.text import listing
from asset_studio.targets.looks.report import Cause

_MESSAGES = {
    Cause.ONE_MATERIAL: "The game paints the whole model with one material, so the colours of {} are lost.",
    Cause.VERTEX_COLORS: "The colours painted on the vertices of {} do not show in the game.",
    Cause.LOST_TEXTURE: "The game leaves out the texture of {}, and shows a flat colour there.",
    Cause.TEXTURE_COORDINATES: "The texture of {} is out of place in the game, or at the wrong size.",
    Cause.SPECULAR_GLOSSINESS: "The game loses the colours of {}, an older kind of material.",
    Cause.GLOW: "The glow of {} is lost in the game, which leaves it dark.",
    Cause.CUT_OUTS: "What should be cut away from {} is filled in, so the game shows solid cards.",
    Cause.GLASS: "You should see through {}, but in the game it is solid.",
    Cause.BACK_FACES: "From behind, the game does not draw {}, which leaves holes.",
    Cause.POSE: "With no clip playing, the game shows {} in another pose or place.",
    Cause.MORPHS: "The game shows {} without the shape keys that the file sets.",
    Cause.INSTANCES: "The game draws {} only once, and leaves out the other copies.",
    Cause.HIDDEN: "The game shows {}, which the file hides.",
    Cause.OTHER: "The game draws {} differently.",
}


def message(cause: Cause, names: Sequence[str]) -> str:
    return _MESSAGES[cause].format(listing(names) or "some of the model")
