"""Repairs to materials and what they sample."""
