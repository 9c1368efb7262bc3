import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.assets import Assets
from asset_studio.core.color import linear_to_srgb, srgb_to_linear
from asset_studio.core.gltf.material import CLAMP, MIRROR, NEAREST, REPEAT, Slot
from asset_studio.core.sources import MemorySource
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.request import Request
from asset_studio.repair.surface.bake import bake_materials
from asset_studio.repair.work import Work, guarded
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support.gltf import Gltf, png
from tests.support.repairs import MESH, Repaired, chain, swing
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

SPOTS = np.random.default_rng(3).uniform(0.01, 0.99, (300, 2))


def waves(side):
    """A smooth picture that tiles and has no symmetry."""
    x, y = np.meshgrid(*[(np.arange(side) + 0.5) / side * 2 * np.pi] * 2)
    return (128 + 100 * np.dstack([np.sin(x), np.sin(y + 1), np.sin(x + y)])).astype(np.uint8)


def add_square(gltf, material, side=2, uvs=lambda xy: xy, colors=None, place=None, z=0.0, **keys):
    """A unit square of side * side vertices, to the right of those before it."""
    xy = np.dstack(np.meshgrid(*[np.linspace(0, 1, side)] * 2)).reshape(-1, 2)
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    place = len(gltf.json.get("meshes", ())) if place is None else place
    keys = {name: make(xy) for name, make in (keys | {"TEXCOORD_0": uvs, "COLOR_0": colors}).items() if make}
    keys |= {} if material is None else {"material": material}
    positions = np.c_[xy + np.array([place, 0]), np.full(len(xy), z)]
    indices = first + np.array([0, 1, side, 1, side + 1, side])
    gltf.node(mesh=gltf.mesh(gltf.primitive(positions, indices=indices, **keys)))
    return gltf


def flat(gltf, color=(0.2, 0.4, 0.1, 1), **keys):
    return gltf.add("materials", pbrMetallicRoughness={"baseColorFactor": list(color)}, **keys)


def texture(gltf, pixels, **sampler):
    index = gltf.texture(png(pixels))
    gltf.json["textures"][index]["sampler"] = gltf.add("samplers", **sampler)
    return {"index": index}


def textured(gltf, pixels, sampler=None, **keys):
    pbr = {"baseColorTexture": texture(gltf, pixels, **sampler or {})}
    return gltf.add("materials", pbrMetallicRoughness=pbr, **keys)


def tiled(repeats, side=64, wrap=REPEAT):
    gltf = Gltf()
    add_square(gltf, flat(gltf))
    material = textured(gltf, waves(side), {"wrapS": wrap, "wrapT": wrap}, name="Brick")
    return add_square(gltf, material, 3, lambda xy: (xy @ [[1, 0.2], [-0.1, 1]] - 0.3) * repeats)


def texel(source, uv):
    """As OpenGL's specification filters, one point at a time."""
    pixels = source.picture.image.pixels

    def index(at, size, wrap):
        mirrored = at % size if at // size % 2 == 0 else size - 1 - at % size
        return {REPEAT: at % size, CLAMP: min(max(at, 0), size - 1), MIRROR: mirrored}[wrap]

    def at(x, y):
        rows, columns = pixels.shape[:2]
        return (
            pixels[index(y, rows, source.sampler.wrap_t), index(x, columns, source.sampler.wrap_s), :3] / 255
        )

    place = np.array(source.uv_transform) @ (*uv, 1) * pixels.shape[1::-1]
    if source.sampler.mag_filter == NEAREST:
        return [(1, at(*np.floor(place).astype(int)))]
    (x, y), (a, b) = np.floor(place - 0.5).astype(int), (place - 0.5) % 1
    return [
        (wx * wy, at(x + dx, y + dy)) for dx, wx in enumerate((1 - a, a)) for dy, wy in enumerate((1 - b, b))
    ]


