"""Repairs to animation clips."""
