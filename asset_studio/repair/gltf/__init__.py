"""Edits a glTF file in place, so that all which is not touched survives."""
