"""The packs of a game, and packs.toml."""
