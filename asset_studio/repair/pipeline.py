"""Repairs one asset in memory, decides whether the result may replace it, and says what happened.

Both entry points may run on several threads, and never raise for a bad file.
"""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import SIGNATURE_CODES
from asset_studio.core.gltf.container import glb_as_text
from asset_studio.core.sources import MemorySource
from asset_studio.core.text import as_sentence, listing
from asset_studio.repair.look_planner import LookGauge, finish_by_look
from asset_studio.repair.movement import MeshChange, measure_changes
from asset_studio.repair.outcome import Movement, Outcome, Remark
from asset_studio.repair.planner import Planner, RepairState
from asset_studio.repair.registry import CONVERSIONS, REPAIRS, Grade, Repair, curing, get_repair, offers
from asset_studio.repair.request import Request
from asset_studio.repair.work import guarded
from asset_studio.targets.findings import Severity, advice_finding, findings
from asset_studio.targets.looks.report import LOOKS_WRONG, WORTH_MENDING
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Verdict

SAFE_MOVEMENT = 0.01
"""The share of a model's size by which safe repairs may move a vertex."""

_SAFE_ONLY = Request()
_OF_THE_FORMAT = ("not-glb", "bad-sound", "bad-png")
_FOR_DOWNLOADS = frozenset(("pack-glb", "embed-textures", "set-suffix"))


def repair(assets: Assets, asset: Asset, target: Target, request: Request = _SAFE_ONLY) -> Outcome:
    """For a file of a game. One that the engine ignores gets a name that it lists, if that is free."""
    if asset.ignored is None:
        return _repaired(Planner(assets, target, request), asset)
    finding = advice_finding(asset.ignored)
    unlisted = Verdict(finding.message.removesuffix("."), code=finding.code, remedy=finding.remedy)
    why = Remark(finding.code, asset.ignored.message)
    left_alone = Outcome(asset, asset, unlisted, unlisted, unrepaired=(why,))
    if not (renames := curing(finding.code, asset.kind, target)):
        return left_alone
    if taken := _listed_namesake(assets, asset, target):
        message = f'The engine already lists "{taken}" under that name. Delete or rename one of the two.'
        return replace(left_alone, unrepaired=(Remark("exists", message),))
    # Converted but not renamed, the file would belie its suffix.
    request = replace(request, only=request.only and request.only | {each.code for each in renames})
    outcome = _repaired(Planner(assets, target, request, frozenset(each.code for each in renames)), asset)
    if outcome.asset.path == asset.path:
        return replace(left_alone, skipped=outcome.skipped, unrepaired=outcome.unrepaired or (why,))
    return replace(outcome, before=unlisted, asset=replace(outcome.asset, name=listed_name(asset, target)))


def listed_name(asset: Asset, target: Target) -> str:
    """What the engine will call an ignored file, once it has the right suffix."""
    return target.naming.name_at(asset.kind, *posixpath.splitext(asset.path))


def repair_download(
    assets: Assets, path: str, kind: Kind, target: Target, request: Request = _SAFE_ONLY
) -> Outcome:
    """For a file that will be copied elsewhere, alone: the result is in `data`, and is judged there."""
    planner = Planner(assets, target, request, _FOR_DOWNLOADS)
    start = planner.start(Asset(path, kind, path))
    outcome, end = _outcome(planner, start, start.asset)
    if kind is Kind.SKY:
        return outcome
    try:
        data = outcome.assets_after(assets).source.read(outcome.asset.path)
    except AssetError:
        return outcome
    verdict = outcome.after
    if verdict.side_files:
        alone = replace(outcome.asset, path=posixpath.basename(outcome.asset.path))
        verdict = target.judge(Assets(MemorySource({alone.path: data})), alone)
    if not verdict.loads:
        verdict = _why_left_out(planner, end, outcome) or verdict
    return replace(outcome, data=data, after=verdict)


