"""What repairing one asset gave. Nothing here has touched the disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from asset_studio.core.assets import Assets
from asset_studio.core.text import percent
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.request import RecipeStep
from asset_studio.targets.looks.report import LOOKS_WRONG
from asset_studio.targets.verdict import Asset, Verdict


@dataclass(frozen=True, slots=True)
class Remark:
    """One line of a repair's report, with its code."""

    code: str
    message: str
    is_miss: bool = field(default=False, compare=False)
    """It says only that a name or a pattern matches nothing."""


@dataclass(frozen=True, slots=True)
class Movement:
    """The farthest that any vertex ends up from where it was, at rest or in any clip."""

    distance: float = 0.0
    """In metres, before any scaling that was asked for."""
    size: float = 0.0
    """The diagonal of the model's box at rest."""
    clip: str | None = None
    """Where it is worst; None at rest."""

    @property
    def share(self) -> float:
        return self.distance / self.size if self.size else 0.0

    def describe(self) -> str:
        if self.share < 5e-5:
            return "No vertex moves, at rest or in any clip."
        length = f"{self.distance * 1000:.3g} mm" if self.distance < 0.9 else f"{self.distance:,.2f} m"
        where = "at rest" if self.clip is None else f'in the clip "{self.clip}"'
        return f"Vertices move by up to {length} ({self.share:.2%} of the model's size), {where}."


@dataclass(frozen=True, slots=True)
class Outcome:
    """What repairing one asset gave: the files to write, and the report."""

    original: Asset
    asset: Asset
    """As it is afterwards: a conversion gives it another suffix."""
    before: Verdict
    after: Verdict
    files: Mapping[str, bytes | None] = field(default_factory=dict, repr=False)
    """What to write, by path under the root; None removes a file. Empty if the asset is left alone."""
    replaced: Mapping[str, bytes | None] = field(default_factory=dict, repr=False)
    """What each of those paths held when it was read; None if it was free."""
    data: bytes | None = field(default=None, repr=False)
    """The file afterwards, changed or not. Only for a download, and never for a sky."""
    changes: tuple[Remark, ...] = ()
    """By repair code, in the order made."""
    losses: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    """The lossy repairs that would help, and were not asked for."""
    suggested: tuple[str, ...] = ()
    """The by-choice repairs that cure a finding which is left."""
    unrepaired: tuple[Remark, ...] = ()
    """What is still wrong: why, and what to do."""
    movement: Movement | None = None
    """None unless a mesh was changed."""
    look_before: float | None = None
    """The share of a mesh that looked different in the engine. None if the engine refused it."""
    look_after: float | None = None
    """The same for the result, held against the source as authored and not against the result's own look."""
    only_differs: bool = False
    """It `looks_wrong` only beside its source: the engine draws the new file itself faithfully."""
    lossy: bool = False
    """Whether a lossy repair was made."""
    steps_made: tuple[RecipeStep, ...] = ()
    """With their values, since a recipe may have several of one code."""

    @property
    def applied(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(change.code for change in self.changes))

    @property
    def looks_wrong(self) -> bool:
        return (self.look_after or 0) > LOOKS_WRONG

    @property
    def needs_lossy(self) -> bool:
        """It does not load, or looks wrong, for want of a lossy repair that was not allowed."""
        return bool(self.skipped) and (not self.after.loads or self.looks_wrong)

    def describe_look(self) -> str:
        """Empty where there is no mesh to measure."""
        if self.look_after is None:
            return ""
        if self.only_differs:
            fine = "The engine draws the new file as it is written, so that will be marked as fine."
            was = "" if self.look_before is None else f"; before, {percent(self.look_before)} did"
            return f"{percent(self.look_after)} looks different from its source{was}. {fine}"
        after = f"{percent(self.look_after)} looks different in the engine"
        if not self.changes:
            return f"{after}."
        if self.look_before is None:
            return f"{after}; before, it {'was not measured' if self.before.loads else 'did not load'}."
        return f"{after}; before, {percent(self.look_before)} did."

    def assets_after(self, assets: Assets) -> Assets:
        """The root as it would be with these files written."""
        return Assets(OverlaySource(assets.source, self.files))
