"""The centre of the window: one page for each kind of asset."""
