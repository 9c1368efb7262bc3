"""Runs each benchmark in a process of its own, and prints its table as Markdown."""

import argparse
import compileall
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

import asset_studio
from benchmarks.harness import add_corpus

FOLDER = Path(__file__).resolve().parent
BENCHMARKS = sorted(each.stem for each in FOLDER.glob("*.py") if "\ndef run(" in each.read_text("utf-8"))
"""Every module here that has a `run`."""


def measure(module: str, corpus: Path, seconds: float) -> bool:
    """Prints the rows that it gave, also if it then failed. Returns whether it came to its end."""
    script = f"from benchmarks.harness import main; from {module} import run; main(run)"
    command = [sys.executable, "-c", script, "--corpus", corpus]
    start = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = process.communicate(timeout=seconds)[0]
            failure = f"it ended with status {process.returncode}" if process.returncode else ""
        except subprocess.TimeoutExpired:
            for each in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            printed, failure = process.communicate()[0], f"it was stopped after {seconds:g} s"
    # A peer that is being installed prints too.
    rows = [line for line in printed.splitlines() if line.startswith(("| ", "|-"))]
    failure = failure or ("" if rows else "it measured nothing")
    ending = f"**Failed:** {failure}." if failure else f"It took {time.perf_counter() - start:.0f} s."
    print(f"## {module.rpartition('.')[2]}", *filter(None, ["\n".join(rows)]), ending, sep="\n\n", end="\n\n")
    sys.stdout.flush()
    return not failure


def main() -> int:
    parser = argparse.ArgumentParser(prog="packaging/bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(BENCHMARKS)}")
    parser.add_argument("--limit", type=float, default=1800, metavar="SECONDS", help="for each benchmark")
    add_corpus(parser)
    args = parser.parse_intermixed_args()
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark named {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    # An installed program has its bytecode, and so do the peers.
    compileall.compile_dir(Path(asset_studio.__file__).parent, quiet=1)
    failed = []
    for name in args.names or BENCHMARKS:
        print(f"{name}...", file=sys.stderr)
        if not measure(f"benchmarks.{name}", args.corpus, args.limit):
            failed.append(name)
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
