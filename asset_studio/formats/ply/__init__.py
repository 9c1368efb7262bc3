"""PLY, the polygon format of scanners."""
