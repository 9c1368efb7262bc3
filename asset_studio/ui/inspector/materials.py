"""A mesh's materials, each with its factors and textures."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QTreeWidgetItem

from asset_studio.core.arrays import Pixels
from asset_studio.core.color import linear_to_srgb
from asset_studio.core.gltf.material import AlphaMode, Layers, Material, Picture, Slot
from asset_studio.core.text import printable
from asset_studio.ui.inspector.listing import RowList
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.viewers.pictures import to_qimage

_SLOTS = {
    Slot.BASE_COLOR: "Base colour",
    Slot.METALLIC_ROUGHNESS: "Metal, roughness",
    Slot.NORMAL: "Normal",
    Slot.OCCLUSION: "Occlusion",
    Slot.EMISSIVE: "Emissive",
    Slot.SPECULAR: "Specular",
    Slot.SPECULAR_COLOR: "Specular colour",
    Slot.TRANSMISSION: "Transmission",
    Slot.THICKNESS: "Thickness",
    Slot.SHEEN_COLOR: "Sheen colour",
    Slot.SHEEN_ROUGHNESS: "Sheen roughness",
    Slot.CLEARCOAT: "Clear coat",
    Slot.CLEARCOAT_ROUGHNESS: "Coat roughness",
    Slot.CLEARCOAT_NORMAL: "Coat normal",
}
_THUMBNAIL = 40
_SWATCH = 18
_OPEN_MATERIALS = 3


class MaterialList(RowList):
    """Lists a mesh's materials, with their factors and textures."""

    def __init__(self, controller: PreviewController) -> None:
        super().__init__("Materials", columns=2)
        self._controller = controller
        self.setRootIsDecorated(True)
        self.setIconSize(QSize(_THUMBNAIL, _THUMBNAIL))
        controller.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        self.clear()
        mesh = self._controller.mesh
        if not (mesh and mesh.authored):
            return
        materials = mesh.authored.model.materials
        for number, material in enumerate(materials):
            row = self.add_row(printable(material.name) or f"Material {number}")
            row.setIcon(0, _swatch(material, mesh.swatches))
            for slot, declared in material.declared_maps.items():
                self._add_texture(row, slot, declared.picture, mesh.swatches)
            for name, value in _factors(material):
                self.add_row(name, value, parent=row)
            row.setExpanded(len(materials) <= _OPEN_MATERIALS)

    def _add_texture(
        self, parent: QTreeWidgetItem, slot: Slot, picture: Picture, swatches: Mapping[Picture, Pixels]
    ) -> None:
        image = picture.image
        size = f"{image.width} × {image.height}\n{image.format}" if image else "unset"
        row = self.add_row(f"{_SLOTS[slot]}\n{printable(picture.name)}", size, parent=parent)
        if image:
            pixmap = QPixmap.fromImage(to_qimage(swatches[picture]))
            if max(image.width, image.height) < _THUMBNAIL:
                pixmap = pixmap.scaled(_THUMBNAIL, _THUMBNAIL, Qt.AspectRatioMode.KeepAspectRatio)
            row.setIcon(0, _untinted(pixmap))
        else:
            row.setIcon(0, icon("image-broken-variant", "note"))
            for column in (0, 1):
                row.setToolTip(column, tooltip(str(picture.error)))


def _swatch(material: Material, swatches: Mapping[Picture, Pixels]) -> QIcon:
    swatch = QPixmap(_SWATCH, _SWATCH)
    swatch.fill(_srgb(material.base_color[:3]))
    if texture := material.map(Slot.BASE_COLOR):
        with QPainter(swatch) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(swatch.rect(), to_qimage(swatches[texture.picture]))
    return _untinted(swatch)


def _untinted(pixmap: QPixmap) -> QIcon:
    """Qt would wash a selected row's icon with the highlight, and the colour is the point."""
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made


def _srgb(linear: tuple[float, ...]) -> QColor:
    return QColor.fromRgbF(*linear_to_srgb(np.nan_to_num(np.array(linear)).clip(0, 1)).tolist())


def _factors(material: Material) -> Iterator[tuple[str, str]]:
    yield "Colour", _srgb(material.base_color[:3]).name()
    if material.unlit:
        yield "Shading", "unlit"
    else:
        yield "Metallic", f"{material.metallic:.2f}"
        yield "Roughness", f"{material.roughness:.2f}"
        yield from _layer_factors(material.layers)
    if any(material.emissive):
        yield "Emission", ", ".join(f"{each:.2g}" for each in material.emissive)
    if material.alpha_mode is AlphaMode.MASK:
        yield "Alpha", f"mask at {material.alpha_cutoff:.2f}"
    elif material.alpha_mode is AlphaMode.BLEND:
        yield "Alpha", f"blend, {material.base_color[3]:.2f}"
    if material.double_sided:
        yield "Sides", "both"


def _layer_factors(layers: Layers) -> Iterator[tuple[str, str]]:
    """Only those that change the look."""
    plain = Layers()
    if layers.ior != plain.ior:
        yield "IOR", f"{layers.ior:.4g}" if layers.ior else "infinite"
    if layers.specular != plain.specular:
        yield "Specular", f"{layers.specular:.2f}"
    if layers.specular_color != plain.specular_color:
        yield "Specular colour", ", ".join(f"{each:.3g}" for each in layers.specular_color)  # it may pass 1
    if layers.transmission:
        yield "Transmission", f"{layers.transmission:.2f}"
        yield "Thickness", f"{layers.thickness:.3g}" if layers.thickness else "thin wall"
        if layers.thickness and math.isfinite(layers.attenuation_distance):
            yield "Attenuation colour", _srgb(layers.attenuation_color).name()
            yield "Attenuation distance", f"{layers.attenuation_distance:.3g} m"
    if any(layers.sheen_color):
        yield "Sheen colour", _srgb(layers.sheen_color).name()
        yield "Sheen roughness", f"{layers.sheen_roughness:.2f}"
    if layers.clearcoat:
        yield "Clear coat", f"{layers.clearcoat:.2f}"
        yield "Coat roughness", f"{layers.clearcoat_roughness:.2f}"
