"""What every benchmark shares: its rows, its clock and its command line."""

import argparse
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

DEFAULT_CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"


@dataclass(frozen=True)
class Row:
    """One measured figure, beside its peer's and its goal."""

    what: str
    ours: float
    peer: float | None
    unit: str
    peer_name: str = ""
    goal: str = ""
    met: bool | None = None


def best_of(runs: int, work: Callable[[], object]) -> float:
    """The shortest time in seconds, which is the one least disturbed by the rest of the machine."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def table(rows: Iterable[Row]) -> str:
    lines = ["| What | Ours | Peer | Ours / peer | Goal | Met |", "|---|---|---|---|---|---|"]
    for row in rows:
        peer = "" if row.peer is None else f"{_figure(row.peer)} {row.unit} ({row.peer_name})"
        ratio = f"{row.ours / row.peer:.2f}" if row.peer else ""
        met = "" if row.met is None else "yes" if row.met else "**no**"
        lines.append(
            f"| {row.what} | {_figure(row.ours)} {row.unit} | {peer} | {ratio} | {row.goal} | {met} |"
        )
    return "\n".join(lines)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def main(run: Callable[[Path], Iterable[Row]]) -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--corpus", type=Path, default=DEFAULT_CORPUS, help="a folder that holds game/assets")
    corpus = parser.parse_args().corpus
    if not (corpus / "game" / "assets").is_dir():
        parser.error(f"{corpus} holds no game/assets; name a corpus with --corpus")
    print(table(run(corpus)))
