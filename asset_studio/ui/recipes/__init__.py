"""Recipes in the window: editing them, and making their assets again."""
