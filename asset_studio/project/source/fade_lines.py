"""The lines of Roc that play one fade in a game."""

from collections.abc import Sequence

from asset_studio.project.source.roc.writer import quoted


def fade_source(
    mesh: str, clips: tuple[str | None, str | None], seconds: float, synced: bool, feet: Sequence[str]
) -> str:
    """A clip of None is clip 0. With no `feet`, grounding stays off."""
    clip, fade_clip = (
        "0" if name is None else f"Mesh.clip(manifest, {quoted(mesh)}, {quoted(name)})" for name in clips
    )
    fade_time = (
        "Mesh.synced_time(model.manifest, model.pose.clip, time, model.pose.fade_clip)"
        if synced
        else "Pose.loop(model.pose.fade_time + dt, Mesh.clip_duration(model.manifest, model.pose.fade_clip))"
    )
    ground = f", ground: {{ feet: [{', '.join(map(quoted, feet))}] }}" if feet else ""
    return (
        "# In loaded. Keep mesh, pose and manifest in the Model:\n"
        f"mesh = Mesh.resolve(manifest, {quoted(mesh)})\n"
        f"clip = {clip}\n"
        f"fade_clip = {fade_clip}\n"
        "pose = { clip, time: 0.0, fade_clip, fade_time: 0.0, fade: 0.0 }\n"
        "\n# In step. The fade rises while model.changed is true, and falls while it is not:\n"
        "time = Pose.loop(model.pose.time + dt, Mesh.clip_duration(model.manifest, model.pose.clip))\n"
        f"fade_time = {fade_time}\n"
        f"change = if (model.changed) dt / {seconds:.2f} else 0.0 - dt / {seconds:.2f}\n"
        "fade = F32.min(F32.max(model.pose.fade + change, 0.0), 1.0)\n"
        "pose = { ..model.pose, time, fade_time, fade }\n"
        "\n# In view:\n"
        f"Draw({{ ..Draw.default, id: 1, mesh: model.mesh, pose: model.pose{ground} }})\n"
    )