def _why_left_out(planner: Planner, end: RepairState, outcome: Outcome) -> Verdict | None:
    """What the repairs could not get past. The engine's first complaint is often only of the format."""
    if not end.verdict.loads and end.verdict.code not in _OF_THE_FORMAT:
        return end.verdict
    for error in planner.problems.get(CONVERSIONS.get(end.asset.kind, ""), ()):
        return Verdict(error.cause, code=error.code, remedy=error.remedy)
    if end.verdict.loads and not outcome.changes and outcome.unrepaired:
        not_kept = outcome.unrepaired[0]
        return Verdict(not_kept.message.removesuffix("."), code=not_kept.code)
    return None


def _listed_namesake(assets: Assets, asset: Asset, target: Target) -> str | None:
    folder, file = posixpath.split(asset.path)
    stem, suffix = posixpath.splitext(file)
    names = {stem + each for each in target.naming.rival_suffixes(asset.kind, suffix)}
    with suppress(AssetError):
        return next((each.name for each in assets.source.entries(folder) if each.name in names), None)
    return None


def _repaired(planner: Planner, asset: Asset) -> Outcome:
    return _outcome(planner, planner.start(asset), asset)[0]


def _outcome(planner: Planner, start: RepairState, asset: Asset) -> tuple[Outcome, RepairState]:
    gauge = LookGauge(planner, start)
    settled = planner.finish(start)
    end = finish_by_look(planner, gauge, settled)
    skipped = () if end.verdict.loads and planner.request.brief else _skipped(planner, gauge, settled, end)
    return _report(planner, gauge, end, asset, skipped), end


def _report(
    planner: Planner, gauge: LookGauge, end: RepairState, asset: Asset, skipped: tuple[str, ...]
) -> Outcome:
    start, brief = gauge.start, planner.request.brief
    look_before = None if brief else gauge.share(start)
    _forget_moot_problems(planner, gauge, end)
    left_alone = Outcome(
        asset,
        asset,
        start.verdict,
        start.verdict,
        skipped=skipped,
        suggested=tuple(code for code in _suggested(planner, end) if code not in skipped),
        look_before=look_before,
        look_after=look_before,
        unrepaired=tuple(_unrepaired(planner, end, skipped)),
    )
    # A file that still fails gains nothing, unless just these repairs were asked for.
    asked = planner.request.only or any(step.repair.is_step for step in end.steps)
    if not end.steps:
        return left_alone
    if not end.verdict.loads and not asked:
        made = listing(step.repair.code for step in end.steps)
        lead = "Allow lossy repairs: without them" if skipped else f"It is left as it is: after {made}"
        why = f"{lead} the engine would still say that {end.verdict.reason}."
        return replace(left_alone, unrepaired=(Remark("still-fails", why), *left_alone.unrepaired))
    try:
        with guarded(asset.path):
            movement = _movement(planner, end) if asset.kind is Kind.MESH and not brief else None
    except AssetError as error:
        return replace(left_alone, unrepaired=(_remark(error.code, "The result was not kept", error),))
    replaced = {path: planner.original(path) for path in end.files}
    # A path that one repair made and a later one removed is no change.
    files = {path: data for path, data in end.files.items() if (data or replaced[path]) is not None}
    if end.asset.path.lower().endswith(".gltf") and (saved := files.get(end.asset.path)):
        files[end.asset.path] = glb_as_text(saved)  # a web game asks for it by that name
    return replace(
        left_alone,
        asset=end.asset,
        after=end.verdict,
        files=files,
        replaced=replaced,
        changes=tuple(Remark(step.repair.code, step.done.message) for step in end.steps),
        losses=tuple(as_sentence(f"loses {loss}") for step in end.steps for loss in step.done.losses),
        movement=movement,
        look_after=gauge.share(end),
        only_differs=(gauge.share(end) or 0) > LOOKS_WRONG >= gauge.own_share(end),
        lossy=any(step.is_lossy for step in end.steps),
        steps_made=tuple(step.step for step in end.steps),
    )


