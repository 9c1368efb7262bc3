import re
from pathlib import Path

import pytest

from asset_studio.core.errors import Advice, AssetError
from asset_studio.targets import Verdict, advice, get_target
from asset_studio.targets.findings import REMEDIES, Finding, Severity, code_of, findings
from asset_studio.targets.rocco.words import FileReason, Note, Reason
from asset_studio.targets.web.words import WebReason
from tests.support.engine import judge
from tests.support.gltf import tri

ROOT = Path(__file__).parents[2]
ROCCO, WEB = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("rocco.md", "web.md"))
WORDS = [*Reason, *Note, *WebReason, *(f"a/b{each.format(4, 2)}" for each in FileReason)]


def test_all_the_engines_words_have_their_own_code_and_a_remedy():
    codes = [code_of(words) for words in WORDS]
    assert len(set(codes)) == len(codes)
    assert {*codes, "too-large"} == set(REMEDIES)
    assert not set(REMEDIES) & set(advice.REMEDIES)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("file does not exist", "missing"),
        ("assets/sky/a/px.png: file does not exist", "missing"),
        ("assets/sound/a is empty.wav: permission denied", "unreadable"),
        ("the model does not decode: it is empty", "bad-model"),
    ],
)
def test_words_with_a_path_or_a_cause_in_them(words, code):
    assert code_of(words) == code


def test_a_fault_is_told_in_its_reasons_remedy():
    [finding] = findings(judge(tri(mode=5)))
    assert (finding.code, finding.severity, finding.message) == (
        "not-triangles",
        "fails",
        Reason.NOT_TRIANGLES,
    )
    assert finding.remedy == f'A part of "node 0" is a triangle strip. {REMEDIES["not-triangles"]}'


def test_notes_come_before_advice_whose_remedy_is_split_off():
    given = (advice.advise("no-uvs", "A. B"), Advice("other", "Found. Do this."), Advice("other", "Found."))
    assert findings(Verdict(notes=(Note.SECOND_UV,), advice=given)) == [
        Finding("second-uv", Severity.NOTE, Note.SECOND_UV, REMEDIES["second-uv"]),
        Finding("no-uvs", Severity.ADVICE, "A. B.", advice.REMEDIES["no-uvs"]),
        Finding("other", Severity.ADVICE, "Found.", "Do this."),
        Finding("other", Severity.ADVICE, "Found.", ""),
    ]


def test_the_advice_table_holds_exactly_the_codes_that_are_given():
    source = "".join(
        path.read_text(encoding="utf-8") for path in (ROOT / "asset_studio/targets").rglob("*.py")
    )
    assert set(re.findall(r'advise\(\s*"([\w-]+)"', source)) == set(advice.REMEDIES)


@pytest.mark.parametrize(("code", "remedy"), (REMEDIES | advice.REMEDIES).items())
def test_the_docs_list_every_code_with_its_remedy(code, remedy):
    rows = [row for row in (ROCCO + WEB).splitlines() if row.startswith(f"| `{code}` |")]
    assert rows
    assert all(row.endswith(f"| {remedy} |") for row in rows)


def test_the_docs_quote_every_message():
    assert [each for each in (*Reason, *Note) if each not in ROCCO] == []
    assert [each for each in WebReason if each not in WEB] == []


def test_an_unknown_target_lists_the_known_ones():
    with pytest.raises(AssetError, match="rocco, rocco-next, web"):
        get_target("unity")
