"""What decoding a picture takes beyond Pillow: colour, light beyond white, and the GPU's own formats."""
