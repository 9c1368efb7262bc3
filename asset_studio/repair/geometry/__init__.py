"""Repairs to vertices and triangles."""
