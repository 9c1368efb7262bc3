"""The manual's account of Packs, and the worked id examples."""

import pytest

import asset_studio.targets
from asset_studio.core.errors import AssetError
from asset_studio.targets import Asset, Capacity, Draw, Host, Kind, Load, Scene, Unload, Verdict, find_assets
from asset_studio.targets.rocco.drawing import Drawn
from asset_studio.targets.rocco.slots import SlotTable
from asset_studio.targets.verdict import ClipInfo
from tests.support.gltf import rig, tri

GENERATION = 65536
FIRST = {"rocco": 4, "rocco-next": 5}
FILES = {
    **{name: (Kind.MESH, f"meshes/{name}.glb", Verdict(memory=100)) for name in "abc"},
    "broken": (Kind.MESH, "meshes/broken.glb", Verdict("the file is not a .glb")),
    "flawed": (Kind.MESH, "meshes/flawed.glb", Verdict(notes=("one", "two"))),
    "pip": (Kind.MESH, "meshes/pip.glb", Verdict(clips=(ClipInfo("idle", 1.0), ClipInfo("idle", 2.0)))),
    "bat": (Kind.MESH, "meshes/bat.glb", Verdict(clips=(ClipInfo("fly", 0.5),))),
    **{f"sky/{name}": (Kind.SKY, f"sky/{name}", Verdict(size=(8, 8))) for name in ("day", "night")},
    **{f"sound/{name}": (Kind.SOUND, f"sound/{name}.wav", Verdict(duration=0.25)) for name in ("hit", "hum")},
    **{f"image/{name}": (Kind.IMAGE, f"images/{name}.png", Verdict(size=(3, 2))) for name in ("logo", "map")},
    **{f"shader/s{at}": (Kind.SHADER, f"shaders/s{at}.shaderpack", Verdict()) for at in range(32)},
}


def make_host(target="rocco", reads=None, **options):
    def verdict_of(name):
        if reads is not None:
            reads.append(name)
        return FILES[name][2]

    kinds = tuple(Kind) if target == "rocco-next" else (Kind.MESH, Kind.SKY, Kind.SOUND)
    listed = {name: Asset(name, kind, path) for name, (kind, path, _) in FILES.items() if kind in kinds}
    return Host(listed, verdict_of, target=target, **options)


def ids(manifest):
    return [entry.id for entry in manifest]


def lines(source):
    return [line.text for line in source.log]


@pytest.fixture(params=list(FIRST))
def target(request):
    return request.param


def test_example_1_failures_are_permanent_and_logged_once(target):
    reads, first = [], FIRST[target]
    host = make_host(target, reads)
    assert ids(host.load("room", ["b", "nope", "primitive/cube", "broken", "a"])) == [
        first,
        0,
        1,
        0,
        first + 1,
    ]
    assert ids(host.load("hall", ["nope", "broken", "b"])) == [0, 0, first]
    wording = {"rocco": "but", "rocco-next": "which did not load:"}[target]
    assert lines(host) == [
        'pack "room" names "nope", which is not in assets/meshes; its id is 0',
        f'pack "room" names "broken", {wording} the file is not a .glb; its id is 0',
    ]
    assert reads == ["b", "broken", "a"]
    assert [entry.failure for entry in host.manifests["hall"]] == ["missing", "failed", None]


def test_example_2_a_freed_slot_comes_back_a_generation_later(target):
    host, first = make_host(target), FIRST[target]
    assert ids(host.load("A", ["a", "sky/day"])) == [first, 1]
    host.unload("A")
    assert ids(host.load("C", ["b", "sky/day"])) == [GENERATION + first, 65537]
    meaning = host.explain(Kind.MESH, first)
    assert (meaning.state, meaning.name, meaning.was) == ("stale", "primitive/fallback", "a")


def test_example_3_the_last_named_slot_is_reused_first(target):
    host, first = make_host(target), FIRST[target]
    assert ids(host.load("A", ["a", "b"])) == [first, first + 1]
    host.unload("A")
    assert ids(host.load("B", ["a", "b", "c"])) == [GENERATION + first + 1, GENERATION + first, first + 2]


