"""Makes one asset smaller for shipping: bytes in, bytes out."""
