"""A verdict as a list of findings, each with a stable code and what to do about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain, repeat

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.file_signatures import explain_signature
from asset_studio.targets.verdict import Verdict

FAULT = "fault"
"""The code of advice that says where a refused file's fault lies. The verdict's remedy repeats it."""

READ_REMEDIES = {
    "missing": "Put the file back, or mend its name.",
    "unreadable": "Check that it is a file, and that you may read it.",
    "too-large": "Split the file, or export it smaller.",
}
"""For a file that no engine gets to decode."""

UNLISTABLE = "Open a folder or a zip; under a URL, only what the packs name is checked."


class Severity(StrEnum):
    """Who says it, and what it costs: the engine refuses, the engine remarks, or we advise."""

    FAILS = "fails"
    NOTE = "note"
    ADVICE = "advice"


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing to tell the user about an asset, in the one shape that lists and repairs work with."""

    code: str
    severity: Severity
    message: str
    """For a reason or a note, the engine's own words."""
    remedy: str


def code_of(words: StrEnum) -> str:
    """An engine's messages are enums, and a member's name in lower case with dashes is its stable code."""
    return words.name.lower().replace("_", "-")


def refused(
    code: str,
    reason: str,
    remedies: Mapping[str, str],
    where: str = "",
    data: bytes | None = None,
    path: str = "",
) -> Verdict:
    """`where` is one sentence, with no full stop. Given the bytes, a file of another format is named."""
    remedy = remedies[code]
    explained = None if data is None else explain_signature(data, path)
    if where and not explained:
        explained = Advice.of(FAULT, where, remedy)
        remedy = explained.message
    return Verdict(reason, advice=(explained,) if explained else (), code=code, remedy=remedy)


def unchecked(error: AssetError) -> Verdict:
    """For a file past the studio's own limits, or one that ends a worker. "It loads" would be a guess."""
    remedy = READ_REMEDIES[error.code] if error.code == "too-large" else error.remedy
    return Verdict(f"it was not checked: {error.cause}", code=error.code, remedy=remedy)


def advice_finding(advice: Advice) -> Finding:
    return Finding(advice.code, Severity.ADVICE, advice.finding, advice.remedy)


def findings(verdict: Verdict) -> list[Finding]:
    """The reason, the notes, then the advice."""
    found = []
    if verdict.reason is not None:
        found.append(Finding(verdict.code, Severity.FAILS, verdict.reason, verdict.remedy))
    # A verdict that a caller made may have notes and no advice on them.
    for note, advice in zip(verdict.notes, chain(verdict.note_advice, repeat(Advice("", ""))), strict=False):
        found.append(Finding(advice.code, Severity.NOTE, note, advice.remedy))
    return found + [advice_finding(each) for each in verdict.advice if each.code != FAULT]
