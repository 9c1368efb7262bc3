"""Each parser that the project wrote: its good inputs, how they are damaged, and what reads them."""

import io
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random

import numpy as np
import PIL.Image

from asset_studio.core import AssetError, Assets
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.images import decode_image
from asset_studio.core.resources import resource_path
from asset_studio.core.sources import MemorySource
from asset_studio.formats.fbx.convert import fbx_to_glb
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.obj.convert import obj_to_glb
from asset_studio.formats.ply.convert import ply_to_glb
from asset_studio.formats.reading import InputFile
from asset_studio.formats.stl import stl_to_glb
from asset_studio.formats.table import format_of
from asset_studio.jobs.preview.excerpt import excerpt
from asset_studio.project.catalogue import Catalogue
from asset_studio.project.location import locate
from asset_studio.project.packs.reader import read_packs
from asset_studio.project.packs.state import PackSet
from asset_studio.project.project import Project
from asset_studio.project.query import parse_query
from asset_studio.project.search import Search
from asset_studio.project.source.code import game_code
from asset_studio.project.source.roc.reader import read_game_source
from asset_studio.render.prepared import prepare
from asset_studio.targets.registry import TARGET_NAMES, get_target
from asset_studio.targets.rocco.log_lines import parse_log
from asset_studio.targets.rocco.png import png_fault
from asset_studio.targets.verdict import Asset, Kind, Scan
from tests.fuzz import download_files, draco, game_files, meshes, mutations
from tests.fuzz.picture_seeds import picture_seeds
from tests.support import compressed, extensions, picture_files
from tests.support.games import walker, write_files
from tests.support.gltf import TRIANGLE, png, textured_tri, tri


@dataclass(frozen=True)
class Subject:
    seeds: Callable[[], list[bytes]]
    mutate: Callable
    read: Callable[[bytes], object]
    """Returns, or raises `AssetError`. Anything else is a fault."""


@cache
def _models():
    textured = textured_tri()
    textured.json["materials"][0] |= {"normalTexture": {"index": 0, "scale": 1}, "alphaMode": "MASK"}
    textured.json["textures"][0]["sampler"] = textured.add("samplers", magFilter=9728, wrapS=33071)
    textured.node(0, mesh=0, name="mirror", matrix=np.diag([-1, 1, 1, 1]).ravel().tolist())
    older = textured_tri()
    maps = {
        "diffuseTexture": {"index": 0},
        "specularGlossinessTexture": {"index": 0},
        "glossinessFactor": 0.5,
    }
    older.json["materials"] = [{"extensions": {"KHR_materials_pbrSpecularGlossiness": maps}}]
    morphing = tri([*TRIANGLE, [1, 1, 0]], indices=[0, 1, 2, 3], mode=5, COLOR_0=[[1, 0, 0]] * 4)
    morphing.first_primitive["targets"] = [{"POSITION": morphing.accessor([[0, 0, 1]] * 4)}]
    morphing.json["accessors"][-1]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": morphing.view(b"\1"), "componentType": 5121},
        "values": {"bufferView": morphing.view(bytes(12))},
    }
    morphing.clip("open", (0, "weights", [0, 1], [0, 0, 0, 0, 1, 0], "CUBICSPLINE"))
    skinned = walker()
    skinned.json["nodes"][1] |= {"translation": [0, 1, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    skinned.json["skins"][0]["joints"].append(skinned.node(1, name="tip"))
    skinned.json["skins"][0]["inverseBindMatrices"] = skinned.accessor([np.eye(4).ravel().tolist()] * 2)
    skinned.clip("Turn", (2, "rotation", [0, 1], [[0, 0, 0, 1], [0, 1, 0, 0]], "STEP"))
    return [textured, older, morphing, skinned, skinned]


def _extended_models():
    layered = textured_tri()
    layered.json["materials"][0]["extensions"] = layers = {
        "KHR_materials_transmission": {"transmissionFactor": 0.5, "transmissionTexture": {"index": 0}},
        "KHR_materials_volume": {
            "thicknessFactor": 1,
            "attenuationDistance": 2,
            "attenuationColor": [1, 0, 0],
        },
        "KHR_materials_ior": {"ior": 1.4},
        "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": 0}},
        "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 0], "sheenRoughnessFactor": 0.5},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorTexture": {"index": 0}},
    }
    layered.json["extensionsUsed"] = list(layers)
    models = (extensions.three_copies(), extensions.with_collider(), extensions.sofa(), layered)
    return [model.glb() for model in (*models, compressed.meshopt_packed())]


def _list_side_files(name, data, side_files):
    with suppress(AssetError):
        list(format_of(name).side_files(InputFile(data, name, MemorySource(side_files))))


