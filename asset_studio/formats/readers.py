"""Each format's reader. A decoder is imported only when a file needs it."""

from collections.abc import Iterable

from asset_studio.core.audio import decode_audio
from asset_studio.core.gltf.document import Document
from asset_studio.core.images import DEEP_COLOR, Image, decode_image
from asset_studio.core.pictures.light import HIGHLIGHTS, is_rolled_off
from asset_studio.formats.reading import InputFile, Reading


def read_gltf(file: InputFile) -> Reading:
    return Reading(file.data)


def gltf_side_files(file: InputFile) -> Iterable[str]:
    from asset_studio.formats.gltf_links import relinked

    data, _ = relinked(file)
    return Document.parse(data, file.path, file.source).side_files if b'"uri"' in data else ()


def read_obj(file: InputFile) -> Reading:
    from asset_studio.formats.mesh.cache import read_cached
    from asset_studio.formats.obj.convert import obj_to_glb

    return read_cached(file, obj_to_glb)


def obj_side_files(file: InputFile) -> Iterable[str]:
    from asset_studio.formats.obj.convert import obj_pictures

    return obj_pictures(file)


def read_fbx(file: InputFile) -> Reading:
    from asset_studio.formats.fbx.convert import fbx_to_glb
    from asset_studio.formats.mesh.cache import read_cached

    return read_cached(file, fbx_to_glb)


def fbx_side_files(file: InputFile) -> Iterable[str]:
    from asset_studio.formats.fbx.materials import fbx_pictures

    return fbx_pictures(file)


def read_ply(file: InputFile) -> Reading:
    from asset_studio.formats.mesh.cache import read_cached
    from asset_studio.formats.ply.convert import ply_to_glb

    return read_cached(file, ply_to_glb)


def ply_side_files(file: InputFile) -> Iterable[str]:
    from asset_studio.formats.ply.convert import ply_pictures

    return ply_pictures(file)


def read_stl(file: InputFile) -> Reading:
    from asset_studio.formats.mesh.cache import read_cached
    from asset_studio.formats.stl import stl_to_glb

    return read_cached(file, stl_to_glb)


def read_picture(file: InputFile) -> Reading:
    # Games take these files as they are, so the losses are not yet a fact.
    return _picture(decode_image(file.data, file.enough), "A conversion loses")


def read_tga(file: InputFile) -> Reading:
    from asset_studio.formats.tga import decode_tga

    return _picture(decode_tga(file.data))


def read_dds(file: InputFile) -> Reading:
    from asset_studio.formats.dds import decode_dds

    return _picture(decode_dds(file.data))


def read_ktx2(file: InputFile) -> Reading:
    from asset_studio.core.pictures.ktx2 import decode_ktx2

    return _picture(decode_ktx2(file.data))


def read_basis(file: InputFile) -> Reading:
    from asset_studio.core.pictures.basis import decode_basis

    return _picture(decode_basis(file.data))


def read_psd(file: InputFile) -> Reading:
    from asset_studio.formats.psd import decode_psd

    return _picture(decode_psd(file.data))


def read_svg(file: InputFile) -> Reading:
    from asset_studio.formats.svg import decode_svg

    return _picture(decode_svg(file.data, file.enough))


def read_hdr(file: InputFile) -> Reading:
    from asset_studio.formats.hdr import decode_hdr

    return _picture(decode_hdr(file.data, file.stops, file.enough))


def read_exr(file: InputFile) -> Reading:
    from asset_studio.formats.exr import decode_exr

    return _picture(decode_exr(file.data, file.stops, file.enough))


def light_size(data: bytes) -> tuple[int, int]:
    """Of a picture that holds light, from its header."""
    from asset_studio.formats import exr, hdr

    return (exr.exr_size if data.startswith(exr.SIGNATURE) else hdr.hdr_size)(data)


def _picture(stored: Image, loses: str = "Loses") -> Reading:
    image = stored.in_srgb()
    dropped = image.dropped
    if HIGHLIGHTS in dropped and not is_rolled_off(image.pixels):
        dropped = tuple(DEEP_COLOR if each == HIGHLIGHTS else each for each in dropped)
    return Reading(image, tuple(f"{loses} {each}." for each in dropped), image.notes)


def read_sound(file: InputFile) -> Reading:
    return Reading(decode_audio(file.data))
