"""How much of each model looks different in the engine after `import --lossy`, judged by three.js.

The drawing and the comparison share no code with Asset Studio, which is used only through its command line.
"""

import argparse
import io
import json
import shutil
import tempfile
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from asset_studio.cli.main import main as asset_studio
from benchmarks.harness import DEFAULT_CORPUS, Row
from benchmarks.looks_browser import COLUMNS, DrawingServer, NotDrawnError, browser

GLTF = (".glb", ".gltf")
MODELS = (*GLTF, ".fbx", ".obj", ".ply", ".stl")
GOAL = 0.03
OUT = Path("build/looks")
SIDE = 224
TOLERANCE = 0.1  # of the sRGB range, in any channel or in coverage
BACKDROP = (72, 78, 90)
SHEET_TILE, SHEET_CAPTION, SHEET_PAIRS = 160, 26, 6


@dataclass
class JudgedModel:
    """One model's figures. Shares run from 0 to 1; `ours` are Asset Studio's own."""

    name: str
    source: str
    reference: str = "the source"
    before: float | None = None
    after: float | None = None
    ours_before: float | None = None
    ours_after: float | None = None
    applied: list[str] = field(default_factory=list)
    problem: str | None = None


def difference(authored: np.ndarray, drawn: np.ndarray) -> tuple[float, np.ndarray]:
    """The share of covered pixels that differ, and which. A pixel is the mean of four samples."""
    first, second = (np.asarray(_halved(picture), np.int16) for picture in (authored, drawn))
    differs = np.abs(first - second).max(axis=2) > TOLERANCE * 255
    covered = np.maximum(first[..., 3], second[..., 3]) > 0
    return float(differs.sum() / max(covered.sum(), 1)), differs


def _halved(picture: np.ndarray) -> Image.Image:
    return Image.frombytes("RGBa", picture.shape[1::-1], picture.tobytes()).reduce(2)


def _shown(picture: np.ndarray) -> Image.Image:
    behind = (1 - picture[..., 3:] / np.float32(255)) * BACKDROP
    return Image.fromarray((picture[..., :3] + behind).clip(0, 255).astype(np.uint8))


