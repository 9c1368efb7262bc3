"""SVG drawings, rasterised by resvg. It would open any file that a drawing names, so it is shown none."""

import base64
import re
from dataclasses import replace
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.gltf.container import data_uri
from asset_studio.core.images import Image, decode_image, image_size, unread_picture
from asset_studio.core.limits import MAX_SVG_BYTES, require_file_size, require_pixels
from asset_studio.core.text import listing

_DPI = 96
_UNITS = {"": 1, "px": 1, "pt": _DPI / 72, "pc": _DPI / 6, "in": _DPI, "cm": _DPI / 2.54, "mm": _DPI / 25.4}
_UNITS |= {"em": 16, "ex": 8}
_NUMBER = r"[-+]?(?:\d{1,20}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_DATA_URL = re.compile(r"\s*data:([^,#]*),(.*)", re.DOTALL)
_UNSIZED = 1024
"""The longer side of a drawing that states no size."""
_NOT_DRAWN = {
    **dict.fromkeys(("animate", "animateTransform", "animateMotion", "set"), "the animation"),
    "script": "the scripts",
    "foreignObject": "the embedded HTML",
    "flowRoot": "the flowed text",
}


def decode_svg(data: bytes, enough: int | None = None) -> Image:
    """At its stated size, or with `enough` as its longer side."""
    refuse_by_signature(data)
    require_file_size(len(data), MAX_SVG_BYTES)
    try:
        root = _parsed(data)
        outside = _keep_to_itself(root)
        size = _fix_size(root, enough)
        text = ElementTree.tostring(root, "unicode")
    except RecursionError as error:
        raise unread_picture("groups that are nested too deeply to draw") from error
    tags = {_local(each.tag) for each in root.iter()}
    has_text = "text" in tags
    dropped = [
        "the scalable outlines",
        *dict.fromkeys(what for tag, what in _NOT_DRAWN.items() if tag in tags),
    ]
    if "the animation" not in dropped and "@keyframes" in text:
        dropped.append("the animation")
    dropped += [f"what it takes from other files ({listing(outside)})"] * bool(outside)
    notes = ["Its text is set in this computer's fonts."] * has_text
    notes += [f"It states no size, so it is drawn {_UNSIZED} pixels long."] * (size is None)
    image = decode_image(_rasterised(text, size or (enough or _UNSIZED,) * 2, has_text))
    return replace(image, format="SVG", dropped=tuple(dropped), notes=tuple(notes))


def _parsed(data: bytes) -> ElementTree.Element:
    """The parser fetches no DTD or entity, and refuses entities that multiply."""
    try:
        root = ElementTree.fromstring(data.lstrip())
    except ElementTree.ParseError as error:
        raise _not_drawn(f"its XML does not parse ({error})") from error
    except (ValueError, LookupError) as error:
        raise unread_picture("text in an encoding that is not read") from error
    if _local(root.tag) != "svg":
        raise _not_drawn("it is XML, but not an SVG drawing")
    return root


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _keep_to_itself(root: ElementTree.Element) -> list[str]:
    """Removes each link that leads outside the drawing, and returns those."""
    ids = {f"#{each.get('id')}" for each in root.iter() if "id" in each.attrib}
    outside: list[str] = []
    for element in root.iter():
        tag = _local(element.tag)
        for key in [key for key in element.attrib if _local(key) == "href" and tag != "a"]:
            link = element.attrib.pop(key).strip()
            if tag in ("image", "feImage") and (embedded := _DATA_URL.fullmatch(link)):
                element.set(key, _checked_data_url(embedded[1], embedded[2], outside))
            elif link in ids and tag != "image" and not (tag == "feImage" and re.search(r"[/\\]", link)):
                element.set(key, link)
            elif link and not link.startswith("#"):
                outside.append(link)
    return outside


def _checked_data_url(label: str, text: str, outside: list[str]) -> str:
    """An embedded picture is held to the limit, and an embedded drawing to the same rule."""
    data = unquote_to_bytes(text)
    try:
        data = base64.b64decode(data + b"==") if label.rstrip().endswith(";base64") else data
    except ValueError as error:
        raise _not_drawn("a picture in it is not valid base64") from error
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        outside += _keep_to_itself(root := _parsed(data))
        mime, data = "image/svg+xml", ElementTree.tostring(root)
    else:
        try:
            require_pixels(*image_size(data))
        except AssetError as error:
            raise AssetError(error.code, f"of a picture in it, {error.cause}", error.remedy) from error
        mime = "text/plain"  # resvg then goes by the content
    return data_uri(data, mime)


def _fix_size(root: ElementTree.Element, longest: int | None) -> tuple[int, int] | None:
    """Writes the size in whole pixels into `root`, so that the size which is checked is the one drawn."""
    width, height = (_length(root.get(key, "")) for key in ("width", "height"))
    box = [float(each) for each in re.findall(_NUMBER, root.get("viewBox", ""))]
    if len(box) == 4 and min(box[2:]) > 0:
        width = width or (height * box[2] / box[3] if height else box[2])
        height = height or width * box[3] / box[2]
    elif width and height:
        root.set("viewBox", f"0 0 {width} {height}")
    else:
        return None
    scale = longest / max(width, height) if longest else 1
    size = max(round(min(width * scale, 1e12)), 1), max(round(min(height * scale, 1e12)), 1)
    require_pixels(*size, "Give it a smaller width and height.")
    root.attrib |= {"width": str(size[0]), "height": str(size[1])}
    return size


def _length(text: str) -> float:
    """In pixels. 0 for a percentage, or for none."""
    found = re.fullmatch(rf"\s*({_NUMBER})\s*([a-z]*)\s*", text.lower())
    return max(float(found[1]), 0) * _UNITS.get(found[2], 0) if found else 0


def _rasterised(text: str, size: tuple[int, int], has_text: bool) -> bytes:
    import resvg_py

    try:
        return resvg_py.svg_to_bytes(
            svg_string=text, width=size[0], height=size[1], dpi=_DPI, skip_system_fonts=not has_text
        )
    except (KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in Rust arrives as no Exception
        raise unread_picture(f"a drawing that the SVG renderer refuses ({error})") from error


def _not_drawn(cause: str) -> AssetError:
    return AssetError("bad-image", cause, "Export it again, as plain SVG or as a PNG.")
