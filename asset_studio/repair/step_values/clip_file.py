"""The value of `add-clips`: FILE[|clips=PATTERNS][|joints=HERO=SOURCE,...]."""

import re
from dataclasses import dataclass

_OPTION = re.compile(r"\|(clips|joints)=")


@dataclass(frozen=True, slots=True)
class ClipFile:
    """The file that `add-clips` reads, the clips that it takes, and corrections to the joint map.

    In the text, a name in double quotes may hold anything, with its own quotes doubled.
    """

    file: str
    clips: tuple[str, ...] = ()
    """Names, or patterns in which * stands for any text. With none, every clip is taken."""
    joints: tuple[tuple[str, str], ...] = ()
    """The hero's joint, and the source's that moves it. An empty side unmaps the other."""

    @classmethod
    def parse(cls, text: str) -> "ClipFile":
        file, text = _take(text, "")
        if not file:
            raise ValueError("no file was given")
        clips, joints = [], []
        while text:
            option = _OPTION.match(text)
            if not option:
                raise ValueError(f'"{text}" starts with neither |clips= nor |joints=')
            text = "," + text[option.end() :]
            while text.startswith(","):
                name, text = _take(text[1:], "," if option[1] == "clips" else ",=")
                if option[1] == "clips":
                    if not name:
                        raise ValueError("a clip's name is missing")
                    clips.append(name)
                    continue
                other, rest = _take(text[1:], ",=")
                if not text.startswith("=") or not (name or other):
                    raise ValueError(f'"{name}" is not HERO=SOURCE')
                joints.append((name, other))
                text = rest
        return cls(file, tuple(clips), tuple(joints))

    def __str__(self) -> str:
        clips = ",".join(_quoted(name, ",") for name in self.clips)
        joints = ",".join("=".join(_quoted(name, ",=") for name in pair) for pair in self.joints)
        return _quoted(self.file, "") + (clips and f"|clips={clips}") + (joints and f"|joints={joints}")


def _take(text: str, stops: str) -> tuple[str, str]:
    """The name that the text starts with, and the rest."""
    if quoted := re.match(r'\s*"((?:[^"]|"")*)"\s*', text):
        return quoted[1].replace('""', '"'), text[quoted.end() :]
    stop = re.search("|".join((_OPTION.pattern, *stops)), text)
    end = stop.start() if stop else len(text)
    return text[:end].strip(), text[end:]


def _quoted(name: str, stops: str) -> str:
    # The = that follows a joint's name would make an option of "a|clips".
    plain = '"' not in name and not _OPTION.search(name + "=") and _take(name, stops) == (name, "")
    return name if plain else '"' + name.replace('"', '""') + '"'
