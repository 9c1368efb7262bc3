"""What a ship leaves beside its output: which files are its own, and what each was made from."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file, write_atomic
from asset_studio.jobs.ship.shrinking import ShippedAsset
from asset_studio.project.listing import SHIPPED_MARK

FORMAT = 1


@dataclass(frozen=True, slots=True)
class RecordedAsset:
    """An asset's row, with all that its files were made from."""

    inputs: str
    settings: str
    row: ShippedAsset


@dataclass(frozen=True, slots=True)
class ShipRecord:
    """One output folder's record."""

    format: int = FORMAT
    target: str | None = None
    decoders: tuple[str, ...] = ()
    """With `target`, the engine by which the output is checked when no packs.toml is at hand."""
    files: dict[str, list[str]] = field(default_factory=dict)
    """The hash of each file, by path under the folder. While files are being swapped, one may have two."""
    assets: dict[str, RecordedAsset] = field(default_factory=dict)


def read_record(folder: Path) -> ShipRecord | None:
    file = folder / SHIPPED_MARK
    if not os.path.lexists(file):
        return None
    try:
        table = json.loads(read_file(file))
        if table["format"] > FORMAT:
            cause = f"it has format {table['format']}, which a newer Asset Studio wrote"
            raise AssetError(
                "newer-format", cause, "Update Asset Studio, or ship to a new folder.", str(file)
            )
        return msgspec.convert(table, ShipRecord)
    except (ValueError, KeyError, TypeError, RecursionError, msgspec.ValidationError) as error:
        cause = "it is damaged, so nothing tells which files here an earlier ship wrote"
        raise AssetError(
            "bad-record", cause, "Ship to a new folder, or empty this one.", str(file)
        ) from error


def write_record(folder: Path, record: ShipRecord, scratch: Path) -> None:
    write_atomic(folder / SHIPPED_MARK, json.dumps(msgspec.to_builtins(record)).encode(), scratch)
