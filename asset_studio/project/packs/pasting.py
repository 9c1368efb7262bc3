"""Asset names in pasted text."""

import re

_STRING = r'"((?:[^"\\\n]|\\.)*+)"'
_LIST = re.compile(rf"\[((?:\s|,|#[^\n]*+|{_STRING})*+)\]")
_ONLY_STRINGS = re.compile(rf"(?:\s|,|#[^\n]*+|{_STRING})*+")
_ITEM = re.compile(rf"#[^\n]*|{_STRING}")


def pasted_names(text: str) -> list[str]:
    """One name a line, or the strings of a list copied from Roc, TOML or JSON, whole or in part."""
    lists = [text] if _ONLY_STRINGS.fullmatch(text) else [found[1] for found in _LIST.finditer(text)]
    names = [re.sub(r"\\(.)", r"\1", name) for each in lists for name in _ITEM.findall(each) if name]
    return names or [line.strip() for line in text.splitlines() if line.strip()]
