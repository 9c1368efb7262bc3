"""The docs' examples run, in order, in a copy of the sample game; and their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from asset_studio import core, targets
from asset_studio.cli.main import COMMANDS, parser_for
from asset_studio.core.resources import resource_path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(text_of(page))], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(resource_path("sample"), tmp_path / "game"))
    names = {}
    for language, example in EXAMPLE.findall(text_of(page)):
        if language == "python":
            exec(compile(example, page.name, "exec"), names)
        for line in re.findall(r"^\$ asset-studio(.*)", example, re.MULTILINE):
            command = [sys.executable, "-m", "asset_studio", *shlex.split(line, comments=True)]
            done = subprocess.run(command, capture_output=True, encoding="utf-8")
            assert done.returncode == int("exits 1" in line), f"{line}\n{done.stdout}{done.stderr}"
            assert "Traceback" not in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / file if file else page
        assert linked.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_flag_and_public_name_is_in_the_docs():
    manual = "".join(map(text_of, PAGES))
    helps = "".join(parser_for(command)[0].format_usage() for command in (None, *COMMANDS))
    names = {*re.findall(r"--[a-z-]+", helps), *core.__all__, *targets.__all__}
    assert sorted(name for name in names if name not in manual) == []


def test_the_readme_lists_every_page():
    table = text_of(PAGES[0]).split("## Docs")[1]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in table] == []


def test_every_picture_is_shown():
    manual = "".join(map(text_of, PAGES))
    pictures = (ROOT / "docs" / "pictures").iterdir()
    assert [each.name for each in pictures if f"pictures/{each.name})" not in manual] == []
