"""Why a web load fails. The engine passes on its browser's messages, so these words are ours."""

from enum import StrEnum


class WebReason(StrEnum):
    """Why a load fails. Each starts a reason, and the particulars follow."""

    MISSING = "the file is missing"
    UNREADABLE = "the file cannot be read"
    BAD_MODEL = "the model does not decode"
    NEEDS_DECODER = "the model needs a decoder that the engine does not have"
    MISSING_BUFFER = "a buffer of the model is missing"
    BAD_IMAGE = "the image does not decode"
    BAD_AUDIO = "the sound does not decode"
