"""Import: find what a download holds, convert it, and name it in the game."""
