"""What the engine makes of the previewed asset: a status, its words, and what its cards hold."""

from dataclasses import dataclass, replace

from asset_studio.core.text import format_bytes, percent
from asset_studio.jobs.cures import CureGoal
from asset_studio.jobs.preview.previews import MeshPreview, Preview
from asset_studio.project.catalogue import Status
from asset_studio.project.looks import Concern, concerns
from asset_studio.project.project import Project
from asset_studio.repair.registry import REPAIRS, Repair, curing, offers_for_ignored
from asset_studio.targets.findings import FAULT, Finding, Severity, advice_finding, findings
from asset_studio.targets.looks.report import WORTH_MENDING
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Kind
from asset_studio.ui.wording import live_id, status_words

_FOR_SCRIPTS = {"ambiguous-node-name", "ambiguous-clip-name"}
"""Advice on looking things up by name in Python, which a preview never does."""
_LARGEST_USUAL_TEXTURE = 2048


@dataclass(frozen=True, slots=True)
class CardContent:
    """What one card is about, and what its repair must bring about."""

    concern: Concern
    goal: CureGoal | None = None
    where: str = ""
    """Of a refusal: the part of the file that is at fault, which the engine does not name."""
    step: str = ""
    """In place of a goal, where it is the user's choice: the code of the step that its button opens."""

    @property
    def can_dismiss(self) -> bool:
        return self.concern.harmless or bool(self.step)


@dataclass(frozen=True, slots=True)
class Judgement:
    """What the inspector says of an asset under the target."""

    status: Status
    words: str
    cards: tuple[CardContent, ...] = ()


def judgement_of(project: Project, name: str, preview: Preview | None, is_old: bool) -> Judgement:
    """`is_old`: the preview is of the file as it was, because it no longer reads."""
    catalogue, target = project.catalogue, project.target
    asset, writable = catalogue.get(name), project.location.assets_folder is not None
    if asset and asset.ignored:
        repairs = offers_for_ignored(asset, target) if writable else ()
        return Judgement(Status.IGNORED, "ignored", _alone(advice_finding(asset.ignored), repairs))
    verdict, number = catalogue.verdict(name), live_id(project, name)
    if asset is None and target.naming.listed_only:
        return (
            _unlisted(project, name) if number is None else Judgement(Status.FINE, f"built in · id {number}")
        )
    if asset is None and preview and (error := preview.error):
        if error.code == "missing":
            return _unlisted(project, name)
        finding = Finding(error.code, Severity.FAILS, error.cause, error.remedy)
        return Judgement(Status.FAILS, target.wording.fails_alone, _alone(finding))
    if verdict is None:
        return Judgement(Status.PENDING, "checking…" if asset else "not listed")
    status, look = catalogue.status(name), catalogue.look(name)
    tag = "" if number is None else f" · id {number}"
    if catalogue.awaits_look(name):
        # The look decides which findings matter, and cards that regroup at once would only flicker.
        return Judgement(status, f"loads · measuring…{tag}")
    found = findings(verdict)
    listed = concerns([*found, *_own_findings(preview, {each.code for each in found})], look, target.traits)
    # Every repair of a mesh starts by reading it.
    unreadable = isinstance(preview, MeshPreview) and (preview.error or is_old) and not verdict.loads
    if asset is None or unreadable or not writable:
        cards = [CardContent(each) for each in listed]
    else:
        cards = [CardContent(each, _goal(each, found, asset.kind, target)) for each in listed]
    if not verdict.loads:
        where = next((each.finding for each in verdict.advice if each.code == FAULT), "")
        cards = [replace(each, where=where) if found[0] in each.concern.findings else each for each in cards]
        return Judgement(status, target.wording.fails_alone, tuple(cards))
    if asset and writable:
        cards += _large_textures(preview)
    figure = f" · {percent(look.share)}" if look and look.share > WORTH_MENDING else ""
    return Judgement(status, f"{status_words(status, target).lower()}{figure}{tag}", tuple(cards))


def _goal(concern: Concern, of_verdict: list[Finding], kind: Kind, target: Target) -> CureGoal | None:
    if cause := concern.cause:
        repairs = tuple(each for each in REPAIRS if cause.cause in each.mends and each.suits(kind, target))
        return CureGoal(repairs) if repairs else None
    finding = concern.findings[0]
    repairs = curing(finding.code, kind, target) if finding in of_verdict else ()
    return CureGoal(repairs, finding.code) if repairs else None


def _large_textures(preview: Preview | None) -> list[CardContent]:
    model = preview.model if isinstance(preview, MeshPreview) else None
    images = (each.image for each in (model.pictures if model else ()) if each.image)
    large = [each for each in images if max(each.width, each.height) > _LARGEST_USUAL_TEXTURE]
    if not large:
        return []
    width, height = max(((each.width, each.height) for each in large), key=max)
    size = f"{len(large)} textures are up to" if large[1:] else "A texture is"
    memory = format_bytes(sum(each.width * each.height * 4 for each in large))
    message = f"{size} {width} × {height}, which takes {memory} of memory."
    return [
        CardContent(
            Concern(None, (Finding("large-texture", Severity.ADVICE, message, ""),)), step="cap-textures"
        )
    ]


def _alone(finding: Finding, repairs: tuple[Repair, ...] = ()) -> tuple[CardContent, ...]:
    return (CardContent(Concern(None, (finding,)), CureGoal(repairs, finding.code) if repairs else None),)


def _unlisted(project: Project, name: str) -> Judgement:
    target = project.target
    instead = target.wording.instead.get(target.naming.kind_of(name))
    message = "There is no asset of this name." + (f" The engine {instead}." if instead else "")
    finding = Finding("missing", Severity.FAILS, message, project.rehearsal.suggester.remedy(name))
    return Judgement(Status.FAILS, target.wording.fails_alone, _alone(finding))


def _own_findings(preview: Preview | None, told: set[str]) -> list[Finding]:
    """How the studio's own picture departs from the file. It says nothing of the engine."""
    advice = preview.advice if isinstance(preview, MeshPreview) else ()
    found = (advice_finding(each) for each in advice if each.code not in told | _FOR_SCRIPTS)
    return [replace(each, message=_of_the_preview(each)) for each in found]


def _of_the_preview(finding: Finding) -> str:
    says_so = finding.code == "extension-ignored"
    return finding.message if says_so else f"In this preview: {finding.message}"