def _read_model(data):
    _list_side_files("a.gltf", data, {})
    assets, asset = Assets(MemorySource({"meshes/a.glb": data})), Asset("a", Kind.MESH, "meshes/a.glb")
    for target in map(get_target, TARGET_NAMES):
        try:
            target.judge(assets, asset)
            view = target.engine_view(assets, asset)
        except AssetError as error:
            raise AssertionError("a target raised in place of giving a verdict") from error
        if view.model and not view.reason:
            _require_safe_for_gl(view.model)
    _require_safe_for_gl(assets.load_model(asset.path))


def _require_safe_for_gl(model):
    model.full_advice()
    for node, part in model.parts:
        count = len(part.positions)
        arrays = (part.normals, part.tangents, part.colors, part.joints, part.weights, *part.uvs)
        assert all(len(array) == count for array in arrays if array is not None)
        assert all(len(morph.positions) == count for morph in part.morphs if morph.positions is not None)
        assert (part.indices < count).all()
        if node.skin and part.joints is not None:
            assert (part.joints < len(node.skin.joints)).all()
            assert max(node.skin.joints) < len(model.all_nodes)
    prepare(model)
    for clip in model.animations:
        pose_at(model, clip, 0.4).bounds()


def _read_mesh(convert, data, side_files=meshes.SIDE_FILES):
    """Past the cache, which a fuzz run would only fill."""
    glb = MeshContext(InputFile(data, "model", MemorySource(side_files))).run(convert)
    try:
        _require_safe_for_gl(decode_model(glb))
    except AssetError as error:
        raise AssertionError("a reader wrote a file that does not load") from error
    return glb


def _mesh_format(suffix, seeds, convert):
    def read(data):
        _list_side_files(f"a.{suffix}", data, meshes.SIDE_FILES)
        return _read_mesh(convert, data)

    return Subject(seeds, meshes.mutate_mesh, read)


def _read_mtl(data):
    return _read_mesh(obj_to_glb, meshes.OBJ, meshes.SIDE_FILES | {"a.mtl": data})


def _pictures():
    noise = np.random.default_rng(0).integers(0, 255, (5, 7, 4), np.uint8)
    palette = io.BytesIO()
    PIL.Image.fromarray(noise).quantize(4).save(palette, "PNG")
    return [png(noise), png(noise[..., :3].copy()), png(noise[..., 0].astype(np.uint16)), palette.getvalue()]


def _read_picture(data):
    png_fault(data)
    decode_image(data)


_ROC = b"""\
night = "sky/night" # a comment
zone = |pack| { pack, assets: ["${pack}_wall", night] }
enter = |z| Load({ pack: z.pack, assets: z.assets })
init = |config| {
	assets = if config.assets.contains("bat") { ["bat"] } else { [] }
	{ commands: [Load({ pack: "cave", assets }), enter(zone("ice"))].concat(["a"].map(|p| Unload(p))) }
}
launch = |_| { ..Launch.default, capacity: { ..Launch.default.capacity, meshes: 200 } }
expect Load({ pack: "test", assets: [] }) == enter(zone("x"))
"""


