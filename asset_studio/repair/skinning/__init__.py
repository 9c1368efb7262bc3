"""Repairs to skins and joints."""
