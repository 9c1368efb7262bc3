"""Asset Studio: see what a game's engine will do with its assets."""

__version__ = "0.1.0"
