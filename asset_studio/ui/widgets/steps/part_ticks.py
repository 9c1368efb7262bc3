from asset_studio.ui.widgets.steps.editor import TextEditor


class PartTicks(TextEditor):
    """Edits one step."""
