"""Tries the clips of other files on the previewed model, and adds those that are ticked."""
