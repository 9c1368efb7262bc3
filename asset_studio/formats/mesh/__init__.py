"""What the readers of OBJ, FBX, STL and PLY share: one way from polygons and materials to a `.glb`."""
