"""How far a mesh's look in an engine is from its look as authored, and why."""
