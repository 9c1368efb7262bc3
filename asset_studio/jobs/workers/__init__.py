"""Worker processes, in which files are decoded."""
