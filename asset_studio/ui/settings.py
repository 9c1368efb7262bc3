"""What the window remembers between runs."""

import hashlib
import os

from PySide6.QtCore import QSettings

from asset_studio.core.folders import config_folder

FORMAT = 1
_RECENT = "recent"
_MOST_RECENT = 10


def open_settings() -> QSettings:
    settings = QSettings(str(config_folder() / "settings.ini"), QSettings.Format.IniFormat)
    if not settings.contains("format"):
        settings.setValue("format", FORMAT)
    return settings


def key_of_place(group: str, place: str) -> str:
    """For what is remembered of one game. A path itself would be split at its slashes."""
    return f"{group}/{hashlib.sha256(os.fsencode(place)).hexdigest()[:16]}"


def recent_games(settings: QSettings) -> list[str]:
    stored = settings.value(_RECENT)
    # An INI file gives a list of one back as a plain string.
    return [
        each for each in (stored if isinstance(stored, list) else [stored]) if each and isinstance(each, str)
    ]


def remember_game(settings: QSettings, address: str) -> None:
    others = (each for each in recent_games(settings) if each != address)
    settings.setValue(_RECENT, [address, *others][:_MOST_RECENT])
