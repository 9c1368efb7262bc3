from asset_studio.ui.widgets.steps.editor import TextEditor


class InPlaceTicks(TextEditor):
    """Edits one step."""


class ClipRangeEditor(TextEditor):
    """Edits one step."""


class ClipOrder(TextEditor):
    """Edits one step."""
