"""The menu items that tie the packs to the game's source."""
