import pytest

from asset_studio.project.recipes.steps import as_run, merge_requests, merge_steps
from asset_studio.repair.request import RecipeStep, Request


def steps(text):
    return tuple(map(RecipeStep.parse, text.split()))


@pytest.mark.parametrize(
    ("old", "new", "merged"),
    [
        ("height=1.8", "keep-clips=A", "height=1.8 keep-clips=A"),
        ("height=1.8 ground", "height=2", "height=2 ground"),
        ("height=1.8 ground", "scale=2", "scale=2 ground"),
        ("scale=2", "height=1", "height=1"),
        ("drop-clips=A", "drop-clips=B drop-clips=A", "drop-clips=A drop-clips=B"),
        ("rename-clips=A:B", "rename-clips=B:C", "rename-clips=A:B rename-clips=B:C"),
        ("ground turn=x:90", "ground", "turn=x:90 ground"),
    ],
)
def test_new_steps_join_the_old_and_doing_so_again_changes_nothing(old, new, merged):
    assert merge_steps(steps(old), steps(new)) == steps(merged)
    assert merge_steps(steps(merged), steps(new)) == steps(merged)


@pytest.mark.parametrize(
    ("listed", "run"),
    [
        ("keep-clips=A height=2 keep-clips=B", "keep-clips=A,B height=2"),
        ("keep-clips=A,B keep-clips=B,C", "keep-clips=A,B,C"),
        ("keep-clips=A*,B keep-clips=Aim", None),
        ("keep-clips=A,B rename-clips=A:Z keep-clips=Z", None),
    ],
)
def test_a_later_list_of_clips_brings_back_what_it_names_or_else_narrows(listed, run):
    assert as_run(Request(steps=steps(listed))).steps == steps(run or listed)


def test_no_later_request_forbids_what_an_earlier_one_allowed():
    weld, simplify = Request(only=frozenset({"weld"})), Request(only=frozenset({"simplify"}))
    assert merge_requests(Request(lossy=True), Request()) == Request(lossy=True)
    assert merge_requests(weld, simplify).only == {"weld", "simplify"}
    assert merge_requests(Request(), weld) == Request()
    assert merge_requests(simplify, Request()) == Request(steps=steps("simplify"))