def side_by_side(drawings: np.ndarray, differs: np.ndarray) -> Image.Image:
    authored, before, after = map(_shown, drawings)
    marked = after.convert("L").convert("RGB")
    marked.paste((255, 0, 60), mask=Image.fromarray(differs).resize(after.size))
    panels = {"as authored": authored, "after": after, "before": before, "after, differences": marked}
    width, height = after.size
    picture = Image.new("RGB", (2 * width, 2 * height))
    for index, (title, panel) in enumerate(panels.items()):
        ImageDraw.Draw(panel).text((width // 2, 2), title)
        picture.paste(panel, (index % 2 * width, index // 2 * height))
    return picture


def contact_sheet(models: list[JudgedModel], out: Path) -> Image.Image:
    """Each model's first view, as authored beside as the engine draws it after the import."""
    cell = SHEET_TILE + SHEET_CAPTION
    sheet = Image.new("RGB", (2 * SHEET_TILE * SHEET_PAIRS, cell * -(-len(models) // SHEET_PAIRS)))
    for index, model in enumerate(models):
        left, top = index % SHEET_PAIRS * 2 * SHEET_TILE, index // SHEET_PAIRS * cell
        if model.after is not None:
            with Image.open(out / f"{model.name}.png") as picture:
                tile = picture.width // 2 // COLUMNS
                for side, start in enumerate((0, picture.width // 2)):
                    view = picture.crop((start, 0, start + tile, tile))
                    place = (left + side * (SHEET_TILE - 2), top + SHEET_CAPTION)
                    sheet.paste(view.resize((SHEET_TILE - 2, SHEET_TILE - 2)), place)
        colour = "white" if _meets_goal(model) else "orange"
        ImageDraw.Draw(sheet).text(
            (left + 3, top), f"{model.name}\n{_figures(model)[:58]}", colour, spacing=1
        )
    return sheet


def _command(*arguments: object) -> dict:
    with redirect_stdout(io.StringIO()) as printed:
        asset_studio([*map(str, arguments), "--json"])
    return json.loads(printed.getvalue() or "{}")


def _imported(source: Path, game: Path, *options: str) -> tuple[Path, list[str]]:
    game.mkdir()
    assets = _command("import", source, "--into", game, *options).get("assets") or [{}]
    if not assets[0].get("path"):
        raise NotDrawnError(f"not imported: {assets[0].get('reason')}")
    return game / assets[0]["path"], assets[0]["applied"]


def _our_figure(file: Path, target: str) -> float | None:
    return (_command("inspect", file, "--target", target).get("look") or {}).get("difference")


def judge(model: JudgedModel, server: DrawingServer, options: argparse.Namespace) -> None:
    reference, target = Path(model.source), options.target
    with tempfile.TemporaryDirectory() as scratch:
        result = options.result
        if result is None:
            made, model.applied = _imported(reference, Path(scratch, "game"), "--lossy", "--target", target)
            result = Path(shutil.copyfile(made, options.out / f"{model.name}.glb"))
        try:
            if reference.suffix.lower() not in GLTF:
                raise NotDrawnError("it is not glTF")
            drawings = server.draw(reference, result, target, options.size)
        except NotDrawnError as error:
            model.reference = f"our web conversion, as {error}"
            reference, _ = _imported(reference, Path(scratch, "web"), "--target", "web")
            drawings = server.draw(reference, result, target, options.size)
        if not options.judge_only:
            model.ours_before, model.ours_after = (_our_figure(file, target) for file in (reference, result))
    model.before, _ = difference(drawings[0], drawings[1])
    model.after, differs = difference(drawings[0], drawings[2])
    side_by_side(drawings, differs).save(options.out / f"{model.name}.png", compress_level=1)


def _meets_goal(model: JudgedModel) -> bool:
    return model.after is not None and model.after <= GOAL


def _figures(model: JudgedModel) -> str:
    if model.problem:
        return model.problem
    text = f"{model.before:.1%} -> {model.after:.1%}"
    if model.ours_before is not None and model.ours_after is not None:
        text += f" (ours {model.ours_before:.1%} -> {model.ours_after:.1%})"
    return text


def _models(paths: list[Path]) -> list[JudgedModel]:
    models: dict[str, JudgedModel] = {}
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.suffix.lower() in MODELS:
                name = file.stem if file.stem not in models else f"{file.stem}-{len(models)}"
                models[name] = JudgedModel(name, str(file))
    return list(models.values())


def _judge_all(models: list[JudgedModel], options: argparse.Namespace) -> None:
    options.out.mkdir(parents=True, exist_ok=True)
    with browser() as server:
        for model in models:
            try:
                judge(model, server, options)
            except NotDrawnError as error:
                model.problem = str(error)
            against = "" if model.reference == "the source" else f"  against {model.reference}"
            print(
                f"{'ok  ' if _meets_goal(model) else 'OVER'} {model.name:40} {_figures(model)}{against}",
                flush=True,
            )
            (options.out / "looks.json").write_text(json.dumps(list(map(asdict, models)), indent=1))
    contact_sheet(models, options.out).save(options.out / "contact-sheet.png")


def run(corpus: Path) -> list[Row]:
    """The corpus, and the downloads beside it."""
    models = _models([each for each in (corpus, corpus.parent / "downloads") if each.is_dir()])
    _judge_all(models, argparse.Namespace(result=None, target="rocco", out=OUT, size=SIDE, judge_only=True))
    within = sum(map(_meets_goal, models))
    what = f"Imports for rocco within {GOAL:.0%} of their source (see {OUT})"
    return [Row(what, within, len(models), "models", "all", "all", within == len(models))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[DEFAULT_CORPUS], help="models or folders")
    parser.add_argument("--result", type=Path, help="judge this .glb against one model, and import nothing")
    parser.add_argument("--target", choices=("rocco", "rocco-next"), default="rocco")
    parser.add_argument("--out", type=Path, default=OUT)
    parser.add_argument("--size", type=int, default=SIDE, help="the side of one view, in samples (even)")
    parser.add_argument("--judge-only", action="store_true", help="leave out Asset Studio's own figures")
    options = parser.parse_args()
    models = _models(options.paths)
    if not models or (options.result and len(models) > 1):
        parser.error("name at least one model, and only one with --result")
    _judge_all(models, options)
    print(f"{sum(map(_meets_goal, models))} of {len(models)} are within {GOAL:.0%}. See {options.out}.")


if __name__ == "__main__":
    main()
