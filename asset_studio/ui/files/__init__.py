"""Renaming, deleting and finding the files of assets."""
