"""The Ship command and its dialog."""
