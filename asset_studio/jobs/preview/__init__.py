"""What the window shows of one asset: its preview, its thumbnail and its sound."""