def shown(model, place, slot=Slot.BASE_COLOR, spots=SPOTS):
    """The linear value at spots of one square, seen from the front."""
    found = np.full((len(spots), 3), np.nan)
    for _, part in model.parts:
        material, triangles = part.material, part.indices.reshape(-1, 3)
        factor = {
            Slot.BASE_COLOR: material.base_color[:3],
            Slot.METALLIC_ROUGHNESS: (0, material.roughness, material.metallic),
            Slot.EMISSIVE: material.emissive,
        }[slot]
        frames = np.dstack([part.positions[triangles, :2], np.ones(triangles.shape)]).astype(float)
        near = (abs(frames[..., 0].mean(axis=1) - place - 0.5) < 0.5) & (np.linalg.det(frames) > 1e-12)
        triangles, inverses = triangles[near], np.linalg.inv(frames[near])
        for at, (x, y) in enumerate(spots if near.any() else ()):
            weights = (x + place) * inverses[:, 0] + y * inverses[:, 1] + inverses[:, 2]
            hit = weights.min(axis=1).argmax()
            found[at] = factor
            if source := material.map(slot):
                mix = texel(
                    source, weights[hit] @ part.uvs[source.uv_set][triangles[hit]] if part.uvs else (0, 0)
                )
                found[at] *= sum(share * (srgb_to_linear(each) if slot.srgb else each) for share, each in mix)
            if slot is Slot.BASE_COLOR and part.colors is not None:
                found[at] *= weights[hit] @ part.colors[triangles[hit], :3]
    return found


def gaps(fixed, place, spots=SPOTS):
    """In steps of 8-bit sRGB, between the engine's colour and the authored colour with its glow."""
    wanted = sum(shown(fixed.before, place, slot, spots) for slot in (Slot.BASE_COLOR, Slot.EMISSIVE))
    got = shown(fixed.engine, place, spots=spots)
    return abs(linear_to_srgb(got) - linear_to_srgb(wanted)).max(axis=1) * 255


class Baked:
    """The bake alone, with no planner to take it back. A second one must find nothing to do."""

    def __init__(self, gltf, target="rocco", lossy=True):
        def work(data):
            return Work(OverlaySource(MemorySource({MESH: data}), {}), asset, engine, Request(lossy), None)

        asset, engine = Asset("m", Kind.MESH, MESH), get_target(target)
        first = work(gltf.glb())
        with guarded(MESH):
            self.done = bake_materials(first)
        self.data = first.files()[MESH]
        second = work(self.data)
        self.next = bake_materials(second)
        assert self.next is None or not lossy
        self.before, self.after = (Assets(each.source).load_model(MESH) for each in (first, second))
        self.engine = engine.engine_view(Assets(second.source), asset).model


def counts(model):
    return sum(len(part.positions) for _, part in model.parts), sum(
        len(part.indices) for _, part in model.parts
    ) // 3


def atlas(fixed):
    return fixed.engine.materials[0].map(Slot.BASE_COLOR).picture.image.pixels


@pytest.mark.parametrize("wrap", [REPEAT, MIRROR, CLAMP])
@pytest.mark.parametrize(("repeats", "side"), [(2, 4), (7, 64)])
def test_tiled_uvs_show_what_they_showed(wrap, repeats, side):
    fixed = Baked(tiled(repeats, side, wrap))
    assert max(gaps(fixed, 0).max(), gaps(fixed, 1).max()) < 1


def test_a_small_tile_is_repeated_and_a_large_one_is_cut():
    small, large = Baked(tiled(2, 4)), Baked(tiled(7, 256))
    assert counts(small.after)[1] == 10 < counts(large.after)[1]
    assert max(atlas(large).shape) < 2 * 256


def test_tiling_hundreds_of_times_stays_within_the_vertices():
    fixed = Baked(tiled(300, 32))
    assert counts(fixed.engine)[0] <= 65535
    assert gaps(fixed, 1, SPOTS[:40]).max() < 3


def test_endless_tiling_becomes_the_mean_colour_and_says_so():
    fixed = Baked(tiled(500_000, 32))
    mean = srgb_to_linear(waves(32) / 255).mean(axis=(0, 1))
    assert np.allclose(shown(fixed.engine, 1, spots=SPOTS[:9]), mean, atol=0.01)
    assert 'fine detail of the textures of "Brick"' in str(fixed.done.losses)


def test_only_the_used_part_of_a_texture_is_kept_at_its_own_density():
    gltf = Gltf()
    add_square(gltf, textured(gltf, waves(512)), uvs=lambda xy: 0.4 + xy / 8)
    fixed = Baked(add_square(gltf, flat(gltf)))
    assert max(atlas(fixed).shape) < 100 and gaps(fixed, 0).max() < 0.01


