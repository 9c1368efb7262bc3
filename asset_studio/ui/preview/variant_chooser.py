"""The choice among a mesh's material variants."""

from asset_studio.core.gltf.model import Model
from asset_studio.core.text import printable
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.viewers.controls import Chooser

_NAME = "Material variant"
_NARROWEST = 60  # or the bar would take room from the panels beside it


class VariantChooser(Chooser):
    """Chooses the variant that a mesh is shown in as authored. It shows only for a mesh that has some."""

    def __init__(self, controller: PreviewController) -> None:
        super().__init__(_NAME, letters=8)
        self.setMinimumWidth(_NARROWEST)
        self.activated.connect(lambda: controller.select_variant(self.currentData()))
        self.shown: int | None = None
        """The variant of the model that was listed last."""
        self.hide()

    def list_variants(self, model: Model | None) -> None:
        self.clear()
        swatches = icon("palette-swatch-outline", "dim")
        self.addItem(swatches, "Default", None)
        for name in model.variants if model else ():
            self.addItem(swatches, printable(name), name)
        self.shown = model.variant if model else None
        self.setCurrentIndex(0 if self.shown is None else self.shown + 1)
        self.setVisible(self.count() > 1)

    def set_usable(self, usable: bool) -> None:
        self.setEnabled(usable)
        self.setToolTip(_NAME if usable else f"{_NAME}: the engine draws only the default")
