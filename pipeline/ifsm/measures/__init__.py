"""Pure functions between concepts, between feature sets and between collections."""