def rainbow(xy):
    x, y = xy.T
    return 0.5 + 0.5 * np.c_[np.sin(9 * x), np.sin(7 * y + 1), np.cos(11 * x * y)]


@pytest.mark.parametrize("side", [2, 12, 60])
def test_vertex_colours_that_blend_are_baked(side):
    fixed = Baked(add_square(Gltf(), None, side, None, rainbow))
    assert gaps(fixed, 0).max() < 6
    assert fixed.done.lossy and fixed.after.parts[0][1].colors is None


def test_a_scan_at_the_vertex_limit_keeps_its_colours():
    def stone(xy):
        light, moss = rainbow(xy * 3)[:, :2].T
        return srgb_to_linear(
            (0.2 + 0.7 * light[:, None]) * np.c_[0.9 - moss / 2, 0.7 + moss**2 / 4, 0.6 - moss / 3]
        )

    fixed = Baked(add_square(Gltf(), None, 255, None, stone))
    assert counts(fixed.engine)[0] <= 65535
    assert gaps(fixed, 0, SPOTS[:40]).max() < 6


@pytest.mark.parametrize("uvs", [lambda xy: xy * 3, lambda xy: abs(xy - 0.5), lambda xy: 0 * xy + 0.3, None])
def test_vertex_colours_that_tint_a_texture_are_baked_however_its_uvs_lie(uvs):
    gltf = Gltf()
    fixed = Baked(add_square(gltf, textured(gltf, waves(64)), 5, uvs, lambda xy: 0.3 + 0.7 * rainbow(xy)))
    assert np.percentile(gaps(fixed, 0), 97) < 6


def glowing_eyes(gltf):
    glow = {"emissiveTexture": texture(gltf, waves(16)), "emissiveFactor": [1, 0.5, 1]}
    return add_square(gltf, flat(gltf, (0, 0, 0, 1), name="Eyes", **glow), uvs=lambda xy: xy * 2)


@pytest.mark.parametrize("alone", [True, False])
def test_a_glow_becomes_colour_on_a_surface_that_is_no_metal(alone):
    gltf = glowing_eyes(Gltf())
    fixed = Baked(gltf if alone else add_square(gltf, flat(gltf)))
    assert gaps(fixed, 0).max() < 1.5
    assert shown(fixed.engine, 0, Slot.METALLIC_ROUGHNESS)[:, 2].max() == 0
    assert 'the glow of "Eyes"' in str(fixed.done.losses)
    assert (atlas(fixed).shape[:2] == (16, 16)) == alone


def test_an_engine_that_draws_glow_and_alpha_keeps_them():
    gltf = glowing_eyes(Gltf())
    fixed = Baked(add_square(gltf, flat(gltf, (1, 0, 0, 0.4), alphaMode="BLEND")), "rocco-next")
    assert np.allclose(*(shown(each, 0, Slot.EMISSIVE) for each in (fixed.engine, fixed.before)), atol=0.005)
    assert [each.alpha_mode for each in fixed.engine.materials] == ["OPAQUE", "BLEND"]
    assert sorted(np.unique(atlas(fixed)[..., 3])) == [102, 255]


def test_maps_on_different_coordinates_each_stay_where_they_were():
    gltf = Gltf()
    material = textured(gltf, waves(64))
    surface = texture(gltf, waves(32)) | {"texCoord": 1}
    gltf.json["materials"][material]["pbrMetallicRoughness"]["metallicRoughnessTexture"] = surface
    fixed = Baked(add_square(gltf, material, 3, lambda xy: abs(xy - 0.5), TEXCOORD_1=lambda xy: xy[:, ::-1]))
    surfaces = (shown(each, 0, Slot.METALLIC_ROUGHNESS) for each in (fixed.engine, fixed.before))
    assert gaps(fixed, 0).max() < 4 and np.allclose(*surfaces, atol=0.03)


def test_pixel_art_keeps_its_hard_edges_beside_a_filtered_texture():
    gltf = Gltf()
    add_square(gltf, textured(gltf, waves(4), {"magFilter": NEAREST}))
    fixed = Baked(add_square(gltf, textured(gltf, waves(64))))
    assert (gaps(fixed, 0) < 1).mean() > 0.7 and gaps(fixed, 1).max() < 1


