"""What is read from a game's code, in the same shapes for every language."""

from dataclasses import dataclass

MISSING, WRONG_CASE = NOT_FOUND = "code-missing-file", "code-letter-case"


@dataclass(frozen=True, slots=True, order=True)
class Mention:
    """A line of the game's code that names an asset or a pack."""

    file: str
    """Relative to the game folder."""
    line: int
    text: str
    exact: bool = True
    """False where the name is built from pieces, and could be another's."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


@dataclass(frozen=True, slots=True)
class CodeFinding:
    """Something wrong at a line of the game's code."""

    code: str
    file: str
    """Relative to the game folder."""
    line: int
    """0 for the file as a whole."""
    message: str
    remedy: str = ""
    fails: bool = False
    asset: str | None = None
    """The asset that it is about, if there is one."""

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file
