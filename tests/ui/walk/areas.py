"""The parts of the window, each with the scenes in which its commands can run."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QAbstractItemView

from asset_studio.repair.request import RecipeStep
from asset_studio.ui.browser.places import Place, Scope
from asset_studio.ui.inspector.dismissed import Dismissed
from asset_studio.ui.preview.sockets.files import PropFile
from tests.ui.walk import games


@dataclass(frozen=True)
class Area:
    modules: tuple[str, ...]
    """Whose commands it runs, under `asset_studio.ui`. The longest name that fits a module counts."""
    scenes: tuple[Callable, ...]
    """Each sets the window up through the walker, from whatever state it is in."""
    panels: Callable = lambda view: ()
    """Where the random steps mostly stay."""
    game: Callable = games.rocco_game


def show(*names, layout="studio", then=None):
    def scene(walker):
        view = walker.window.view
        view.workspace.project.set_target(view.workspace.project.packs.state.target)
        view.add_clips.trial.close()
        view.recipe.drafts.forget(view.recipe.drafts.by_path.values())
        for mode in (view.preview.mesh_page.grid.action, view.preview.mesh_page.fades.action):
            if mode.isChecked():
                mode.trigger()
        view.layouts.choose(layout)
        view.layouts.reset()
        view.browser.place_actions.show_all_of(Place(Scope.GAME))
        view.preview.controller.show_asset(None)
        view.workspace.selection.select([])
        view.workspace.selection.select(names)
        walker.settle()
        if then:
            then(walker, view)

    return scene


def _choose_row(table, row):
    table = table if isinstance(table, QAbstractItemView) else table.findChild(QAbstractItemView)
    table.setCurrentIndex(table.model().index(row, 0))


def _open_tab(tabs, page):
    tabs.setCurrentIndex(next(at for at in range(tabs.count()) if _holds(tabs.widget(at), page)))


def _holds(outer, inner):
    return outer is inner or outer.isAncestorOf(inner)


def _searching(walker, view):
    view.browser.search.setText("kind:mesh")


def _in_the_library(walker, view):
    view.browser.place_actions.add([str(walker.downloads / "kit")])
    walker.until(view.workspace.library.contents.keys)
    view.workspace.selection.select([], library_keys=view.workspace.library.contents.keys()[:1])
    view.workspace.selection.select_pack("cave")


def _with_a_dismissed_finding(walker, view):
    view.findChild(Dismissed).add("rigid-clips")


def _on_a_clip(walker, view):
    _open_tab(view.inspector.tabs, view.inspector.clips)
    walker.settle()
    clips = view.inspector.clips.list
    clips.setCurrentItem(clips.rows()[1])


def _in_the_grid(walker, view):
    _on_a_clip(walker, view)
    view.preview.mesh_page.grid.action.trigger()


def _fading(walker, view):
    _on_a_clip(walker, view)
    view.preview.mesh_page.fades.action.trigger()


def _on_a_part(walker, view):
    _open_tab(view.inspector.tabs, view.inspector.nodes)
    walker.settle()
    view.inspector.nodes.state.select([1])
    view.inspector.nodes.state.hide([2])


def _on_a_morph(walker, view):
    _open_tab(view.inspector.tabs, view.inspector.nodes)
    walker.settle()
    view.inspector.nodes.morphs.sliders[0].setValue(50)


def _with_a_prop(walker, view):
    props = view.preview.props.props
    props.add(PropFile("meshes/crate.glb", True), next(iter(props.joints)))


def _adding_clips(walker, view):
    view.workspace.add_clips_requested.emit([str(walker.downloads / "moves.glb")])


def _with_steps(walker, view):
    view.recipe.show_action.trigger()
    walker.settle()
    view.workspace.steps.set(map(RecipeStep.parse, ("scale=2", "height=2", "ground")))
    walker.settle()
    if view.recipe.isVisible():
        _choose_row(view.recipe.page.steps.list, 1)


def _with_statuses(walker, view):
    walker.until(lambda: view.workspace.project.recipes.statuses)


def _in_a_pack(page):
    def stage(walker, view):
        view.workspace.selection.select_pack("cave")
        view.packs.tabs.show_page(getattr(view.packs, page))
        walker.settle()
        _choose_row(getattr(view.packs, page), 3 if page == "contents" else 0)

    return stage


def _rehearsing(page):
    def stage(walker, view):
        shown = getattr(view.rehearsal, page)
        view.rehearsal._tabs_of(shown).show_page(shown)
        view.rehearsal.steps.rehearsal.open_scenario("tour")
        view.rehearsal.steps.rehearsal.seek(2)

    return stage


def _with_unsaved_packs(walker, view):
    view.workspace.selection.select_pack("forest")
    view.packs.packs.duplicate_action.trigger()


LAYOUTS = ("studio", "browse", "animate", "packs")
AREAS = {
    "layouts": Area(
        ("layouts", "menus"),
        tuple(show("tree", layout=each) for each in LAYOUTS),
        lambda view: [view.toolbar],
    ),
    "library": Area(
        ("browser", "importing", "widgets.hover_play", "widgets.pack_menu"),
        (show("tree", then=_searching), show(layout="browse", then=_in_the_library)),
        lambda view: [view.browser, view.browser.places],
    ),
    "files": Area(
        ("files", "repair", "undo", "inspector", "status_bar"),
        (show("flat", then=_with_a_dismissed_finding), show("tree", then=_with_unsaved_packs)),
        lambda view: [view.inspector, view.browser],
    ),
    "previews": Area(
        ("preview", "widgets.viewers"),
        (
            *map(show, ("walker", "sky/day", "sound/hit")),
            show("tree", "crate"),
            show("heap", then=_on_a_part),
        ),
        lambda view: [view.preview],
    ),
    "clips": Area(
        (
            *("add_clips", "inspector.clips", "inspector.clip_facts", "preview.clip_grid"),
            *("preview.fade_bar", "preview.fade_feet", "preview.fade_tool", "preview.trim_bar"),
        ),
        tuple(
            show("hero", layout="animate", then=each)
            for each in (_on_a_clip, _fading, _in_the_grid, _adding_clips)
        ),
        lambda view: [view.preview, view.inspector, view.add_clips.holder],
    ),
    "parts and props": Area(
        ("inspector.part_actions", "inspector.node_page", "preview.sockets"),
        (show("heap", then=_on_a_part), show("hero", then=_on_a_part), show("hero", then=_with_a_prop)),
        lambda view: [view.preview, view.inspector],
    ),
    "recipes": Area(
        ("recipes", "widgets.steps", "banners", "files.restore"),
        (
            show("dancer", then=_with_statuses),
            show("hero", then=_with_steps),
            *map(show, ("sound/hit", "sky/day")),
        ),
        lambda view: [view.recipe, view.recipe.footer, view.banners],
        games.game_with_recipes,
    ),
    "packs": Area(
        ("packs", "rehearsal", "source"),
        (
            *(show("hero", layout="packs", then=_in_a_pack(each)) for each in ("contents", "matrix")),
            *(show("hero", layout="packs", then=_rehearsing(each)) for each in ("steps", "problems")),
            show(then=_with_unsaved_packs),
            show(then=lambda walker, view: view.workspace.project.set_target("web")),
        ),
        lambda view: [view.packs, view.rehearsal],
    ),
    "a new game": Area(("files.layout_offer",), (show(),), game=games.new_game),
    "web": Area(
        ("game_settings", "ship", "inspector.morph_sliders", "preview.image_page"),
        (show("meshes/face.glb", then=_on_a_morph), show("logo.png")),
        game=games.web_game,
    ),
}


def area_of(module):
    """None if no area has it."""
    claims = [
        (len(claimed), name)
        for name, area in AREAS.items()
        for claimed in area.modules
        if f"{module}.".startswith(f"{claimed}.")
    ]
    return max(claims)[1] if claims else None
