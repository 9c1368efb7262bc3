from PySide6.QtWidgets import QApplication

from asset_studio.targets.verdict import Kind
from asset_studio.ui.packs.rows_model import STATUS
from tests.support.games import write_files
from tests.support.packs import steps

TROUBLED = """
[capacity]
meshes = 6
[packs.forest]
assets = ["tree", "walker", "Crate"]
[packs.cave]
assets = ["tree", "crate", "flat"]
[scenarios.swap]
steps = [["load forest"], ["load cave"], ["unload forest"]]
"""
WEB = """
target = "web"
[packs.hud]
assets = ["sound/hit.wav"]
moment = "game"
[packs.one]
assets = ["meshes/tree.glb", "/meshes/crate.glb", "gone.png"]
"""


def table(studio, view, first=0):
    model = view.model()
    return list(zip(*(studio.column(view, column) for column in range(model.columnCount())), strict=True))[
        first:
    ]


def marked(ids):
    return [row for row in range(ids.model.rowCount()) if ids.model.cell_at(ids.model.index(row, 0)).marked]


def test_ticks_update_the_id_table_the_manifest_and_the_log(open_studio):
    studio = open_studio()
    ids = studio.rehearsal.ids
    assert "not your running game" in studio.rehearsal.status.text()
    studio.tick(0)
    studio.tick(1)
    assert table(studio, ids.table, 4) == [
        ("4", "0", "4", "tree", "forest, cave"),
        ("5", "0", "5", "walker", "forest"),
        ("6", "0", "6", "crate", "cave"),
    ]
    assert marked(ids) == [6]
    studio.tick(0)
    assert table(studio, ids.table, 5) == [
        ("5", "1", "–", "free, was walker", ""),
        ("6", "0", "6", "crate", "cave"),
        ("5", "0", "5", "was walker", "stale"),
    ]
    studio.tick(0)
    assert (studio.ids(), marked(ids)) == ({"tree": "4", "walker": "65541", "sky/day": "65537"}, [5])
    for typed, answer in (
        ("65541", "draws walker"),
        ("5", "it was walker"),
        ("0", "magenta"),
        ("9", "Not in"),
    ):
        ids.field.setText(typed)
        assert answer in ids.answer.text()
    ids.chips[Kind.SKY].click()
    assert (ids.chips[Kind.SKY].text(), studio.column(ids.table, 2)) == ("Skies 2/16", ["0", "65537", "1"])

    manifests = studio.show(studio.rehearsal.manifests)
    assert table(studio, manifests.table)[1] == ("forest", "walker", "65541", "2 clips, ids 3–4")
    studio.click(manifests.table, 3)
    assert (studio.workspace.selection.pack, studio.workspace.selection.current) == ("cave", "crate")
    log = studio.show(studio.rehearsal.log)
    studio.editor.packs.again_action.trigger()
    assert studio.column(log.table, 0) == ['pack "cave" is already loaded; ignoring the Load']
    assert studio.show(studio.rehearsal.ids).newest_line.text().endswith("ignoring the Load")


def test_a_file_changed_on_disk_replays_the_run(open_studio, qtbot):
    studio = open_studio()
    studio.tick(0)
    log = studio.show(studio.rehearsal.log)
    write_files(studio.file.parent, {"assets/meshes/tree.glb": b"no longer a model"})
    qtbot.waitUntil(lambda: studio.ids() == {"tree": "0", "walker": "4", "sky/day": "1"}, timeout=60_000)
    assert studio.column(log.table, 0) == [
        'pack "forest" names "tree", but the file is not a .glb; its id is 0'
    ]


def test_a_scenario_is_recorded_edited_stepped_through_and_saved(open_studio):
    studio = open_studio()
    page = studio.show(studio.rehearsal.steps)
    for row in (0, 0, 1):
        studio.tick(row)
    assert studio.column(page.table, 1) == ["load forest", "unload forest", "load cave"]
    assert page.plot.series["meshes"] == [6, 4, 6] and page.plot.series["memory"][1] == 0
    studio.press("F7")
    assert studio.ids() == {"crate": "–", "tree": "–"}
    assert page.hazard.isVisible() and "1 frame with 3 stale ids" in page.hazard.text()
    studio.press("F8")
    assert studio.ids() == {"crate": "65541", "tree": "65540"}

    studio.click(page.table, 2, 1)
    studio.press("Alt+Up")
    assert studio.ids() == {"crate": "6", "tree": "4"} and not page.model.hazards
    assert page.plot.series["meshes"] == [6, 7, 6]
    studio.press("F2")
    studio.type("load cave; unload forest")
    studio.press("F8")
    studio.press("Del")
    page.add_action.trigger()
    studio.fill("unload cave")
    page.save_action.trigger()
    studio.fill("swap")
    studio.press("Ctrl+S")
    assert (
        'steps = [["load forest"], ["load cave", "unload forest"], ["unload cave"]]'
        in studio.file.read_text()
    )
    assert page.scenarios.currentText() == "swap"

    page.restart_action.trigger()
    assert studio.column(page.table, 1) == []
    page.scenarios.activated.emit(1)
    assert studio.project.rehearsal.steps == steps("load forest", "load cave; unload forest", "unload cave")
    page.delete_action.trigger()
    assert not studio.project.packs.state.scenarios


