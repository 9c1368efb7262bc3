"""Form fields with the name that a screen reader gives them."""

from collections.abc import Iterable
from typing import TypeVar

from PySide6.QtWidgets import QComboBox, QWidget

Field = TypeVar("Field", bound=QWidget)


def named(name: str, field: Field) -> Field:
    field.setAccessibleName(name)
    return field


def choice(name: str, items: Iterable[str]) -> QComboBox:
    combo = named(name, QComboBox())
    combo.addItems(list(items))
    return combo
