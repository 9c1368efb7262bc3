"""The loader core."""
