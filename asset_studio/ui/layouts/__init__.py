"""The four layouts of the one set of panels."""
