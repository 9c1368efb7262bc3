"""Sounds in the layouts that taggers, recorders and `cat` leave."""

import io
import struct

import numpy as np
import soundfile

ID3 = b"ID3\3\0\0\0\0\1\0" + bytes(128)


def sine(seconds=0.5, rate=48000):
    return 0.5 * np.sin(np.arange(int(seconds * rate)) * 2 * np.pi * 440 / rate)


def encoded(samples, form, subtype=None, rate=48000, **options):
    output = io.BytesIO()
    soundfile.write(output, samples, rate, subtype, format=form, **options)
    return output.getvalue()


def mp3_without_xing():
    """4 s of variable bit rate, whose first frames are by far the largest."""
    samples = np.r_[np.random.default_rng(0).uniform(-0.5, 0.5, 22050), sine(3.5, 44100) / 50]
    data = encoded(samples, "MP3", rate=44100, bitrate_mode="VARIABLE", compression_level=0.3)
    return data[data.index(b"\xff\xfb", data.index(b"LAME")) :]


def flac_of_unknown_length():
    data = bytearray(encoded(sine(), "FLAC"))
    data[21] &= 0xF0
    data[22:42] = bytes(20)
    return bytes(data)


def flac_with(*comments, picture=False, samples=None):
    data, at = encoded(sine() if samples is None else samples, "FLAC"), 4
    while True:
        is_last, at = data[at] & 0x80, at + 4 + int.from_bytes(data[at + 1 : at + 4])
        if is_last:
            break
    texts = b"".join(struct.pack("<I", len(each)) + each for each in map(str.encode, comments))
    blocks = [(0, data[8:42])]
    blocks += [(6, struct.pack(">II9s6I", 3, 9, b"image/png", 0, 1, 1, 8, 0, 4) + b"\x89PNG")] * picture
    blocks += [(0x84, struct.pack("<II", 0, len(comments)) + texts)]
    return (
        b"fLaC" + b"".join(bytes([kind]) + len(body).to_bytes(3) + body for kind, body in blocks) + data[at:]
    )


def after_an_index(ogg):
    """With the first page of a Skeleton stream in front. Its checksum is left at 0."""
    return struct.pack("<4sBBqIIIBB", b"OggS", 0, 2, 0, 77, 0, 0, 1, 8) + b"fishead\0" + ogg
