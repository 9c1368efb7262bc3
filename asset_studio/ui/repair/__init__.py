"""The repair dialog."""
