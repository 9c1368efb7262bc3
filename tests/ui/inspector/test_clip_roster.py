from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.repair.request import RecipeStep
from asset_studio.ui.clip_roster import ClipRoster
from tests.repair.test_clip_edits import Edited, library

NAMES = ("A", "A", "a*", "", "ab", "x,y", "[1]", " p ", 'q"', "t:1-2")
EDIT = st.tuples(
    st.sampled_from(["tick", "rename", "move", "trim", "cut"]),
    st.integers(0, 20),
    st.sampled_from(["A", "ab", "a*", "x,y", "3", "new", "A#1", "A_2"]),
)


def roster_of(*steps, names=("Idle", "Walk_A", "Walk_B"), added=()):
    return ClipRoster(tuple(map(RecipeStep.parse, steps)), names, added)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(EDIT, min_size=1, max_size=9))
def test_any_run_of_edits_gives_steps_that_make_the_list(edits):
    names = [name or str(at) for at, name in enumerate(NAMES)]
    steps = ()
    for what, at, name in edits:
        roster = ClipRoster(steps, names)
        rows = list(roster.rows)
        row = rows[at := at % len(rows)]
        if what == "move":
            rows.insert(len(name), rows.pop(at))
        elif what == "cut":
            rows.append(roster.cut(row, 1 / 32, 0.75))
        else:
            ticked, renamed = replace(row, kept=not row.kept), replace(row, name=name)
            rows[at] = {"tick": ticked, "rename": renamed, "trim": row.narrowed(1 / 16, 99)}[what]
        steps = roster.steps_for(rows)
        assert ClipRoster(steps, names).rows == rows
    edited = Edited(library(*NAMES), *map(str, steps))
    made = [
        (clip.name if clip.is_named else str(clip.index), clip.duration) for clip in edited.after.animations
    ]
    assert made == [(row.name, min(row.end, row.origin + 1) - row.start) for row in rows if row.kept]
    assert not edited.outcome.unrepaired


@pytest.mark.parametrize(
    ("steps", "untick", "written"),
    [
        (["keep-clips=Idle,Walk*", "height=2"], "Idle", ["keep-clips=Walk*", "height=2"]),
        (["keep-clips=Walk*"], "Walk_A", ["keep-clips=Walk_B"]),
        (["in-place", "drop-clips=Jmp"], "Idle", ["in-place", "drop-clips=Idle", "drop-clips=Jmp"]),
        (
            ["rename-clips=Idle:Rest", "trim-clip=Rest:1-3", "trim-clip=Rest:0.5-"],
            "Rest",
            ["trim-clip=Idle:1.5-3", "rename-clips=Idle:Rest", "drop-clips=Rest"],
        ),
    ],
)
def test_typed_steps_keep_their_meaning_through_an_edit(steps, untick, written):
    roster = roster_of(*steps)
    rows = [replace(row, kept=False) if row.name == untick else row for row in roster.rows]
    assert [str(step) for step in roster.steps_for(rows)] == written


def test_a_clip_that_took_a_dropped_ones_name_keeps_it():
    roster = roster_of("drop-clips=*", "add-clips=a.glb", names=("Walk", "Walk_2"), added=[["Walk"]])
    steps = [str(step) for step in roster.steps_for(roster.rows)]
    assert steps == ["add-clips=a.glb", "rename-clips=Walk_2:Walk", "drop-clips=Walk#1"]
