"""Each format's reader. A decoder is imported only when a file needs it."""

from collections.abc import Iterable

from asset_studio.core.audio import decode_audio
from asset_studio.core.gltf.document import Document
from asset_studio.core.images import Image, decode_image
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
    return Reading(decode_image(file.data, file.enough))


def read_tga(file: InputFile) -> Reading:
    from asset_studio.formats.tga import decode_tga

    return Reading(decode_tga(file.data))


def read_hdr(file: InputFile) -> Reading:
    from asset_studio.formats.hdr import develop, read_rgbe

    rgbe = read_rgbe(file.data)
    step = max(1, min(rgbe.shape[:2]) // file.enough) if file.enough else 1
    loss = "Loses the light that is brighter than white, as a PNG has 8 bits."
    return Reading(Image(develop(rgbe[::step, ::step], file.stops), "HDR"), (loss,))


def read_sound(file: InputFile) -> Reading:
    return Reading(decode_audio(file.data))
