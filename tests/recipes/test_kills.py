"""Steps, exports, builds and undos in any order, with kills, against a model of what the sound must be."""

import shutil
import tempfile
from pathlib import Path

import pytest
import soundfile
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from asset_studio.jobs.build import plan_build, stage
from asset_studio.jobs.fix import plan_fix
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.recipes.status import survey
from asset_studio.project.store import file_actions as files
from asset_studio.repair.request import RecipeStep, Request
from tests.support.folders import read_tree
from tests.support.games import tone, write_files
from tests.support.kills import killed_after

pytestmark = pytest.mark.slow

KILLS = st.none() | st.integers(0, 45)
RATE = 8000


class TrimmedSound(RuleBasedStateMachine):
    """A trim made twice, or lost, shows in the length. Lengths are in tenths of a second."""

    @initialize()
    def start(self):
        self.game = Path(tempfile.mkdtemp()).resolve()
        write_files(self.game, {"assets/sound/a.wav": tone(1.0, RATE), "assets.toml": "# Ours\nformat = 1\n"})
        self.source, self.trim, self.is_raw, self.renames = 10, 0, False, 0
        self.undos = []
        """The game and the model before each step since the last export."""

    def teardown(self):
        if hasattr(self, "game"):
            shutil.rmtree(self.game)

    def open(self):
        return Project(locate(self.game))

    def file(self):
        (file,) = (self.game / "assets/sound").glob("*.wav")
        return file

    def make_step(self, stage_it, kill):
        """Tells whether it was made, in the end."""
        before, project = (read_tree(self.game), self.trim, self.is_raw), self.open()
        edit = stage_it(project, project.catalogue.assets[0])
        if killed_after(10**6 if kill is None else kill, self.game, edit.apply):
            for each in self.open().store.cut_short():
                each.apply()
        if not (edit.step.folder / "applied").exists():
            assert read_tree(self.game) == before[0]
            return False
        self.undos.append(before)
        return True

    @rule(more=st.integers(1, 3), kill=KILLS)
    def fix(self, more, kill):
        trim = (self.trim + more - 1) % 4 + 1
        request = Request(steps=(RecipeStep("trim-sound", f"{trim / 10}-"),))
        if self.make_step(lambda project, asset: stage(project, plan_fix(project, [asset], request)), kill):
            self.trim, self.is_raw = trim, False

    @rule()
    def export(self):
        self.source += 1
        self.file().write_bytes(tone(self.source / 10, RATE))
        self.is_raw, self.undos = bool(self.trim), []

    @precondition(lambda self: self.is_raw)
    @rule(kill=KILLS)
    def build(self, kill):
        if self.make_step(lambda each, _: stage(each, plan_build(each, [*survey(each).values()])), kill):
            self.is_raw = False

    @rule(kill=KILLS)
    def rename(self, kill):
        self.renames += 1
        self.make_step(lambda project, asset: files.stage_rename(project, asset, f"b{self.renames}"), kill)

    @precondition(lambda self: self.undos)
    @rule(kill=KILLS)
    def undo(self, kill):
        undo = files.take_back(self.open())
        was_killed = killed_after(10**6 if kill is None else kill, self.game, undo.apply)
        if was_killed and (undo.step.folder / "applied").exists():
            files.take_back(self.open()).apply()
        tree, self.trim, self.is_raw = self.undos.pop()
        assert read_tree(self.game) == tree

    @invariant()
    def the_step_is_made_once_and_the_source_is_kept(self):
        length = self.source - (0 if self.is_raw else self.trim)
        assert soundfile.info(self.file()).frames == length * RATE // 10
        statuses = survey(self.open()).values()
        assert [each.is_stale for each in statuses] == [self.is_raw] * bool(self.trim)
        for status in statuses if not self.is_raw else ():
            assert (self.game / status.recipe.source).read_bytes() == tone(self.source / 10, RATE)
        assert (self.game / "assets.toml").read_text().startswith("# Ours\n")


TestTrimmedSound = TrimmedSound.TestCase
TestTrimmedSound.settings = settings(max_examples=25, stateful_step_count=12)
