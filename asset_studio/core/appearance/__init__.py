"""What a model looks like from all round, worked out with no OpenGL."""

from asset_studio.core.appearance.comparison import Appearance
from asset_studio.core.appearance.sides import SeenSides, seen_sides

__all__ = ["Appearance", "SeenSides", "seen_sides"]
