"""Draws a Model with a Look into any current OpenGL 3.3 context."""
