"""Judges an asset, makes the first repair that a finding calls for, and judges again.

The engine stops at its first complaint, so each repair may bring the next one to light.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.model import Model
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.registry import REPAIRS, Grade, Repair
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.repair.work import Done, Work, cannot, guarded
from asset_studio.targets.findings import findings
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Verdict

_MOST_RUNS = 4  # of one repair: a later one may call for it again, but not for ever


@dataclass(frozen=True, slots=True)
class RepairState:
    """An asset and its verdict after some repairs."""

    asset: Asset
    verdict: Verdict
    files: Mapping[str, bytes | None] = field(default_factory=dict)
    steps: tuple["AppliedRepair", ...] = ()
    tried: int = 0
    """How many of the request's steps have had their turn."""

    def history(self) -> Iterator[tuple["AppliedRepair", "RepairState"]]:
        """Each repair that led here, with the state that it left."""
        return zip(self.steps, [*(step.before for step in self.steps[1:]), self], strict=False)


@dataclass(frozen=True, slots=True)
class AppliedRepair:
    """One repair that was made, and the state that it started from."""

    step: RecipeStep
    done: Done
    before: RepairState

    @property
    def repair(self) -> Repair:
        return self.step.repair

    @property
    def is_lossy(self) -> bool:
        return self.repair.grade is Grade.LOSSY or self.done.lossy


@dataclass
class Planner:
    """Picks and makes the repairs that one asset's findings call for."""

    assets: Assets
    target: Target
    request: Request
    forced: frozenset[str] = frozenset()
    """The codes of repairs that need no finding."""
    problems: dict[str, list[AssetError]] = field(default_factory=dict)
    """By repair code: why its last attempt failed, or what it passed over."""
    _banned: set[str] = field(default_factory=set)
    _read: dict[str, bytes] = field(default_factory=dict)

    def _source(self, files: Mapping[str, bytes | None]) -> OverlaySource:
        return OverlaySource(self.assets.source, files, self._read)

    def root(self, files: Mapping[str, bytes | None]) -> Assets:
        return Assets(self._source(files))

    def original(self, path: str) -> bytes | None:
        """What the repairs saw there, even if the file has been exported again since."""
        return self._read.get(path)

    def model(self, state: RepairState) -> Model:
        """A mesh as authored."""
        source = self._source(state.files)
        return decode_model(source.read(state.asset.path), state.asset.path, source)

    def variant(self, request: Request) -> "Planner":
        """For a trial, whose problems are not this one's."""
        return Planner(self.assets, self.target, request, self.forced, _read=self._read)

    def ban(self, repair: Repair, why: AssetError) -> None:
        self.problems[repair.code] = [why]
        self._banned.add(repair.code)

    def may_try(self, repair: Repair, asset: Asset) -> bool:
        return repair.code not in self._banned and repair.suits(asset.kind, self.target)

    def start(self, asset: Asset) -> RepairState:
        asset = replace(asset, ignored=None)
        return RepairState(asset, self.target.judge(self.root({}), asset))

    def finish(self, state: RepairState) -> RepairState:
        """A file that loads at any point on the way loads at the end."""
        while True:
            while (following := self._advance(state)) is not None:
                state = following
            if state.verdict.loads:
                # One that never settles would change the file again at every fix.
                runs = Counter(step.repair for step in state.steps if not step.repair.is_step)
                culprit = next((step for step in state.steps if runs[step.repair] == _MOST_RUNS), None)
                why = cannot("it does not settle on a result", "Open it in Blender, and export it again.")
            else:
                culprit = next((step for step in reversed(state.steps) if step.before.verdict.loads), None)
                cause = f"after it the engine would refuse the file, as {state.verdict.reason}"
                why = cannot(cause, state.verdict.remedy)
            if culprit is None or not culprit.before.verdict.loads:
                return state
            self.ban(culprit.repair, why)
            state = culprit.before

    def _advance(self, state: RepairState) -> RepairState | None:
        """The steps go in their own order, each after the repairs that usually precede all that are left."""
        found = {finding.code for finding in findings(state.verdict)}
        waiting = self._steps(state.asset)[state.tried :]
        for repair in REPAIRS:
            if any(step.repair is repair for step in waiting):
                step = waiting[0]
                following = None if step.code in self._banned else self.attempt(step, state)
                return replace(following or state, tried=state.tried + 1)
            if self._is_due(repair, state, found) and (
                following := self.attempt(RecipeStep(repair.code), state)
            ):
                return following
        return None

    def _steps(self, asset: Asset) -> list[RecipeStep]:
        named = self.request.named
        return [step for step in named if step.repair.is_step and step.repair.suits(asset.kind, self.target)]

    def _is_due(self, repair: Repair, state: RepairState, found: set[str]) -> bool:
        runs = sum(step.repair is repair for step in state.steps)
        if repair.is_step or not self.may_try(repair, state.asset):
            return False
        called_for = repair.code in self.forced or not found.isdisjoint((*repair.cures, *repair.precedes))
        return called_for and runs < _MOST_RUNS and self.request.allows(repair)

    def attempt(self, step: RecipeStep, state: RepairState) -> RepairState | None:
        # Imported here, so that a game with nothing to repair does not pay for them.
        from asset_studio.repair.functions import FUNCTIONS

        repair, answers = step.repair, tuple(each.done for each in state.steps)
        work = Work(self._source(state.files), state.asset, self.target, self.request, step.value, answers)
        # A repair's last attempt tells what is left, but a step that is given twice keeps both reports.
        earlier = self.problems.get(repair.code, []) if repair.grade is Grade.CHOICE else []
        self.problems[repair.code] = work.problems = [*earlier]
        try:
            with guarded(state.asset.path):
                done = FUNCTIONS[repair.code](work)
                if done is None:
                    return None
                files = {**state.files, **work.files()}
        except AssetError as error:
            work.problems.append(error)
            return None
        verdict = self.target.judge(self.root(files), work.asset)
        steps = (*state.steps, AppliedRepair(step, done, state))
        return RepairState(work.asset, verdict, files, steps, state.tried)
