"""Commands, outside edits, kills and undos in any order, against a model of what must be in the game."""

import shutil
import tempfile
import tomllib
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from asset_studio.project.documents.format import Precedence
from asset_studio.project.location import locate
from asset_studio.project.packs.recovery import Recovery
from asset_studio.project.project import Project
from asset_studio.project.store import file_actions as files
from asset_studio.project.store.originals import Write
from tests.support.games import write_files
from tests.support.kills import killed_after

pytestmark = pytest.mark.slow

TEXT = """\
# Ours
[packs.forest]
assets = [
  "oak", "pine",  # trees

  "rock",
]

[packs.cave]
assets = ["rock", "bat"]"""
PICK = st.integers(0, 99)
PACKS = st.sampled_from(["forest", "cave", "new"])
KILLS = st.none() | st.integers(0, 30)


class Game(RuleBasedStateMachine):
    """Each mesh holds its first name, so an entry is known by the file that it leads to.

    `saved` is the entries that packs.toml must have, and `unsaved` those that only the window has.
    """

    @initialize(newline=st.sampled_from(["\n", "\r\n"]), mark=st.sampled_from(["", "\ufeff"]))
    def start(self, newline, mark):
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.newline, self.numbers = newline, count()
        self.original = (mark + TEXT.replace("\n", newline)).encode()
        meshes = {f"assets/meshes/{name}.glb": name for name in ("oak", "pine", "rock", "bat")}
        write_files(self.folder, {**meshes, "packs.toml": self.original})
        self.file = self.folder / "packs.toml"
        self.window = self.open()
        self.saved, self.unsaved = set(self.on_disk()), set()
        self.steps = []
        """For each step in force: the entries that it added, and those that it removed."""
        self.undoable = 0
        """How many of the newest steps are in the window's history."""
        self.comments, self.only_steps = ["# Ours"], True

    def teardown(self):
        if not hasattr(self, "folder"):
            return
        try:
            while self.steps:
                self.take_back(None)
            assert files.take_back(self.open()) is None
            self.nothing_is_lost()
            assert self.meshes() == {name: name for name in ("oak", "pine", "rock", "bat")}
            assert self.file.read_bytes() == self.original or not self.only_steps
        finally:
            shutil.rmtree(self.folder)

    def open(self):
        return Project(locate(self.folder))

    def meshes(self):
        return {each.stem: each.read_text() for each in (self.folder / "assets/meshes").iterdir()}

    def entries(self, packs):
        meshes = self.meshes()
        return sorted((pack, meshes.get(name, f"no file {name}")) for pack, names in packs for name in names)

    def on_disk(self):
        packs = tomllib.loads(self.file.read_text("utf-8-sig"))["packs"]
        return self.entries((name, pack["assets"]) for name, pack in packs.items())

    def make_step(self, stage, in_window, kill, added=(), removed=()):
        if in_window:
            self.window.catalogue.set_scan(self.window.target.scan(self.window.assets))
            self.window.history.do("Step", stage(self.window))
        else:
            edit = stage(self.open())
            if self.was_killed(kill, edit.apply):
                unfinished = self.open().store.cut_short()
                for each in unfinished:
                    each.apply()
                if not (edit.step.folder / "applied").exists():
                    return
        self.undoable = self.undoable + 1 if in_window else 0
        self.steps.append((set(added), set(removed)))
        self.saved = (self.saved | set(added)) - set(removed)

    def was_killed(self, kill, work):
        return killed_after(10**6 if kill is None else kill, self.folder, work)

    def pick(self, pick):
        meshes = sorted(self.meshes().items())
        return meshes[pick % len(meshes)]

    @rule(pack=PACKS, in_window=st.booleans(), kill=KILLS)
    def import_into(self, pack, in_window, kill):
        name = f"mesh{next(self.numbers)}"

        def stage(project):
            edit = project.store.edit("import", "Import", [Write(f"meshes/{name}.glb", name.encode())])
            return files.with_packs(project, edit, lambda state: state.add_assets(pack, [name]))

        self.make_step(stage, in_window, kill, added=[(pack, name)])

    @rule(pick=PICK, in_window=st.booleans(), kill=KILLS)
    def rename(self, pick, in_window, kill):
        name, stem = self.pick(pick)[0], f"renamed{next(self.numbers)}"
        self.make_step(
            lambda project: files.stage_rename(project, project.catalogue.get(name), stem), in_window, kill
        )

    @precondition(lambda self: len(self.meshes()) > 1)
    @rule(pick=PICK, in_window=st.booleans(), kill=KILLS)
    def delete(self, pick, in_window, kill):
        name, mesh = self.pick(pick)
        removed = [entry for entry in self.saved if entry[1] == mesh]
        self.make_step(
            lambda project: files.stage_delete(project, [project.catalogue.get(name)], from_packs=True),
            in_window,
            kill,
            removed=removed,
        )

    def forget_step(self):
        added, removed = self.steps.pop()
        self.saved = (self.saved - added) | removed

    @precondition(lambda self: self.undoable)
    @rule(redo=st.booleans())
    def undo(self, redo):
        self.window.history.undo()
        if redo:
            self.window.history.redo()
        else:
            self.undoable -= 1
            self.forget_step()

    @precondition(lambda self: self.steps)
    @rule(kill=KILLS)
    def take_back(self, kill):
        undo = files.take_back(self.open())
        if self.was_killed(kill, undo.apply) and (undo.step.folder / "applied").exists():
            files.take_back(self.open()).apply()
        self.undoable = 0
        self.forget_step()

    def write_outside(self, text):
        self.file.write_bytes(text.encode())
        self.only_steps = False

    @rule(pick=PICK)
    def add_a_pack_outside(self, pick):
        (name, mesh), pack = self.pick(pick), f"boss{next(self.numbers)}"
        if mesh.startswith("mesh"):  # the undo of its import would leave this entry with no file
            name, mesh = "outsider", "no file outsider"
        added = f'\n\n# {pack}\n[packs.{pack}]\nassets = ["{name}"]\n'.replace("\n", self.newline)
        self.write_outside(self.file.read_bytes().decode() + added)
        self.saved.add((pack, mesh))
        self.comments.append(f"# {pack}")

    @rule(pack=PACKS)
    def add_a_name_outside(self, pack):
        text, name = self.file.read_bytes().decode(), f"typed{next(self.numbers)}"
        start = f"[packs.{pack}]{self.newline}assets = ["
        if start in text:
            self.write_outside(text.replace(start, f'{start}"{name}", '))
            self.saved.add((pack, f"no file {name}"))

    @rule(pack=st.sampled_from(["forest", "cave", "mine"]))
    def edit_in_the_window(self, pack):
        packs, name = self.window.packs, f"edit{next(self.numbers)}"
        packs.edit(packs.state.add_assets(pack, [name])).apply()
        self.unsaved.add((pack, f"no file {name}"))

    @rule()
    def notice_the_file(self):
        self.window.packs.reread()
        state = self.window.packs.state
        assert not self.window.packs.conflicts
        assert self.entries((each.name, each.assets) for each in state.packs) == sorted(
            self.saved | self.unsaved
        )

    @precondition(lambda self: self.unsaved)
    @rule()
    def save(self):
        self.window.packs.save()
        self.saved, self.unsaved, self.only_steps = self.saved | self.unsaved, set(), False

    @precondition(lambda self: self.unsaved)
    @rule()
    def crash_and_restore(self):
        lost = Recovery(str(self.file))
        lost.keeper(self.window.packs.state, self.window.packs.base)()
        lost.close()
        self.window, self.undoable = self.open(), 0
        found = Recovery(str(self.file)).find()
        merged = found.applied_to(self.window.packs, Precedence.THEIRS)
        assert not merged.conflicts
        self.window.packs.set_state(merged.state)
        found.discard()
        self.notice_the_file()

    @invariant()
    def nothing_is_lost(self):
        assert self.on_disk() == sorted(self.saved)
        lines = self.file.read_bytes().decode("utf-8-sig").split(self.newline)
        assert set(self.comments) <= set(lines)
        assert not any("\n" in line or "\r" in line for line in lines)


TestGame = Game.TestCase
TestGame.settings = settings(max_examples=40, stateful_step_count=20)