def test_an_unlit_part_among_lit_ones_does_not_become_black_metal():
    gltf = Gltf()
    add_square(add_square(gltf, flat(gltf)), 0)
    gltf.extension("KHR_materials_unlit")
    fixed = Baked(add_square(gltf, flat(gltf, (1, 0.8, 0.6, 1), extensions={"KHR_materials_unlit": {}})))
    assert [shown(fixed.engine, at, Slot.METALLIC_ROUGHNESS)[0, 2] for at in (0, 2)] == [1, 0]


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_the_clear_part_of_a_decal_shows_the_skin_under_it_and_not_black(mode):
    eyes = np.zeros((16, 16, 4), np.uint8)
    eyes[1:3, 1:3, 3] = 255
    gltf = Gltf()
    add_square(gltf, flat(gltf, (0.8, 0.5, 0.4, 1)))
    add_square(gltf, textured(gltf, eyes, alphaMode=mode), place=0, z=0.01)
    fixed = Baked(gltf, lossy=False)
    decal = fixed.after.parts[1][1]
    mix = texel(decal.material.map(Slot.BASE_COLOR), decal.uvs[0].mean(axis=0))
    assert np.allclose(srgb_to_linear(mix[0][1]), (0.8, 0.5, 0.4), atol=0.01)


def test_a_missing_texture_leaves_its_factor_and_is_named():
    gltf = Gltf()
    add_square(gltf, flat(gltf))
    pbr = {"baseColorTexture": {"index": gltf.texture(uri="gone.png")}, "baseColorFactor": [1, 0, 0, 1]}
    fixed = Baked(add_square(gltf, gltf.add("materials", pbrMetallicRoughness=pbr)))
    assert gaps(fixed, 1).max() < 1 and "gone.png" in str(fixed.done.losses)


def skinned_tiles():
    gltf = Gltf()
    joints = chain(gltf, 2, step=0)
    skin = {
        "JOINTS_0": lambda xy: (xy[:, :1] * (1, 0, 0, 0)).astype(np.uint8),
        "WEIGHTS_0": lambda xy: np.tile([1.0, 0, 0, 0], (len(xy), 1)),
    }
    add_square(gltf, textured(gltf, waves(128)), uvs=lambda xy: xy * 4, **skin)
    add_square(gltf, flat(gltf), **skin)
    index = gltf.add("skins", joints=joints)
    for node in gltf.json["nodes"][2:]:
        node["skin"] = index
    gltf.clip("Bend", swing(joints[1]))
    return gltf


def test_cut_vertices_take_the_weights_between_their_neighbours():
    fixed = Repaired(skinned_tiles(), "rocco", only=frozenset(["bake-materials"]))
    part = fixed.after.parts[0][1]
    assert len(part.positions) > 4 and fixed.outcome.movement.distance < 1e-6
    assert np.allclose((part.weights * (part.joints == 1)).sum(axis=1), part.positions[:, 0], atol=1e-5)


def test_the_validator_finds_nothing_wrong():
    sources = (
        tiled(7, 64, MIRROR),
        skinned_tiles(),
        glowing_eyes(Gltf()),
        add_square(Gltf(), None, 9, None, rainbow),
    )
    assert validator_errors(*(Baked(each).data for each in sources)) == [set()] * len(sources)


def test_a_palette_and_copied_textures_are_safe_and_cuts_are_made_only_where_loss_is_allowed():
    safe, lossy = (Baked(tiled(5, 64), lossy=each) for each in (False, True))
    assert (safe.done.lossy, counts(safe.after)[1], safe.next) == (False, 10, None)
    assert lossy.done.lossy and atlas(lossy).size < atlas(safe).size / 4
    assert gaps(safe, 1).max() < 0.1


def test_a_safe_bake_leaves_glow_and_blends_for_a_lossy_one():
    gltf = glowing_eyes(Gltf())
    fixed = Baked(add_square(gltf, flat(gltf), colors=rainbow), lossy=False)
    assert (fixed.done.lossy, fixed.next.lossy) == (False, True)
    for place, slot in ((0, Slot.EMISSIVE), (1, Slot.BASE_COLOR)):
        assert np.allclose(shown(fixed.after, place, slot), shown(fixed.before, place, slot), atol=0.01)


