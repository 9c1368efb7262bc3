"""Verdicts and thumbnails for an open game, kept in step with its files."""
