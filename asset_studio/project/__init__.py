"""One open game."""
