"""What glass and the other layers cost: one model's frames a second with each, beside its own with none."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from asset_studio.core.assets import Assets
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.build import build_model
from asset_studio.core.gltf.document import Document
from asset_studio.render.headless import Headless
from asset_studio.render.prepared import PreparedModel, prepare
from asset_studio.render.quality import Quality
from asset_studio.render.scene import Overlay, RenderScene
from asset_studio.render.sky import prepare_sky
from benchmarks.frame_rate import our_rate
from benchmarks.harness import Row, main

MODELS = {"ClearcoatWicker": "One ball", "AnisotropyStrengthTest": "49 balls"}
ROUNDS = 7
SECONDS = 0.25

_GLASS = {"transmission": {"transmissionFactor": 1}, "volume": {"thicknessFactor": 0.5}}
FINISHES = {
    "no layers": (0.0, {}),
    "layers that change nothing": (0.0, {"ior": {}, "specular": {}, "transmission": {}, "clearcoat": {}}),
    "clear coat": (0.0, {"clearcoat": {"clearcoatFactor": 1}}),
    "sheen": (0.0, {"sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.5}}),
    "clear glass": (0.0, _GLASS),
    "frosted glass": (0.4, _GLASS),
}
"""A roughness, and extensions."""


def run(corpus: Path) -> list[Row]:
    assets = Assets(corpus / "game" / "assets")
    setting = RenderScene(sky=prepare_sky(assets.load_sky("sky/beach")), overlays=Overlay.GRID)
    rows = []
    with Headless() as headless:
        for name, what in MODELS.items():
            data = assets.load(f"meshes/{name}.glb")
            models = [finished(data, *finish) for finish in FINISHES.values()]
            # They take turns, so a busy spell on the machine slows all alike.
            rates = [
                [our_rate(headless, model, setting, Quality.FAST, SECONDS) for model in models]
                for _ in range(ROUNDS)
            ]
            plain, *layered = (max(column) for column in zip(*rates, strict=True))
            rows += [
                Row(f"{what}, {finish}", rate, plain, "fps", "no layers")
                for finish, rate in zip(list(FINISHES)[1:], layered, strict=True)
            ]
    return rows


def finished(data: bytes, roughness: float, extensions: dict[str, dict]) -> PreparedModel:
    """The model with one untextured material on every part."""
    entry = {
        "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": roughness},
        "extensions": {f"KHR_materials_{name}": values for name, values in extensions.items()},
    }
    document = Document.parse(data)
    materials = (msgspec.convert(entry, schema.Material),) * len(document.gltf.materials)
    document.gltf = replace(document.gltf, materials=materials)
    return prepare(build_model(document))


if __name__ == "__main__":
    main(run)
