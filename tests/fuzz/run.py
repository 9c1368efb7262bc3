"""Feeds damaged files to every parser: `python -m tests.fuzz.run --runs 100000`."""

import argparse
import signal
import sys
import traceback
import warnings
from collections import Counter

from tqdm import tqdm

from tests.fuzz.subjects import SUBJECTS, damaged, read_or_refuse

HANG_SECONDS = 10


class Hang(BaseException):
    pass


def _hang(*_):
    raise Hang


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000, help="shared evenly between the parsers")
    parser.add_argument("--start", type=int, default=0, help="the first run's number; a fault names its own")
    parser.add_argument("--only", choices=SUBJECTS, action="append")
    args = parser.parse_args()
    names = args.only or list(SUBJECTS)
    # A numpy warning on the terminal is as unclear as a traceback.
    warnings.simplefilter("error", RuntimeWarning)
    signal.signal(signal.SIGPROF, _hang)
    outcomes, places = Counter(), set()
    for run in tqdm(range(args.start, args.start + args.runs), disable=None):
        name = names[run % len(names)]
        data = damaged(name, run)
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        try:
            outcomes[name, read_or_refuse(name, data)] += 1
        except (Exception, Hang) as error:
            outcomes[name, "fault"] += 1
            place = str(traceback.extract_tb(error.__traceback__)[-3:])
            if place not in places:
                places.add(place)
                print(f"--only {name} --start {run} --runs 1\n{traceback.format_exc(-3)}", flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
    for name in names:
        print(
            name,
            *(f"{outcomes[name, outcome]:,} {outcome}" for outcome in ("read", "refused", "fault")),
            sep="\t",
        )
    return 1 if places else 0


if __name__ == "__main__":
    sys.exit(main())
