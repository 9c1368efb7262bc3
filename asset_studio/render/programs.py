"""Shader programs, each compiled for just the features that a draw uses.

Software OpenGL runs both sides of every branch, so a feature is a #define and never a uniform.
"""

import ctypes
import re
from collections.abc import Callable
from enum import IntEnum
from functools import cache

from asset_studio.core.errors import AssetError
from asset_studio.core.resources import resource_path
from asset_studio.render.gl import GL, result_of
from asset_studio.render.objects import Objects

FRAME_BINDING = 0

_STAGES = {"vert": GL.GL_VERTEX_SHADER, "geom": GL.GL_GEOMETRY_SHADER, "frag": GL.GL_FRAGMENT_SHADER}


class Unit(IntEnum):
    """Texture units. A shader's sampler `u_name_map` reads unit NAME.

    OpenGL 3.3 has 48, of which one stage may read 16. lit.frag can read just that many: every map of a
    material, SKY_LIGHT and BEHIND.
    """

    BASE_COLOR = 0
    METALLIC_ROUGHNESS = 1
    NORMAL = 2
    OCCLUSION = 3
    EMISSIVE = 4
    VERTEX_DATA = 5
    PALETTE = 6
    SKY_LIGHT = 7
    BACKDROP = 8
    SHADOW = 9
    SAMPLES = 10
    BEHIND = 16
    SPECULAR = 17
    SPECULAR_COLOR = 18
    TRANSMISSION = 19
    THICKNESS = 20
    SHEEN_COLOR = 21
    SHEEN_ROUGHNESS = 22
    CLEARCOAT = 23
    CLEARCOAT_ROUGHNESS = 24
    CLEARCOAT_NORMAL = 25


class ShaderProgram(dict[str, int]):
    """A linked shader's uniform locations by name: -1, which OpenGL ignores, for one that it lacks."""

    def __init__(self, name: int) -> None:
        super().__init__()
        self.name = name

    def __missing__(self, uniform: str) -> int:
        location = self[uniform] = int(GL.glGetUniformLocation(self.name, uniform.encode()))
        return location


class Programs:
    """Compiles each variant of a shader on first use, and keeps it."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._linked: dict[tuple[tuple[str, ...], tuple[str, ...]], ShaderProgram] = {}

    def use(self, files: tuple[str, ...], defines: tuple[str, ...] = ()) -> ShaderProgram:
        program = self._linked.get((files, defines))
        if program is None:
            program = self._linked[files, defines] = self._link(files, defines)
        GL.glUseProgram(program.name)
        return program

    def _link(self, files: tuple[str, ...], defines: tuple[str, ...]) -> ShaderProgram:
        name = self._objects.program()
        shaders = [GL.glCreateShader(_STAGES[file.rpartition(".")[2]]) for file in files]
        for file, shader in zip(files, shaders, strict=True):
            GL.glShaderSource(shader, 1, [_variant(file, defines).encode()], None)
            GL.glCompileShader(shader)
            GL.glAttachShader(name, shader)
            GL.glDeleteShader(shader)  # it goes when the program does
        GL.glLinkProgram(name)
        if not result_of(GL.glGetProgramiv, name, GL.GL_LINK_STATUS):
            logs = [_log(GL.glGetShaderInfoLog, shader) for shader in shaders]
            log = " ".join(filter(None, [*logs, _log(GL.glGetProgramInfoLog, name)]))
            cause = f"the graphics driver refused the shader {' + '.join(files)} ({log})"
            raise AssetError("no-opengl", cause, "Update the driver.")
        program = ShaderProgram(name)
        GL.glUseProgram(name)
        for unit in Unit:
            GL.glUniform1i(program[f"u_{unit.name.lower()}_map"], int(unit))
        block = GL.glGetUniformBlockIndex(name, b"Frame")
        if block != GL.GL_INVALID_INDEX:
            GL.glUniformBlockBinding(name, block, FRAME_BINDING)
        return program


def _variant(file: str, defines: tuple[str, ...]) -> str:
    """With only the defines that it reads, so that the driver can tell when it has compiled it before."""
    read = (define for define in defines if define.split()[0] in _words(file))
    return "#version 330 core\n" + "".join(f"#define {define}\n" for define in read) + _source(file)


@cache
def _words(file: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", _source(file)))


def _log(read: Callable[..., object], name: int) -> str:
    log = ctypes.create_string_buffer(4096)
    read(name, len(log), None, log)
    return log.value.decode(errors="replace").strip()


@cache
def _source(file: str) -> str:
    text = resource_path(f"shaders/{file}").read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)"$', lambda match: _source(match[1]), text, flags=re.MULTILINE)
