"""Changes to a game's files, each a transaction that can be taken back."""
