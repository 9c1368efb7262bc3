"""Games with recipes: the command line as a function, and what an asset then is."""

import io
import json
import shutil
import tomllib
from contextlib import redirect_stdout

from asset_studio.cli.main import main
from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from tests.support.games import walker


def studio(*arguments):
    """The exit status, and the JSON entry of each asset by name."""
    with redirect_stdout(io.StringIO()) as output:
        status = main([*map(str, arguments), "--json"])
    answer = json.loads(output.getvalue() or "{}")
    return status, {each["name"]: each for each in answer.get("assets", ())}


def states(game, *arguments):
    """What `build --check` says of each asset."""
    status, assets = studio("build", game, "--check", *arguments)
    assert status == any(each["stale"] for each in assets.values())
    return {name: each["state"] for name, each in assets.items()}


def recipes(game):
    return tomllib.loads((game / "assets.toml").read_text("utf-8-sig")).get("assets", {})


def edit_recipes(game, old, new):
    text = (game / "assets.toml").read_text()
    assert old in text
    (game / "assets.toml").write_text(text.replace(old, new))


def clone(game):
    """As a teammate gets it from git."""
    return shutil.copytree(game, game.with_name("clone"), ignore=shutil.ignore_patterns(".asset-studio"))


def dancer(*more):
    """A model 1 m tall with the clips Slide, Rise and any more."""
    gltf = walker()
    for name in more:
        gltf.clip(name, (1, "translation", [0, 1], [[0, 0, 0], [0, 0, 1]]))
    return gltf.glb()


def shape(game, path="meshes/walker.glb"):
    """Its height in metres, and its clips."""
    model = Assets(game / "assets").load_model(path)
    low, high = pose_at(model).bounds()
    return round(float(high[1] - low[1]), 4), [clip.name for clip in model.animations]
