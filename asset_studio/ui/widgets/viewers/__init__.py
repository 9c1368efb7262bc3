"""Widgets that show one asset: a viewport, a picture, a sky or a sound."""
