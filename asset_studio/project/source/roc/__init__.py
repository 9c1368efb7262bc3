"""A rocco game's Roc source: reading packs from it, and writing them for it."""
