"""What the command and the dialog both say of a ship."""

from asset_studio.core.text import format_bytes, percent, plural
from asset_studio.jobs.ship.plan import ShipPlan
from asset_studio.jobs.ship.shipping import ShipReport
from asset_studio.jobs.ship.shrinking import ShippedAsset


def saving(before: int, after: int) -> str:
    return percent(1 - after / before) if after <= 0.9995 * before and before else ""


def measured(row: ShippedAsset) -> str:
    """Empty for what is not a changed mesh."""
    if row.look is None:
        return ""
    look = f"{percent(row.look)} looks different" if row.look >= 5e-4 else "looks the same"
    return f"{look}, moves {row.movement.share:.2%}" if row.movement and row.movement.share >= 5e-5 else look


def shipped_line(report: ShipReport) -> str:
    sizes = format_bytes(report.after)
    if saved := saving(report.before, report.after):
        sizes = f"{format_bytes(report.before)} became {sizes}, {saved} less"
    reused = f" {len(report.reused):,} had not changed since the last ship." if report.reused else ""
    return f"Shipped {plural(len(report.assets), 'asset')}: {sizes}.{reused}"


def left_out_line(plan: ShipPlan, done: bool = True) -> str:
    size = format_bytes(sum(plan.left_out.values()))
    verb = "Left out" if done else "It leaves out"
    return f"{verb} {plural(len(plan.left_out), 'file')} ({size}) that no pack and no code names."


def warning_line(plan: ShipPlan) -> str:
    if not plan.warnings:
        return ""
    first, *rest = plan.warnings
    more = f" The check lists {len(rest):,} more." if rest else ""
    return f"{first.subject}: {first.message.rstrip('.')}. {first.remedy}".rstrip() + more
