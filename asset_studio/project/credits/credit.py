"""Who made an asset and under which licence, as `credit` in assets.toml holds it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

UNKNOWN = "unknown"
TITLES = {"author": "Author", "licence": "Licence", "kit": "Kit", "url": "Source", "notice": "Copyright"}
"""What each field is called where it is shown."""

_KEYS = {"author": "author", "licence": "licence", "kit": "from", "url": "url", "notice": "notice"}


@dataclass(frozen=True, slots=True)
class Credit:
    """What is known of where an asset comes from. What is not known is empty."""

    author: str = ""
    licence: str = ""
    """An SPDX identifier where the licence has one, else the words of its source."""
    kit: str = ""
    url: str = ""
    notice: str = ""
    """The file's own copyright line, which many licences ask to have passed on."""

    @classmethod
    def read(cls, value: object) -> "Credit":
        """A key of another type counts as absent, so that it never keeps the asset from being built."""
        table = _as_table(value)
        texts = {name: table.get(key) for name, key in _KEYS.items()}
        texts["licence"] = table.get("licence", table.get("license"))
        return cls(**{name: text for name, text in texts.items() if isinstance(text, str)})

    def written_over(self, value: object) -> dict[str, Any]:
        """Only the keys that differ are touched."""
        table, old = dict(_as_table(value)), Credit.read(value)
        for name, key in _KEYS.items():
            if (text := getattr(self, name)) != getattr(old, name):
                spelt = "license" if key == "licence" and key not in table and "license" in table else key
                table[spelt] = text
                if not text:
                    del table[spelt]
        return table

    def filled_from(self, other: "Credit") -> "Credit":
        return replace(other, **{name: text for name, text in asdict(self).items() if text})

    def completed_by(self, other: "Credit") -> "Credit":
        """A credit of another work adds nothing."""
        return self.filled_from(other) if self.agrees_with(other) else self

    def agrees_with(self, other: "Credit") -> bool:
        """Whether the two may tell of one work: where both name an author or a licence, it is the same."""
        ours, theirs = sorted((self.author.casefold(), other.author.casefold()), key=len)
        return ours in theirs and (self.licence == other.licence or not (self.licence and other.licence))


def _as_table(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {"author": value} if value else {}