def test_a_problem_leads_to_its_asset_row_or_step(open_studio):
    studio = open_studio(TROUBLED)
    selection, page = studio.workspace.selection, studio.show(studio.rehearsal.problems)
    studio.settle()
    assert studio.rehearsal.tabs.bar.tabText(5) == "Problems (4)"

    def click(start):
        studio.click(
            page.table,
            next(row for row, text in enumerate(studio.column(page.table, 1)) if text.startswith(start)),
            1,
        )

    click("flat")
    assert selection.current == "flat" and "Make normals" in page.remedy.text()
    assert page.button.text() == "Repair…"
    click("A primitive has no NORMAL")
    assert "flat" not in studio.column(page.table, 1)
    click("forest: Crate")
    assert (selection.pack, selection.current, studio.rows.rows) == ("forest", "Crate", [2])
    click("swap, step 2")
    page.button.click()
    assert (
        studio.rehearsal.steps.isVisible() and "overflows only while" in studio.rehearsal.steps.hazard.text()
    )
    assert studio.ids() == {"tree": "4", "crate": "0", "flat": "0"}

    studio.show(page)
    click("forest: Crate")
    page.button.click()
    assert studio.contents["forest"] == "tree walker crate"
    studio.settle()
    assert "A pack does not fit in a table" in studio.column(page.table, 1)


def test_a_log_line_clicked_or_pasted_leads_to_its_row(open_studio):
    studio = open_studio(TROUBLED)
    selection, log = studio.workspace.selection, studio.show(studio.rehearsal.log)
    studio.tick(0)
    studio.click(log.table, 0)
    assert (selection.current, studio.rows.rows) == ("Crate", [2])

    def paste(text):
        QApplication.clipboard().setText(text)
        studio.press("Ctrl+Shift+V")
        return selection.pack, selection.current

    assert paste('pack "cave" names "flat", but a primitive has no NORMAL; its id is 0') == ("cave", "flat")
    assert paste('[12:00] pack "forest" names "walker", which did not load: x; its id is 0') == (
        "forest",
        "walker",
    )
    missing = 'pack "p" names "Tree", which is not in a/meshes; its id is 0'
    paste(f"noise\n{missing}\na/meshes/crate.glb loaded, but x\n")
    assert selection.current == "Tree" and 'Did you mean "tree"?' in log.answer.text()
    studio.press("Return")
    assert selection.current == "crate"
    paste(
        'game: hello\ndraw id 1 names foot "jiont0",'
        ' but mesh "walker" has no such Joint; its Joints are "joint0"'
    )
    assert selection.current == "walker" and 'Did you mean "joint0"?' in log.answer.text()
    paste("mesh id 5 is from an unloaded pack; drawing the fallback (first seen on draw id 1)")
    assert studio.rehearsal.ids.isVisible() and "draws walker" in studio.rehearsal.ids.answer.text()


def test_the_web_target_shows_moments_and_events(open_studio):
    studio = open_studio(WEB)
    events, root = studio.rehearsal.events, studio.project.assets.root
    assert events.isVisible()
    studio.tick(0)
    studio.tick(1)
    studio.editor.packs.again_action.trigger()
    assert table(studio, events.table)[:4] == [
        ("1  initialise", "asset:loaded", "sound/hit.wav", f"{root}sound/hit.wav"),
        ("2  open level", "asset:failed", "/meshes/crate.glb", "empty: refused"),
        ("2  open level", "asset:loaded", "meshes/tree.glb", f"{root}meshes/tree.glb"),
        ("2  open level", "asset:failed", "gone.png", f"{root}gone.png"),
    ]
    assert studio.column(events.table, 2)[5] == "again: meshes/tree.glb"
    studio.click(events.table, 1)
    assert studio.rows.rows == [1] and studio.column(studio.rows, STATUS)[1] == "Use meshes/crate.glb"
    studio.editor.contents.moment.activated.emit(2)
    assert studio.column(events.table, 0)[1] == "2  tick"

    studio.project.set_target("rocco")
    assert studio.rehearsal.ids.isVisible() and studio.ids()["gone.png"] == "0"


def test_under_a_url_what_the_packs_name_is_fetched(open_studio, serve, tmp_path):
    studio = open_studio(root=serve(tmp_path / "game/assets"))
    studio.editor.contents.add(["flat", "tree", "gone", "sound/hit"])
    studio.tick(0)
    studio.settle()
    assert studio.ids() == {"flat": "0", "tree": "4", "gone": "0", "sound/hit": "1"}


def test_a_row_of_the_overview_selects_the_file_that_its_url_reaches(open_studio):
    studio = open_studio('target = "web"\n[packs.one]\nassets = ["meshes/tree.glb?v=2"]\n')
    matrix = studio.show(studio.editor.matrix)
    studio.click(matrix.table, studio.column(matrix.table, 0).index("meshes/tree.glb?v=2"))
    assert studio.workspace.selection.current == "meshes/tree.glb"