def test_example_4_a_full_table_is_tried_again(target):
    slot = FIRST[target]
    host = make_host(target, capacity=Capacity(meshes=slot + 1))
    assert [ids(host.load(pack, [name])) for pack, name in ("Aa", "Bb", "Cb")] == [[slot], [0], [0]]
    assert lines(host) == [
        f'pack "B" names "b", but the mesh table is full at {slot + 1} meshes; its id is 0'
    ]
    host.unload("A")
    assert ids(host.load("D", ["b"])) == [GENERATION + slot]
    assert host.holders_of("b") == ["D"]
    host.unload("B")
    assert host.entry("b").id == GENERATION + slot


def test_example_5_clip_ids_are_never_reused(target):
    host = make_host(target)
    first, second = host.load("A", ["pip"]), host.load("B", ["bat"])
    host.unload("A")
    again = host.load("A", ["pip"])
    clips = [[clip.id for clip in each.entries[0].clips] for each in (first, second, again)]
    assert clips == [[1, 2], [3], [4, 5]]
    assert (again.clip("pip", "idle"), again.clip("pip", "run"), again.clip("bat", "fly")) == (4, 0, 0)


def test_each_kind_has_its_own_table_and_its_own_figures():
    manifest = make_host("rocco-next").load("p", ["sky/day", "sound/hit", "image/logo", "primitive/cube"])
    assert [(each.id, each.duration, each.size) for each in manifest] == [
        (1, 0, (0, 0)),
        (1, 0.25, (0, 0)),
        (1, 0, (3, 2)),
        (1, 0, (0, 0)),
    ]
    assert (manifest.resolve("sound/hit"), manifest.resolve("absent")) == (1, 0)


def test_primitives_need_no_load_and_never_unload(target):
    host = make_host(target)
    names = ["primitive/fallback", "primitive/cube", "primitive/sphere", "primitive/plane"]
    assert host.draw(Scene([Draw(1), Draw(2), Draw(3)])).draws == tuple(map(Drawn, names[1:]))
    assert ids(host.load("p", names)) == [0, 1, 2, 3]
    assert host.holders_of("primitive/cube") == []
    host.unload("p")
    assert host.explain(Kind.MESH, 1).state == "live"
    assert not host.log


def test_the_cylinder_and_images_belong_to_the_newest_engine_and_cube_is_a_file_name():
    names = ["primitive/cylinder", "image/logo", "cube", "A"]
    assert ids(make_host("rocco-next").load("p", names)) == [4, 1, 0, 0]
    host = make_host("rocco")
    assert ids(host.load("p", names)) == [0, 0, 0, 0]
    assert all("not in assets/meshes;" in line for line in lines(host))


def test_a_missing_name_is_reported_with_its_own_folder():
    host = make_host("rocco-next", root="../game/assets/")
    host.load("p", ["sky/x", "sound/x", "image/x"])
    assert [line.split("not in ")[1] for line in lines(host)] == [
        f"../game/assets/{folder}; its id is 0" for folder in ("sky", "sound", "images")
    ]


def test_a_shared_asset_loads_once_and_goes_with_its_last_holder():
    reads = []
    host = make_host(reads=reads)
    assert ids(host.load("x", ["a", "a", "b"])) == [4, 4, 5]
    assert ids(host.load("y", ["a"])) == [4]
    assert (reads, host.memory, host.holders_of("a")) == (["a", "b"], 200, ["x", "y"])
    host.unload("x")
    assert (host.entry("a").id, host.entry("b"), host.memory) == (4, None, 100)
    host.unload("y")
    assert (host.entry("a"), host.memory, host.tables[Kind.MESH].stale) == (None, 0, {5: "b", 4: "a"})


