"""The rocco engine: its folder scan, loaders and pack host."""
