"""Every corpus mesh as we draw it (left) and as F3D does (right), in one picture to judge by eye."""

import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

from benchmarks.harness import Row, main
from benchmarks.rendering import execute, render_commands

SHEET = Path("build/contact-sheet.png")
TILE = 256
PAIRS_A_ROW = 4


def run(corpus: Path) -> list[Row]:
    files = sorted((corpus / "game" / "assets" / "meshes").glob("*.glb"))
    sheet = Image.new("RGB", (2 * TILE * PAIRS_A_ROW, TILE * -(-len(files) // PAIRS_A_ROW)))
    drawn = {"ours": 0, "f3d": 0}
    with tempfile.TemporaryDirectory() as folder:
        for command in render_commands(files, (TILE, TILE), Path(folder), "--background", "333333"):
            execute(command)
        for index, file in enumerate(files):
            row, pair = divmod(index, PAIRS_A_ROW)
            for column, maker in enumerate(drawn, 2 * pair):
                if (picture := Path(folder, maker, f"{file.stem}.png")).exists():
                    with Image.open(picture) as tile:
                        sheet.paste(tile, (column * TILE, row * TILE))
                    drawn[maker] += 1
            ImageDraw.Draw(sheet).text((2 * pair * TILE + 4, row * TILE + 2), file.stem)
    SHEET.parent.mkdir(exist_ok=True)
    sheet.save(SHEET)
    what = f"Corpus meshes drawn, of {len(files)} (see {SHEET})"
    return [Row(what, drawn["ours"], drawn["f3d"], "meshes", "F3D", "all", drawn["ours"] == len(files))]


if __name__ == "__main__":
    main(run)
