"""Panoramas, crosses and sets of pictures to the six faces of a sky."""
