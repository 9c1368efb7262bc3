"""Reads as much of Roc as packs are written in.

The language still changes, so a statement that is not understood costs only itself: its value is unknown,
and the Loads in it are listed as unread. Types and `expect` statements are stepped over.
"""

import contextlib
from collections.abc import Callable, Mapping
from typing import TypeVar

from asset_studio.project.source.roc import syntax
from asset_studio.project.source.roc.cursor import Cursor
from asset_studio.project.source.roc.syntax import Node, Statement
from asset_studio.project.source.roc.tokens import RocSyntaxError, TokenKind, tokenize

T = TypeVar("T")

MAX_DEPTH = 80
_HEADERS = ("app", "module", "package", "platform", "hosted")
_LEVELS = ["or ||", "and &&", "== != < > <= >= ..< ..=", "?? ?", "+ -", "* / // %"]
_PRECEDENCE = {operator: level for level, each in enumerate(_LEVELS, 1) for operator in each.split()}


def parse(source: str, tables: Mapping[int, int] | None = None) -> syntax.Module:
    """Raises RocSyntaxError only where a string or a bracket is not closed."""
    return _Parser(source, tables).parse()


def parse_table(table: syntax.DataTable) -> Node:
    """One that is not understood has no known value."""
    try:
        statements = parse(table.source).statements
    except RocSyntaxError:
        return Node()
    return statements[0].value if statements else Node()


