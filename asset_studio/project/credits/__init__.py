"""Who made each asset, and under which licence."""
