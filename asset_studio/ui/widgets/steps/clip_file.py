from asset_studio.ui.widgets.steps.editor import TextEditor


class ClipFileEditor(TextEditor):
    """Edits one step."""
