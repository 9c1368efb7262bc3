"""Parses with tree-sitter, and answers the small questions about a syntax tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from tree_sitter import Language, Node, Parser, Query, QueryCursor

FUNCTIONS = frozenset(
    (
        *("function_declaration", "function_expression", "arrow_function", "method_definition"),
        *("generator_function_declaration", "generator_function"),
    )
)
WRAPPERS = frozenset(
    (
        *("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"),
        *("await_expression", "jsx_expression"),
    )
)
_WANTED = """
[(string) (template_string)] @text
(binary_expression operator: "+") @sum
[(call_expression) (new_expression)] @call
[(assignment_expression) (augmented_assignment_expression) (update_expression)] @change
(method_definition) @method
"""


@cache
def _language(name: str) -> Language:
    if name == "html":
        import tree_sitter_html

        return Language(tree_sitter_html.language())
    if name == "js":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as typescript

    return Language(typescript.language_tsx() if name == "tsx" else typescript.language_typescript())


@cache
def _query(language: str, pattern: str) -> Query:
    return Query(_language(language), pattern)


def parse(text: str, language: str) -> Node:
    """`language` is js, ts, tsx or html. Text in mid-edit gives a tree too."""
    return Parser(_language(language)).parse(text.encode(errors="replace")).root_node


def find(root: Node, language: str, pattern: str) -> dict[str, list[Node]]:
    """The nodes that a query captures, in the order of the text."""
    found = QueryCursor(_query(language, pattern)).captures(root)
    return {name: sorted(nodes, key=lambda node: node.start_byte) for name, nodes in found.items()}


@dataclass(eq=False)
class Script:
    """One parsed file of JavaScript or TypeScript, or one script in a page."""

    file: str
    root: Node
    first_line: int
    found: dict[str, list[Node]] = field(repr=False)

    @classmethod
    def parsed(cls, file: str, text: str, language: str, first_line: int = 1) -> "Script":
        root = parse(text, language)
        return cls(file, root, first_line, find(root, language, _WANTED))

    def all(self, what: str) -> list[Node]:
        """Every text, sum, call, change or method."""
        return self.found.get(what, [])

    def line_of(self, node: Node) -> int:
        return self.first_line + node.start_point[0]


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def part(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def children(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type != "comment"] if node else []


def ancestors(node: Node) -> Iterator[Node]:
    above = node.parent
    while above:
        yield above
        above = above.parent


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS and (inner := children(node)):
        node = inner[0]
    return node


def operator_of(node: Node) -> str:
    return text_of(part(node, "operator")) if node.type == "binary_expression" else ""


def callee_of(call: Node) -> Node | None:
    found = part(call, "function") or part(call, "constructor")
    return found and unwrapped(found)


def last_name(node: Node | None) -> str:
    """Of `a` or `b.a`."""
    if node and node.type == "member_expression":
        return text_of(part(node, "property"))
    return text_of(node) if node and node.type in ("identifier", "import") else ""


def arguments_of(call: Node) -> list[Node]:
    arguments = part(call, "arguments")
    return children(arguments) if arguments and arguments.type == "arguments" else []


def key_of(node: Node | None) -> str:
    """A property's name, quoted or not."""
    return text_of(node).strip("\"'")


def function_around(node: Node) -> Node | None:
    return next((each for each in ancestors(node) if each.type in FUNCTIONS), None)


def holds(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte
