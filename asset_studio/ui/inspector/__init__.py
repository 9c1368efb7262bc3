"""The panel that says what the selected asset holds, and what the engine makes of it."""
