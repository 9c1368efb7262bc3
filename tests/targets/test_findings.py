import re
from pathlib import Path

import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.sources import MemorySource
from asset_studio.targets import Asset, Kind, Verdict, get_target
from asset_studio.targets.findings import READ_REMEDIES, Finding, Severity, code_of, findings, unchecked
from asset_studio.targets.rocco import remedies as rocco
from asset_studio.targets.rocco.words import FileReason, Note, Reason
from asset_studio.targets.web import remedies as web
from asset_studio.targets.web.words import WebReason
from tests.support.engine import judge
from tests.support.gltf import tri

ROOT = Path(__file__).parents[2]
ROCCO, WEB = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("rocco.md", "web.md"))


@pytest.mark.parametrize(("tables", "words"), [(rocco, [*Reason, *Note, *FileReason]), (web, [*WebReason])])
def test_all_the_engines_words_have_their_own_code_and_a_remedy(tables, words):
    codes = [code_of(each) for each in words]
    assert len(set(codes)) == len(codes)
    assert {*codes, *READ_REMEDIES} == set(tables.REMEDIES)
    assert not set(tables.REMEDIES) & set(tables.ADVICE)


@pytest.mark.parametrize(
    ("target", "kind", "path", "files", "code"),
    [
        ("rocco", Kind.MESH, "meshes/a.glb", {}, "missing"),
        ("rocco", Kind.SKY, "sky/a", {}, "missing"),
        ("rocco", Kind.SOUND, "sound/a is empty.wav", {}, "missing"),
        (
            "rocco",
            Kind.SOUND,
            "sound/not found.wav",
            {"sound/not found.wav": b""},
            "empty-sound",
        ),
        ("web", Kind.MESH, "a.glb", {}, "missing"),
        ("web", Kind.MESH, "a.glb", {"a.glb": b""}, "bad-model"),
    ],
)
def test_a_verdict_carries_its_code_and_remedy_whatever_its_words_hold(target, kind, path, files, code):
    verdict = get_target(target).judge(Assets(MemorySource(files)), Asset(path, kind, path))
    assert verdict.code == findings(verdict)[0].code == code
    assert verdict.remedy.endswith((rocco.REMEDIES | web.REMEDIES)[code])


def test_a_file_that_was_not_checked_keeps_the_code_of_what_stopped_it():
    [finding] = findings(unchecked(AssetError("crashed", "its decoder crashed", "Export it again.")))
    assert (finding.code, finding.remedy) == ("crashed", "Export it again.")


def test_a_fault_is_told_in_its_reasons_remedy():
    [finding] = findings(judge(tri(mode=5)))
    assert (finding.code, finding.severity, finding.message) == (
        "not-triangles",
        "fails",
        Reason.NOT_TRIANGLES,
    )
    assert finding.remedy == f'A part of "node 0" is a triangle strip. {rocco.REMEDIES["not-triangles"]}'


def test_notes_come_before_advice_whose_remedy_stands_apart():
    given = (
        rocco.advise("no-uvs", "A. B"),
        Advice.of("other", "Found", "Do. This."),
        Advice("own", "A. B."),
    )
    verdict = Verdict(notes=(Note.SECOND_UV,), note_advice=(rocco.note_advice(Note.SECOND_UV),), advice=given)
    assert findings(verdict) == [
        Finding("second-uv", Severity.NOTE, Note.SECOND_UV, rocco.REMEDIES["second-uv"]),
        Finding("no-uvs", Severity.ADVICE, "A. B.", rocco.ADVICE["no-uvs"]),
        Finding("other", Severity.ADVICE, "Found.", "Do. This."),
        Finding("own", Severity.ADVICE, "A. B.", ""),
    ]


@pytest.mark.parametrize("tables", [rocco, web])
def test_the_advice_table_holds_exactly_the_codes_that_are_given(tables):
    source = "".join(path.read_text(encoding="utf-8") for path in Path(tables.__file__).parent.glob("*.py"))
    assert set(re.findall(r'advise\(\s*"([\w-]+)"', source)) == set(tables.ADVICE)


@pytest.mark.parametrize(
    ("code", "remedy"),
    sorted({row for each in (rocco, web) for row in (each.REMEDIES | each.ADVICE).items()}),
)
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
