"""How each asset is made: assets.toml, the sources that it names, and what is out of date."""
