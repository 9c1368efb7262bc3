"""What commands print. Names from files stay text: nothing in them can steer the terminal."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, TextIO

from asset_studio.core.text import printable
from asset_studio.jobs.progress import Progress

Style = Literal["good", "note", "bad", "dim", "bold"]

_CODES = {"good": "32", "note": "33", "bad": "31", "dim": "2", "bold": "1", "": "0"}
# `paint` marks a run of text with this token, which no file can know, and only `_write` makes it a colour.
_TOKEN = f"\0{os.urandom(8).hex()}"
_MARK = re.compile(f"{_TOKEN}([a-z]*);")


def paint(text: str, style: Style) -> str:
    """For `say` and `warn`. Pad `text` first: the result is longer than it shows."""
    return f"{_TOKEN}{style};{text}{_TOKEN};"


def say(text: str = "") -> None:
    """Prints one line."""
    _write(text, sys.stdout)


def warn(text: str) -> None:
    _write(text, sys.stderr)


def warn_error(error: object) -> None:
    warn(f"{paint('error:', 'bad')} {error}")


def print_json(value: object) -> None:
    import msgspec

    try:
        # json indents in Python, which takes a tenth of a large check.
        text = msgspec.json.format(json.dumps(value, allow_nan=False), indent=2)
    except (ValueError, msgspec.DecodeError):  # the second for a file name that is not UTF-8
        # JSON has no NaN or infinity, and a broken file can give either.
        text = json.dumps(json.loads(json.dumps(value), parse_constant=lambda _: None), indent=2)
    print(text)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shows on a terminal only, once the work has taken half a second."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    from tqdm import tqdm

    bar: Any = tqdm(
        leave=False, delay=0.5, bar_format="{percentage:3.0f}% {bar:24} {n_fmt}/{total_fmt} {desc}"
    )

    def show(progress: Progress) -> None:
        bar.total = progress.total
        bar.set_description_str(printable(progress.label), refresh=False)
        bar.update(progress.done - bar.n)

    with bar:
        yield Progress(show)


def _write(text: str, stream: TextIO) -> None:
    colored = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    pieces = _MARK.split(text)
    pieces[::2] = map(printable, pieces[::2])
    pieces[1::2] = (f"\x1b[{_CODES[style]}m" if colored else "" for style in pieces[1::2])
    print("".join(pieces), file=stream)
