"""Text files that the studio edits while people and other programs do too, such as packs.toml."""
