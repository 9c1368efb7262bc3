from asset_studio.ui.widgets.steps.editor import TextEditor


class AttachmentEditor(TextEditor):
    """Edits one step."""
