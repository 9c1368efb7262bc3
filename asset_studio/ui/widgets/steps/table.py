"""How each step is shown. One that has no row here gets its title, and a text field if it takes a value."""

from dataclasses import dataclass

from asset_studio.core.errors import AssetError
from asset_studio.core.text import printable
from asset_studio.repair.request import RecipeStep
from asset_studio.repair.step_values.attachment import Attachment
from asset_studio.repair.step_values.clip_file import ClipFile
from asset_studio.ui.widgets.steps.attachment import AttachmentEditor
from asset_studio.ui.widgets.steps.changes import fault, is_blank
from asset_studio.ui.widgets.steps.clip_edits import ClipOrder, ClipRangeEditor, InPlaceTicks
from asset_studio.ui.widgets.steps.clip_file import ClipFileEditor, clip_file_words
from asset_studio.ui.widgets.steps.editor import (
    CapEditor,
    PeakEditor,
    SpanEditor,
    StepEditor,
    TextEditor,
    TurnEditor,
    VariantEditor,
)
from asset_studio.ui.widgets.steps.joint_ticks import JointTicks
from asset_studio.ui.widgets.steps.name_lists import ClipNames, ClipTicks, GlassEditor
from asset_studio.ui.widgets.steps.part_ticks import PartTicks
from asset_studio.ui.widgets.steps.size import SizeEditor


@dataclass(frozen=True, slots=True)
class StepForm:
    """One step's editor, and its words in the list."""

    editor: type[StepEditor]
    title: str = ""
    value: str = "{}"
    one_list: bool = False
    """Adding it again opens the one that is there, though a recipe may hold several."""


_FORMS = {
    "add-clips": StepForm(ClipFileEditor, "Add clips"),
    "in-place": StepForm(InPlaceTicks, "In place"),
    "trim-clip": StepForm(ClipRangeEditor, "Trim clip"),
    "keep-parts": StepForm(PartTicks, "Keep parts"),
    "drop-parts": StepForm(PartTicks),
    "take-part": StepForm(PartTicks, "Take out"),
    "attach": StepForm(AttachmentEditor, "Attach"),
    "keep-joints": StepForm(JointTicks),
    "order-clips": StepForm(ClipOrder),
    "keep-clips": StepForm(ClipTicks, "Keep clips", one_list=True),
    "drop-clips": StepForm(ClipTicks, one_list=True),
    "rename-clips": StepForm(ClipNames, one_list=True),
    "keep-variant": StepForm(VariantEditor, "Keep variant"),
    "cap-textures": StepForm(CapEditor, "Cap textures", "{} px"),
    "settle-glass": StepForm(GlassEditor, "Glass"),
    "turn": StepForm(TurnEditor),
    "scale": StepForm(SizeEditor, "Scale", "× {}"),
    "height": StepForm(SizeEditor, "Height", "{} m"),
    "trim-sound": StepForm(SpanEditor, "Trim", "{} s"),
    "normalize": StepForm(PeakEditor, value="{} dB"),
}


def form_of(step: RecipeStep) -> StepForm:
    try:
        return _FORMS.get(step.code) or StepForm(TextEditor if step.repair.value else StepEditor)
    except AssetError:  # assets.toml may name a step of a later version
        return StepForm(StepEditor, step.code)


def step_words(step: RecipeStep) -> tuple[str, str]:
    """Its title and its present value."""
    form = form_of(step)
    title = printable(form.title or step.repair.title)
    if fault(step):
        return title, "not set" if is_blank(step) and form.editor is not StepEditor else printable(step.text)
    if isinstance(value := step.value, Attachment):
        return title, printable(f"{value.stem} on {value.joint}")
    if isinstance(value := step.value, ClipFile):
        return title, printable(clip_file_words(value))
    text = step.text or (step.repair.value.default if step.repair.value else "")
    if form.editor is SpanEditor:
        text = f"from {text[:-1]}" if text.endswith("-") else text.replace("-", " to ").strip()
    return title, form.value.format(printable(text).replace(",", ", ")) if text else ""
