import numpy as np
from PySide6.QtCore import QPoint, QPointF

from asset_studio.core.sky import FACES
from asset_studio.render.camera import Camera
from asset_studio.ui.theme import colors
from tests.support.downloads import zip_of
from tests.support.gltf import box, png
from tests.support.previews import Key, colour_name, drag, hover, pixels_of, seen, wheel

COLOURS = {
    "px": ("red", (230, 20, 20), (1, 0, 0)),
    "nx": ("cyan", (20, 230, 230), (-1, 0, 0)),
    "py": ("green", (20, 230, 20), (0, 1, 0)),
    "ny": ("magenta", (230, 20, 230), (0, -1, 0)),
    "pz": ("blue", (20, 20, 230), (0, 0, 1)),
    "nz": ("yellow", (230, 230, 20), (0, 0, -1)),
}


def marked_face(face):
    """Its top left quarter is black."""
    pixels = np.full((32, 32, 3), COLOURS[face][1], np.uint8)
    pixels[:16, :16] = 0
    return png(pixels)


def at(pixels, point):
    return pixels[int(point.y()), int(point.x())]


def test_a_sky_has_the_engines_orientation_inside_and_unfolded(open_studio):
    studio = open_studio("sky/marked", {f"sky/marked/{face}.png": marked_face(face) for face in FACES})
    page = studio.pane.sky_page
    # Where OpenGL's cubemap rule puts each face's first texel.
    marks = {
        "px": (2, 1, 1),
        "nx": (-2, 1, -1),
        "py": (-1, 2, -1),
        "ny": (-1, -2, 1),
        "pz": (-1, 1, 2),
        "nz": (1, 1, -2),
    }
    for face, (name, _, direction) in COLOURS.items():
        page.viewport.set_camera(Camera.inside(marks[face]))
        assert at(pixels_of(page.viewport.picture()), page.viewport.rect().center()).max() < 20, face
        page.viewport.set_camera(
            Camera.inside(tuple(3.0 * np.array(direction) - marks[face] / np.float64(2)))
        )
        assert colour_name(at(pixels_of(page.viewport.picture()), page.viewport.rect().center())) == name
        assert f"Facing {face}.png" in page.hint.text()

    page.viewport.frame()
    drag(page.viewport, (-page.viewport.height(), 0))
    assert "Facing px.png" in page.hint.text()

    studio.press(page.viewport, Key.Key_U)
    pixels = seen(page.cross)
    for face, (name, _, _) in COLOURS.items():
        middle = page.cross.face_rect(face).center()
        assert at(pixels, middle + QPointF(-10, -10)).max() < 20
        assert colour_name(at(pixels, middle + QPointF(10, -10))) == name


def test_a_skys_faults_are_pointed_out_and_a_half_written_face_keeps_the_old_sky(open_studio):
    grey = png((120, 120, 120), (8, 8))
    faces = {
        "px": png((250, 250, 250), (8, 8)),
        "nx": grey,
        "py": grey,
        "pz": grey,
        "nz": png((120,) * 3, (4, 4)),
    }
    studio = open_studio("sky/bad", {f"sky/bad/{face}.png": data for face, data in faces.items()})
    page = studio.pane.sky_page
    assert (
        page.notice.label.text()
        == "ny.png is missing. nz.png is 4 wide, not 8. Seams show at px–py, px–pz, px–nz."
    )
    page.unfold_action.trigger()
    pixels = seen(page.cross)

    def marks(face, towards):
        edge = page.cross.edge(face, towards)
        return {
            "#{:02x}{:02x}{:02x}".format(*at(pixels, edge.pointAt(each)))
            for each in np.linspace(0.4, 0.6, 20)
        }

    assert colors().note in marks("py", "px")
    assert colors().note not in marks("py", "nx")
    assert colors().bad in marks("ny", "nx")

    studio.write("sky/bad/nx.png", grey[:30])
    assert studio.pane.notice.isVisible()
    assert "nx" in studio.pane.controller.preview.faces