def test_load_then_loaded_then_view_in_one_frame():
    calls = []

    def loaded(model, pack, manifest):
        calls.append((pack, sorted(host.manifests)))
        return model + ids(manifest)

    def view(model):
        calls.append("view")
        return Scene([Draw(mesh) for mesh in model])

    host = make_host(model=[], loaded=loaded, view=view)
    host.step(Load("x", ["a"]), Load("x", ["c"]), Load("y", ["b"]), Load("empty"))
    assert calls == [("x", ["x"]), ("y", ["x", "y"]), ("empty", ["empty", "x", "y"]), "view"]
    assert host.frame.draws == (Drawn("a"), Drawn("b"))


@pytest.mark.parametrize(("unload_first", "stale"), [(False, False), (True, True)])
def test_switching_packs_in_the_manuals_order_draws_no_stale_id(unload_first, stale):
    host = make_host(loaded=lambda _, __, manifest: manifest.entries[0].id, view=lambda id: Scene([Draw(id)]))
    host.load("old", ["a"])
    for command in (Load("new", ["b"]), Unload("old"))[:: -1 if unload_first else 1]:
        host.step(command)
    assert host.frame.draws == (Drawn("b"),)
    assert bool(host.log) == stale


def test_load_then_unload_in_one_step_leaves_view_with_stale_ids():
    host = make_host(
        loaded=lambda _, __, manifest: manifest.resolve("a"), view=lambda id: Scene([Draw(id, id=7)])
    )
    step = host.step(Load("p", ["a"]), Unload("p"))
    assert lines(step) == [
        "mesh id 4 is from an unloaded pack; drawing the fallback (first seen on draw id 7)"
    ]


def test_a_stale_id_never_draws_what_took_its_place():
    host = make_host()
    host.load("p", ["a"])
    host.step(Unload("p"), Load("q", ["b"]))
    for _ in range(2):
        assert host.draw(Scene([Draw(4), Draw(65540)])).draws == (Drawn("primitive/fallback"), Drawn("b"))
    assert len(host.log) == 1


def test_every_bad_id_is_logged_once():
    host = make_host("rocco-next")
    host.load("p", ["sky/day", "sound/hit", "image/logo"])
    host.step(Unload("p"), Load("q", ["pip", "bat"]))
    draws = [Draw(0, id=3), Draw(60, id=4), Draw(5, clip=2), Draw(5, clip=3), Draw(6)]
    scene = Scene(draws, sky=1, sounds=[0, 1, 9], images=[0, 1, 9])
    frame = host.draw(scene)
    host.draw(scene)
    host.draw(Scene(sky=9))
    host.draw(Scene(sky=0))
    assert frame.draws[2:] == (Drawn("pip", "idle"), Drawn("pip"), Drawn("bat"))
    assert (frame.sky, frame.sounds) == (None, (None, None, None))
    assert lines(host) == [
        "mesh id 0 is the fallback; drawing the fallback (first seen on draw id 3)",
        "mesh id 60 is not in the table; drawing the fallback (first seen on draw id 4)",
        'clip id 3 is not a Clip of mesh "pip"; drawing the bind pose',
        "sky id 1 is from an unloaded pack; drawing no sky",
        "Sound id 0 is no Sound; playing nothing",
        "Sound id 1 is from an unloaded pack; playing nothing",
        "Sound id 9 is not in the table; playing nothing",
        "Image id 0 names no Image; drawing the checker",
        "Image id 1 is from an unloaded pack; drawing the checker",
        "Image id 9 is not in the table; drawing the checker",
        "sky id 9 is not in the table; drawing no sky",
    ]


@pytest.mark.parametrize(
    ("asset_id", "state"),
    [
        (GENERATION + 1, "unknown"),  # a primitive's slot
        (GENERATION + 63, "stale"),  # a file slot of another generation, though never used
        (GENERATION + 64, "unknown"),  # past the capacity
        (GENERATION + 4, "unknown"),  # a free slot's next id
        (GENERATION, "unknown"),
        (-1, "unknown"),
        (2**32 + 4, "unknown"),
    ],
)
def test_stale_and_unknown_ids_are_told_apart(asset_id, state):
    host = make_host()
    host.step(Load("p", ["a"]), Unload("p"))
    assert host.explain(Kind.MESH, asset_id).state == state