class _Parser(Cursor):
    """Turns one module's tokens into its statements."""

    def __init__(self, source: str, tables: Mapping[int, int] | None) -> None:
        super().__init__(tokenize(source, tables))
        self._module = syntax.Module(self.tokens)
        self._depth = 0
        self._returns = 0

    def parse(self) -> syntax.Module:
        end = len(self.tokens) - 1
        if self.sees(*_HEADERS) and self.following.partner:
            self._header(end)
        self._module.statements = self._statements(end, top=True)
        return self._module

    def _header(self, end: int) -> None:
        self.at = 1
        while self.token.partner:
            self.at = self.token.partner + 1
        for index in range(min(self.at, end) - 3):
            name, colon, quote, path = self.tokens[index : index + 4]
            if (colon.code, quote.code, path.kind) == (":", '"', TokenKind.TEXT):
                self._module.packages[name.text] = path.text

    def _statements(self, end: int, top: bool) -> list[Statement]:
        """In a block, one that is not understood fails the whole definition around it."""
        statements = []
        while self.at < end:
            start = self.at
            try:
                statement = self._statement(end, top)
            except RocSyntaxError:
                if not top:
                    raise
                statement = self._give_up(start, end)
            if statement:
                statements.append(statement)
        return statements

    def _give_up(self, start: int, end: int) -> Statement | None:
        self.at = self.statement_end(start, end)
        self._forget_loads(start)
        self._module.unread_loads += [
            self.tokens[index].line
            for index in range(start, self.at)
            if (self.tokens[index].code, self.tokens[index + 1].code) == ("Load", "(")
        ]
        first = self.tokens[start]
        if first.kind is not TokenKind.LOWER:
            return None
        return Statement(syntax.Name(first.text), Node(span=range(start, self.at)), first.line)

    def _forget_loads(self, start: int) -> None:
        loads = self._module.loads
        while loads and next(reversed(loads)) >= start:
            loads.popitem()

    def _statement(self, end: int, top: bool) -> Statement | None:
        start, first = self.at, self.token
        if self.sees("expect", "import"):
            self.at = self.statement_end(start, end)
            if first.text == "import":
                self._import(start + 1, self.at)
            else:
                self._module.tested.update(token.code for token in self.tokens[start : self.at])
            return None
        is_var = self.accept("var")
        if self._sees_declaration():
            return self._declaration(start, end)
        value, pattern = self._expression(), None
        if self.accept("="):
            self._forget_loads(start)
            pattern, value = value, self._expression()
            if is_var:  # it may be assigned again in a loop or a branch, so its value is not known
                value = syntax.Operation("var", [value], span=value.span)
        if top and self.at < end and not self.token.starts_line:
            raise self.unexpected()
        return Statement(pattern, value, first.line)

    def _import(self, start: int, end: int) -> None:
        words = [
            token.text for token in self.tokens[start:end] if token.kind in (TokenKind.LOWER, TokenKind.UPPER)
        ]
        exposing = words.index("exposing") if "exposing" in words else len(words)
        named = words[:exposing]
        path = named[: named.index("as")] if "as" in named else named
        if path:
            self._module.imports.append(syntax.Import(tuple(path), named[-1], tuple(words[exposing + 1 :])))

    def _sees_declaration(self) -> bool:
        after = self.following
        if self.token.kind is TokenKind.UPPER and after.code == "(":
            after = self.tokens[after.partner + 1]
        return self.token.kind in (TokenKind.LOWER, TokenKind.UPPER) and after.code in (":", ":=", "::")

    def _declaration(self, start: int, limit: int) -> Statement | None:
        """An annotation or a type. Only a type with definitions of its own gives a statement."""
        first, end = self.tokens[start], self.statement_end(start, limit)
        for index in self.outermost(start, end):
            brace = self.tokens[index + 1]
            if first.kind is TokenKind.UPPER and (self.tokens[index].code, brace.code) == (".", "{"):
                self.at = index + 2
                body = self._nested(self._type_body)
                self.at = end
                return Statement(syntax.Name(first.text), body, first.line)
        self.at = end
        return None

    def _type_body(self) -> Node:
        return syntax.TypeBody(self._statements(self.tokens[self.at - 1].partner, top=True))

    def _nested(self, read: Callable[[], Node]) -> Node:
        """Gives the node its span, and bounds the depth of the recursion."""
        if self._depth >= MAX_DEPTH:
            raise RocSyntaxError(self.token.line, "this is nested too deeply")
        start = self.at
        self._depth += 1
        try:
            node = read()
        finally:
            self._depth -= 1
        node.span = range(start, self.at)
        return node

    def _expression(self, tighter_than: int = 0) -> Node:
        return self._nested(lambda: self._operation(tighter_than))

    def _operation(self, tighter_than: int) -> Node:
        start = self.at
        if self.sees("!", "-"):
            left: Node = syntax.Operation(self.take().text, [self._expression(len(_LEVELS))])
        else:
            left = self._postfix()
        while (level := _PRECEDENCE.get(self.token.code, 0)) > tighter_than:
            if self.sees("-") and self.token.spaced and not self.following.spaced:
                break  # the sign of what comes next, as in `if flipped -1 else 1`
            left.span = range(start, self.at)
            left = syntax.Operation(self.take().text, [left, self._expression(level)])
        return left

    def _postfix(self) -> Node:
        start = self.at
        node = self._atom()
        while True:
            node.span = range(start, self.at)
            line = self.token.line
            if self.sees("(") and not self.token.spaced:
                node = syntax.Call(node, self._arguments(), line)
            elif self.sees("?") and not self.token.spaced:
                self._returns += 1
                node = syntax.Operation(self.take().text, [node])
            elif self.accept("."):
                node = self._member(node)
            elif self.accept("->") or self.accept("|>"):
                function = self._nested(self._qualified_name)
                node = syntax.Call(function, [node, *self._arguments()], line)
            else:
                return node

    def _qualified_name(self) -> Node:
        name = self._atom()
        return self._member(name) if isinstance(name, syntax.Tag) and self.accept(".") else name

    def _member(self, owner: Node) -> Node:
        if self.token.kind is TokenKind.UPPER:
            if isinstance(owner, syntax.Integer):  # a typed number, as in `3.U64`
                self.take()
                return owner
            return self._tag()
        if self.token.kind not in (TokenKind.LOWER, TokenKind.NUMBER):
            raise self.unexpected()
        return syntax.Access(owner, self.take().text)

    def _arguments(self) -> list[Node]:
        if self.token.spaced or not self.accept("("):
            return []
        return self._separated(")", self._item)

    def _separated(self, closer: str, read: Callable[[], T]) -> list[T]:
        items = []
        while not self.accept(closer):
            items.append(read())
            if not self.sees(closer):
                self.expect(",")
        return items

    def _item(self) -> Node:
        """An expression, or what only a pattern holds: `..`, `.. as rest` and `x as name`."""
        item = syntax.Operation("..", []) if self.accept("..") else self._expression()
        if self.accept("as"):
            return syntax.Operation("as", [item, syntax.Name(self.take().text)])
        return item

    def _atom(self) -> Node:
        token = self.token
        if token.kind is TokenKind.UPPER:
            return self._tag()
        if read := _OPENERS.get(token.code):
            self.take()
            return read(self)
        if token.kind is TokenKind.SYMBOL or self.sees("else"):
            raise self.unexpected()
        self.take()
        if token.kind is TokenKind.TABLE:
            return syntax.DataTable(token.text)
        if token.kind is TokenKind.NUMBER:
            with contextlib.suppress(ValueError):
                return syntax.Integer(int(token.text, 0))
        return syntax.Name(token.text) if token.kind is TokenKind.LOWER else Node()

    def _tag(self) -> Node:
        index, token = self.at, self.take()
        tag = syntax.Tag(token.text, [], token.line)
        if token.text == "Load" and self.sees("(") and not self.token.spaced:
            self._module.loads[index] = tag
        tag.arguments = self._arguments()
        return tag

    def _text(self) -> Node:
        parts: list[str | Node] = []
        while not self.accept('"'):
            if self.accept("${"):
                parts.append(self._expression())
                self.expect("}")
            else:
                parts.append(self.take().text)
        return syntax.Text(parts)

    def _list(self) -> Node:
        return syntax.ListOf(self._separated("]", self._item))

    def _parenthesis(self) -> Node:
        items = self._separated(")", self._item)
        if len(items) == 1:
            return items[0]
        return syntax.RecordOf({str(index): item for index, item in enumerate(items)})

    def _braces(self) -> Node:
        end = self.tokens[self.at - 1].partner
        like_record = self.sees("}", "..") or self.following.code in (",", ":")
        # A block may open with an annotation, but then it also defines something.
        if like_record and all(self.tokens[index].code != "=" for index in self.outermost(self.at, end)):
            fields = dict(self._separated("}", self._field))
            base = fields.pop("..", None)
            return syntax.RecordOf(fields, base)
        block = syntax.Block(self._statements(end, top=False))
        self.expect("}")
        self._module.locals += block.statements
        return block

    def _field(self) -> tuple[str, Node]:
        if self.accept(".."):
            return "..", Node() if self.sees(",", "}") else self._expression()
        if self.token.kind is not TokenKind.LOWER:
            raise self.unexpected()
        name = self.take().text
        return name, self._item() if self.accept(":") else syntax.Name(name, span=range(self.at - 1, self.at))

    def _lambda(self) -> Node:
        start = self.at
        has_parameters = self.tokens[start - 1].text == "|"
        parameters = self._separated("|", self._item) if has_parameters else []
        self._forget_loads(start)
        outer, self._returns = self._returns, 0
        function = syntax.Lambda(parameters, self._expression(), returns_early=self._returns > 0)
        self._returns = outer
        return function

    def _if(self) -> Node:
        branches = [(self.at, self._expression(), self._expression())]
        while self.sees("else") and self.following.code == "if":
            self.at += 2
            branches.append((self.at, self._expression(), self._expression()))
        node = self._expression() if self.accept("else") else Node()
        for start, condition, then in reversed(branches):
            node = syntax.If(condition, then, node, span=range(start, self.at))
        return node

    def _match(self) -> Node:
        match = syntax.Match(self._expression(), [])
        self.expect("{")
        while not self.accept("}"):
            start, patterns = self.at, [self._item()]
            while self.accept("|"):
                patterns.append(self._item())
            self._forget_loads(start)
            guard = self._expression() if self.accept("if") else None
            self.expect("=>")
            match.arms.append(syntax.Arm(patterns, guard, self._expression()))
            self.accept(",")
        return match

    def _for(self) -> Node:
        """For finding Loads, a loop is a `map` whose result is dropped."""
        line, pattern = self.token.line, self._expression()
        self.expect("in")
        items, body = self._expression(), self._expression()
        function = syntax.Lambda([pattern], body, returns_early=False, span=body.span)
        return syntax.Operation("for", [syntax.Call(syntax.Access(items, "map"), [function], line)])

    def _while(self) -> Node:
        return syntax.Operation("while", [self._expression(), self._expression()])

    def _keyword_with_value(self) -> Node:
        keyword = self.tokens[self.at - 1].text
        self._returns += keyword == "return"
        return syntax.Operation(keyword, [self._expression()])


_OPENERS: dict[str, Callable[[_Parser], Node]] = {
    '"': _Parser._text,
    "[": _Parser._list,
    "(": _Parser._parenthesis,
    "{": _Parser._braces,
    "|": _Parser._lambda,
    "||": _Parser._lambda,
    "if": _Parser._if,
    "match": _Parser._match,
    "for": _Parser._for,
    "while": _Parser._while,
    **dict.fromkeys(("return", "crash", "dbg"), _Parser._keyword_with_value),
}