def test_an_image_is_crisp_over_a_checkerboard_with_channels_and_values(open_studio):
    texels = np.array([[(255, 0, 0, 255), (0, 200, 0, 255)], [(0, 0, 255, 255), (10, 20, 30, 0)]], np.uint8)
    studio = open_studio("image/tiny", {"images/tiny.png": png(texels)}, target="rocco-next")
    page = studio.pane.image_page
    view, middle = page.view, page.view.image_rect().center()
    pixels = seen(view)
    assert [tuple(at(pixels, middle + QPointF(x, -1))) for x in (-1, 0)] == [(255, 0, 0), (0, 200, 0)]
    clear = pixels[int(middle.y()) + 2 :][:32, int(middle.x()) + 2 :][:, :32]
    assert len(np.unique(clear.reshape(-1, 3), axis=0)) == 2

    hover(view, middle + QPointF(5, 5))
    assert page.value.text() == "1, 1:  R 10  G 20  B 30  A 0"
    hover(view, QPointF(1, 1))
    assert page.value.text() == ""
    for key, expected in ((Key.Key_G, (0, 200, 20)), (Key.Key_A, (255, 255, 0))):
        studio.press(view, key)
        pixels = seen(view)
        assert tuple(at(pixels, middle + QPointF(*by))[0] for by in ((-5, -5), (5, -5), (5, 5))) == expected

    fitted, corner = view.zoom, view.image_rect().topLeft()
    wheel(view, -2, at=corner)
    assert view.zoom < fitted
    assert (view.image_rect().topLeft() - corner).manhattanLength() <= 2
    drag(view, (15, 10))
    placed = view.image_rect()
    assert (placed.topLeft() - corner - QPointF(15, 10)).manhattanLength() <= 2

    studio.write("images/tiny.png", png((1, 2, 3), (2, 2)))
    assert view.image_rect() == placed
    hover(view, placed.center())
    assert "R 1  G 2  B 3" in page.value.text()
    studio.press(view, Key.Key_F)
    assert view.zoom == fitted


def test_a_large_image_shrinks_without_aliasing(open_studio):
    stripes = np.tile(np.array([0, 0, 255, 255], np.uint8), (3000, 750))
    studio = open_studio("images/large.png", {"images/large.png": png(stripes)})
    view = studio.pane.image_page.view
    row = seen(view)[view.height() // 2, view.width() // 2 - 50 :][:100]
    assert np.abs(row - 188).max() < 10
    studio.press(view, Key.Key_1)
    assert set(seen(view)[view.height() // 2, :, 0]) == {0, 255}
    assert view.texel_at(QPointF(view.rect().center())) - QPoint(1500, 1500) in [
        QPoint(x, y) for x in (-2, -1, 0) for y in (-2, -1, 0)
    ]


def test_a_replaced_zip_renews_the_mesh_and_its_backdrop(tmp_path, open_window, settle):
    def replace_zip(mesh, sky):
        faces = {f"assets/sky/day/{face}.png": png(sky, (8, 8)) for face in FACES}
        zip_of(tmp_path / "new.zip", {"assets/meshes/crate.glb": box(mesh).glb(), **faces})
        return (tmp_path / "new.zip").replace(tmp_path / "game.zip")

    def shown():
        settle(window)
        mesh, sky = pane.controller.mesh, pane.mesh_page.backdrop.sky
        return mesh.model.materials[0].base_color, sky.faces[0][0, 0, :3].tolist()

    window = open_window(replace_zip((1, 0, 0, 1), (0, 0, 255)), select="crate")
    pane = window.view.preview
    pane.set_sky("sky/day")
    assert shown() == ((1, 0, 0, 1), [0, 0, 255])
    replace_zip((0, 1, 0, 1), (255, 255, 0))
    window.workspace.background.refresh()
    assert shown() == ((0, 1, 0, 1), [255, 255, 0])
