"""Repairs to pictures, be they textures, images or the faces of a sky."""
