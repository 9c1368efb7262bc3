"""What the browser says about an asset, in rows, tooltips and to screen readers."""

import posixpath

from asset_studio.core.text import format_bytes, percent, plural, printable
from asset_studio.formats.table import readable_kind
from asset_studio.project.facts import Facts
from asset_studio.project.library.library import Library
from asset_studio.project.looks import concerns
from asset_studio.project.project import Project
from asset_studio.project.recipes.recipe import Labels
from asset_studio.targets.findings import Severity, findings
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.wording import status_words

UNCHECKED = "Not checked yet"

_MOST_FINDINGS = 4


def metres(*lengths: float) -> str:
    """Always in metres, so that tiles can be compared at a glance."""
    figures = (f"{each:,.0f}" if each >= 10 else f"{round(each, 3):.2g}" for each in lengths)
    return " × ".join(figures) + " m"


def file_caption(path: str, has_namesakes: bool) -> str:
    """A name such as `model.gltf` gives way to its folder's, and one that others have too follows it."""
    from asset_studio.jobs.importing.stems import GENERIC_STEMS, telling_folder

    name = posixpath.basename(path)
    is_generic = name.partition(".")[0].casefold() in GENERIC_STEMS
    if not (is_generic or has_namesakes) or not (folder := telling_folder(f"/{path}")):
        return name
    return folder if is_generic and readable_kind(path) is Kind.MESH else f"{folder}/{name}"


def format_duration(seconds: float) -> str:
    return f"{seconds // 60:.0f}:{seconds % 60 // 1:02.0f}" if seconds >= 60 else f"{seconds:.2f} s"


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
    if facts.triangles == 0 and facts.clips:
        return [plural(facts.clips, "clip"), "no mesh", format_bytes(facts.file_size)]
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
    lines.append(_facts_line(project.catalogue.facts(asset.name)))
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
    labels = project.recipes.state.labels_of(asset)
    return _joined([*lines, labels.kit and f"From {labels.kit}", _labels_line(labels)])


def item_description(library: Library, key: str, name_in_game: str | None) -> str:
    """As `description`, for an item of the library."""
    item = library.item(key)
    if item is None or (kit := library.kit(item.kit)) is None:
        return ""
    verdict, formats = library.verdict(key), [each.upper() for each in item.formats]
    return _joined(
        [
            item.caption,
            _facts_line(item.facts),
            f"{verdict.headline}. {verdict.why}".rstrip() if verdict else UNCHECKED,
            f"In this game as {name_in_game}" if name_in_game else "",
            f"From {kit.name}" + (", which cannot be reached now" if kit.away else ""),
            item.paths[0].removeprefix(f"{kit.folder}/")
            + (f", also as {', '.join(formats[1:])}" if formats[1:] else ""),
            _labels_line(Labels(library.is_favourite(key), library.tags(key))),
        ]
    )


def _facts_line(facts: Facts | None) -> str:
    return ", ".join([metres(*facts.size), *figures(facts)] if facts and facts.size else figures(facts))


def _labels_line(labels: Labels) -> str:
    said = ("Favourite" if labels.favourite else "", f"Tags: {', '.join(labels.tags)}" if labels.tags else "")
    return ". ".join(filter(None, said))


def _joined(lines: list[str]) -> str:
    return "\n".join(printable(line) for line in lines if line)
