from asset_studio.core.errors import Advice
from asset_studio.project.catalogue import Catalogue, Status
from asset_studio.project.facts import Facts
from asset_studio.targets.looks.report import LookReport
from asset_studio.targets.verdict import Asset, Kind, Scan, Verdict

TREE, ROCK = (Asset(name, Kind.MESH, f"meshes/{name}.glb") for name in ("tree", "rock"))
WAV, OGG = (Asset("sound/hit", Kind.SOUND, f"sound/hit.{suffix}") for suffix in ("wav", "ogg"))
WHY = Advice("not-an-asset", "No loader.")


def listening(catalogue):
    heard = []
    catalogue.rescanned.connect(lambda: heard.append("rescanned"))
    catalogue.touched.connect(lambda names: heard.append(("touched", set(names))))
    catalogue.judged.connect(lambda names: heard.append(("judged", set(names))))
    return heard


def test_status_follows_the_verdict():
    catalogue = Catalogue(Scan((TREE,), (Asset("notes.txt", Kind.FILE, "notes.txt", WHY),)))
    assert catalogue.status("tree") is Status.PENDING
    assert catalogue.status("notes.txt") is Status.IGNORED
    for verdict, status in (
        (Verdict(), Status.LOADS),
        (Verdict(notes=("a note",)), Status.LOADS),
        (Verdict(advice=(WHY,)), Status.LOADS),
        (Verdict("no", notes=("a note",)), Status.FAILS),
    ):
        catalogue.record({"tree": verdict})
        assert catalogue.status("tree") is status


def test_a_mesh_is_fine_only_once_it_is_measured_and_until_it_changes():
    catalogue = Catalogue(Scan((TREE, ROCK, WAV)))
    catalogue.record(dict.fromkeys(("tree", "rock", "sound/hit"), Verdict(notes=("a note",))))
    assert +catalogue.counts() == {Status.LOADS: 2, Status.FINE: 1}
    catalogue.record({}, looks={"tree": LookReport(0.029), "rock": LookReport(0.151)})
    assert (catalogue.status("tree"), catalogue.status("rock")) == (Status.FINE, Status.LOOKS_WRONG)
    catalogue.follow_disk(catalogue.scan, ["tree"])
    catalogue.record({"tree": Verdict()})
    assert (catalogue.status("tree"), catalogue.awaits_look("tree")) == (Status.LOADS, True)
    catalogue.record({}, looks={"tree": None})
    assert (catalogue.status("tree"), catalogue.awaits_look("tree")) == (Status.LOADS, False)


def test_a_listed_name_wins_over_an_ignored_path_that_spells_the_same():
    assert Catalogue(Scan((TREE,), (Asset("tree", Kind.FILE, "tree", WHY),))).get("tree") is TREE


def test_another_target_forgets_every_verdict_even_if_it_lists_the_same():
    catalogue = Catalogue(Scan((TREE,)))
    catalogue.record({"tree": Verdict()}, {"tree": Facts(5)})
    heard = listening(catalogue)
    catalogue.set_scan(Scan((TREE,)))
    assert (catalogue.verdict("tree"), catalogue.facts("tree"), heard) == (None, None, ["rescanned"])


def test_following_the_disk_withdraws_only_what_changed():
    catalogue = Catalogue(Scan((TREE, ROCK)))
    catalogue.record({"tree": Verdict(), "rock": Verdict()})
    heard = listening(catalogue)
    catalogue.follow_disk(Scan((TREE, ROCK)))
    assert heard == []
    catalogue.follow_disk(Scan((TREE, ROCK)), ["rock"])
    assert heard == [("touched", {"rock"}), ("judged", {"rock"})]
    assert (catalogue.verdict("tree"), catalogue.verdict("rock")) == (Verdict(), None)
    catalogue.record({"not listed": Verdict()})
    assert catalogue.counts() == {Status.LOADS: 1, Status.PENDING: 1}


def test_assets_that_come_go_or_move_to_another_file_are_touched():
    catalogue = Catalogue(Scan((TREE, WAV)))
    catalogue.record({"tree": Verdict(), "sound/hit": Verdict()})
    heard = listening(catalogue)
    catalogue.follow_disk(Scan((ROCK, OGG)))
    assert heard == [
        "rescanned",
        ("touched", {"tree", "rock", "sound/hit"}),
        ("judged", {"tree", "sound/hit"}),
    ]
    assert (catalogue.get("tree"), catalogue.verdict("sound/hit")) == (None, None)
