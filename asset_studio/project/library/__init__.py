"""The folders and zips that stand beside every game, and what is known of them."""
