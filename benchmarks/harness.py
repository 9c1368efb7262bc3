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


def print_table(rows: Iterable[Row]) -> None:
    """Each row as it comes, so that a failure loses none."""
    for number, row in enumerate(rows):
        if not number:
            print("| What | Ours | Peer | Ours / peer | Goal | Met |\n|---|---|---|---|---|---|")
        peer = "" if row.peer is None else f"{_figure(row.peer)} {row.unit} ({row.peer_name})"
        ratio = f"{row.ours / row.peer:.2f}" if row.peer else ""
        met = "" if row.met is None else "yes" if row.met else "**no**"
        cells = (row.what, f"{_figure(row.ours)} {row.unit}", peer, ratio, row.goal, met)
        print(f"| {' | '.join(cells)} |", flush=True)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def add_corpus(parser: argparse.ArgumentParser) -> None:
    def corpus(text: str) -> Path:
        if not Path(text, "game", "assets").is_dir():
            raise argparse.ArgumentTypeError(f"{text} holds no game/assets")
        return Path(text).resolve()

    about = "a folder that holds game/assets"
    parser.add_argument("--corpus", type=corpus, default=str(DEFAULT_CORPUS), help=about)


def main(run: Callable[[Path], Iterable[Row]]) -> None:
    parser = argparse.ArgumentParser()
    add_corpus(parser)
    print_table(run(parser.parse_args().corpus))
