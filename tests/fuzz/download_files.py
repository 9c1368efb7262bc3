"""What a download holds beside models and pictures: good examples, and what reads each."""

import io
import json
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

from asset_studio.core.encoding import OR_LATIN_1, decode_text
from asset_studio.core.sound_tags import read_tags, with_loop
from asset_studio.core.sources import MemorySource, open_source
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import format_of
from asset_studio.project.credits.embedded import credit_in_fields, credit_in_file
from asset_studio.project.credits.page import credits_page
from asset_studio.project.credits.wording import credit_in_text
from tests.support import sounds

LICENCES = [
    b"\tNature Kit (2.1)\n\n\tCreated/distributed by A. Maker (www.example.org)\n"
    b"\tLicense: (Creative Commons Zero, CC0)\n\thttp://creativecommons.org/publicdomain/zero/1.0/\n",
    b"Model Information:\n* title:\tFox\n* source:\thttps://example.org/fox\n"
    b"* author:\tmaker (https://example.org/maker)\n\n"
    b"* license type:\tCC-BY-4.0 (http://creativecommons.org/licenses/by/4.0/)\n",
    b"MIT License\n\nCopyright (c) 2020-2024 A. Maker <a@example.org>\n\n"
    b"Permission is hereby granted, free of charge\n",
]
INFO = json.dumps(
    {
        "authors": {"A. Maker": "All", "B": "Rig"},
        "artist": ["x", "y"],
        "license": "CC BY-SA 3.0",
        "source": "https://example.org/a",
        "copyright": "(c) 2020 A. Maker",
        "creator": {"name": "C", "url": "https://example.org/c"},
    }
).encode()


@cache
def sound_seeds():
    wave = sounds.sine(0.02)
    stereo, ogg = np.c_[wave, -wave], sounds.encoded(wave, "OGG")
    return {
        "wav": [
            with_loop(sounds.encoded(wave[:40], "WAV"), (4, 30), 48000),
            sounds.encoded(stereo[:20], "WAVEX", "FLOAT"),
            sounds.encoded(wave, "WAV", "IMA_ADPCM"),
        ],
        "ogg": [ogg, ogg * 2, sounds.after_an_index(ogg)],
        "opus": [sounds.encoded(stereo, "OGG", "OPUS")],
        "mp3": [sounds.ID3 + sounds.encoded(wave, "MP3")],
        "flac": [sounds.flac_with("LOOPSTART=4", "LOOPLENGTH=90", "ARTIST=A", picture=True, samples=wave)],
    }


def read_sound(name, data):
    credit_in_file(data, name)
    audio = format_of(name).read(InputFile(data, name, MemorySource({}))).content
    assert audio.rate > 0 and audio.channels > 0
    if loop := read_tags(data, audio.codec, audio.rate, len(audio.samples)).loop:
        assert 0 <= loop[0] < loop[1] <= len(audio.samples)


def read_licence(data):
    for is_licence_file in (True, False):
        _require_a_page(credit_in_text(decode_text(data, OR_LATIN_1), is_licence_file))


def read_info(data):
    _require_a_page(credit_in_fields(json.loads(data)))


def _require_a_page(credit):
    """No text of a download's may start a line of CREDITS.md."""
    lines = credits_page({"a": credit}).encode().decode().split("\n")
    assert all(line.startswith(("# ", "## ", "- ", "  - ")) for line in lines if line)


def zip_seeds():
    def zipped(method, files):
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for path, data in files.items():
                archive.writestr(zipfile.ZipInfo(path), data, method)
        return output.getvalue()

    files = {"kit/": b"", "kit/木.glb": b"glTF" * 9, "kit\\b.png": b"png"}
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    return [zipped(method, files) for method in methods]


def read_zip(data):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "kit.zip").write_bytes(data)
        source = open_source(Path(folder, "kit.zip"))
        source.entries("")
        for path in source.walk():
            source.read(path)