def _read_roc(data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.roc").write_bytes(data)
        read_game_source(Path(folder), ["bat"])


_WEB = b"""\
<img src="a.png" srcset="a.png 2x"><style>a { background: url(a.png) }</style>
<script type="module">
import url from "./a.png?url"; import * as all from "./index.html"
const DIR = "models/", { one = "a", two: [b] } = { one: `${DIR}a\\u0041.glb` }
class Game { dir = DIR; go(kind, ...rest) { this.l.setPath(this.dir).load([kind + ".glb", one]) } }
for (const [key, each] of Object.entries({ a: "a" })) new Game().go(each ?? all.DIR)
import.meta.glob("./*.{png,jpg}"); fetch(new URL(["a", b].join("/"), import.meta.url))
</script>
"""


def _read_web(data):
    with tempfile.TemporaryDirectory() as folder:
        script = data.partition(b'"module">')[2].removesuffix(b"</script>\n")
        write_files(Path(folder), {"index.html": data, "a.ts": script, "a.png": b"", "models/a.glb": b""})
        game_code(Project(locate(folder), "web")).packs()


def _read_query(data):
    assets = (Asset("tree", Kind.MESH, "meshes/tree.glb"), Asset("sky/day", Kind.SKY, "sky/day"))
    Search(Catalogue(Scan(assets))).find(parse_query(data.decode()), assets, PackSet())


_QUERIES = [
    b'kind:mesh tris>5000 is:skinned -is:failing pack:"my pack" walk',
    b"t:sky,sound size<=2mb clips=3 oak",
]
_LOG = [
    b'pack "cave" names "b\\"at", but the file has more than one Skin; its id is 0',
    b'pack "a" names "sky/x", which did not load: assets/sky/x/px.png: file does not exist; its id is 0\n'
    b"assets/meshes/a.glb loaded, but a texture is a JPEG, so it draws without that texture; export PNG",
    b"mesh id 65540 is from an unloaded pack; drawing the fallback (first seen on draw id 3)",
]


def _sample(path):
    return resource_path(f"sample/{path}").read_bytes()


def _picture_format(suffix, mutate=mutations.mutate_bytes):
    return Subject(
        lambda: picture_seeds()[suffix], mutate, lambda data: picture_files.read(f"a.{suffix}", data)
    )


def _sound_format(suffix, mutate=mutations.mutate_bytes):
    return Subject(
        lambda: download_files.sound_seeds()[suffix],
        mutate,
        partial(download_files.read_sound, f"a.{suffix}"),
    )


def _web_code(path, seed):
    return Subject(lambda: [seed], mutations.mutate_typed, partial(game_files.read_web_game, path))


_PICTURES = ("ktx2", "basis", "dds", "tga", "psd", "hdr", "exr", "jpg", "gif", "webp", "bmp", "avif")

# A format of the table goes by its suffix.
SUBJECTS = {
    **{suffix: _picture_format(suffix) for suffix in _PICTURES},
    "svg": _picture_format("svg", mutations.mutate_text),
    "png": Subject(_pictures, mutations.mutate_png, _read_picture),
    **{suffix: _sound_format(suffix) for suffix in ("wav", "mp3", "flac")},
    **{suffix: _sound_format(suffix, mutations.mutate_ogg) for suffix in ("ogg", "opus")},
    "glb": Subject(lambda: [model.glb() for model in _models()], mutations.mutate_glb, _read_model),
    "gltf": Subject(lambda: [model.gltf() for model in _models()], mutations.mutate_json_file, _read_model),
    "extensions": Subject(_extended_models, mutations.mutate_glb, _read_model),
    "draco": Subject(draco.seeds, draco.mutate, partial(draco.in_worker, _read_model)),
    "fbx": _mesh_format("fbx", meshes.fbx_seeds, fbx_to_glb),
    "obj": _mesh_format("obj", lambda: [meshes.OBJ], obj_to_glb),
    "mtl": Subject(lambda: [meshes.MTL], meshes.mutate_mesh, _read_mtl),
    "ply": _mesh_format("ply", meshes.ply_seeds, ply_to_glb),
    "stl": _mesh_format("stl", meshes.stl_seeds, stl_to_glb),
    "text": Subject(lambda: [_ROC, _ROC.decode().encode("utf-16")], mutations.mutate_bytes, excerpt),
    "zip": Subject(download_files.zip_seeds, mutations.mutate_bytes, download_files.read_zip),
    "licence": Subject(lambda: download_files.LICENCES, mutations.mutate_text, download_files.read_licence),
    "info.json": Subject(lambda: [download_files.INFO], mutations.mutate_json, download_files.read_info),
    "roc": Subject(lambda: [_ROC, _sample("main.roc")], mutations.mutate_text, _read_roc),
    "js": _web_code("src/main.js", game_files.JS),
    "ts": _web_code("src/main.ts", game_files.TS),
    "html": _web_code("index.html", game_files.HTML),
    "css": _web_code("src/main.css", game_files.CSS),
    "level.json": _web_code("assets/level.json", game_files.LEVEL),
    "index.data": Subject(lambda: [game_files.BUILD_TABLE], meshes.mutate_mesh, game_files.read_build),
    "packs": Subject(lambda: [_sample("packs.toml")], mutations.mutate_text, read_packs),
    "assets.toml": Subject(
        lambda: [game_files.ASSETS_TOML], mutations.mutate_toml, game_files.read_assets_toml
    ),
    "library.json": Subject(
        lambda: [game_files.LIBRARY_JSON], mutations.mutate_json_file, game_files.read_library
    ),
    "ship-record": Subject(
        game_files.ship_record_seeds, mutations.mutate_json_file, game_files.read_ship_record
    ),
    "step": Subject(game_files.step_seeds, mutations.mutate_text, game_files.read_step),
    "search": Subject(lambda: _QUERIES, mutations.mutate_text, _read_query),
    "log": Subject(lambda: _LOG, mutations.mutate_text, lambda data: parse_log(data.decode())),
}


@cache
def seeds_of(name):
    return SUBJECTS[name].seeds()


def damaged(name, run):
    """The same input for the same two arguments, everywhere."""
    random = Random(f"{name} {run}")
    return SUBJECTS[name].mutate(random.choice(seeds_of(name)), random)


def read_or_refuse(name, data):
    with suppress(AssetError):
        SUBJECTS[name].read(data)
        return "read"
    return "refused"
