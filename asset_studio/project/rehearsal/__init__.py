"""The packs played on the engine's host: ids, memory and hazards."""
