"""Fits the clips of one rig to another."""
