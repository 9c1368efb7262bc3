import ast
from pathlib import Path

import asset_studio
from asset_studio.core.file_signatures import SIGNATURE_CODES
from asset_studio.project.headings import HEADINGS, WHERE_WORDS_DIFFER
from asset_studio.project.problems import Problem, group_by_cause
from asset_studio.targets.findings import Severity, code_of
from asset_studio.targets.rocco import remedies as rocco
from asset_studio.targets.rocco.words import Note, Reason
from asset_studio.targets.web import remedies as web

MAKERS = ("Advice", "Advice.of", "advise", "Problem", "Hazard", "CodeFinding")


def codes_in_the_source():
    root = Path(asset_studio.__file__).parent
    for file in (*root.glob("targets/**/*.py"), *root.glob("project/**/*.py")):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and node.args and ast.unparse(node.func) in MAKERS:
                first = node.args[0]
                choices = (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,)
                yield from (each.value for each in choices if isinstance(each, ast.Constant) and each.value)


def title(code, *messages):
    (group,) = group_by_cause(Problem(code, Severity.ADVICE, "x", each) for each in messages)
    return group.title


def test_every_code_has_a_heading():
    found = set(codes_in_the_source())
    assert {"one-sided", "loop-click", "switch-overflow"} <= found
    codes = {*found, *SIGNATURE_CODES, *rocco.REMEDIES, *rocco.ADVICE, *web.REMEDIES, *web.ADVICE}
    # The engine says these in the same words of every file, and those words are the heading.
    codes -= {code_of(each) for each in (*Reason, *Note)}
    assert codes - HEADINGS.keys() - WHERE_WORDS_DIFFER.keys() == set()
    for code in codes:
        assert title(code, "one", "two").lower() not in (code.replace("-", " "), "one")


def test_a_code_that_is_not_ours_is_headed_by_its_message():
    assert title("toy-code", "the toy is too tall.") == "The toy is too tall"
