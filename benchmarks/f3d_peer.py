"""F3D, the peer of the rendering benchmarks. It runs as a script in a process of its own, as ours does.

python f3d_peer.py pictures WIDTH HEIGHT FOLDER FILE...
python f3d_peer.py frames WIDTH HEIGHT SECONDS FILE      prints frames a second, orbiting and playing
python f3d_peer.py shows WIDTH HEIGHT ROUNDS FILE...     prints, as JSON, the least seconds to show each file
"""

import json
import sys
import time
from pathlib import Path


def open_engine(width: int, height: int):
    import f3d

    f3d.Log.set_verbose_level(f3d.Log.QUIET)
    f3d.Engine.autoload_plugins()
    engine = f3d.Engine.create_egl()
    engine.window.size = (width, height)
    return engine


def pictures(engine, folder: str, *files: str) -> None:
    for file in files:
        try:
            engine.scene.clear().add(file)
        except RuntimeError:
            continue
        engine.window.camera.reset_to_default().azimuth(-30).elevation(18).reset_to_bounds()
        engine.window.render_to_image().save(f"{folder}/{Path(file).stem}.png")


def shows(engine, rounds: str, *files: str) -> None:
    from OpenGL.GL import glFinish

    least: dict[str, float] = {}
    for file in files * int(rounds):
        start = time.perf_counter()
        try:
            engine.scene.clear().add(file)
        except RuntimeError:
            continue
        engine.window.camera.reset_to_default().azimuth(-30).elevation(18).reset_to_bounds()
        engine.window.render()
        glFinish()
        spent = time.perf_counter() - start
        least[file] = min(spent, least.get(file, spent))
    print(json.dumps(least))


def frames(engine, seconds: str, file: str) -> None:
    engine.scene.add(file)
    camera = engine.window.camera.azimuth(-30).elevation(18).reset_to_bounds()
    start, end = engine.scene.animation.get_time_range()

    def frame(number: int) -> None:
        if end > start:
            engine.scene.animation.load_time(start + number / 30 % (end - start))
        camera.azimuth(3)
        engine.window.render()

    print(frame_rate(frame, float(seconds)))


def frame_rate(frame, seconds: float) -> float:
    """Calls `frame(number)` for that long, after a few frames that compile shaders."""
    for number in range(3):
        frame(number)
    count, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds:
        frame(count)
        count += 1
    return count / elapsed


if __name__ == "__main__":
    job, width, height, *rest = sys.argv[1:]
    {"pictures": pictures, "shows": shows, "frames": frames}[job](open_engine(int(width), int(height)), *rest)