@pytest.mark.parametrize(("factors", "lossy"), [((0.8, 0.8), False), ((0.8, 1), True)])
def test_a_factor_that_all_textures_share_changes_no_texel(factors, lossy):
    gltf = Gltf()
    for factor in factors:
        add_square(gltf, textured(gltf, waves(8)))
        gltf.json["materials"][-1]["pbrMetallicRoughness"]["baseColorFactor"] = [factor] * 3 + [1]
    fixed = Baked(gltf, lossy=False)
    assert fixed.done.lossy == lossy and max(gaps(fixed, 0).max(), gaps(fixed, 1).max()) < 1


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(["rocco", "rocco-next"]))
def test_any_mix_of_materials_and_odd_coordinates_is_baked_and_then_left_alone(seed, target):
    random, gltf = np.random.default_rng(seed), Gltf()
    gltf.extension("KHR_materials_unlit")
    gltf.extension("KHR_materials_emissive_strength")
    bright = {"KHR_materials_emissive_strength": {"emissiveStrength": 3}}
    extras = [{}, {"extensions": {"KHR_materials_unlit": {}}}, {"alphaMode": "BLEND"}, {"doubleSided": True}]
    extras.append({"emissiveFactor": [0.1, 0, 0.05], "extensions": bright})
    for _ in range(3):
        wraps = {axis: int(random.choice([REPEAT, MIRROR, CLAMP])) for axis in ("wrapS", "wrapT")}
        keys = extras[random.integers(len(extras))]
        material = textured(gltf, waves(16)[: random.choice([1, 16])], wraps, **keys)
        matrix = random.choice([0, 0, 1, -1, 0.3, 4], (3, 2))
        colors = (lambda xy: 0.3 + 0.7 * rainbow(xy)) if random.random() < 0.3 else None
        add_square(gltf, material, 3, lambda xy, matrix=matrix: xy @ matrix[:2] + matrix[2], colors)
    fixed = Baked(add_square(gltf, flat(gltf)), target)
    for place in range(4):
        seen = (
            sum(shown(model, place, slot, SPOTS[:30]) for slot in (Slot.BASE_COLOR, Slot.EMISSIVE))
            for model in (fixed.before, fixed.engine)
        )
        assert np.percentile(abs(np.subtract(*map(linear_to_srgb, seen))), 90) < 0.04


def test_broken_numbers_and_a_mesh_on_many_nodes_stay_within_the_vertices():
    gltf = tiled(40, 256)
    for _ in range(29):
        gltf.node(mesh=1)
    broken = np.array([[np.nan, 0], [np.inf, 1], [0, 0], [1, 1]])
    add_square(gltf, textured(gltf, waves(8)), uvs=lambda xy: broken)
    assert 30 * 9 < counts(Baked(gltf).engine)[0] <= 65535


def test_one_tint_over_a_tiled_texture_becomes_its_factor():
    gltf = Gltf()
    add_square(
        gltf, textured(gltf, waves(16)), 2, lambda xy: xy * 50, lambda xy: np.tile([1, 0.5, 0.2], (4, 1))
    )
    fixed = Baked(gltf, lossy=False)
    assert not fixed.done.lossy and np.array_equal(atlas(fixed)[..., :3], waves(16))
    assert gaps(fixed, 0).max() < 0.1


def test_occlusion_shares_the_picture_of_roughness_and_metal():
    gltf = Gltf()
    add_square(gltf, flat(gltf))
    pbr = {"metallicRoughnessTexture": texture(gltf, np.full((8, 8, 3), (9, 100, 200), np.uint8))}
    shade = texture(gltf, np.full((8, 8, 3), 50, np.uint8))
    add_square(gltf, gltf.add("materials", pbrMetallicRoughness=pbr, occlusionTexture=shade))
    part = Repaired(gltf, asked={"bake-materials": ""}).after.parts[1][1]
    source = part.material.map(Slot.OCCLUSION)
    assert source.picture is part.material.map(Slot.METALLIC_ROUGHNESS).picture
    assert texel(source, part.uvs[0].mean(axis=0))[0][1] * 255 == pytest.approx([50, 100, 200])
