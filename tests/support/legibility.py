"""Finds the text in a window that is crushed, overlapped, or cut off without a tooltip."""

from itertools import combinations

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)

CONTROLS = (QLabel, QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QTabBar, QAbstractScrollArea)
NARROWEST_PARAGRAPH = 120


def illegible(window):
    """One line for each fault among the widgets that can be seen."""
    shown = [
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, CONTROLS) and each.isVisible() and each.window() is window
    ]
    faults = [f"{_name(each)}: {fault}" for each in shown for fault in _faults(each)]
    places = [(each, place) for each in shown if not (place := _seen(each)).isEmpty()]
    for (one, here), (other, there) in combinations(places, 2):
        both = here & there
        if min(both.width(), both.height()) > 1 and not (one.isAncestorOf(other) or other.isAncestorOf(one)):
            faults.append(f"{_name(one)}: overlaps {_name(other)}")
    return faults


def _faults(widget):
    size, metrics = widget.size(), widget.fontMetrics()
    if _seen(widget, until=QAbstractScrollArea).size() != size and not size.isEmpty():
        yield "sticks out of its panel"
    if isinstance(widget, QLabel) and widget.text():
        yield from _label_faults(widget, size, metrics)
    elif isinstance(widget, QAbstractButton) and widget.text():
        wanted = widget.sizeHint()
        if size.height() < metrics.height() or (size.width() < wanted.width() and not widget.toolTip()):
            yield f"has {size.toTuple()} of {wanted.toTuple()}"
    elif isinstance(widget, QTabBar) and widget.sizeHint().width() > size.width():
        yield "does not show all its tabs"
    elif isinstance(widget, QLineEdit) and not widget.toolTip():
        if metrics.horizontalAdvance(widget.placeholderText()) > size.width() - 14:
            yield "cuts its hint off"
    elif isinstance(widget, QComboBox):
        needed = metrics.horizontalAdvance(widget.currentText())
        if needed > size.width() - 30 and not widget.toolTip():
            yield "cuts its choice off"


def _label_faults(label, size, metrics):
    if label.wordWrap():
        if size.width() < min(NARROWEST_PARAGRAPH, metrics.horizontalAdvance(label.text())):
            yield f"wraps at {size.width()} px"
        elif label.heightForWidth(size.width()) > size.height() and not label.toolTip():
            yield "loses lines"
    elif QLabel.sizeHint(label).width() > size.width() and not label.toolTip():
        yield "is cut off"
    elif metrics.height() > size.height():
        yield "is too low"


def _seen(widget, until=()):
    """Its place in the window, less what its ancestors clip. What scrolls is whole within its area."""
    place, each = QRect(widget.mapTo(widget.window(), QPoint()), widget.size()), widget
    while (each := each.parentWidget()) and not isinstance(each.parentWidget(), until):
        place &= QRect(each.mapTo(widget.window(), QPoint()), each.size())
    return place


def _name(widget):
    text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
    return f"{type(widget).__name__} {text[:40] or widget.accessibleName()!r}"
