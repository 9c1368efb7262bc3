"""glTF 2.0: bytes to Document to Model, and posing."""
