"""The game's own code: what is read from it, and what is written for it."""
