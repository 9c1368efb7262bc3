from asset_studio.ui.widgets.steps.editor import TextEditor


class JointTicks(TextEditor):
    """Edits one step."""
