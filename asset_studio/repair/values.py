"""Reads the values of the by-choice repairs. Each function raises ValueError with what is wrong."""

import csv
import math


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f'"{text}" is not a number' if text else "none was given")
    return number


def positive(text: str) -> float:
    number = _number(text)
    if not 1e-6 <= number <= 1e6:
        raise ValueError(f"{text} is not between 0.000001 and 1000000")
    return number


def pixels(text: str) -> int:
    number = _number(text)
    if number < 1 or not number.is_integer():
        raise ValueError(f"{text} is not a whole number above 0")
    return int(number)


def turns(text: str) -> list[tuple[int, float]]:
    """Each turn's axis (0 is x) and degrees, in order. A bare number turns about y."""
    result = []
    for piece in names(text):
        axis, _, degrees = piece.lower().rpartition(":")
        if axis not in ("", "x", "y", "z"):
            raise ValueError(f'"{axis}" is not x, y or z')
        result.append(("xyz".index(axis or "y"), _number(degrees)))
    return result


def name(text: str) -> str:
    if not text:
        raise ValueError("none was given")
    return text


def names(text: str) -> list[str]:
    """Split at commas. A name in double quotes may hold them."""
    try:
        found = [name.strip() for name in next(csv.reader([text], skipinitialspace=True)) if name.strip()]
    except csv.Error as error:
        raise ValueError("they do not fit on one line") from error
    if not found:
        raise ValueError("none was given")
    return found


def renames(text: str) -> dict[str, str]:
    result = {}
    for piece in names(text):
        old, _, new = (side.strip() for side in piece.rpartition(":"))
        if not old or not new:
            raise ValueError(f'"{piece}" is not OLD:NEW')
        result[old] = new
    # Otherwise a second run would rename the clip again.
    if chained := {new for old, new in result.items() if new != old} & result.keys():
        raise ValueError(f'"{min(chained)}" is both an old and a new name')
    return result


def glass(text: str) -> dict[str, str]:
    """By material name or pattern: "opaque" or "drop". A bare word is for every material."""
    result = {}
    for piece in names(text) if text else ():
        material, _, fate = (side.strip() for side in piece.rpartition(":"))
        if fate.lower() not in ("opaque", "drop"):
            raise ValueError(f'"{fate}" is neither opaque nor drop')
        result[material or "*"] = fate.lower()
    return result


def span(text: str) -> tuple[float, float]:
    """FROM-TO in seconds. An absent end is the start, or infinity."""
    first, dash, last = (side.strip() for side in text.partition("-"))
    if not dash or not (first or last):
        raise ValueError(f'"{text}" is not FROM-TO' if text else "none was given")
    start, end = _number(first) if first else 0.0, _number(last) if last else math.inf
    if end <= start:
        raise ValueError(f"{text} does not end after it starts")
    return start, end


def decibels(text: str) -> float:
    number = _number(text)
    if not -60 <= number <= 0:
        raise ValueError(f"{text} is not between -60 and 0")
    return number
