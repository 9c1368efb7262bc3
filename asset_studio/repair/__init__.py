"""Repairs and conversions: bytes in, bytes out."""