def _forget_moot_problems(planner: Planner, gauge: LookGauge, end: RepairState) -> None:
    if (gauge.share(end) or 0) <= WORTH_MENDING:
        # Why a repair that nobody asked for was no use does not matter, once the look is right.
        idle = (each for each in REPAIRS if each.grade is Grade.LOOK and not planner.request.names(each))
        planner.problems |= {each.code: [] for each in idle}
    # Nor why a gentle repair gave up, where a later one has taken its findings away.
    found = {finding.code for finding in findings(end.verdict)}
    cured = {code for step in end.steps if step.repair.grade is Grade.LOOK for code in step.repair.cures}
    outdone = (each for each in REPAIRS if each.grade is Grade.SAFE and cured & {*each.cures})
    planner.problems |= {each.code: [] for each in outdone if found.isdisjoint(each.cures)}


def _movement(planner: Planner, end: RepairState) -> Movement:
    changes = [
        MeshChange(partial(planner.model, step.before), partial(planner.model, after), step.done)
        for step, after in end.history()
    ]
    movement = measure_changes(changes)
    may_move = planner.request.lossy or any(step.is_lossy for step in end.steps)
    if not may_move and not movement.share <= SAFE_MOVEMENT:
        cause = f"it would move a vertex by {movement.share:.1%} of the model's size, which is not safe"
        raise AssetError("moves-too-far", cause, "Allow the lossy repairs to take it even so.")
    return movement


def _offered(planner: Planner, state: RepairState) -> Iterator[Repair]:
    for offer in offers(state.verdict, state.asset.kind, planner.target):
        yield from offer.repairs


def _suggested(planner: Planner, end: RepairState) -> tuple[str, ...]:
    made = {step.repair for step in end.steps}
    left = (each for each in _offered(planner, end) if each.is_step and each not in made)
    return tuple(dict.fromkeys(each.code for each in left if not planner.request.names(each)))


def _skipped(planner: Planner, gauge: LookGauge, settled: RepairState, end: RepairState) -> tuple[str, ...]:
    """Found by making them, since the need for a second shows only after the first."""
    request, share = planner.request, gauge.share(end) or 0
    for_look = share > WORTH_MENDING and not request.lossy and not request.only
    offered = (each for each in _offered(planner, end) if each.grade is Grade.LOSSY)
    if not for_look and all(map(request.allows, offered)):
        return ()
    trial = planner.variant(Request(lossy=True, steps=request.named, game=request.game))
    # From before the look: a safe bake leaves no mask to cut, and a repair that was taken back may now pay.
    whole = finish_by_look(trial, gauge, settled)
    planner.problems |= {
        code: found for code, found in trial.problems.items() if get_repair(code).grade is Grade.LOSSY
    }
    lossy = (step.repair for step in whole.steps if step.is_lossy and not request.names(step.repair))
    return tuple(dict.fromkeys(each.code for each in lossy if not (request.lossy and request.allows(each))))


def _unrepaired(planner: Planner, end: RepairState, skipped: tuple[str, ...]) -> Iterator[Remark]:
    """Each repair's own account of what stopped it, then the reason and the notes that have none."""
    said = set()
    for code, errors in planner.problems.items():
        for error in errors:
            if error.cause not in said:
                said.add(error.cause)
                yield _remark(code, get_repair(code).title, error)
    # The reason's own remedy is for a file that is what its name says.
    explanations = () if end.verdict.loads else end.verdict.advice
    true_remedy = next((each.remedy for each in explanations if each.code in SIGNATURE_CODES), "")
    for offer in offers(end.verdict, end.asset.kind, planner.target):
        finding, codes = offer.finding, [each.code for each in offer.repairs]
        explained = any(planner.problems.get(code) or code in skipped for code in codes)
        by_choice = any(each.is_step for each in offer.repairs)
        if finding.severity is not Severity.ADVICE and not explained and not by_choice:
            yield Remark(finding.code, f"{as_sentence(finding.message)} {true_remedy or finding.remedy}")


def _remark(code: str, heading: str, error: AssetError) -> Remark:
    return Remark(code, f"{heading}: {error.cause}. {error.remedy}".rstrip(), error.code == "no-match")
