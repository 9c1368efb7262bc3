"""A place in a file's tokens."""

from collections.abc import Iterator

from asset_studio.project.source.roc.tokens import RocSyntaxError, Token, TokenKind


class Cursor:
    """Steps through tokens for the parser."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.at = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    @property
    def following(self) -> Token:
        return self.tokens[min(self.at + 1, len(self.tokens) - 1)]

    def sees(self, *codes: str) -> bool:
        return self.tokens[self.at].code in codes

    def take(self) -> Token:
        if self.token.kind is TokenKind.END:
            raise self.unexpected()
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, code: str) -> bool:
        found = self.tokens[self.at].code == code
        self.at += found
        return found

    def expect(self, code: str) -> None:
        if not self.accept(code):
            raise self.unexpected()

    def unexpected(self) -> RocSyntaxError:
        return RocSyntaxError(self.token.line, f"{self.token.text or 'the end'} was not expected")

    def outermost(self, start: int, end: int) -> Iterator[int]:
        """The indices from `start` to before `end`, stepping over what brackets hold."""
        while start < end:
            yield start
            start = (self.tokens[start].partner or start) + 1

    def statement_end(self, start: int, limit: int) -> int:
        """Where the next line begins that is indented no further than the statement at `start`."""
        column = self.tokens[start].column
        for index in self.outermost(start, limit):
            token = self.tokens[index]
            if index > start and token.starts_line and token.column <= column:
                continues = token.kind is TokenKind.SYMBOL and not token.partner
                if not continues and token.code not in ("else", "and", "or"):
                    return index
        return limit
