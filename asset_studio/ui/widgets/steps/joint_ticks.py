"""The editor of `keep-joints`."""

from asset_studio.core.gltf.model import Model
from asset_studio.repair.skinning.keep_joints import joint_places
from asset_studio.ui.widgets.steps.name_lists import ClipTicks


class JointTicks(ClipTicks):
    """Ticks the joints that no repair may drop."""

    noun = "joint"

    def listed_names(self, model: Model) -> list[str]:
        return list(joint_places(model))

    def count_words(self, count: int) -> str:
        return f"{count} of {len(self.rows)} stay, whatever a repair has to drop."