def test_a_generation_wraps():
    table = SlotTable(Kind.SKY, 2)
    for _ in range(GENERATION):
        table.release(table.take_all(["sky/day"])[0], "sky/day")
    assert table.take_all(["sky/night"]) == [1]
    assert 1 not in table.stale


def test_commands_that_do_nothing_are_logged_once(target):
    host = make_host(target)
    host.load("p", ["a"])
    for _ in range(2):
        assert host.step(Load("p", ["b"]), Unload("q")).manifests == ()
    assert lines(host) == [
        'pack "p" is already loaded; ignoring the Load',
        'pack "q" is not loaded; ignoring the Unload',
    ]
    assert host.entry("b") is None


def test_load_unload_load_in_one_step():
    commands = (Load("p", ["a"]), Unload("p"), Load("p", ["a"]))
    manual = make_host("rocco")
    for expected in (['pack "p" has a second Load in one step; ignoring the Load'], []):
        assert lines(manual.step(*commands)) == expected
    assert not manual.manifests
    newest = make_host("rocco-next").step(*commands)
    assert ([ids(each) for each in newest.manifests], newest.log) == ([[5], [GENERATION + 5]], ())


def test_unload_then_load_is_a_real_reload_and_prints_the_notes_again(target):
    host = make_host(target)
    host.step(Load("p", ["flawed", "a"]), Load("q", ["a"]))
    step = host.step(Unload("p"), Load("p", ["flawed", "a"]))
    assert ids(step.manifests[0]) == [GENERATION + FIRST[target], FIRST[target] + 1]
    assert lines(host) == [f"assets/meshes/flawed.glb loaded, but {note}" for note in ("one", "two")] * 2


def test_each_table_has_its_own_full_line_and_full_comes_before_a_bad_file():
    host = make_host("rocco-next", capacity=Capacity(5, 2, 2, 2))
    names = ["broken", "sky/day", "sky/night", "sound/hit", "sound/hum", "image/logo", "image/map"]
    host.load("p", names + [f"shader/s{at}" for at in range(32)])
    assert [line.split(", but ")[1].removesuffix("; its id is 0") for line in lines(host)] == [
        "the mesh table is full at 5 meshes",
        "the sky table is full at 1 skies",
        "the Sound table is full at 1 Sounds",
        "the Image table is full at 1 Images",
        "the Shader asset table is full",
    ]


def test_the_default_capacities(target):
    kinds = {"": Kind.MESH, "sky/": Kind.SKY, "sound/": Kind.SOUND}
    listed = {f"{p}{at}": Asset(f"{p}{at}", kind, "") for p, kind in kinds.items() for at in range(70)}
    manifest = Host(listed, lambda _: None, target=target).load("all", list(listed))
    loaded = [listed[entry.name].kind for entry in manifest if entry.id]
    assert [loaded.count(kind) for kind in kinds.values()] == [64 - FIRST[target], 15, 63]


def test_a_shader_takes_the_lowest_slot_that_is_not_blocked():
    host = make_host("rocco-next")
    host.load("p", ["shader/s0", "shader/s1"])
    assert ids(host.step(Unload("p"), Load("q", ["shader/s2"])).manifests[0]) == [3]
    assert ids(host.load("r", ["shader/s3"])) == [GENERATION + 1]


@pytest.mark.parametrize(
    ("target", "capacity", "fault"),
    [
        ("rocco", Capacity(meshes=3, sounds=0), "sounds must be above zero"),
        (
            "rocco",
            Capacity(meshes=3),
            "meshes must be at least 4, for the Fallback mesh and the three Primitives",
        ),
        (
            "rocco-next",
            Capacity(4),
            "meshes must be at least 5, for the Fallback mesh and the four Primitives",
        ),
        ("rocco", Capacity(70000, skies=1), "skies must be at least 2, for the reserved slot and one sky"),
        (
            "rocco-next",
            Capacity(sounds=1, images=1),
            "images must be at least 2, for the reserved slot and one Image",
        ),
        (
            "rocco",
            Capacity(sounds=1, images=1),
            "sounds must be at least 2, for the reserved slot and one Sound",
        ),
        ("rocco", Capacity(skies=65537), "skies must be at most 65536, so each slot gets an id"),
    ],
)
def test_a_bad_capacity_ends_the_run(target, capacity, fault):
    with pytest.raises(AssetError) as raised:
        make_host(target, capacity=capacity)
    assert raised.value.cause == f"Launch.capacity.{fault}, so the run ends"


