"""The page on which a game's target, assets folder and other settings are chosen."""
