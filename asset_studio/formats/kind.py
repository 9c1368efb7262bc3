"""The kinds of asset."""

from enum import StrEnum


class Kind(StrEnum):
    """What an asset is to a game. A sky is a folder; a file is anything that has no other kind."""

    MESH = "mesh"
    SKY = "sky"
    SOUND = "sound"
    IMAGE = "image"
    SHADER = "shader"
    FILE = "file"
