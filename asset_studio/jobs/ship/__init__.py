"""Ship: writes what a game names, smaller, with its credits."""