def test_names_are_quoted_with_escapes():
    host = make_host()
    host.load('a"b\\', ["x\ny\x1b木"])
    assert lines(host)[0].startswith('pack "a\\"b\\\\" names "x\\ny\\x1b木", which')


def test_one_event_for_each_file_that_is_asked_for_and_before_loaded():
    seen = []
    host = make_host(loaded=lambda *_: seen.append("loaded"))
    host.events.on("asset:loaded", seen.append)
    host.events.on("asset:failed", seen.append)
    step = host.step(
        Load("p", ["a", "a", "primitive/cube", "broken", "sound/no"]), Load("q", ["a", "broken"])
    )
    assert seen == [*step.events, "loaded", "loaded"]
    assert [(each.event, each.path, each.url, each.reason) for each in step.events] == [
        ("asset:loaded", "meshes/a.glb", "assets/meshes/a.glb", None),
        ("asset:failed", "meshes/broken.glb", "assets/meshes/broken.glb", "the file is not a .glb"),
        ("asset:failed", "sound/no.ogg", "assets/sound/no.ogg", "it is not in assets/sound"),
    ]


@pytest.mark.parametrize(
    ("program", "variable", "found"),
    [
        ("games/pong/main.roc", None, "games/pong/assets"),
        ("main.roc", None, "assets"),
        ("/opt/pong/pong", None, "/opt/pong/assets"),
        ("pong", None, "assets"),
        ("games/pong/main.roc", "/data/art", "/data/art"),
        ("games/pong/main.roc", "", "games/pong/assets"),
    ],
)
def test_where_the_host_looks(program, variable, found):
    assert find_assets(program, {} if variable is None else {"ROCCO_ASSETS": variable}) == found


def test_over_a_folder_names_are_fixed_at_startup_and_bytes_are_read_at_load(tmp_path, monkeypatch):
    meshes = tmp_path / "art" / "meshes"
    meshes.mkdir(parents=True)
    for name in ("pip", "gone", "Tree"):
        (meshes / f"{name}.glb").write_bytes(b"not read at startup")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROCCO_ASSETS", "art")
    host = Host.open()
    two_skins = rig()
    two_skins.add("skins", joints=[1])
    (meshes / "pip.glb").write_bytes(two_skins.glb())
    (meshes / "Tree.glb").write_bytes(tri().glb())
    (meshes / "late.glb").write_bytes(tri().glb())
    (meshes / "gone.glb").unlink()
    assert host.assets == ("Tree", "gone", "pip")
    assert ids(host.load("pip", ["pip", "gone", "late", "tree", "Tree"])) == [0, 0, 0, 0, 4]
    assert lines(host) == [
        'pack "pip" names "pip", but the file has more than one Skin; its id is 0',
        'pack "pip" names "gone", but file does not exist; its id is 0',
        'pack "pip" names "late", which is not in art/meshes; its id is 0',
        'pack "pip" names "tree", which is not in art/meshes; its id is 0',
    ]


def test_a_game_with_no_assets_folder_runs_in_silence(tmp_path):
    host = Host.open(tmp_path / "assets", view=lambda _: Scene([Draw(1)]))
    host.step()
    assert (host.assets, host.log, host.frame.draws) == ((), [], (Drawn("primitive/cube"),))


def test_every_public_name_imports():
    assert all(getattr(asset_studio.targets, name) for name in asset_studio.targets.__all__)
    assert not hasattr(asset_studio.targets, "SlotTable")
