"""What the browser says about an asset, in rows, tooltips and to screen readers."""

from asset_studio.core.text import format_bytes, percent, plural, printable
from asset_studio.project.facts import Facts
from asset_studio.project.looks import concerns
from asset_studio.project.project import Project
from asset_studio.targets.findings import Severity, findings
from asset_studio.targets.verdict import Asset
from asset_studio.ui.browser.columns import format_duration
from asset_studio.ui.wording import status_words

_MOST_FINDINGS = 4


def verdict_words(project: Project, asset: Asset) -> str:
    if not asset.path:
        return "Built in"
    if asset.ignored:
        return f"Ignored: {ignored_words(asset)}"
    return status_words(project.catalogue.status(asset.name), project.target)


def ignored_words(asset: Asset) -> str:
    """The reason, as short as a row needs. The tooltip has all of it."""
    return asset.ignored.code.replace("-", " ").replace("rocco next", "rocco-next") if asset.ignored else ""


def figures(facts: Facts | None) -> list[str]:
    """The most telling one first."""
    if facts is None:
        return []
    found = []
    if facts.triangles is not None:
        found.append(plural(facts.triangles, "tri"))
    elif facts.duration is not None:
        found.append(format_duration(facts.duration))
    elif facts.pixels:
        found.append("{} × {}".format(*facts.pixels))
    found += [
        plural(count, noun) for count, noun in ((facts.joints, "joint"), (facts.clips, "clip")) if count
    ]
    return [*found, format_bytes(facts.file_size)]


def description(project: Project, asset: Asset) -> str:
    """Plain text, a fact a line."""
    lines = [asset.name] if asset.path in ("", asset.name) else [f"{asset.name}  ({asset.path})"]
    lines.append(", ".join(figures(project.catalogue.facts(asset.name))))
    words = verdict_words(project, asset)
    if asset.ignored:
        lines.append(f"Ignored. {asset.ignored.message}")
    elif verdict := project.catalogue.verdict(asset.name):
        look = project.catalogue.look(asset.name)
        detail = verdict.reason or (look and f"{percent(look.share)} differs in the engine")
        lines.append(f"{words}: {detail}" if detail else words)
        remarks = [each for each in findings(verdict) if each.severity is not Severity.FAILS]
        told = [each.message for each in concerns(remarks, look, project.target.traits) if not each.harmless]
        lines += [f"• {each}" for each in told[:_MOST_FINDINGS]]
        if len(told) > _MOST_FINDINGS:
            lines.append(f"and {len(told) - _MOST_FINDINGS} more")
    else:
        lines.append(words)
    if holders := project.packs.state.holders(asset.name):
        lines.append(
            f"In {', '.join(holders[:8])}" + (f" and {len(holders) - 8} more" if holders[8:] else "")
        )
    return "\n".join(printable(line) for line in lines if line)
