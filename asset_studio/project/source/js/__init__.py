"""A web game's JavaScript, TypeScript, HTML and CSS: which files they name."""
