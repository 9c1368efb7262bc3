"""Plans a mesh's repairs by how the result looks in the engine.

Every result is held against the source as authored. Against its own look, a bake that blackens a face
would pass, since the engine draws that black faithfully.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from asset_studio.core.errors import AssetError
from asset_studio.core.text import percent
from asset_studio.repair.planner import AppliedRepair, Planner, RepairState
from asset_studio.repair.registry import REPAIRS, Grade, Repair
from asset_studio.repair.request import RecipeStep
from asset_studio.repair.work import cannot, guarded
from asset_studio.targets.looks.report import LOOKS_WRONG, WORTH_MENDING
from asset_studio.targets.verdict import Kind

if TYPE_CHECKING:
    from asset_studio.core.appearance import Appearance

_LEAST_GAIN = 0.001
"""A repair of the look that wins less is not worth its vertices or texels."""
_WORSE = 0.005
"""Below this, a rise may be the measure's own noise along edges."""
_OF_THE_LOOK = tuple(each for each in REPAIRS if each.grade is Grade.LOOK)


@dataclass
class LookGauge:
    """Measures the states that grow from one start."""

    planner: Planner
    start: RepairState
    _references: dict[tuple[RecipeStep, ...], "Appearance"] = field(default_factory=dict)
    _shares: dict[int, tuple[RepairState, float | None]] = field(default_factory=dict)

    def share(self, state: RepairState) -> float | None:
        """None for what is no mesh, is refused, or cannot be shown as authored."""
        if id(state) not in self._shares:
            self._shares[id(state)] = state, self._measure(state)  # held, so that its id stays its own
        return self._shares[id(state)][1]

    def own_share(self, state: RepairState) -> float:
        """Against the state itself, as its badge will be. It cannot see what a repair has harmed."""
        return self._measure(state, against_itself=True) or 0

    def _measure(self, state: RepairState, against_itself: bool = False) -> float | None:
        from asset_studio.core.appearance import Appearance

        if state.asset.kind is not Kind.MESH or not state.verdict.loads:
            return None
        try:
            with guarded(state.asset.path):
                drawn = self.planner.target.engine_view(self.planner.root(state.files), state.asset).model
                if drawn is None:
                    return None
                wanted = Appearance(self.planner.model(state)) if against_itself else self._reference(state)
                return wanted.difference(drawn)
        except AssetError:
            return None

    def _reference(self, state: RepairState) -> "Appearance":
        """The source with the steps that change it on purpose, and no repair."""
        from asset_studio.core.appearance import Appearance

        chosen = tuple(each.step for each in state.steps if each.repair.grade is Grade.CHOICE)
        if chosen not in self._references:
            planner, wanted = self.planner.variant(self.planner.request), self.start
            for made, after in state.history():
                if made.repair.grade is Grade.CHOICE:
                    is_same = made.before.files is wanted.files  # no repair came before it
                    wanted = after if is_same else planner.attempt(made.step, wanted) or wanted
            self._references[chosen] = Appearance(planner.model(wanted))
        return self._references[chosen]


def finish_by_look(planner: Planner, gauge: LookGauge, state: RepairState) -> RepairState:
    """Makes the repairs that the findings call for, then those that the look does."""
    while True:
        end = planner.finish(state)
        if not planner.request.only and (gauge.share(end) or 0) > WORTH_MENDING:
            end = _best(planner, gauge, end, _OF_THE_LOOK)
        if (culprit := _ban_most_harmful(planner, gauge, end)) is None:
            return end
        state = culprit.before


def _best(planner: Planner, gauge: LookGauge, state: RepairState, repairs: Sequence[Repair]) -> RepairState:
    share = gauge.share(state)
    if not repairs or share is None or share <= _LEAST_GAIN:
        return state
    made = _made(planner, state, repairs[0])
    if made is None or (after := gauge.share(made)) is None:
        return _best(planner, gauge, state, repairs[1:])
    with_it = _best(planner, gauge, made, repairs[1:])
    if after < share - _LEAST_GAIN:
        return with_it
    # It may pay only later: glass that is made opaque has the wrong colour until the materials are baked.
    without = _best(planner, gauge, state, repairs[1:])
    return with_it if _is_better(gauge, with_it, without) else without


def _is_better(gauge: LookGauge, one: RepairState, other: RepairState) -> bool:
    share, rival = gauge.share(one) or 0, gauge.share(other) or 0
    if share < rival - _LEAST_GAIN:
        return True
    # Glass with nothing behind it differs from the source whatever is done, yet must not be left to chance.
    is_tie = rival > LOOKS_WRONG and share <= rival + _WORSE
    return is_tie and gauge.own_share(one) < gauge.own_share(other) - WORTH_MENDING


def _made(planner: Planner, state: RepairState, repair: Repair) -> RepairState | None:
    """With whatever it then takes to load, such as welding."""
    if (
        not planner.may_try(repair, state.asset)
        or (made := planner.attempt(RecipeStep(repair.code), state)) is None
    ):
        return None
    step = made.steps[-1]
    if step.is_lossy and not planner.request.lossy:
        return None
    made = planner.finish(made)
    return made if any(each is step for each in made.steps) else None


def _ban_most_harmful(planner: Planner, gauge: LookGauge, end: RepairState) -> AppliedRepair | None:
    """If the end looks worse than the first state that loads, bans the safe repair most to blame."""
    loading = [(step, after) for step, after in end.history() if step.before.verdict.loads]
    suspects = [
        (step, after)
        for step, after in loading
        if not step.is_lossy and step.repair.grade is not Grade.CHOICE
        if step.repair.code not in planner.forced
    ]
    if not suspects or (last := gauge.share(end)) is None or last <= _WORSE:
        return None
    if (first := gauge.share(loading[0][0].before)) is None or last <= first + _WORSE:
        return None
    rises = [
        (after - before, before, after, step)
        for step, following in suspects
        if (before := gauge.share(step.before)) is not None and (after := gauge.share(following)) is not None
    ]
    rise, before, after, step = max(rises, key=lambda each: each[0], default=(0.0, 0.0, 0.0, None))
    if step is None or rise <= _WORSE:
        return None
    cause = f"it was taken back, as {percent(after)} would look different where {percent(before)} does now"
    remedy = "" if planner.request.lossy and not planner.request.only else "Allow the lossy repairs with it."
    planner.ban(step.repair, cannot(cause, remedy))
    return step
