"""Indexes the library in the background. It only ever reads the folders and zips."""
