"""Ways to damage a good file. Each takes a seeded `random.Random`."""

import json
import re
import struct
import zlib

from asset_studio.core.gltf.container import split_glb

ODD_NUMBERS = (
    0,
    1,
    2,
    3,
    4,
    5,
    6,
    -1,
    12,
    255,
    65535,
    65536,
    5121,
    5123,
    5126,
    2**31,
    2**32,
    2**64,
    0.5,
    1e38,
    -1e308,
)
ODD_VALUES = (
    *ODD_NUMBERS,
    None,
    True,
    "",
    "0",
    "VEC2",
    "MAT4",
    "weights",
    "CUBICSPLINE",
    "../x",
    "data:,",
    "\ud800",
    [],
    [0],
    {},
)
ODD_WORDS = (0, 1, 0x7F800000, 0x7FC00000, 0x7F7FFFFF, 0xFF7FFFFF, 0xFFFFFFFF, 0x80000000, 0xFFFF)
ODD_TEXT = (
    *"\"'\\{}[]()|,.:=<>-#$\n\t\0é木²",
    "${",
    "=>",
    "..",
    "1e999",
    "9" * 5000,
    "(" * 2000,
    "[" * 2000,
    "\\u(",
    "expect ",
)
_TOML_VALUE = re.compile(rb'(?<== )(?=("[^"]*"|\[.*\]|\{.*\}|[\w.-]+))')


def mutate_bytes(data, random):
    data = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 6))):
        at, length = random.randrange(len(data) + 1), random.choice((1, 2, 4, 40))
        match random.randrange(6):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + length]
            case 2:
                data[at:at] = data[at : at + length]
            case 3:
                data[at : at + length] = random.randbytes(length)
            case _:
                data[at & ~3 : (at & ~3) + 4] = struct.pack("<I", random.choice(ODD_WORDS))
    return bytes(data)


def mutate_json(text, random):
    """Stays valid JSON, so that the damage gets past the parser."""
    document = json.loads(text)
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        places = list(_places(document))
        owner, key = random.choice(places)
        roll = random.random()
        if roll < 0.2:
            del owner[key]
        elif roll < 0.3 and isinstance(owner, list):
            owner.append(json.loads(json.dumps(owner[key])))
        elif roll < 0.8 and isinstance(owner[key], int | float):
            owner[key] = random.choice((*ODD_NUMBERS, owner[key] + 1, owner[key] - 1, random.randrange(8)))
        else:
            owner[key] = json.loads(json.dumps(random.choice(ODD_VALUES)))
    return json.dumps(document).encode()


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


def mutate_glb(data, random):
    roll = random.random()
    if roll < 0.15:
        return mutate_bytes(data, random)
    text, binary = split_glb(data)
    binary = bytes(binary)
    if roll < 0.4:
        binary = mutate_bytes(binary, random)[: len(binary)].ljust(len(binary), b"\0")
    else:
        text = mutate_json(text, random)
    text += b" " * (-len(text) % 4)
    body = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN\0") + binary
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def mutate_json_file(data, random):
    return mutate_bytes(data, random) if random.random() < 0.3 else mutate_json(data, random)


def mutate_ogg(data, random):
    """Mostly changes one page and mends its checksum, or the page would only be skipped."""
    if random.random() < 0.3:
        return mutate_bytes(data, random)
    start = random.choice([each.start() for each in re.finditer(b"OggS", data)])
    end = data.find(b"OggS", start + 4) % (len(data) + 1)
    page = bytearray(mutate_bytes(data[start:end], random)[: end - start].ljust(end - start, b"\0"))
    page[22:26], check = bytes(4), 0
    for byte in page:
        check ^= byte << 24
        for _ in range(8):
            check = check << 1 ^ 0x104C11DB7 * (check >> 31)
    page[22:26] = struct.pack("<I", check)
    return data[:start] + page + data[end:]


def mutate_png(data, random):
    """Mostly mends the checksums afterwards, or nothing behind them would be reached."""
    if random.random() < 0.2:
        return mutate_bytes(data, random)
    chunks, at = [], 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        chunks.append([kind, data[at + 8 : at + 8 + size]])
        at += 12 + size
    chunk = random.choice(chunks)
    match random.randrange(5):
        case 0:
            chunks.remove(chunk)
        case 1:
            kind = random.choice((b"IHDR", b"PLTE", b"tRNS", b"bKGD", b"IDAT", b"IEND", b"iCCP", b"acTL"))
            chunks.insert(
                random.randrange(len(chunks)), [kind, random.randbytes(random.choice((0, 1, 2, 6, 13)))]
            )
        case 2 if chunk[0] == b"IDAT":
            chunk[1] = zlib.compress(mutate_bytes(zlib.decompress(chunk[1]), random))
        case 3:
            at = random.randrange(13)
            chunks[0][1] = (
                chunks[0][1][:at]
                + bytes([random.choice((0, 1, 2, 3, 4, 6, 16, 255))])
                + chunks[0][1][at + 1 :]
            )
        case _:
            chunk[1] = mutate_bytes(chunk[1], random)
    packed = (
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in chunks
    )
    return data[:8] + b"".join(packed)


def mutate_toml(data, random):
    """Mostly stays valid TOML, with a value of another type or out of its range."""
    if random.random() < 0.4:
        return mutate_typed(data, random)
    start, end = random.choice([each.span(1) for each in _TOML_VALUE.finditer(data)])
    odd = (*map(json.dumps, ODD_VALUES), "nan", "-inf", "1979-05-27", "{ a = 1 }", '[["a"]]', '"a\\nb"')
    return data[:start] + random.choice(odd).encode() + data[end:]


def mutate_typed(data, random):
    """A text file, which an editor may also have saved in another encoding."""
    return mutate_bytes(data, random) if random.random() < 0.2 else mutate_text(data, random)


def mutate_text(data, random):
    pieces = re.findall(r"\w+|\W", data.decode())
    for _ in range(random.choice((1, 1, 2, 5))):
        at = random.randrange(len(pieces) + 1)
        other = random.choice((*pieces, ""))
        pieces[at : at + random.choice((0, 1, 1, 3, 1000))] = random.choice(
            ([], [other], [random.choice(ODD_TEXT)])
        )
    return "".join(pieces).encode()
