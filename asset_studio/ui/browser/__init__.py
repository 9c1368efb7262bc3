"""The asset browser: a tree, a grid and a table over one selection."""
