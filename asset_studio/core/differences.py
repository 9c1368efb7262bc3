"""Where two lists differ."""

from collections.abc import Hashable, Sequence


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[range, range]]:
    """Each run of `old` that gave way to a run of `new`; either may be empty."""
    from difflib import SequenceMatcher

    # Most edits are small, and the matcher is slow on long lists.
    start, most = 0, min(len(old), len(new))
    while start < most and old[start] == new[start]:
        start += 1
    end = 0
    while start + end < most and old[-1 - end] == new[-1 - end]:
        end += 1
    matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end])
    return [
        (range(start + old_from, start + old_to), range(start + new_from, start + new_to))
        for verb, old_from, old_to, new_from, new_to in matcher.get_opcodes()
        if verb != "equal"
    ]
