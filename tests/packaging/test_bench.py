import os
from pathlib import Path

import pytest

from benchmarks.all import BENCHMARKS, measure

ROW = "| Loading | 2 ms | 4 ms (other) | 0.50 |  |  |"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("then", "seconds", "ending"),
    [
        ("pass", 120, "It took"),
        ("raise RuntimeError", 120, "**Failed:** it ended with status 1."),
        ("import time; time.sleep(600)", 15, "**Failed:** it was stopped after 15 s."),
    ],
)
def test_a_benchmark_keeps_its_rows_however_it_ends(tmp_path, monkeypatch, capsys, then, seconds, ending):
    (tmp_path / "game" / "assets").mkdir(parents=True)
    (tmp_path / "toy.py").write_text(
        "from benchmarks.harness import Row\n"
        f"def run(_):\n print('added 3 packages')\n yield Row('Loading', 2, 4, 'ms', 'other')\n {then}\n"
    )
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{Path(__file__).parents[2]}")
    assert measure("toy", tmp_path, seconds) == (then == "pass")
    title, table, last = capsys.readouterr().out.strip().split("\n\n")
    assert (title, table.splitlines()[2:]) == ("## toy", [ROW])
    assert last.startswith(ending)


def test_the_benchmarks_are_found_and_their_helpers_are_not():
    assert {"load_model", "clicks", "ship", "looks"} <= set(BENCHMARKS)
    assert not {"all", "harness", "probing", "f3d_peer"} & set(BENCHMARKS)
