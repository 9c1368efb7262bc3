"""The fields for a sky's exposure, heading and size."""

import math

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from asset_studio.repair.sky.make import MAX_FACE_SIZE, MAX_STOPS, SkyOptions
from asset_studio.ui.widgets.fields import choice, named

_SIZES = (256, 512, 1024, 2048, MAX_FACE_SIZE)


class SkyFields(QObject):
    """Edits `SkyOptions`. Its owner lays the fields out."""

    changed = Signal(object)
    """Only the option that the user set, by name: the others may be finer than their fields show."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.exposure = named("Exposure, in stops", QDoubleSpinBox(suffix=" EV", singleStep=0.5, decimals=1))
        self.exposure.setRange(-MAX_STOPS, MAX_STOPS)
        self.heading = named("Heading, in degrees", QSpinBox(suffix="°", singleStep=15))
        self.heading.setWrapping(True)
        self.heading.setRange(-180, 180)
        self.face_size = choice("Size of a face", ())
        for spin in (self.exposure, self.heading):
            spin.setKeyboardTracking(False)
        self.show_options(SkyOptions())
        self.exposure.valueChanged.connect(lambda stops: self.changed.emit({"exposure": stops}))
        self.heading.valueChanged.connect(lambda degrees: self.changed.emit({"heading": degrees}))
        self.face_size.activated.connect(lambda row: self.changed.emit({"size": self._sizes[row]}))

    def show_options(self, options: SkyOptions) -> None:
        self._sizes = [None, *sorted({*_SIZES, options.size or MAX_FACE_SIZE})]
        self.face_size.clear()
        self.face_size.addItems([f"{size} px" if size else "Auto" for size in self._sizes])
        self.face_size.setCurrentIndex(self._sizes.index(options.size))
        with QSignalBlocker(self.exposure), QSignalBlocker(self.heading):
            self.exposure.setValue(options.exposure)
            self.heading.setValue(round(math.remainder(options.heading, 360)))
