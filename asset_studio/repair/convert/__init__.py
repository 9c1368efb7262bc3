"""Conversions from the formats of downloads: OBJ models, and skies in every usual shape."""
