"""What the engine makes of the previewed asset: a status, its words, and each finding with its repair."""

from dataclasses import dataclass, replace

from asset_studio.jobs.preview.loading import MeshPreview, Preview
from asset_studio.project.catalogue import Status
from asset_studio.project.project import Project
from asset_studio.repair.registry import Offer, offers, offers_for_ignored
from asset_studio.targets.findings import Finding, Severity, advice_finding
from asset_studio.ui.wording import live_id

_FOR_SCRIPTS = {"ambiguous-node-name", "ambiguous-clip-name"}
"""Advice on looking things up by name in Python, which a preview never does."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """What the inspector says of an asset under the target."""

    status: Status
    words: str
    offers: tuple[Offer, ...] = ()


def judgement_of(project: Project, name: str, preview: Preview | None, is_old: bool) -> Judgement:
    """`is_old`: the preview is of the file as it was, because it no longer reads."""
    asset, target = project.catalogue.get(name), project.target
    if asset and asset.ignored:
        offer = Offer(advice_finding(asset.ignored), offers_for_ignored(asset, target))
        return Judgement(Status.IGNORED, "ignored", (offer,))
    verdict, number = project.catalogue.verdict(name), live_id(project, name)
    if asset is None and target.naming.listed_only:
        return (
            _unlisted(project, name) if number is None else Judgement(Status.LOADS, f"built in · id {number}")
        )
    if asset is None and preview and (error := preview.error):
        if error.code == "missing":
            return _unlisted(project, name)
        finding = Finding(error.code, Severity.FAILS, error.cause, error.remedy)
        return Judgement(Status.FAILS, target.wording.fails_alone, (Offer(finding, ()),))
    if verdict is None:
        return Judgement(Status.PENDING, "checking…" if asset else "not listed")
    found = offers(verdict, asset.kind if asset else target.naming.kind_of(name), target)
    found += _own_offers(preview, {offer.finding.code for offer in found})
    if isinstance(preview, MeshPreview) and (preview.error or is_old) and not verdict.loads:
        # Every repair of a mesh starts by reading it.
        found = [Offer(offer.finding, ()) for offer in found]
    status = project.catalogue.status(name)
    if not verdict.loads:
        return Judgement(status, target.wording.fails_alone, tuple(found))
    words = "loads with notes" if status is Status.NOTES else "loads"
    return Judgement(status, words if number is None else f"{words} · id {number}", tuple(found))


def _unlisted(project: Project, name: str) -> Judgement:
    target = project.target
    instead = target.wording.instead.get(target.naming.kind_of(name))
    message = "There is no asset of this name." + (f" The engine {instead}." if instead else "")
    finding = Finding("missing", Severity.FAILS, message, project.rehearsal.suggester.remedy(name))
    return Judgement(Status.FAILS, target.wording.fails_alone, (Offer(finding, ()),))


def _own_offers(preview: Preview | None, told: set[str]) -> list[Offer]:
    """How the studio's own picture departs from the file. It says nothing of the engine."""
    advice = preview.advice if isinstance(preview, MeshPreview) else ()
    findings = (advice_finding(each) for each in advice if each.code not in told | _FOR_SCRIPTS)
    return [Offer(replace(each, message=_of_the_preview(each)), ()) for each in findings]


def _of_the_preview(finding: Finding) -> str:
    says_so = finding.code == "extension-ignored"
    return finding.message if says_so else f"In this preview: {finding.message}"
