"""Reads and answers the window's message boxes."""

from PySide6.QtWidgets import QMessageBox


def question(window):
    (box,) = [each for each in window.findChildren(QMessageBox) if each.isVisible()]
    return box


def answer(window, label):
    next(button for button in question(window).buttons() if button.text() == label).click()
