"""Small STL and PLY files."""

import struct

_LETTERS = {"uchar": "B", "ushort": "H", "int": "i", "float": "f", "double": "d"}
PLY_FORMS = ("ascii", "binary_little_endian", "binary_big_endian")


def binary_stl(triangles, header=b"", words=None):
    facets = (
        struct.pack("<12fH", 0, 0, 0, *(each for corner in corners for each in corner), word)
        for corners, word in zip(triangles, words or [0] * len(triangles), strict=True)
    )
    return header.ljust(80) + struct.pack("<I", len(triangles)) + b"".join(facets)


def text_stl(triangles, name=""):
    loops = ("".join("vertex {} {} {}\n".format(*corner) for corner in corners) for corners in triangles)
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid {name}\n{facets}endsolid {name}\n".encode()


def ply(form, comment="", **elements):
    """Each element is its properties, as in "float x, list uchar int vertex_indices", and its rows."""
    header, body = f"ply\nformat {form} 1.0\ncomment {comment}\n", b""
    order = ">" if "big" in form else "<"
    for name, (declared, rows) in elements.items():
        properties = declared.split(", ")
        header += f"element {name} {len(rows)}\n" + "".join(f"property {each}\n" for each in properties)
        for row in rows:
            typed = []
            for words, value in zip(map(str.split, properties), row, strict=True):
                is_list = words[0] == "list"
                typed += (
                    [(words[1], len(value)), *((words[2], v) for v in value)]
                    if is_list
                    else [(words[0], value)]
                )
            if form == "ascii":
                body += " ".join(str(value) for _, value in typed).encode() + b"\n"
            else:
                body += b"".join(struct.pack(order + _LETTERS[kind], value) for kind, value in typed)
    return f"{header}end_header\n".encode() + body
