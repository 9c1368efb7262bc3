"""What each engine does with a folder of assets."""
